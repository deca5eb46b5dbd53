/*
 * How the parser passes the clauses of the JSON functions. `type` is a NULL of the type after
 * RETURNING, a default is NULL where there is no DEFAULT, and the choices are INT literals.
 *
 *     "json exists"   document, path, on error
 *     "json value"    document, path, on error, on empty, type, and the two defaults
 *     "json query"    document, path, on error, on empty, type, wrapper
 *     "json object"   whether NULLs are kept; then key, is JSON, value for each member
 *     "json array"    whether NULLs are kept; then is JSON, value for each element
 *
 * "is JSON" marks a nested constructor, which folding would turn into a string like any other.
 */
#ifndef ORIEL_SQL_SYNTAX_JSON_CLAUSES_H
#define ORIEL_SQL_SYNTAX_JSON_CLAUSES_H

enum {
    JSON_ON_ERROR = 2,
    JSON_ON_EMPTY,
    JSON_RETURNING,
    JSON_WRAPPER,
    JSON_DEFAULT_ON_ERROR = JSON_WRAPPER,
    JSON_DEFAULT_ON_EMPTY,
};

typedef enum json_fallback {
    FALLBACK_NULL,
    FALLBACK_ERROR,
    FALLBACK_DEFAULT,
    FALLBACK_EMPTY_ARRAY,
    FALLBACK_EMPTY_OBJECT,
    FALLBACK_TRUE,
    FALLBACK_FALSE,
} json_fallback;

typedef enum json_wrapper {
    WRAPPER_NEVER,
    WRAPPER_UNLESS_ARRAY,
    WRAPPER_ALWAYS,
} json_wrapper;

#endif
