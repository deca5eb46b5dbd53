/* What tells one job from another, for a checkpoint. It is part of the stored format. */
#ifndef ORIEL_CLI_JOB_DESCRIPTION_H
#define ORIEL_CLI_JOB_DESCRIPTION_H

#include "options/options.h"

/* `lines`, then a line for each input, and for each option that was given and defines the job. */
oriel_status describe_job(const option_group *groups, const void *arguments, word_list inputs,
                          oriel_text lines, pool *store, oriel_text *description, oriel_error *err);

#endif
