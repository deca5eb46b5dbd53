/* Each of these goes from here when the file that defines it is added. */
#include "sql/expression/typing.h"

const function ori_regex_functions[] = {{0}};
const function ori_json_functions[] = {{0}};
