#include "command/lib/case_words.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { A_FILE = 1, FIRST_OWN = 256, MOST_THREADS = 1024 };

static const struct option COMMON[] = {
    {"set", required_argument, NULL, 's'},     {"unset", required_argument, NULL, 'u'},
    {"threads", required_argument, NULL, 't'}, {"device", required_argument, NULL, 'd'},
    {"out", required_argument, NULL, 'o'},     {"fresh", no_argument, NULL, 'f'},
};
enum { COMMON_COUNT = sizeof COMMON / sizeof *COMMON };

static const struct option *list_options(shoal_instance *self, const command_form *form)
{
    int own = 0;
    while (form->flags && form->flags[own].name) {
        own++;
    }
    struct option *options = shoal_instance_allocate(self, (size_t)own + COMMON_COUNT + 2, sizeof *options);
    const char *takes = shoal_instance_format(self, " %s ", form->takes);
    int count = 0;
    options[count++] = (struct option){"help", no_argument, NULL, 'h'};
    for (int k = 0; k < COMMON_COUNT; k++) {
        if (strstr(takes, shoal_instance_format(self, " %s ", COMMON[k].name))) {
            options[count++] = COMMON[k];
        }
    }
    for (int k = 0; k < own; k++) {
        const command_flag flag = form->flags[k];
        options[count++] =
            (struct option){flag.name, flag.is_switch ? no_argument : required_argument, NULL, FIRST_OWN + k};
    }
    return options;
}

static shoal_status read_threads(shoal_instance *self, const char *text, int *threads)
{
    char *rest = NULL;
    const long count = strtol(text, &rest, 10);
    if (*rest || count < 1 || count > MOST_THREADS) {
        return shoal_refuse(self, NULL, "--threads takes a whole number from 1 to %d, not %s", MOST_THREADS, text);
    }
    *threads = (int)count;
    return SHOAL_OK;
}

static shoal_status take(shoal_instance *self, const command_form *form, int letter, const char *text,
                         case_words *asked)
{
    switch (letter) {
    case A_FILE:
        asked->files[asked->file_count++] = text;
        break;
    case 's':
    case 'u':
        asked->overrides[asked->override_count++] = (case_override){letter == 'u', text};
        break;
    case 't':
        return read_threads(self, text, &asked->threads);
    case 'd':
        asked->device = text;
        break;
    case 'o':
        asked->out = text;
        break;
    case 'f':
        asked->fresh = true;
        break;
    default:
        *form->flags[letter - FIRST_OWN].value = text;
    }
    return SHOAL_OK;
}

shoal_status case_words_read(shoal_instance *self, const command_form *form, int count, char *const *words,
                             case_words *asked)
{
    const struct option *options = list_options(self, form);
    char **arguments = shoal_instance_allocate(self, (size_t)count + 2, sizeof *arguments);
    arguments[0] = shoal_instance_format(self, "%s", form->name);
    memcpy(arguments + 1, words, (size_t)count * sizeof *words);
    *asked = (case_words){.files = shoal_instance_allocate(self, (size_t)count + 1, sizeof *asked->files),
                          .overrides = shoal_instance_allocate(self, (size_t)count + 1, sizeof *asked->overrides)};
    optind = 0;
    for (int letter = 0; (letter = getopt_long(count + 1, arguments, "-:h", options, NULL)) != -1;) {
        if (letter == '?' || letter == ':') {
            return shoal_refuse(self, NULL, "%s %s; see `shoal %s --help`",
                                letter == '?' ? "unknown option" : "a value must follow", arguments[optind - 1],
                                form->name);
        }
        if (letter == 'h') {
            puts(form->usage);
            asked->helped = true;
            return SHOAL_OK;
        }
        SHOAL_TRY(take(self, form, letter, optarg ? optarg : "", asked));
    }
    while (optind <= count) {
        asked->files[asked->file_count++] = arguments[optind++];
    }
    return asked->file_count ? SHOAL_OK
                             : shoal_refuse(self, NULL, "name %s; see `shoal %s --help`", form->operand, form->name);
}

shoal_status case_words_apply(const case_words *asked, shoal_model *model)
{
    shoal_model_set_device(model, asked->device);
    shoal_model_set_threads(model, asked->threads);
    for (int k = 0; k < asked->file_count; k++) {
        SHOAL_TRY(shoal_model_add_file(model, asked->files[k]));
    }
    for (int k = 0; k < asked->override_count; k++) {
        const case_override given = asked->overrides[k];
        SHOAL_TRY(given.unsets ? shoal_model_unset(model, given.text) : shoal_model_set(model, given.text));
    }
    return SHOAL_OK;
}

const char *case_words_name(shoal_instance *self, const case_words *asked)
{
    const char *name = basename(asked->files[0]);
    const char *dot = strrchr(name, '.');
    return shoal_instance_format(self, "%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

shoal_status case_words_relay(shoal_instance *self, const shoal_model *model, shoal_status status)
{
    return status == SHOAL_BAD_INPUT ? shoal_refuse(self, NULL, "%s", shoal_model_error(model))
           : status == SHOAL_FAILED  ? shoal_fail(self, "%s", shoal_model_error(model))
                                     : status;
}
