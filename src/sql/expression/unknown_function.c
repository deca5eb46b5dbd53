#include "sql/expression/unknown_function.h"

#include <strings.h>

#include "sql/expression/function.h"

/* clang-format off */
/* The functions of Flink 2.2 that oriel lacks. */
static const char *const lacking[] = {
    "CLASSIFIER", "CUME_DIST", "CURRENT_DATABASE", "DECODE", "DENSE_RANK", "ENCODE", "GROUP_ID",
    "HASH_CODE", "JSON", "LEAD", "MATCH_PROCTIME", "MATCH_ROWTIME", "ML_EVALUATE", "ML_PREDICT",
    "NTILE", "OBJECT_OF", "OBJECT_UPDATE", "PARSE_JSON", "PERCENT_RANK", "RANK", "SHA224",
    "SINGLE_VALUE", "SOURCE_WATERMARK", "TRY_PARSE_JSON", "TYPEOF", "UNHEX", "VECTOR_SEARCH",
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
    for (size_t i = 0; i < ORI_COUNT(lacking); i++) {
        if (strcasecmp(name, lacking[i]) == 0) {
            return ori_fail_at(err, where, "oriel does not support Flink's function %s",
                               lacking[i]);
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
