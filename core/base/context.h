/* What every part of the core needs: memory, and a way to tell the user something. */
#ifndef CORE_BASE_CONTEXT_H
#define CORE_BASE_CONTEXT_H

#include "base/arena.h"
#include "base/warnings.h"

#include <jansson.h>
#include <pthread.h>
#include <shoal/model.h>

typedef struct {
    arena memory;
    shoal_host host;
    pthread_mutex_t speaking; /* one message at a time */
    bool busy;                /* in a call of the host's that runs components */
    bool failed;              /* that call has reported an error; later ones only follow from it */
    bool quiet;               /* errors are expected, and dropped */
    bool folder_is_taken;     /* a refusal was of what the folder holds, and not of the case */
    char *error;              /* the last one, from malloc */
    json_t *said;             /* among ranks: the warnings so far, since each may find the same */
    bool forwards;            /* it is not the lead's, which gathers the warnings of all */
    warning_log warnings;
} context;

/* A message that is worded already, from another model or rank. An error with no text only silences later ones. */
void context_relay(context *ctx, shoal_severity severity, const char *text);

/* While the context is busy, warnings are held back so that many alike can become one. This passes them on, as does
 * any other message. `final` also tells of those that were only counted. */
void context_tell_warnings(context *ctx, bool final);

/* Bracket a call of the host program that runs components. context_leave passes the status on. */
void context_enter(context *ctx);
shoal_status context_leave(context *ctx, shoal_status status);

/* Whether the host wants the run to stop. */
bool context_interrupted(const context *ctx);

#endif
