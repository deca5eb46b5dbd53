/* The smallest rules of Flink's dialect: identifiers, strings and counts. */
#include <ctype.h>
#include <string.h>

#include "io/number.h"
#include "sql/syntax/parser_state.h"

/* The words that Flink 2.2 refuses as an alias, so a script that runs here runs there. */
static const char reserved_words[] =
    " "
    "ABS ALL ALLOCATE ALLOW ALTER AND ANY ARE ARRAY ARRAY_CONCAT_AGG ARRAY_MAX_CARDINALITY AS "
    "ASENSITIVE ASYMMETRIC AT ATOMIC AUTHORIZATION AVG BEGIN BEGIN_FRAME BEGIN_PARTITION BETWEEN "
    "BIGINT BINARY BIT BLOB BOOLEAN BOTH BUCKETS BY BYTES CALL CALLED CARDINALITY CASCADED CASE "
    "CAST CATALOGS CEIL CEILING CHAR CHARACTER CHARACTER_LENGTH CHAR_LENGTH CHECK CLASSIFIER CLOB "
    "CLOSE COALESCE COLLATE COLLECT COLUMN COMMENT COMMIT CONDITION CONNECT CONSTRAINT CONTAINS "
    "CONTAINS_SUBSTR CONTINUOUS CONVERT CORR CORRESPONDING COUNT COVAR_POP COVAR_SAMP CREATE "
    "CROSS CUBE CUME_DIST CURRENT CURRENT_CATALOG CURRENT_DATE CURRENT_DEFAULT_TRANSFORM_GROUP "
    "CURRENT_PATH CURRENT_ROLE CURRENT_ROW CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP "
    "CURRENT_TRANSFORM_GROUP_FOR_TYPE CURRENT_USER CURSOR CYCLE DATABASES DATE DATETIME "
    "DATETIME_TRUNC DATE_TRUNC DAY DEALLOCATE DEC DECIMAL DECLARE DEFAULT DEFINE DELETE "
    "DENSE_RANK DEREF DESCRIBE DETERMINISTIC DISALLOW DISCONNECT DISTINCT DISTRIBUTED "
    "DISTRIBUTION DOT DOUBLE DROP DYNAMIC EACH ELEMENT ELSE EMPTY END END_FRAME END_PARTITION "
    "EQUALS ESCAPE EVERY EXCEPT EXEC EXECUTE EXISTS EXP EXPLAIN EXTEND EXTENDED EXTERNAL EXTRACT "
    "FALSE FETCH FILTER FIRST_VALUE FLOAT FLOOR FOR FOREIGN FRAME_ROW FREE FRESHNESS FRIDAY FROM "
    "FULL FUNCTION FUNCTIONS FUSION GET GLOBAL GRANT GROUP GROUPING GROUPS GROUP_CONCAT HASH "
    "HAVING HOLD HOUR IDENTITY ILIKE IMPORT IN INCLUDE INDICATOR INITIAL INNER INOUT INSENSITIVE "
    "INSERT INT INTEGER INTERSECT INTERSECTION INTERVAL INTO IS JOIN JSON_ARRAY JSON_ARRAYAGG "
    "JSON_EXISTS JSON_OBJECT JSON_OBJECTAGG JSON_QUERY JSON_SCOPE JSON_VALUE LAG LANGUAGE LARGE "
    "LAST_VALUE LATERAL LEAD LEADING LEFT LIKE LIKE_REGEX LIMIT LN LOCAL LOCALTIME LOCALTIMESTAMP "
    "LOWER MATCH MATCHES MATCH_NUMBER MATCH_RECOGNIZE MATERIALIZED MAX MEASURES MEMBER MERGE "
    "METHOD MIN MINUS MINUTE MOD MODELS MODIFIES MODIFY MODULE MODULES MONDAY MONTH MULTISET "
    "NATIONAL NATURAL NCHAR NCLOB NEW NEXT NO NONE NORMALIZE NOT NTH_VALUE NTILE NULL NULLIF "
    "NUMERIC OCCURRENCES_REGEX OCTET_LENGTH OF OFFSET OLD OMIT ON ONE ONLY OPEN OR ORDER ORDINAL "
    "OUT OUTER OVER OVERLAPS OVERLAY PARAMETER PARTITION PATTERN PER PERCENT PERCENTILE_CONT "
    "PERCENTILE_DISC PERCENT_RANK PERIOD PERMUTE PIVOT PORTION POSITION POSITION_REGEX POWER "
    "PRECEDES PRECISION PREPARE PREV PRIMARY PROCEDURE PROCEDURES QUALIFY QUARTERS RANGE RANK RAW "
    "READS REAL RECURSIVE REF REFERENCES REFERENCING REFRESH REFRESH_MODE REGR_AVGX REGR_AVGY "
    "REGR_COUNT REGR_INTERCEPT REGR_R2 REGR_SLOPE REGR_SXX REGR_SXY REGR_SYY RELEASE RENAME RESET "
    "RESULT RESUME RETURN RETURNS REVOKE RIGHT RLIKE ROLLBACK ROLLUP ROW ROWS ROW_NUMBER RUNNING "
    "SAFE_CAST SAFE_OFFSET SAFE_ORDINAL SATURDAY SAVEPOINT SCALA SCOPE SCROLL SEARCH SECOND SEEK "
    "SELECT SENSITIVE SEPARATOR SESSION_USER SET SHOW SIMILAR SKIP SMALLINT SOME SPECIFIC "
    "SPECIFICTYPE SQL SQLEXCEPTION SQLSTATE SQLWARNING SQRT START STATEMENT STATIC STDDEV_POP "
    "STDDEV_SAMP STREAM STRING STRING_AGG STRUCTURED SUBMULTISET SUBSET SUBSTRING SUBSTRING_REGEX "
    "SUCCEEDS SUM SUNDAY SUSPEND SYMMETRIC SYSTEM SYSTEM_TIME SYSTEM_USER TABLE TABLES "
    "TABLESAMPLE THEN THURSDAY TIME TIMESTAMP TIMESTAMP_DIFF TIMESTAMP_LTZ TIMESTAMP_TRUNC "
    "TIMEZONE_HOUR TIMEZONE_MINUTE TIME_DIFF TIME_TRUNC TINYINT TO TRAILING TRANSLATE "
    "TRANSLATE_REGEX TRANSLATION TREAT TRIGGER TRIM TRIM_ARRAY TRUE TRUNCATE TRY_CAST TUESDAY "
    "UESCAPE UNION UNIQUE UNKNOWN UNNEST UNPIVOT UPDATE UPPER UPSERT USE USER USING VALUE VALUES "
    "VALUE_OF VARBINARY VARCHAR VARIANT VARYING VAR_POP VAR_SAMP VERSIONING VIEWS WATERMARK "
    "WATERMARKS WEDNESDAY WEEKS WHEN WHENEVER WHERE WIDTH_BUCKET WINDOW WITH WITHIN WITHOUT YEAR ";

static bool is_reserved(const token *word)
{
    char wanted[48] = " ";
    const oriel_text text = word->where.text;
    if (text.length + sizeof "  " > sizeof wanted) {
        return false;
    }
    for (size_t i = 0; i < text.length; i++) {
        wanted[i + 1] = (char)toupper((unsigned char)text.bytes[i]);
    }
    wanted[text.length + 1] = ' ';
    return strstr(reserved_words, wanted) != NULL;
}

bool ori_at_identifier(const parser *p)
{
    return p->current.kind == TOKEN_QUOTED_NAME ||
           (p->current.kind == TOKEN_WORD && !is_reserved(&p->current));
}

static const char *unquote(parser *p)
{
    const place where = p->current.where;
    if (memchr(where.text.bytes, '\0', where.text.length) != NULL) {
        refuse(p, where, "%s has a zero byte", ori_quote(where.text).text);
    }
    char *text = allocate(p, where.text.length + 1);
    if (text != NULL) {
        (void)ori_token_unquote(&p->current, text);
    }
    advance(p);
    return text;
}

/* After a stray comma or operator, the next clause is no attempt at a name. */
static bool at_next_clause(const parser *p)
{
    static const char *const starts[] = {"FROM", "WHERE", "GROUP", "HAVING", "ORDER", "AS",    "ON",
                                         "AND",  "OR",    "THEN",  "WHEN",   "ELSE",  "SELECT"};
    for (size_t i = 0; i < ORI_COUNT(starts); i++) {
        if (at(p, starts[i])) {
            return !next_is(p, ",");
        }
    }
    return false;
}

/* U+2018 to U+201F, which word processors put in. */
static bool starts_with_curly_quote(oriel_text text)
{
    return text.length >= 3 && memcmp(text.bytes, "\xe2\x80", 2) == 0 &&
           (text.bytes[2] & 0xf8) == 0x98;
}

name_part *ori_identifier_rule(parser *p)
{
    const place where = p->current.where;
    if (p->current.kind == TOKEN_QUOTED_NAME && where.text.bytes[0] == '"') {
        refuse(p, where, "Flink SQL has no double quotes; write 'text' or `name`");
    } else if (p->current.kind == TOKEN_WORD && starts_with_curly_quote(where.text)) {
        refuse(p, where, "this is a curly quote; SQL needs the straight one, as in 'text'");
    } else if (p->current.kind == TOKEN_WORD && is_reserved(&p->current) && !at_next_clause(p)) {
        refuse(p, where, "%s is a reserved word; as a name, it needs backticks: `%.*s`",
               ori_quote(where.text).text, (int)where.text.length, where.text.bytes);
    } else if (!ori_at_identifier(p)) {
        refuse_token(p, "a name");
    }
    const char *text = unquote(p);
    name_part *part = allocate(p, sizeof *part);
    if (part != NULL) {
        *part = (name_part){text, where, NULL};
    }
    return part;
}

const char *ori_string_rule(parser *p)
{
    if (p->current.kind != TOKEN_STRING) {
        refuse_token(p, "text in single quotes");
    }
    return unquote(p);
}

int32_t ori_count_rule(parser *p, const char *what, int32_t least, int32_t most)
{
    const oriel_value count = ori_parse_number(p->current.where.text);
    if (p->current.kind != TOKEN_NUMBER || count.type != ORIEL_INT64 || count.integer < least ||
        count.integer > most) {
        refuse(p, p->current.where, "expected %s from %d to %d, found %s", what, least, most,
               ori_quote(p->current.where.text).text);
        return least;
    }
    advance(p);
    return (int32_t)count.integer;
}
