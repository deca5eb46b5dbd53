#include "explain/order.h"

const char *order_remedy(const job_figures *figures, const voice *speaker)
{
    bool can_reverse = speaker->terms.language == IN_OPTIONS;
    for (size_t i = 0; i < figures->partitions.count; i++) {
        const partition_figures *p = &figures->partitions.items[i];
        can_reverse &= !p->is_endless && !p->counts_offsets;
    }
    return !can_reverse ? "Sort the input oldest first."
           : speaker->terms.reads_backwards
               ? "Leave out --newest-first."
               : "--newest-first takes the rows from the last to the first.";
}

void explain_falling_times(const job_figures *figures, voice *speaker)
{
    const bool matters = speaker->terms.goes_by_arrival && figures->counts.late == 0;
    for (size_t i = 0; matters && i < figures->partitions.count; i++) {
        const partition_figures *p = &figures->partitions.items[i];
        if (p->course.last_ms < p->course.first_ms && !p->course.has_risen) {
            explanation why = {"", ""};
            add_cause(&why,
                      "%s runs newest first, so a window's first rows are its newest, and its last "
                      "rows its oldest.",
                      p->name);
            add_remedy(&why, "%s", order_remedy(figures, speaker));
            voice_say(speaker, &why);
            return;
        }
    }
}
