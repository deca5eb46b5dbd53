#include "inspect/sql_columns.h"

#include "io/text.h"
#include "words/terminal_text.h"

enum {
    DEEPEST_ROW = 20,
    MADE_NAME_SIZE = 48,
};

const sql_column *sql_columns_find(const sql_columns *declared, const column *surveyed)
{
    for (size_t i = 0; surveyed != NULL && i < declared->count; i++) {
        if (declared->items[i].surveyed == surveyed) {
            return &declared->items[i];
        }
    }
    return NULL;
}

const char *sql_type_of(const column *surveyed)
{
    static const char *const types[] = {
        [HOLDS_NOTHING] = "STRING", [HOLDS_BOOLEANS] = "BOOLEAN", [HOLDS_INTEGERS] = "BIGINT",
        [HOLDS_NUMBERS] = "DOUBLE", [HOLDS_LISTS] = "STRING",     [HOLDS_TEXT] = "STRING"};
    if (surveyed == NULL || surveyed->is_object) {
        return "STRING";
    }
    const column_profile *profile = &surveyed->profile;
    const bool is_plain =
        profile->missing == 0 && profile->foreign_numbers.count == 0 &&
        surveyed->mark == MARK_POINT &&
        (surveyed->holds == HOLDS_BOOLEANS || profile->with_point.others.count == 0);
    return is_plain ? types[surveyed->holds] : "STRING";
}

/* SQL has no escapes in names. */
static bool can_be_written(oriel_text name)
{
    return name.length > 0 && name.length <= LONGEST_COLUMN_NAME && is_showable(name);
}

static bool is_declared(const sql_columns *declared, const char *name)
{
    bool is_there = false;
    for (size_t i = 0; i < declared->count && !is_there; i++) {
        is_there = declared->items[i].name != NULL && strcmp(declared->items[i].name, name) == 0;
    }
    return is_there;
}

/* The stem, with a number if it is taken or `number` is above 0. NULL without memory. */
static const char *make_name(const sql_columns *declared, const char *stem, size_t number,
                             pool *store)
{
    char name[MADE_NAME_SIZE];
    do {
        (void)snprintf(name, sizeof name, number > 0 ? "%s_%zu" : "%s", stem, number);
        number++;
    } while (is_declared(declared, name));
    return ori_pool_string(store, ori_text_of(name));
}

static bool declare_fields(sql_columns *declared, const survey *found, pool *store)
{
    const input_header *header = &found->first->header;
    for (size_t i = 0; i < header->name_count; i++) {
        const char *name = header->names[i];
        const bool will_do = can_be_written(ori_text_of(name)) && !is_declared(declared, name);
        const column *surveyed = columns_find(&found->columns, ori_text_of(name));
        declared->items[declared->count++] =
            (sql_column){will_do ? name : NULL,
                         .surveyed = surveyed != NULL && !surveyed->is_lacking ? surveyed : NULL};
    }
    for (size_t i = 0; i < declared->count; i++) {
        sql_column *one = &declared->items[i];
        if (one->name == NULL &&
            (one->name = make_name(declared, "column", i + 1, store)) == NULL) {
            return false;
        }
    }
    return true;
}

/* A member's own name may have dots, so its parent is the one object whose name leads to it. */
static const column *find_parent(const column_set *columns, const column *member)
{
    const column *parent = NULL;
    size_t count = 0;
    for (size_t length = 0; length < member->name.length; length++) {
        const column *one = member->name.bytes[length] == '.'
                                ? columns_find(columns, (oriel_text){member->name.bytes, length})
                                : NULL;
        if (one != NULL && one->is_object &&
            (one->depth + 1 == member->depth || one->has_two_depths)) {
            parent = one;
            count++;
        }
    }
    return count == 1 ? parent : NULL;
}

static void declare_member(sql_columns *declared, const column_set *columns, const column *member)
{
    const sql_column *parent =
        member->depth > 1 ? sql_columns_find(declared, find_parent(columns, member)) : NULL;
    const size_t start = parent != NULL ? parent->surveyed->name.length + 1 : 0;
    const oriel_text name = {member->name.bytes + start, member->name.length - start};
    if (member->has_two_depths || !can_be_written(name) ||
        (member->depth > 1 && (parent == NULL || is_listed(parent->surveyed)))) {
        return;
    }
    if (parent != NULL) {
        declared->items[parent - declared->items].is_row = true;
    }
    declared->items[declared->count++] = (sql_column){name.bytes, member, .parent = parent};
}

static void declare_members(sql_columns *declared, const column_set *columns)
{
    for (int depth = 1; depth <= DEEPEST_ROW; depth++) {
        for (size_t i = 0; i < columns->all.count; i++) {
            if (columns->all.items[i]->depth == depth) {
                declare_member(declared, columns, columns->all.items[i]);
            }
        }
    }
    for (size_t i = 0; i < columns->all.count; i++) {
        const column *one = columns->all.items[i];
        declared->left_out += is_listed(one) && sql_columns_find(declared, one) == NULL;
    }
}

bool sql_columns_declare(sql_columns *declared, const survey *found, pool *store)
{
    const bool is_csv = found->first->options.format == INPUT_CSV;
    const size_t most = is_csv ? found->first->header.name_count : found->columns.all.count;
    *declared = (sql_columns){.items = ori_pool_alloc(store, (most + 1) * sizeof *declared->items)};
    if (declared->items == NULL || (is_csv && !declare_fields(declared, found, store))) {
        return false;
    }
    if (!is_csv) {
        declare_members(declared, &found->columns);
    }
    return (declared->spare_name = make_name(declared, "event_time", 0, store)) != NULL;
}
