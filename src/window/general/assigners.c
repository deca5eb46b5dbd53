#include <inttypes.h>

#include "window/general/general.h"

static oriel_status add_window(general *g, oriel_span window)
{
    return ori_array_push(&g->op->mem, &g->windows, window) ? ORIEL_OK : ORIEL_ERR_NOMEM;
}

static oriel_status assign_from_grid(general *g, int64_t time, int64_t earliest_start)
{
    const grid *lattice = &g->op->def.windows.grid;
    oriel_span window;
    for (bool found = ori_grid_latest(lattice, time, &window);
         found && window.start_ms >= earliest_start;
         found = ori_grid_previous(lattice, time, &window)) {
        ORI_TRY(add_window(g, window));
    }
    return ORIEL_OK;
}

static oriel_status assign_by_callback(general *g, const oriel_value *values, int64_t time)
{
    const windows_def *def = &g->op->def.windows;
    size_t count = 1;
    do {
        if (!ori_array_reserve(&g->op->mem, &g->windows, count)) {
            return ORIEL_ERR_NOMEM;
        }
        count =
            def->assigner.assign(def->user, values, time, g->windows.items, g->windows.capacity);
    } while (count > g->windows.capacity);
    g->windows.count = count;
    for (const oriel_span *window = g->windows.items; window < g->windows.items + count; window++) {
        if (window->start_ms >= window->end_ms) {
            return ori_fail(&g->op->error, ORIEL_ERR_CALLBACK,
                            "the assigner gave the empty window [%" PRId64 ", %" PRId64 ")",
                            window->start_ms, window->end_ms);
        }
    }
    return ORIEL_OK;
}

oriel_status ori_assign_windows(general *g, keyed *owner, size_t row, const oriel_value *values)
{
    const window_operator *op = g->op;
    g->windows.count = 0;
    switch (op->def.windows.kind) {
    case WINDOWS_GRID:
        g->assigned_slice = ori_grid_slice(&op->def.windows.grid, op->times[row]);
        return assign_from_grid(g, op->times[row], ORIEL_TIME_MIN);
    case WINDOWS_SESSIONS:
        return add_window(g, ori_session_of_row(op, row));
    case WINDOWS_NUMBERED:
        return assign_from_grid(g, owner->rows++, 0);
    case WINDOWS_CUSTOM:
        return assign_by_callback(g, values, op->times[row]);
    default:
        return add_window(g, (oriel_span){ORIEL_TIME_MIN, ORIEL_TIME_MAX});
    }
}
