/* The words of a command that takes a case: run files, and the flags that `shoal run` has. */
#ifndef COMMAND_CASE_WORDS_H
#define COMMAND_CASE_WORDS_H

#include <shoal/command.h>

/* A flag of the command's own. */
typedef struct {
    const char *name;
    const char **value; /* gets its last argument, or "" for a switch; untouched if the flag is not given */
    bool is_switch;
} command_flag;

typedef struct {
    const char *name;          /* "tune" */
    const char *operand;       /* what it cannot do without: "a run file" */
    const char *usage;         /* what --help prints */
    const char *takes;         /* of those of `shoal run`, as "set unset threads device out fresh" */
    const command_flag *flags; /* they end with a NULL name; or NULL */
} command_form;

typedef struct {
    bool unsets;
    const char *text;
} case_override;

typedef struct {
    bool helped; /* the usage has been printed, and there is nothing more to do */
    const char **files;
    int file_count; /* at least 1 */
    case_override *overrides;
    int override_count;
    const char *out, *device; /* or NULL */
    int threads;              /* or 0 */
    bool fresh;
} case_words;

/* Takes the words as the command's service gets them. The instance's model owns what it makes. */
shoal_status case_words_read(shoal_instance *self, const command_form *form, int count, char *const *words,
                             case_words *asked);

/* Gives a new model the files, the overrides, the device and the threads. */
shoal_status case_words_apply(const case_words *asked, shoal_model *model);

/* The first file's name, without its folder and suffix. */
const char *case_words_name(shoal_instance *self, const case_words *asked);

/* Makes the failure of another model the instance's own, and passes the status on. */
shoal_status case_words_relay(shoal_instance *self, const shoal_model *model, shoal_status status);

#endif
