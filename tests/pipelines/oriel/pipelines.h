/* Each builds a job. Its twin has the same name in the Java file of the same name. */
#ifndef PIPELINES_PIPELINES_H
#define PIPELINES_PIPELINES_H

#include "feed.h"

/* functions.c */
void build_transforms(feed *feed);
void build_routing(feed *feed);

/* windows.c */
void build_lateness(feed *feed);
void build_visits(feed *feed);
void build_all_window(feed *feed);
void build_cascade(feed *feed);
void build_late_cascade(feed *feed);

/* timers.c */
void build_timeouts(feed *feed);
void build_batches(feed *feed);
void build_decay(feed *feed);

/* two_inputs.c */
void build_union(feed *feed);
void build_connect(feed *feed);
void build_keyed_connect(feed *feed);

/* watermarks.c */
void build_restamp(feed *feed);
void build_generator(feed *feed);
void build_partitions(feed *feed);
void build_idleness(feed *feed);

#endif
