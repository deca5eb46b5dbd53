#include "job_description.h"

#include <stdlib.h>
#include <string.h>

#include "io/kafka/address.h"
#include "io/text.h"

typedef ORI_ARRAY(argument) argument_list;

static int by_name(const void *a, const void *b)
{
    return strcmp(((const argument *)a)->name, ((const argument *)b)->name);
}

/* In the order of their names, which no new option or group can upset. */
static bool list_options(const option_group *groups, const void *arguments, pool *store,
                         argument_list *list)
{
    for (const option_group *group = groups; group->title != NULL; group++) {
        for (const option_entry *entry = group->entries; entry->name != NULL; entry++) {
            const argument *given =
                (const argument *)((const char *)arguments + group->base + entry->offset);
            if (group->defines_job && is_given(given) && !ori_pool_push(store, list, *given)) {
                return false;
            }
        }
    }
    if (list->count > 0) {
        qsort(list->items, list->count, sizeof *list->items, by_name);
    }
    return true;
}

/* The query of a Kafka address may hold secrets, and may change between runs. */
static bool add_line(memory *mem, byte_array *text, const char *name, const char *value)
{
    const oriel_text shown = {value, strcspn(value, ori_is_kafka_address(value) ? "?" : "")};
    return ori_append_bytes(mem, text, ori_text_of(name)) &&
           ori_append_bytes(mem, text, ori_text_of(shown.length > 0 ? " " : "")) &&
           ori_append_bytes(mem, text, shown) && ori_append_bytes(mem, text, ori_text_of("\n"));
}

oriel_status describe_job(const option_group *groups, const void *arguments, word_list inputs,
                          oriel_text lines, pool *store, oriel_text *description, oriel_error *err)
{
    argument_list options = {0};
    byte_array text = {0};
    bool is_made = list_options(groups, arguments, store, &options);
    for (size_t i = 0; i < inputs.count; i++) {
        ORI_TRY(ori_refuse_kafka_login(inputs.words[i], err));
    }
    for (size_t i = 0; i < options.count; i++) {
        ORI_TRY(ori_refuse_kafka_login(options.items[i].text.bytes, err));
    }
    is_made = is_made && ori_append_bytes(&store->mem, &text, lines);
    for (size_t i = 0; is_made && i < inputs.count; i++) {
        is_made = add_line(&store->mem, &text, "input", inputs.words[i]);
    }
    for (size_t i = 0; is_made && i < options.count; i++) {
        is_made = add_line(&store->mem, &text, options.items[i].name, options.items[i].text.bytes);
    }
    description->bytes =
        is_made ? ori_pool_string(store, (oriel_text){text.items, text.count}) : NULL;
    description->length = text.count;
    ori_array_free(&store->mem, &text);
    return description->bytes != NULL ? ORIEL_OK : ori_fail_nomem(err);
}
