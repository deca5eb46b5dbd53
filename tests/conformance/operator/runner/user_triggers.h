/* The two user-written triggers of ../README.md. Their `user` points at their int64_t argument. */
#ifndef RUNNER_USER_TRIGGERS_H
#define RUNNER_USER_TRIGGERS_H

#include <oriel/window.h>

extern const oriel_trigger_ops early_trigger;
extern const oriel_trigger_ops quiet_trigger;

#endif
