/* The grammar of queries, but for what follows FROM. */
#include "sql/syntax/script_rules.h"

static item_syntax *new_item(parser *p, item_syntax model, const char *start)
{
    item_syntax *item = allocate(p, sizeof *item);
    if (item != NULL) {
        *item = model;
        item->where = place_from(p, start);
    }
    return item;
}

item_syntax *ori_value_item_rule(parser *p)
{
    const char *start = here(p);
    return new_item(p, (item_syntax){.value = ori_expression_rule(p)}, start);
}

static const item_syntax *parse_items(parser *p, item_syntax *(*item_rule)(parser *p))
{
    item_syntax *first = item_rule(p);
    for (item_syntax *last = first; last != NULL && accept(p, ","); last = last->next) {
        last->next = item_rule(p);
    }
    return first;
}

static bool at_qualified_star(const parser *p)
{
    parser ahead = *p;
    ahead.err = NULL;
    while (ori_at_identifier(&ahead) && next_is(&ahead, ".")) {
        advance(&ahead);
        advance(&ahead);
    }
    return at(&ahead, "*");
}

/* selected: { identifier "." } "*" | expression [ [AS] identifier ] */
static item_syntax *parse_selected(parser *p)
{
    const char *start = here(p);
    item_syntax item = {0};
    if (at_qualified_star(p)) {
        for (name_part *last = NULL; p->status == ORIEL_OK && !accept(p, "*"); expect(p, ".")) {
            name_part *part = ori_identifier_rule(p);
            *(last == NULL ? (name_part **)&item.star_of : &last->next) = part;
            last = part;
        }
        return new_item(p, item, start);
    }
    item.value = ori_expression_rule(p);
    if (accept(p, "AS") || ori_at_identifier(p)) {
        item.alias = ori_identifier_rule(p);
    }
    return new_item(p, item, start);
}

/* ordered: expression [ASC | DESC] [NULLS ( FIRST | LAST )] */
static item_syntax *parse_ordered(parser *p)
{
    const char *start = here(p);
    item_syntax item = {.value = ori_expression_rule(p)};
    item.is_descending = item.has_nulls_last = !accept(p, "ASC") && accept(p, "DESC");
    if (accept(p, "NULLS") && !(item.has_nulls_last = accept(p, "LAST"))) {
        expect(p, "FIRST");
    }
    return new_item(p, item, start);
}

/* over: "(" [PARTITION BY expression { "," ... }] [ORDER BY ordered { "," ... }] ")" */
const over_syntax *ori_over_rule(parser *p)
{
    static const char lacking[] =
        "OVER aggregation; of the OVER functions it has ROW_NUMBER and LAG";
    over_syntax *over = allocate(p, sizeof *over);
    if (over == NULL || !accept(p, "(")) {
        refuse_lacking(p, lacking);
        return NULL;
    }
    over->partition = accept_two(p, "PARTITION", "BY") ? parse_items(p, ori_value_item_rule) : NULL;
    over->order = accept_two(p, "ORDER", "BY") ? parse_items(p, parse_ordered) : NULL;
    if (at(p, "ROWS") || at(p, "RANGE")) {
        refuse_lacking(p, lacking);
    }
    expect(p, ")");
    return over;
}

/* groups: group { "," group }
 * group: "(" ")" | ( ROLLUP | CUBE | GROUPING SETS ) "(" groups ")" | expression */
static const group_syntax *parse_groups(parser *p)
{
    group_syntax *first = NULL;
    group_syntax **end = &first;
    check_depth(p, ++p->depth);
    do {
        const char *start = here(p);
        group_syntax group = {.kind = accept(p, "ROLLUP")                 ? GROUP_ROLLUP
                                      : accept(p, "CUBE")                 ? GROUP_CUBE
                                      : accept_two(p, "GROUPING", "SETS") ? GROUP_SETS
                                                                          : GROUP_VALUE};
        if (group.kind != GROUP_VALUE) {
            expect(p, "(");
            group.members = parse_groups(p);
            expect(p, ")");
        } else if (!accept_two(p, "(", ")")) {
            group.value = ori_expression_rule(p);
        }
        group.where = place_from(p, start);
        if ((*end = allocate(p, sizeof group)) != NULL) {
            **end = group;
            end = &(*end)->next;
        }
    } while (accept(p, ","));
    p->depth--;
    return first;
}

/* select: SELECT [ALL | DISTINCT] selected { "," selected } [FROM from] [WHERE expression]
 *         [GROUP BY groups] [HAVING expression] [QUALIFY expression] */
static void parse_select(parser *p, query_syntax *query)
{
    query->is_distinct = !accept(p, "ALL") && accept(p, "DISTINCT");
    query->items = parse_items(p, parse_selected);
    query->from = accept(p, "FROM") ? ori_from_rule(p) : NULL;
    query->condition = accept(p, "WHERE") ? ori_expression_rule(p) : NULL;
    query->groups = accept_two(p, "GROUP", "BY") ? parse_groups(p) : NULL;
    query->having = accept(p, "HAVING") ? ori_expression_rule(p) : NULL;
    if (at(p, "WINDOW")) {
        refuse_lacking(p, "the WINDOW clause of OVER aggregation");
    }
    query->qualify = accept(p, "QUALIFY") ? ori_expression_rule(p) : NULL;
}

/* branch: select | VALUES expression { "," expression } | "(" query ")" */
static query_syntax *parse_branch(parser *p)
{
    const char *start = here(p);
    query_syntax *query = allocate(p, sizeof *query);
    if (query == NULL) {
        return NULL;
    }
    if (accept(p, "(")) {
        query->kind = QUERY_UNION_ALL;
        query->branches = ori_query_rule(p);
        expect(p, ")");
    } else if (accept(p, "VALUES")) {
        query->kind = QUERY_VALUES;
        query->items = parse_items(p, ori_value_item_rule);
    } else {
        expect(p, "SELECT");
        parse_select(p, query);
    }
    query->where = place_from(p, start);
    return query;
}

/* union: branch { UNION ALL branch } */
static query_syntax *parse_union(parser *p)
{
    const char *start = here(p);
    query_syntax *first = parse_branch(p);
    query_syntax *last = first;
    while (last != NULL && accept_two(p, "UNION", "ALL")) {
        last = last->next = parse_branch(p);
    }
    if (at(p, "UNION") || at(p, "INTERSECT") || at(p, "EXCEPT") || at(p, "MINUS")) {
        refuse(p, p->current.where,
               "oriel does not support %s, which remembers every row; it has UNION ALL",
               ori_quote(p->current.where.text).text);
    }
    if (first == last) {
        return first;
    }
    query_syntax *all = allocate(p, sizeof *all);
    if (all != NULL) {
        *all = (query_syntax){QUERY_UNION_ALL, place_from(p, start), .branches = first};
    }
    return all;
}

/* with: named { "," named }
 * named: identifier [names] AS "(" query ")" */
static const named_query *parse_with(parser *p)
{
    named_query *first = NULL;
    named_query **end = &first;
    if (at(p, "RECURSIVE")) {
        refuse_lacking(p, "WITH RECURSIVE");
    }
    do {
        named_query named = {.name = ori_identifier_rule(p)};
        named.columns = at(p, "(") ? ori_names_rule(p) : NULL;
        expect(p, "AS");
        expect(p, "(");
        named.query = ori_query_rule(p);
        expect(p, ")");
        if ((*end = allocate(p, sizeof named)) != NULL) {
            **end = named;
            end = &(*end)->next;
        }
    } while (accept(p, ","));
    return first;
}

bool ori_at_query(const parser *p)
{
    return at(p, "SELECT") || at(p, "WITH") || at(p, "VALUES");
}

/* query: [WITH with] union [ORDER BY ordered { "," ordered }] [LIMIT count] */
const query_syntax *ori_query_rule(parser *p)
{
    check_depth(p, ++p->depth);
    const named_query *with = accept(p, "WITH") ? parse_with(p) : NULL;
    query_syntax *query = parse_union(p);
    p->depth--;
    const item_syntax *order = accept_two(p, "ORDER", "BY") ? parse_items(p, parse_ordered) : NULL;
    const place limit_place = p->current.where;
    if (query != NULL && accept(p, "LIMIT")) {
        query->limit_place = limit_place;
        query->limit = ori_count_rule(p, "a number of rows", 0, INT32_MAX);
    }
    if (at(p, "OFFSET") || at(p, "FETCH")) {
        refuse_lacking(p, "OFFSET and FETCH; it has LIMIT");
    }
    if (query != NULL) {
        query->with = with;
        query->order = order;
    }
    return query;
}
