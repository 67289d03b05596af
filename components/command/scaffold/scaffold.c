/* `shoal new KIND NAME`: copies templates into a new folder, filling in the name and where this Shoal is. */
#include <errno.h>
#include <shoal/command.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char USAGE[] =
    "  shoal new solver|source|output NAME [--autotools]   write a working component, with a test, into ./NAME\n"
    "\n"
    "  solver        a Riemann solver, Rusanov's\n"
    "  source        a source term: rain, steady or from a record\n"
    "  output        a writer of CF netCDF, with a field of its own\n"
    "  --autotools   configure.ac and Makefile.am in place of the Makefile\n";

typedef struct {
    const char *name, *what;
    const char *packages; /* of pkg-config */
    bool vectorised;
} kind;

static const kind KINDS[] = {{"solver", "Rusanov's Riemann solver", "shoal", true},
                             {"source", "rain, steady or from a record", "shoal-kit", false},
                             {"output", "a writer of CF netCDF", "shoal-netcdf", false}};

typedef struct {
    shoal_instance *self;
    const kind *kind;
    const char *name;
    bool autotools;
} request;

/* A folder that the installation has beside its components. */
static const char *locate(shoal_instance *self, const char *relative)
{
    const char *path = shoal_instance_format(self, "%s/%s", shoal_instance_folder(self), relative);
    char *resolved = realpath(path, NULL);
    path = resolved ? shoal_instance_format(self, "%s", resolved) : path;
    free(resolved);
    return path;
}

static void fill_in(const request *asked, FILE *from, FILE *to)
{
    const char *const blanks[][2] = {
        {"NAME", asked->name},
        {"@WHAT@", asked->kind->what},
        {"@PACKAGES@", asked->kind->packages},
        {"@VECTORISED@", asked->kind->vectorised ? "yes" : "no"},
        {"@BUILD@", asked->autotools ? "autoreconf -i && ./configure && make check" : "make check"},
        {"@PKGCONFIG@", locate(asked->self, "../pkgconfig")},
        {"@EXAMPLES@", locate(asked->self, "templates/examples")},
    };
    enum { BLANKS = sizeof blanks / sizeof *blanks };
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, from) > 0) {
        for (const char *at = line; *at;) {
            int k = 0;
            while (k < BLANKS && strncmp(at, blanks[k][0], strlen(blanks[k][0])) != 0) {
                k++;
            }
            if (k < BLANKS) {
                fputs(blanks[k][1], to);
                at += strlen(blanks[k][0]);
            } else {
                fputc(*at++, to);
            }
        }
    }
    free(line);
}

static shoal_status copy(const request *asked, const char *template, const char *file)
{
    shoal_instance *self = asked->self;
    const char *source = shoal_instance_format(self, "%s/templates/%s", shoal_instance_folder(self), template);
    const char *target = shoal_instance_format(self, "%s/%s", asked->name, file);
    FILE *from = fopen(source, "r");
    if (!from) {
        return shoal_fail(self, "%s: %s; install Shoal again", source, strerror(errno));
    }
    FILE *to = fopen(target, "wx");
    bool written = to != NULL;
    if (to) {
        fill_in(asked, from, to);
        written = !ferror(to);
        written &= fclose(to) == 0;
    }
    const int error = errno;
    fclose(from);
    return written ? SHOAL_OK
                   : shoal_fail(self, "cannot write %s: %s; check the disk's space, remove the folder and try again",
                                target, strerror(error));
}

static shoal_status make_folder(shoal_instance *self, const char *path)
{
    if (mkdir(path, 0777) == 0) {
        return SHOAL_OK;
    }
    return errno == EEXIST
               ? shoal_refuse(self, NULL, "%s exists, and nothing is overwritten; choose another name, or move it away",
                              path)
               : shoal_fail(self, "cannot make the folder %s: %s; work where you may write", path, strerror(errno));
}

static shoal_status write_all(const request *asked)
{
    static const char *const files[][3] = {
        {".c", "", ".c"}, {".cfg", "", ".cfg"}, {"_test.c", "", "_test.c"}, {"_use.cfg", "use_", ".cfg"}};
    shoal_instance *self = asked->self;
    SHOAL_TRY(make_folder(self, asked->name));
    for (size_t k = 0; k < sizeof files / sizeof *files; k++) {
        SHOAL_TRY(copy(asked, shoal_instance_format(self, "%s%s", asked->kind->name, files[k][0]),
                       shoal_instance_format(self, "%s%s%s", files[k][1], asked->name, files[k][2])));
    }
    SHOAL_TRY(copy(asked, "README.md", "README.md"));
    if (!asked->autotools) {
        return copy(asked, "plain.mk", "Makefile");
    }
    SHOAL_TRY(make_folder(self, shoal_instance_format(self, "%s/m4", asked->name)));
    SHOAL_TRY(copy(asked, "shoal.m4", "m4/shoal.m4"));
    SHOAL_TRY(copy(asked, "component.ac", "configure.ac"));
    return copy(asked, "component.am", "Makefile.am");
}

static const kind *find_kind(const char *name)
{
    for (size_t k = 0; k < sizeof KINDS / sizeof *KINDS; k++) {
        if (strcmp(name, KINDS[k].name) == 0) {
            return &KINDS[k];
        }
    }
    return NULL;
}

static shoal_status read_words(request *asked, int count, char *const *words)
{
    for (int k = 0; k < count; k++) {
        if (strcmp(words[k], "--autotools") == 0) {
            asked->autotools = true;
        } else if (words[k][0] == '-' || asked->name) {
            return shoal_refuse(asked->self, NULL, "%s is not understood; see `shoal new --help`", words[k]);
        } else if (asked->kind) {
            asked->name = words[k];
        } else if (!(asked->kind = find_kind(words[k]))) {
            return shoal_refuse(asked->self, NULL, "\"%s\" is no kind of component; choose solver, source or output",
                                words[k]);
        }
    }
    return SHOAL_OK;
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    for (int k = 0; k < count; k++) {
        if (strcmp(words[k], "--help") == 0 || strcmp(words[k], "-h") == 0) {
            fputs(USAGE, stdout);
            return SHOAL_OK;
        }
    }
    request asked = {.self = self};
    SHOAL_TRY(read_words(&asked, count, words));
    if (!asked.kind || !asked.name) {
        return shoal_refuse(self, NULL, "a kind and a name are needed, as in `shoal new solver mine`");
    }
    if (!shoal_name_is_valid(asked.name) || strncmp(asked.name, "shoal_", strlen("shoal_")) == 0) {
        return shoal_refuse(self, NULL,
                            "\"%s\" is no name for a component; choose " SHOAL_NAME_RULE
                            ", and do not start it with shoal_",
                            asked.name);
    }
    SHOAL_TRY(write_all(&asked));
    if (shoal_component_folder(self, asked.name)) {
        shoal_warn(self, NULL, "%s has a component called %s too; yours will hide it wherever --components names yours",
                   shoal_component_folder(self, asked.name), asked.name);
    }
    printf(
        "Wrote %s to %s/. Build and test it with:\n\n  cd %s && %smake check\n\nIts README.md tells how to run it.\n",
        asked.kind->what, asked.name, asked.name, asked.autotools ? "autoreconf -i && ./configure && " : "");
    return SHOAL_OK;
}

SHOAL_EXPORT const shoal_command_service scaffold_command = {sizeof scaffold_command, run};
