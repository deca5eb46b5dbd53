/*
 * How the parser passes the clauses of the JSON functions. `type` is a NULL of the type after
 * RETURNING, `otherwise` is the value after DEFAULT or a NULL, and the choices are INT literals.
 *
 *     "json exists"   document, path, on error
 *     "json value"    document, path, on error, on empty, type, otherwise (error), otherwise
 * (empty) "json query"    document, path, on error, on empty, type, wrapper "json object"   whether
 * NULLs are kept, key, value, key, value ... "json array"    whether NULLs are kept, value, value
 * ...
 */
#ifndef ORIEL_SQL_FUNCTIONS_JSON_CLAUSES_H
#define ORIEL_SQL_FUNCTIONS_JSON_CLAUSES_H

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
