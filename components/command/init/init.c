/* `shoal init KIND`: a commented run file for a box and the user's own downloads. */
#include "init.h"

#include <errno.h>
#include <shoal/date.h>
#include <shoal/kit/input.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char USAGE[] =
    "  shoal init tsunami|surge|flood --box W,E,S,N [RELIEF]... [OPTION]...   write a commented run file\n"
    "\n"
    "  RELIEF...          grids of the ground and the sea's bed, the coarsest first\n"
    "  --box W,E,S,N      the edges, in degrees; 170,-170 crosses the date line\n"
    "  --crs SYSTEM       compute on a plane such as EPSG:32633, or `none`; the box is then in its metres\n"
    "  --fault FILE       of a tsunami: the earthquake\n"
    "  --track FILE       of a surge: the storm\n"
    "  --rain FILE        of a flood: gridded rain; it needs --start\n"
    "  --level FILE       of a flood: a record of the sea's level\n"
    "  --cell-size SIZE   such as \"2 arcmin\" or \"50 m\" (default: from the box and the relief)\n"
    "  --start DATE       such as 2012-10-28T00:00Z (default: from the track or the record)\n"
    "  --end TIME         a date, or a span such as \"6 h\"\n"
    "  --out FILE         (default: KIND.cfg) It is never overwritten";

static const char *const KIND_NAMES[KINDS] = {"tsunami", "surge", "flood"};

typedef struct {
    const char *box, *crs, *fault, *track, *rain, *level, *cell_size, *start, *end;
} flag_texts;

/* A run file's paths count from its own folder. A pattern is left to its reader. */
static shoal_status take_path(shoal_instance *self, const char *out, const char *path, const char **written)
{
    if (!strpbrk(path, "*?[")) {
        SHOAL_TRY(shoal_input_size(self, NULL, path, &(int64_t){0}));
    }
    char *here = *path != '/' && strchr(out, '/') ? getcwd(NULL, 0) : NULL;
    *written = quoted(self, here ? shoal_instance_format(self, "%s/%s", here, path) : path);
    free(here);
    return SHOAL_OK;
}

static shoal_status take_files(plan *made, const case_words *asked, const flag_texts *given)
{
    shoal_instance *self = made->self;
    const struct {
        const char *flag, *path, **written;
        case_kind kind;
    } files[] = {{"--fault", given->fault, &made->fault, TSUNAMI},
                 {"--track", given->track, &made->track, SURGE},
                 {"--rain", given->rain, &made->rain, FLOOD},
                 {"--level", given->level, &made->level, FLOOD}};
    for (size_t k = 0; k < sizeof files / sizeof *files; k++) {
        if (files[k].path && files[k].kind != made->kind) {
            return shoal_refuse(self, NULL, "%s is for `shoal init %s`; leave it out, or add it to the run file later",
                                files[k].flag, KIND_NAMES[files[k].kind]);
        }
        if (files[k].path) {
            SHOAL_TRY(take_path(self, asked->out, files[k].path, files[k].written));
        }
    }
    const char *reversed = NULL;
    for (int k = 1; k < asked->file_count; k++) {
        const char *path = NULL;
        SHOAL_TRY(take_path(self, asked->out, asked->files[k], &path));
        reversed = reversed ? shoal_instance_format(self, "%s, %s", path, reversed) : path;
        made->relief_reversed = k > 1 ? reversed : NULL;
        made->relief = made->relief ? shoal_instance_format(self, "%s, %s", made->relief, path) : path;
    }
    return SHOAL_OK;
}

static shoal_status take_times(plan *made, const flag_texts *given)
{
    shoal_instance *self = made->self;
    if (given->start && !shoal_date_read(given->start, &made->start)) {
        return shoal_refuse(self, NULL, "--start %s is no date; write it as 2012-10-28T00:00Z", given->start);
    }
    if (given->end && !shoal_date_read(given->end, &made->end)) {
        made->end = NAN;
        SHOAL_TRY(measures_list(self, "--end", given->end, "s", 1, &made->duration, &(int){0}));
    }
    if (!given->start && given->rain) {
        return shoal_refuse(self, NULL, "--rain needs --start; give a date such as 2012-10-28T00:00Z");
    }
    return SHOAL_OK;
}

/* By now a track or a record may have given the start. */
static shoal_status settle_end(plan *made)
{
    if (!isnan(made->end) && isnan(made->start)) {
        return shoal_refuse(made->self, NULL, "a date for --end needs --start; give a date such as 2012-10-28T00:00Z");
    }
    made->duration = isnan(made->end) ? made->duration : made->end - made->start;
    if (made->duration < 1 || made->duration > 1e9) {
        return shoal_refuse(made->self, NULL, "the end is not between a second and 30 years after %s; check --end",
                            isnan(made->start) ? "the start" : shoal_date_write(made->start).text);
    }
    return SHOAL_OK;
}

static shoal_status take_grid(plan *made, const flag_texts *given)
{
    shoal_instance *self = made->self;
    if (!given->box) {
        return shoal_refuse(self, NULL, "give the west, east, south and north edges, as in --box -80,-70,-37,-25");
    }
    made->spherical = !given->crs;
    made->crs = given->crs && strcmp(given->crs, "none") != 0 ? quoted(self, given->crs) : NULL;
    SHOAL_TRY(measures_box(self, given->box, made->spherical, &made->edges));
    return given->cell_size ? measures_cell_size(self, given->cell_size, made->spherical, &made->cell_size) : SHOAL_OK;
}

static shoal_status refuse_path(shoal_instance *self, const char *path, int error)
{
    return error == EEXIST
               ? shoal_refuse(self, NULL, "%s is already there; remove it, or name another with --out", path)
               : shoal_refuse(self, NULL, "cannot write %s: %s; name another with --out", path, strerror(error));
}

static shoal_status write_new(const plan *made, const char *path)
{
    FILE *out = fopen(path, "wxe");
    if (!out) {
        return refuse_path(made->self, path, errno);
    }
    run_file_print(out, made);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        const int error = errno;
        unlink(path);
        return shoal_fail(made->self, "cannot write %s: %s; check the disk's space", path, strerror(error));
    }
    return SHOAL_OK;
}

static shoal_status write_case(plan *made, const char *path)
{
    if (access(path, F_OK) == 0) {
        return refuse_path(made->self, path, EEXIST);
    }
    if (made->level) {
        SHOAL_TRY(trial_of_level(made));
    }
    if (made->relief) {
        SHOAL_TRY(trial_of_relief(made));
    }
    if (made->track) {
        SHOAL_TRY(trial_of_track(made));
    }
    SHOAL_TRY(settle_end(made));
    SHOAL_TRY(choose_rest(made));
    SHOAL_TRY(write_new(made, path));
    const bool has_files = made->relief && (made->kind == FLOOD || made->fault || made->track);
    if (has_files) {
        SHOAL_TRY(trial_of_case(made->self, path));
    }
    const bool has_source = made->fault || made->track || made->rain || made->level;
    printf("%s is written. %s `shoal check` and `shoal run` it.\n", path,
           has_files && has_source ? "Read it, then" : "Do what it marks with TO DO, then");
    return SHOAL_OK;
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    if (count == 0) {
        return shoal_refuse(self, NULL, "name tsunami, surge or flood; see `shoal init --help`");
    }
    flag_texts given = {0};
    const command_flag flags[] = {{"box", &given.box, false},
                                  {"crs", &given.crs, false},
                                  {"fault", &given.fault, false},
                                  {"track", &given.track, false},
                                  {"rain", &given.rain, false},
                                  {"level", &given.level, false},
                                  {"cell-size", &given.cell_size, false},
                                  {"start", &given.start, false},
                                  {"end", &given.end, false},
                                  {0}};
    case_words asked;
    SHOAL_TRY(case_words_read(self, &(command_form){"init", "tsunami, surge or flood", USAGE, "out", flags}, count,
                              words, &asked));
    if (asked.helped) {
        return SHOAL_OK;
    }
    plan made = {self, .spacing = NAN, .cell_size = NAN, .start = NAN, .end = NAN, .duration = NAN};
    while (made.kind < KINDS && strcmp(asked.files[0], KIND_NAMES[made.kind]) != 0) {
        made.kind++;
    }
    if (made.kind == KINDS) {
        return shoal_refuse(self, NULL, "%s is no kind of run; name tsunami, surge or flood first", asked.files[0]);
    }
    asked.out = asked.out ? asked.out : shoal_instance_format(self, "%s.cfg", KIND_NAMES[made.kind]);
    SHOAL_TRY(take_grid(&made, &given));
    SHOAL_TRY(take_times(&made, &given));
    SHOAL_TRY(take_files(&made, &asked, &given));
    return write_case(&made, asked.out);
}

SHOAL_EXPORT const shoal_command_service init_command = {sizeof init_command, run};
