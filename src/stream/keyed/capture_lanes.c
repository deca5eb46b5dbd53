/* Captures a keyed stage's state for a checkpoint, each lane on its own thread. */
#include "stream/keyed/keyed.h"

static void capture_lane(task *self, size_t thread)
{
    lane *l = ORI_CONTAINER(self, lane, capture);
    l->status = ori_operator_capture(l->op, l->sections, &l->error);
    if (thread != DRIVING_THREAD) {
        ori_crew_raise(l->owner->stage.job->team, DRIVING_THREAD, &l->has_stopped);
    }
}

oriel_status ori_capture_lanes(stage *self, wire_writer *sections, oriel_error *err)
{
    keyed_stage *k = (keyed_stage *)self;
    /* A job that has ended has no other threads. */
    crew *team = self->job->team;
    for (size_t i = k->lane_count; i-- > 0;) {
        lane *l = k->lanes[i];
        l->capture.run = capture_lane;
        const uint32_t first = ori_operator_definition(l->op)->first_owned_group;
        l->sections = &sections[first - k->def.first_owned_group];
        if (team != NULL && i != DRIVING_THREAD) {
            ori_crew_assign(team, i, &l->capture);
        } else {
            capture_lane(&l->capture, DRIVING_THREAD);
        }
    }
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; i < k->lane_count; i++) {
        lane *l = k->lanes[i];
        if (team != NULL && i != DRIVING_THREAD) {
            ori_crew_await(team, DRIVING_THREAD, &l->has_stopped);
        }
        if (status == ORIEL_OK && l->status != ORIEL_OK) {
            status = l->status;
            *err = l->error;
        }
        l->status = ORIEL_OK;
    }
    return status;
}
