/*
 * Where pairs need a test, they are candidates, and are tested a chunk at a time. Each key's pairs
 * are followed by a candidate for each row alone, which is judged when all its pairs have been.
 */
#include "stream/join/matching.h"

#define NO_POSITION SIZE_MAX

/* Of a row in each side's list. */
typedef struct positions {
    size_t of[2];
} positions;

struct matcher {
    joiner *j;
    int64_t cause;
    held_rows paddings[2]; /* one row of NULLs, for a side that results may lack */

    /* These are only for a test. */
    ORI_ARRAY(bool) has_match[2]; /* by position */
    size_t count;
    positions candidates[CHUNK_ROWS];
    pair_batch pairs; /* those that have two rows */
    uint16_t passed[CHUNK_ROWS];
};

static bool make_padding(matcher *m, size_t side)
{
    static const uint8_t is_null = 1;
    static const oriel_text no_text = {"", 0};
    static const int64_t zero;
    joined_side *own = &m->j->sides[side];
    const schema fields = own->held.fields;
    ori_held_init(&m->paddings[side], &m->j->mem, fields);
    for (size_t i = 0; i < fields.count; i++) {
        const oriel_type storage = fields.fields[i].type;
        own->columns[i] =
            (vector){storage, .cells = storage == ORIEL_TEXT ? (const void *)&no_text : &zero,
                     .nulls = &is_null};
    }
    const new_rows nulls = {own->columns, &(key){0}, &(uint32_t){MATCHES_NONE}, &zero};
    return m->j->options.sides[1 - side].lone == NO_LONE_ROWS ||
           ori_held_append(&m->paddings[side], &nulls, 0, 1);
}

matcher *ori_matcher_new(joiner *j)
{
    matcher *m = ori_alloc_zeroed(&j->mem, sizeof *m);
    if (m == NULL) {
        return NULL;
    }
    m->j = j;
    if (!make_padding(m, 0) || !make_padding(m, 1) ||
        (j->options.test != NULL && !ori_pair_batch_init(&m->pairs, j))) {
        ori_matcher_free(m);
        return NULL;
    }
    return m;
}

void ori_matcher_free(matcher *m)
{
    if (m != NULL) {
        memory *mem = &m->j->mem;
        ori_pair_batch_free(&m->pairs, m->j);
        for (size_t side = 0; side < 2; side++) {
            ori_held_free(&m->paddings[side]);
            ori_array_free(mem, &m->has_match[side]);
        }
        ori_free(mem, m, sizeof *m);
    }
}

static inline held_row row_at(const matcher *m, size_t side, size_t position)
{
    return position == NO_POSITION ? (held_row){m->paddings[side].blocks.items[0], 0}
                                   : ori_listed_row(&m->j->sides[side].list, position)->row;
}

static inline oriel_status give(const matcher *m, positions rows, oriel_error *err)
{
    return ori_join_give(m->j, row_at(m, 0, rows.of[0]), row_at(m, 1, rows.of[1]), m->cause, err);
}

static bool is_lone_result(const matcher *m, size_t side, bool has_match)
{
    return m->j->options.sides[side].lone == (has_match ? MATCHED_ROWS : UNMATCHED_ROWS);
}

/* ---- Candidates ---- */

static bool is_pair(positions rows)
{
    return rows.of[0] != NO_POSITION && rows.of[1] != NO_POSITION;
}

static oriel_status test_pairs(matcher *m, size_t *passed_count, oriel_error *err)
{
    const join_options *options = &m->j->options;
    const chunk pairs = ori_pair_batch_take(&m->pairs, m->j);
    *passed_count = 0;
    const oriel_status status =
        pairs.row_count == 0
            ? ORIEL_OK
            : options->test(options->user, DRIVING_THREAD, &pairs, m->passed, passed_count, err);
    /* A pair is no row of the input, so it cannot be set aside. */
    return status == ORIEL_ERR_BAD_ROW ? (err->status = ORIEL_ERR_CALLBACK) : status;
}

static oriel_status judge_candidates(matcher *m, oriel_error *err)
{
    size_t passed_count;
    ORI_TRY(test_pairs(m, &passed_count, err));
    for (size_t i = 0, pair = 0, next = 0; i < m->count; i++) {
        const positions rows = m->candidates[i];
        bool is_result = false;
        if (!is_pair(rows)) {
            const size_t side = rows.of[0] == NO_POSITION;
            is_result = is_lone_result(m, side, m->has_match[side].items[rows.of[side]]);
        } else if (next < passed_count && m->passed[next] == pair++) {
            next++;
            m->has_match[0].items[rows.of[0]] = m->has_match[1].items[rows.of[1]] = true;
            is_result = !m->j->options.omits_pairs;
        }
        ORI_TRY(is_result ? give(m, rows, err) : ORIEL_OK);
    }
    m->count = 0;
    return ORIEL_OK;
}

static oriel_status propose(matcher *m, positions rows, oriel_error *err)
{
    if (is_pair(rows)) {
        ori_pair_batch_add(&m->pairs, row_at(m, 0, rows.of[0]), row_at(m, 1, rows.of[1]));
    }
    m->candidates[m->count++] = rows;
    return m->count == CHUNK_ROWS ? judge_candidates(m, err) : ORIEL_OK;
}

static bool forget_matches(matcher *m)
{
    for (size_t side = 0; side < 2; side++) {
        const size_t count = m->j->sides[side].list.sorted.count;
        if (!ori_array_reserve(&m->j->mem, &m->has_match[side], count + 1)) {
            return false;
        }
        memset(m->has_match[side].items, false, count * sizeof(bool));
    }
    return true;
}

/* ---- Keys ---- */

static inline oriel_status match_key(matcher *m, positions first, positions end, oriel_error *err)
{
    const join_options *options = &m->j->options;
    const bool is_tested = options->test != NULL;
    bool can_match = first.of[0] < end.of[0] && first.of[1] < end.of[1];
    if (can_match) {
        const held_row row = row_at(m, 0, first.of[0]);
        can_match = row.block->hashes[row.index] != MATCHES_NONE;
    }
    const bool needs_pairs = can_match && (is_tested || !options->omits_pairs);
    for (positions rows = first; needs_pairs && rows.of[0] < end.of[0]; rows.of[0]++) {
        for (rows.of[1] = first.of[1]; rows.of[1] < end.of[1]; rows.of[1]++) {
            ORI_TRY(is_tested ? propose(m, rows, err) : give(m, rows, err));
        }
    }
    for (size_t side = 0; side < 2; side++) {
        const bool needs_rows = is_tested ? options->sides[side].lone != NO_LONE_ROWS
                                          : is_lone_result(m, side, can_match);
        for (size_t at = first.of[side]; needs_rows && at < end.of[side]; at++) {
            const positions rows = {{side == 0 ? at : NO_POSITION, side == 1 ? at : NO_POSITION}};
            ORI_TRY(is_tested ? propose(m, rows, err) : give(m, rows, err));
        }
    }
    return ORIEL_OK;
}

static inline size_t end_of_key(const row_list *list, size_t first)
{
    const key *own = &ori_listed_row(list, first)->rank;
    size_t end = first + 1;
    while (end < list->sorted.count && ori_key_equal(&ori_listed_row(list, end)->rank, own)) {
        end++;
    }
    return end;
}

oriel_status ori_match_lists(matcher *m, int64_t cause, oriel_error *err)
{
    const row_list *left = &m->j->sides[0].list;
    const row_list *right = &m->j->sides[1].list;
    const bool is_tested = m->j->options.test != NULL;
    m->cause = cause;
    if (is_tested && !forget_matches(m)) {
        return ORIEL_ERR_NOMEM;
    }
    for (positions at = {{0, 0}};
         at.of[0] < left->sorted.count || at.of[1] < right->sorted.count;) {
        const int order = at.of[0] == left->sorted.count ? 1
                          : at.of[1] == right->sorted.count
                              ? -1
                              : ori_key_compare(&ori_listed_row(left, at.of[0])->rank,
                                                &ori_listed_row(right, at.of[1])->rank);
        const positions end = {{order <= 0 ? end_of_key(left, at.of[0]) : at.of[0],
                                order >= 0 ? end_of_key(right, at.of[1]) : at.of[1]}};
        ORI_TRY(match_key(m, at, end, err));
        at = end;
    }
    return is_tested ? judge_candidates(m, err) : ORIEL_OK;
}
