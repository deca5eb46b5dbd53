/* Cuts SQL into tokens. Which words are keywords is for the parser to say. */
#ifndef ORIEL_SQL_SYNTAX_LEXER_H
#define ORIEL_SQL_SYNTAX_LEXER_H

#include "sql/diagnostic.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED_NAME, /* `name` or "name" */
    TOKEN_STRING,      /* 'text', or U&'t\0065xt' */
    TOKEN_NUMBER,      /* without a sign */
    TOKEN_SYMBOL,
} token_kind;

typedef struct token {
    token_kind kind;
    place where; /* quotes included */
} token;

/* A copy of a lexer reads ahead. */
typedef struct lexer {
    const sql_text *source;
    size_t offset;
} lexer;

/* Passes over spaces and comments. After the last token it keeps giving TOKEN_END. */
oriel_status ori_lexer_next(lexer *input, token *out, oriel_error *err);

/* Whether the token is this symbol, or this word in any case. */
bool ori_token_is(const token *candidate, const char *spelling);

/* Writes what a word, quoted name or string stands for, which is no longer than the token, and
 * returns the length. */
size_t ori_token_unquote(const token *quoted_token, char *out);

#endif
