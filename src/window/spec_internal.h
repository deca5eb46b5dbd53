/* Settings of a spec that only oriel's own upper layers use. They may also use TYPE_ANY columns. */
#ifndef ORIEL_WINDOW_SPEC_INTERNAL_H
#define ORIEL_WINDOW_SPEC_INTERNAL_H

#include <oriel/window.h>

/*
 * Emits only the last firing of each window, when the window is cleaned up or, if it is global, at
 * the end of the input. Unless `keep_firing_kinds`, every result may be called on time, which lets
 * the fast strategies serve.
 */
void ori_spec_last_firing_only(oriel_spec *spec, bool keep_firing_kinds);

#endif
