#include "inspect/columns.h"

#include "base/hash.h"
#include "base/time_math.h"
#include "inspect/name_hints.h"
#include "io/read/evidence.h"
#include "io/text.h"

static key key_of(oriel_text name)
{
    return ori_key_from_bytes((const uint8_t *)name.bytes, name.length);
}

column *columns_find(const column_set *columns, oriel_text name)
{
    const key wanted = key_of(name);
    return ori_key_table_find(&columns->by_name, &wanted, ori_fixed_hash(name.bytes, name.length));
}

static bool is_named_time(const column_set *columns, oriel_text name)
{
    return columns->time_name != NULL && ori_text_equals(name, ori_text_of(columns->time_name));
}

bool columns_have_spare_for(const column_set *columns, oriel_text name)
{
    return is_named_time(columns, name) ||
           (columns->all.count < USUAL_COLUMNS + SPARE_COLUMNS &&
            name.length <= LONGEST_COLUMN_NAME && name_has_hint(name, HINTS_AT_TIME));
}

bool columns_intern(column_set *columns, oriel_text name, column **out)
{
    const bool is_too_long = name.length > LONGEST_COLUMN_NAME && !is_named_time(columns, name);
    if ((*out = is_too_long ? NULL : columns_find(columns, name)) != NULL) {
        return true;
    }
    if (is_too_long ||
        (columns->all.count >= USUAL_COLUMNS && !columns_have_spare_for(columns, name))) {
        columns->is_incomplete = true;
        return true;
    }
    pool *store = columns->trials.store;
    column *added = ori_pool_alloc(store, sizeof *added);
    name.bytes = ori_pool_string(store, name);
    if (added == NULL || name.bytes == NULL) {
        return false;
    }
    added->key = key_of(name);
    added->name = name;
    added->is_lacking = columns->has_had_header;
    added->index = columns->all.count;
    added->trial.setting = &columns->trials;
    added->trial.is_named = is_named_time(columns, name);
    profile_start(&added->profile);
    *out = added;
    return ori_pool_push(store, &columns->all, added) &&
           (added->counts = value_counts_new()) != NULL &&
           ori_key_table_add(&columns->by_name, &store->mem,
                             ori_fixed_hash(name.bytes, name.length), added);
}

static bool add_run(column *one, const cell_run *cells)
{
    profile_add(&one->profile, cells);
    return value_counts_add(one->counts, cells) && time_trial_add(&one->trial, cells);
}

bool column_add(column *one, const vector *cells, const int64_t *lines, size_t count, size_t input)
{
    if (cells->nulls == NULL || memchr(cells->nulls, 1, count) == NULL) {
        return add_run(one, &(cell_run){cells->texts, lines, count, input});
    }
    if (memchr(cells->nulls, 0, count) == NULL) {
        return true;
    }
    oriel_text texts[CHUNK_ROWS];
    int64_t their_lines[CHUNK_ROWS];
    size_t present = 0;
    for (size_t row = 0; row < count; row++) {
        texts[present] = cells->texts[row];
        their_lines[present] = lines[row];
        present += !cells->nulls[row];
    }
    return add_run(one, &(cell_run){texts, their_lines, present, input});
}

/* The mark that the columns of numbers agree on, if they do. */
static decimal_mark common_mark(const column_set *columns)
{
    decimal_mark common = MARK_UNKNOWN;
    for (size_t i = 0; i < columns->all.count; i++) {
        const column_profile *profile = &columns->all.items[i]->profile;
        const decimal_mark own = profile_evident_mark(profile);
        if (own == MARK_UNKNOWN || profile_content(profile, own) == HOLDS_TEXT) {
            continue;
        }
        if (common != MARK_UNKNOWN && common != own) {
            return MARK_UNKNOWN;
        }
        common = own;
    }
    return common;
}

/* A reader that converts numbers stops at a doubt, which here is one more finding. */
static decimal_mark mark_of(const column_profile *profile, decimal_mark common,
                            const reader_options *options)
{
    if (options->decimal != MARK_UNKNOWN) {
        return options->decimal;
    }
    const decimal_mark own = profile_evident_mark(profile);
    if (own != MARK_UNKNOWN || profile->depends_on_mark.count == 0) {
        return own == MARK_COMMA ? MARK_COMMA : MARK_POINT;
    }
    const number_style style = ori_style_by_rows(
        options, options->format == INPUT_CSV && common != MARK_UNKNOWN ? 1U << common : 0);
    const bool is_plain = profile->foreign_numbers.count == 0;
    if (style == NUMBERS_WITH_POINT || (style == NUMBERS_LIKELY_POINT && is_plain)) {
        return MARK_POINT;
    }
    return style == NUMBERS_WITH_COMMA ? MARK_COMMA : MARK_UNKNOWN;
}

bool columns_conclude(column_set *columns, const reader_options *options)
{
    const decimal_mark common = common_mark(columns);
    for (size_t i = 0; i < columns->all.count; i++) {
        column *one = columns->all.items[i];
        if (!value_counts_sum_up(one->counts, &one->values) || !time_trial_end(&one->trial)) {
            return false;
        }
        one->values.distinct = ori_min(one->values.distinct, one->profile.present);
        one->mark = mark_of(&one->profile, common, options);
        one->holds = profile_content(&one->profile, one->mark);
        one->time = time_trial_result(&one->trial);
    }
    return true;
}

void columns_free(column_set *columns)
{
    for (size_t i = 0; i < columns->all.count; i++) {
        value_counts_free(columns->all.items[i]->counts);
    }
    ori_key_table_free(&columns->by_name, &columns->trials.store->mem);
}
