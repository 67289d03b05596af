/* The command `shoal`. */
#include "command/console.h"
#include "command/findings.h"

#include <getopt.h>
#include <limits.h>
#include <shoal/command.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

static const char USAGE[] =
    "Shoal simulates tsunamis, storm surges and coastal floods.\n"
    "\n"
    "  shoal init KIND --box W,E,S,N               write a run file for a tsunami, a surge or a flood\n"
    "  shoal check CASE.cfg...                     show what the inputs hold, and what the run would cost\n"
    "  shoal run CASE.cfg...                       run a case; later files override earlier ones\n"
    "  shoal resume DIR                            go on from the checkpoint in DIR, without the inputs\n"
    "  shoal resize DIR RANKS                      grow or shrink a run that is live under mpirun\n"
    "  shoal tune CASE.cfg...                      find this machine's best settings for a case\n"
    "  shoal report DIR                            draw the results in DIR/report.html\n"
    "  shoal export DIR                            write their maps for a GIS, in DIR/export\n"
    "\n"
    "  shoal members CASE.cfg... --out TABLE       draw the members of an ensemble, such as random earthquakes\n"
    "  shoal ensemble CASE.cfg... --members TABLE  run the case for each row of a table, and map the hazard\n"
    "  shoal greens CASE.cfg...                    store the waves of unit sources at the stations\n"
    "  shoal sum CASE.cfg... --greens DIR          sum an earthquake's waves from those, or each member's\n"
    "  shoal invert CASE.cfg... --greens DIR       fit slip to the stations' records\n"
    "\n"
    "  shoal components [NAME]                     list the components, or show one's options and fields\n"
    "  shoal components --test NAME                hold one to the contract; layers and --set may follow\n"
    "  shoal new KIND NAME                         write a working solver, source or output into ./NAME\n"
    "  shoal --help | --version\n"
    "\n"
    "These options are of run, check, resume and components; `shoal COMMAND --help` shows those of the others.\n"
    "\n"
    "  --out DIR          where `run` writes (default: out/CASE)\n"
    "  --set KEY=VALUE    override a setting, as in --set time.end=\"3 h\"\n"
    "  --unset KEY        drop a setting\n"
    "  --threads N        (default: one for each processor, or OMP_NUM_THREADS)\n"
    "  --device NAME      compute on a device: opencl for the best, or a part of one's name\n"
    "  --components DIR   look for components here first\n"
    "  --fresh            `run` starts over, removing what Shoal wrote in DIR\n"
    "  --json             `check` prints JSON\n"
    "  --markdown         `components` prints the whole reference\n"
    "\n"
    "Exit status: 0 finished, 2 bad input, 75 stopped and resumable, 1 any other failure.\n";

static const struct option OPTIONS[] = {
    {"out", required_argument, NULL, 'o'},
    {"set", required_argument, NULL, 's'},
    {"unset", required_argument, NULL, 'u'},
    {"threads", required_argument, NULL, 't'},
    {"device", required_argument, NULL, 'd'},
    {"components", required_argument, NULL, 'c'},
    {"fresh", no_argument, NULL, 'f'},
    {"json", no_argument, NULL, 'j'},
    {"markdown", no_argument, NULL, 'm'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {"test", required_argument, NULL, 'T'},
    {0},
};

typedef struct {
    int letter;
    const char *argument;
} flag;

typedef struct {
    char **arguments;
    const char *command;
    char **words; /* those after the command that are no options */
    int word_count;
    flag *flags;
    int flag_count;
    shoal_model *model;
    console screen;
} request;

/* Under a launcher it joins the other ranks first, so that only one speaks. */
static shoal_status misuse(const request *asked, const char *what, const char *word)
{
    SHOAL_TRY(shoal_model_join(asked->model, asked->arguments));
    shoal_refuse(shoal_model_handle(asked->model), NULL, "shoal: %s%s; see `shoal --help`", what, word);
    return SHOAL_BAD_INPUT;
}

/* The argument of the last such flag, "" if it takes none, or NULL. */
static const char *last_flag(const request *asked, int letter)
{
    const char *found = NULL;
    for (int k = 0; k < asked->flag_count; k++) {
        found = asked->flags[k].letter == letter ? asked->flags[k].argument : found;
    }
    return found;
}

static shoal_status read_arguments(int count, char **arguments, request *asked)
{
    for (int letter = 0; (letter = getopt_long(count, arguments, ":h", OPTIONS, NULL)) != -1;) {
        if (letter == '?' || letter == ':') {
            const bool short_form = letter == '?' && optopt && strncmp(arguments[optind - 1], "--", 2) != 0;
            return short_form ? misuse(asked, "options start with two dashes, not as -", (char[]){(char)optopt, 0})
                              : misuse(asked, letter == '?' ? "unknown option " : "a value must follow ",
                                       arguments[optind - 1]);
        }
        asked->flags[asked->flag_count++] = (flag){letter, optarg ? optarg : ""};
    }
    asked->command = optind < count ? arguments[optind++] : NULL;
    asked->words = arguments + optind;
    asked->word_count = count - optind;
    return SHOAL_OK;
}

/* Refuses flags that the command would ignore, and applies those that must come before any run file. */
static shoal_status accept_flags(const request *asked, const char *allowed)
{
    for (const struct option *known = OPTIONS; known->name; known++) {
        if (last_flag(asked, known->val) && !strchr(allowed, known->val)) {
            return misuse(asked, "this command does not take --", known->name);
        }
    }
    for (int k = 0; k < asked->flag_count; k++) {
        if (asked->flags[k].letter == 'c') {
            SHOAL_TRY(shoal_model_add_components(asked->model, asked->flags[k].argument));
        }
    }
    shoal_model_set_device(asked->model, last_flag(asked, 'd'));
    const char *threads = last_flag(asked, 't');
    if (threads) {
        char *rest = NULL;
        const long count = strtol(threads, &rest, 10);
        if (*rest || count < 1 || count > MOST_THREADS) {
            return misuse(asked, "--threads takes a whole number from 1 to 1024, not ", threads);
        }
        shoal_model_set_threads(asked->model, (int)count);
    }
    return SHOAL_OK;
}

static shoal_status add_files(const request *asked)
{
    for (int k = 0; k < asked->word_count; k++) {
        SHOAL_TRY(shoal_model_add_file(asked->model, asked->words[k]));
    }
    return asked->word_count ? SHOAL_OK : misuse(asked, "name a run file", "");
}

static shoal_status add_overrides(const request *asked)
{
    for (int k = 0; k < asked->flag_count; k++) {
        const flag given = asked->flags[k];
        SHOAL_TRY(given.letter == 's'   ? shoal_model_set(asked->model, given.argument)
                  : given.letter == 'u' ? shoal_model_unset(asked->model, given.argument)
                                        : SHOAL_OK);
    }
    return SHOAL_OK;
}

static shoal_status simulate(request *asked, const char *folder)
{
    const double start = shoal_clock_wall();
    SHOAL_TRY(add_overrides(asked));
    shoal_status status = shoal_model_open(asked->model, folder, last_flag(asked, 'f'));
    while (status == SHOAL_OK && shoal_model_progress(asked->model)->running) {
        status = shoal_model_step(asked->model);
        console_show_progress(&asked->screen, shoal_model_progress(asked->model));
    }
    console_show_outcome(&asked->screen, shoal_model_progress(asked->model), status, shoal_clock_wall() - start);
    return status;
}

static shoal_status run(request *asked)
{
    SHOAL_TRY(accept_flags(asked, "osutdcf"));
    console_hold_signals(&asked->screen);
    SHOAL_TRY(shoal_model_join(asked->model, asked->arguments));
    SHOAL_TRY(add_files(asked));
    const char *slash = strrchr(asked->words[0], '/');
    const char *name = slash ? slash + 1 : asked->words[0];
    const char *dot = strrchr(name, '.');
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "out/%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
    return simulate(asked, last_flag(asked, 'o') ? last_flag(asked, 'o') : folder);
}

/* It takes --out and --fresh only so that a run's command line can be checked as it stands. */
static shoal_status check(request *asked)
{
    const char *findings = NULL;
    asked->screen.quiet = true;
    SHOAL_TRY(accept_flags(asked, "osutdcfj"));
    SHOAL_TRY(add_files(asked));
    SHOAL_TRY(add_overrides(asked));
    SHOAL_TRY(shoal_model_check(asked->model, &findings));
    if (last_flag(asked, 'j')) {
        puts(findings);
    } else {
        findings_print(findings);
    }
    return SHOAL_OK;
}

static shoal_status resume(request *asked)
{
    SHOAL_TRY(accept_flags(asked, "sutdc"));
    if (asked->word_count != 1) {
        return misuse(asked, "name the one folder to resume", "");
    }
    console_hold_signals(&asked->screen);
    SHOAL_TRY(shoal_model_join(asked->model, asked->arguments));
    SHOAL_TRY(shoal_model_add_checkpoint(asked->model, asked->words[0]));
    return simulate(asked, asked->words[0]);
}

static shoal_status resize(request *asked)
{
    SHOAL_TRY(accept_flags(asked, ""));
    if (asked->word_count != 2) {
        return misuse(asked, "name a live run's folder, and then its new number of ranks", "");
    }
    char *rest = NULL;
    const long ranks = strtol(asked->words[1], &rest, 10);
    if (*rest) {
        return misuse(asked, "a whole number of ranks must follow the folder, not ", asked->words[1]);
    }
    console_hold_signals(&asked->screen);
    SHOAL_TRY(shoal_model_resize(asked->model, asked->words[0], ranks < 0 || ranks > INT_MAX ? 0 : (int)ranks));
    printf("%s runs on %ld rank%s\n", asked->words[0], ranks, ranks == 1 ? "" : "s");
    return SHOAL_OK;
}

/* Runs a command that a component provides. */
static shoal_status delegate(request *asked, const char *command, int count, char *const *words)
{
    shoal_model *model = asked->model;
    shoal_service service;
    SHOAL_TRY(
        shoal_model_serve(model, shoal_instance_format(shoal_model_handle(model), "command_%s", command), &service));
    if (!service.table) {
        return misuse(asked, "there is no command ", command);
    }
    const shoal_value *manifest = NULL;
    SHOAL_TRY(shoal_component_read(service.provider, shoal_instance_name(service.provider), false, &manifest));
    if (shoal_value_flag(manifest, "interruptible")) {
        console_hold_signals(&asked->screen);
    }
    return ((const shoal_command_service *)service.table)->run(service.provider, count, words);
}

static shoal_status test_component(request *asked)
{
    SHOAL_TRY(accept_flags(asked, "Tsuc"));
    shoal_instance *handle = shoal_model_handle(asked->model);
    char **words =
        shoal_instance_allocate(handle, (size_t)asked->word_count + (size_t)asked->flag_count, sizeof *words);
    int count = 0;
    words[count++] = shoal_instance_format(handle, "%s", last_flag(asked, 'T'));
    for (int k = 0; k < asked->word_count; k++) {
        words[count++] = asked->words[k];
    }
    for (int k = 0; k < asked->flag_count; k++) {
        const flag given = asked->flags[k];
        if (given.letter == 's' || given.letter == 'u') {
            words[count++] =
                shoal_instance_format(handle, "--%sset=%s", given.letter == 'u' ? "un" : "", given.argument);
        }
    }
    return delegate(asked, "test", count, words);
}

static shoal_status components(request *asked)
{
    if (last_flag(asked, 'T')) {
        return test_component(asked);
    }
    SHOAL_TRY(accept_flags(asked, "cm"));
    if (asked->word_count > 1) {
        return misuse(asked, "name one component at most", "");
    }
    return shoal_model_describe(asked->model, asked->word_count ? asked->words[0] : NULL, last_flag(asked, 'm'),
                                stdout);
}

typedef shoal_status action(request *asked);

static action *find_own(const char *name)
{
    static const struct {
        const char *name;
        action *act;
    } commands[] = {{"run", run}, {"check", check}, {"resume", resume}, {"resize", resize}, {"components", components}};
    for (size_t k = 0; k < sizeof commands / sizeof *commands; k++) {
        if (strcmp(name, commands[k].name) == 0) {
            return commands[k].act;
        }
    }
    return NULL;
}

/* A component's command has options of its own. Only --components is taken out, since it may find the command. */
static shoal_status pass_on(request *asked, const char *command, int count, char **words)
{
    static const char option[] = "--components=";
    int kept = 0;
    for (int k = 0; k < count; k++) {
        if (strcmp(words[k], "--components") == 0 && k + 1 < count) {
            SHOAL_TRY(shoal_model_add_components(asked->model, words[++k]));
        } else if (strncmp(words[k], option, strlen(option)) == 0) {
            SHOAL_TRY(shoal_model_add_components(asked->model, words[k] + strlen(option)));
        } else {
            words[kept++] = words[k];
        }
    }
    return delegate(asked, command, kept, words);
}

static shoal_status dispatch(request *asked, int count, char **arguments)
{
    if (count > 1 && arguments[1][0] != '-' && !find_own(arguments[1])) {
        return pass_on(asked, arguments[1], count - 2, arguments + 2);
    }
    SHOAL_TRY(read_arguments(count, arguments, asked));
    if (last_flag(asked, 'v')) {
        printf("shoal %s\n", shoal_version());
        return SHOAL_OK;
    }
    if (last_flag(asked, 'h') || !asked->command) {
        fputs(USAGE, last_flag(asked, 'h') ? stdout : stderr);
        return last_flag(asked, 'h') ? SHOAL_OK : SHOAL_BAD_INPUT;
    }
    action *act = find_own(asked->command);
    return act ? act(asked) : misuse(asked, "put the command before its options: ", asked->command);
}

int main(int count, char **arguments)
{
    size_t most_flags = 1;
    for (int k = 0; k < count; k++) {
        most_flags += strlen(arguments[k]);
    }
    request asked = {.arguments = arguments, .flags = calloc(most_flags, sizeof(flag))};
    const shoal_host host = console_open(&asked.screen);
    asked.model = shoal_model_new(&host);
    const shoal_status status =
        shoal_model_leave(asked.model, asked.flags ? dispatch(&asked, count, arguments) : SHOAL_FAILED);
    shoal_model_close(asked.model);
    free(asked.flags);
    return (int)status;
}
