/* The time stepper's part of a model. */
#ifndef CORE_STEP_STEPPER_H
#define CORE_STEP_STEPPER_H

#include "plugin/model.h"
#include "step/backend.h"
#include "step/deadline.h"
#include "step/in_passes.h"
#include "step/tally.h"

typedef struct stepper {
    plan schedule;
    backend backend;
    tally_list tallies;
    own_passes in_passes;

    shoal_step step; /* the root's */
    double end, cfl;
    bool lands;      /* this step ends at a time that was asked for */
    bool keeps_even; /* see shoal_clock_keep_even */
    bool stopping;   /* this step is the last */
    int64_t cell_updates;
    const char *group_running; /* of the callback that runs once, now */

    /* On the wall clock. */
    double born;
    double start_seconds; /* from then until the model was ready for its first step */
    double busy;          /* in tile callbacks, since whoever measures the load last reset it */
    deadline wall;
} stepper;

/* ---- hooks.c ---- */

shoal_status hook_call(shoal_instance *self, hook_kind hook);

/* Calls a hook of every instance, in the order of their creation, until one fails. */
shoal_status hook_call_all(shoal_model *model, hook_kind hook);

#endif
