#include "sql/syntax/description.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "sql/syntax/lexer.h"

/* The starts of the keys that may change between runs, as they are typed. */
static const char *const FREE_KEYS[] = {
    "'properties.",
    "'sink.delivery-guarantee'",
    "'sink.semantic'",
    "'sink.transactional-id-prefix'",
    "'sink.rolling-policy.",
    "'sink.parallelism'",
    "'scan.parallelism'",
    "'rows-per-second'",
    "'scan.topic-partition-discovery.interval'",
};

static bool is_free_key(oriel_text typed)
{
    for (size_t i = 0; i < ORI_COUNT(FREE_KEYS); i++) {
        const size_t length = strlen(FREE_KEYS[i]);
        if (typed.length >= length && memcmp(typed.bytes, FREE_KEYS[i], length) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether 'key' = 'value' comes next. If so, `input` is moved past it. */
static bool pass_option(lexer *input, oriel_text *typed_key)
{
    lexer ahead = *input;
    token parts[3];
    for (size_t i = 0; i < ORI_COUNT(parts); i++) {
        if (ori_lexer_next(&ahead, &parts[i], NULL) != ORIEL_OK ||
            (i == 1 ? !ori_token_is(&parts[i], "=") : parts[i].kind != TOKEN_STRING)) {
            return false;
        }
    }
    *input = ahead;
    *typed_key = parts[0].where.text;
    return true;
}

/* The next token that counts. Commas before options do not, so that a free one may come or go. */
static oriel_status next_that_counts(lexer *input, token *out, oriel_error *err)
{
    for (;;) {
        lexer ahead = *input;
        oriel_text typed_key;
        if (pass_option(&ahead, &typed_key) && is_free_key(typed_key)) {
            *input = ahead;
            continue;
        }
        ORI_TRY(ori_lexer_next(input, out, err));
        ahead = *input;
        if (!ori_token_is(out, ",") || !pass_option(&ahead, &typed_key)) {
            return ORIEL_OK;
        }
    }
}

static oriel_status digest_tokens(place where, uint64_t *hash, oriel_error *err)
{
    lexer input = {&(sql_text){where.source->name, where.text}, .offset = 0};
    for (token one;;) {
        ORI_TRY(next_that_counts(&input, &one, err));
        if (one.kind == TOKEN_END) {
            return ORIEL_OK;
        }
        uint8_t chain[16];
        ori_store64(chain, *hash);
        ori_store64(chain + 8, ori_fixed_hash(one.where.text.bytes, one.where.text.length));
        *hash = ori_fixed_hash(chain, sizeof chain);
    }
}

enum {
    LINE_SIZE = 128
};

/* Of the settings that a script may have, only the time zone changes results. */
static oriel_status describe_statement(const statement_syntax *statement, size_t *number,
                                       char line[LINE_SIZE], oriel_error *err)
{
    *line = '\0';
    const option_syntax *option = statement->options;
    if (statement->kind != STATEMENT_SET && statement->kind != STATEMENT_RESET) {
        uint64_t hash = 0;
        ORI_TRY(digest_tokens(statement->where, &hash, err));
        (void)snprintf(line, LINE_SIZE, "statement %zu with the digest %016" PRIx64 "\n", ++*number,
                       hash);
    } else if (option == NULL || strcmp(option->key, "table.local-time-zone") == 0) {
        (void)snprintf(line, LINE_SIZE, "the time zone %.64s after statement %zu\n",
                       option == NULL || option->value == NULL ? "default" : option->value,
                       *number);
    }
    return ORIEL_OK;
}

oriel_status ori_describe_script(pool *store, const statement_syntax *statements, oriel_text *lines,
                                 oriel_error *err)
{
    ORI_ARRAY(char) text = {0};
    size_t number = 0;
    for (const statement_syntax *one = statements; one != NULL; one = one->next) {
        char line[LINE_SIZE];
        ORI_TRY(describe_statement(one, &number, line, err));
        for (const char *at = line; *at != '\0'; at++) {
            if (!ori_pool_push(store, &text, *at)) {
                return ori_fail_nomem(err);
            }
        }
    }
    *lines = (oriel_text){text.count == 0 ? "" : text.items, text.count};
    return ORIEL_OK;
}
