/* `shoal tune`: its options, its table and its layer. */
#include "tune.h"
#include "lib/whole_file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARK "# Written by shoal tune"

enum { MOST_SECONDS = 86400 };

static const char USAGE[] =
    "  shoal tune CASE.cfg... [OPTION]...   find this machine's best settings for a case, and write them as a layer\n"
    "\n"
    "  --out FILE      the layer (default: CASE.tuned.cfg, in this folder)\n"
    "  --seconds N     how long to try (default: 60)\n"
    "  --set, --unset, --device and --components are as for `shoal run`";

static shoal_status read_seconds(tuning *job, const char *text)
{
    char *rest = NULL;
    const double seconds = strtod(text, &rest);
    job->deadline = shoal_clock_wall() + seconds;
    return !*rest && seconds > 0 && seconds <= MOST_SECONDS
               ? SHOAL_OK
               : shoal_refuse(job->self, NULL, "--seconds takes a number above 0, up to %d, not %s", MOST_SECONDS,
                              text);
}

/* Before the minute is spent. */
static shoal_status check_out(shoal_instance *self, const char *out)
{
    char start[sizeof MARK] = "";
    FILE *earlier = fopen(out, "r");
    if (earlier) {
        const bool ours = fgets(start, sizeof start, earlier) && strcmp(start, MARK) == 0;
        fclose(earlier);
        if (!ours) {
            return shoal_refuse(self, NULL,
                                "%s is there already, and is no layer from `shoal tune`; name another with --out", out);
        }
    }
    const char *folder = shoal_instance_format(self, "%.*s.", (int)(basename(out) - out), out);
    return *out && access(folder, W_OK) == 0
               ? SHOAL_OK
               : shoal_refuse(self, NULL, "cannot write \"%s\": %s; name another file with --out", out,
                              strerror(*out ? errno : ENOENT));
}

static int by_seconds(const void *one, const void *other)
{
    const double a = (*(const trial *const *)one)->seconds;
    const double b = (*(const trial *const *)other)->seconds;
    return (a > b) - (a < b);
}

static void print_row(const tuning *job, const trial *row)
{
    const int *used = row->used.at;
    printf("%-12s %7d  %-8s  %-15s", shoal_instance_format(job->self, "%d x %d", used[TILE_X], used[TILE_Y]),
           used[THREADS], choice_name(SCHEDULE, used[SCHEDULE]), choice_name(ISA, used[ISA]));
    if (used[WORK_GROUP]) {
        printf("  %10d", used[WORK_GROUP]);
    }
    printf("  %9.3g  %5.2f%s%s\n", row->seconds, job->trials->seconds / row->seconds,
           row == job->trials ? "  as given" : "", row == job->best ? "  chosen" : "");
}

static void print_table(const tuning *job)
{
    const trial *rows[MOST_TRIALS];
    int count = 0;
    for (int k = 0; k < job->count; k++) {
        rows[count] = &job->trials[k];
        count += isfinite(job->trials[k].seconds);
    }
    qsort(rows, (size_t)count, sizeof(const trial *), by_seconds);
    printf("tile         threads  schedule  instruction set%s  steps (s)  speed\n",
           job->trials->used.at[WORK_GROUP] ? "  work-group" : "");
    for (int k = 0; k < count; k++) {
        print_row(job, rows[k]);
    }
    if (job->cut_short) {
        puts("Time ran out before all settings were tried; allow more with --seconds.");
    }
}

static shoal_status write_layer(const tuning *job, const char *out)
{
    shoal_instance *self = job->self;
    settings chosen = job->best->used;
    chosen.at[TILE_X] = job->best->asked.at[TILE_X] ? chosen.at[TILE_X] : 0;
    const char *text =
        shoal_instance_format(self, MARK ", for one case on one machine.\n%s", settings_text(self, chosen));
    SHOAL_TRY(whole_file_write(self, out, text, strlen(text)));
    printf("Wrote %s. To use it, name it after the case's files in `shoal run`%s.\n", out,
           job->asked.device ? ", with the same --device" : "");
    return SHOAL_OK;
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    tuning *job = shoal_instance_allocate(self, 1, sizeof *job);
    const char *seconds = "60";
    const command_form form = {"tune", "a run file", USAGE, "set unset device out",
                               (command_flag[]){{"seconds", &seconds, false}, {0}}};
    job->self = self;
    SHOAL_TRY(case_words_read(self, &form, count, words, &job->asked));
    if (job->asked.helped) {
        return SHOAL_OK;
    }
    SHOAL_TRY(read_seconds(job, seconds));
    const char *out = job->asked.out ? job->asked.out
                                     : shoal_instance_format(self, "%s.tuned.cfg", case_words_name(self, &job->asked));
    SHOAL_TRY(check_out(self, out));
    SHOAL_TRY(search(job));
    print_table(job);
    return write_layer(job, out);
}

SHOAL_EXPORT const shoal_command_service tune_command = {sizeof tune_command, run};
