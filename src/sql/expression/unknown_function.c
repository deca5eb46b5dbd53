#include "sql/expression/unknown_function.h"

#include <strings.h>

#include "sql/expression/function.h"

/* clang-format off */
/* Built-in functions of Flink 2.2, for when the tables lack one. */
static const char *const built_in[] = {
    "APPROX_COUNT_DISTINCT", "ARRAY_AGG", "ASCII", "BTRIM", "CHR", "CLASSIFIER", "COLLECT",
    "CONCAT_WS", "CONVERT_TZ", "CUME_DIST", "CURRENT_DATABASE", "CURRENT_ROW_TIMESTAMP",
    "CURRENT_WATERMARK", "DECODE", "DENSE_RANK", "ELT", "ENCODE", "ENDSWITH", "FROM_BASE64",
    "GROUPING", "GROUPING_ID", "GROUP_ID", "HASH_CODE", "INITCAP", "IS_ALPHA", "IS_DECIMAL",
    "IS_DIGIT", "JSON", "JSON_ARRAY", "JSON_ARRAYAGG", "JSON_EXISTS", "JSON_OBJECT",
    "JSON_OBJECTAGG", "JSON_QUERY", "JSON_QUOTE", "JSON_STRING", "JSON_UNQUOTE", "JSON_VALUE",
    "LAG", "LEAD", "MATCH_PROCTIME", "MATCH_ROWTIME", "MD5", "ML_EVALUATE", "ML_PREDICT", "NTILE",
    "OBJECT_OF", "OBJECT_UPDATE", "OVERLAY", "PARSE_JSON", "PARSE_URL", "PERCENTILE",
    "PERCENT_RANK", "PRINTF", "PROCTIME", "RANK", "REGEXP_COUNT", "REGEXP_EXTRACT_ALL",
    "REGEXP_INSTR", "REGEXP_SUBSTR", "ROW_NUMBER", "SHA1", "SHA2", "SHA224", "SHA256", "SHA384",
    "SHA512", "SINGLE_VALUE", "SOURCE_WATERMARK", "SPLIT", "STARTSWITH", "STR_TO_MAP", "TO_BASE64",
    "TRANSLATE", "TRY_PARSE_JSON", "TYPEOF", "UNHEX", "URL_DECODE", "URL_ENCODE", "VECTOR_SEARCH",
};

/* The names of other SQL dialects, and what Flink has for them. */
static const char *const foreign[][2] = {
    {"ADD_MONTHS", "TIMESTAMPADD(MONTH, n, time)"},
    {"ARRAY", "ARRAY[...], with square brackets"},
    {"ARRAY_LENGTH", "CARDINALITY"},
    {"ARRAY_TO_STRING", "ARRAY_JOIN"},
    {"CBRT", "POWER(x, 1e0 / 3)"},
    {"CHARINDEX", "LOCATE"},
    {"COUNT_IF", "COUNT(*) FILTER (WHERE ...)"},
    {"DATE", "CAST(time AS DATE)"},
    {"DATEADD", "TIMESTAMPADD(unit, n, time)"},
    {"DATEDIFF", "TIMESTAMPDIFF(unit, from, to)"},
    {"DATE_ADD", "TIMESTAMPADD(unit, n, time)"},
    {"DATE_DIFF", "TIMESTAMPDIFF(unit, from, to)"},
    {"DATE_PART", "EXTRACT(unit FROM time)"},
    {"DATE_SUB", "TIMESTAMPADD(unit, -n, time)"},
    {"DATE_TRUNC", "FLOOR(time TO unit)"},
    {"DAY", "DAYOFMONTH"},
    {"ELEMENT_AT", "collection[index]"},
    {"ENDS_WITH", "ENDSWITH"},
    {"GETDATE", "CURRENT_TIMESTAMP"},
    {"GET_JSON_OBJECT", "JSON_VALUE"},
    {"GROUP_CONCAT", "LISTAGG"},
    {"IFF", "IF"},
    {"IIF", "IF"},
    {"ISNULL", "IFNULL, or x IS NULL"},
    {"JSON_EXTRACT", "JSON_VALUE or JSON_QUERY"},
    {"LCASE", "LOWER"},
    {"LEN", "CHAR_LENGTH"},
    {"LENGTH", "CHAR_LENGTH"},
    {"MAP", "MAP[...], with square brackets"},
    {"MEAN", "AVG"},
    {"NVL", "COALESCE"},
    {"POW", "POWER"},
    {"RANDOM", "RAND"},
    {"REGEXP_LIKE", "REGEXP"},
    {"SIZE", "CARDINALITY"},
    {"SPLIT_PART", "SPLIT_INDEX, which counts from 0"},
    {"STARTS_WITH", "STARTSWITH"},
    {"STRFTIME", "DATE_FORMAT"},
    {"STRING_AGG", "LISTAGG"},
    {"STRPOS", "INSTR"},
    {"TO_CHAR", "DATE_FORMAT or CAST(... AS STRING)"},
    {"TRUNC", "TRUNCATE, or FLOOR(time TO unit)"},
    {"UCASE", "UPPER"},
};
/* clang-format on */

oriel_status ori_refuse_function(const char *name, place where, oriel_error *err)
{
    static const char *const aggregates[] = {"avg",     "count",   "first_value", "last_value",
                                             "listagg", "max",     "min",         "stddev",
                                             "sum",     "variance"};
    for (size_t i = 0; i < ORI_COUNT(built_in); i++) {
        if (strcasecmp(name, built_in[i]) == 0) {
            return ori_fail_at(err, where, "oriel does not support Flink's function %s",
                               built_in[i]);
        }
    }
    for (size_t i = 0; i < ORI_COUNT(foreign); i++) {
        if (strcasecmp(name, foreign[i][0]) == 0) {
            return ori_fail_at(err, where, "Flink SQL has no function %s; use %s", foreign[i][0],
                               foreign[i][1]);
        }
    }
    speller guess = {.word = name};
    for (size_t i = 0; i < ORI_COUNT(aggregates); i++) {
        ori_speller_offer(&guess, aggregates[i]);
    }
    ori_function_offer_names(&guess, true);
    return ori_fail_at(err, where, "there is no function %s%s", ori_quote_string(name).text,
                       ori_speller_hint(&guess).text);
}
