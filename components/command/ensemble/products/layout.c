#include "layout.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 100 }; /* failures in an attribute */

static void put_number(const layout *file, const char *stem, double number)
{
    const char *name = shoal_instance_format(file->asked->self, "%s_%s", stem, plan_measure(file->asked));
    dataset_number(&file->out, NC_GLOBAL, name, number);
}

static void tell_failures(const layout *file)
{
    const plan *asked = file->asked;
    const char *names = "";
    double share = 0;
    int count = 0;
    for (int k = 0; k < asked->members; k++) {
        if (asked->asked->failures[k] && count++ < MOST_NAMED) {
            names = shoal_instance_format(asked->self, "%s%s%s", names, *names ? " " : "",
                                          asked->asked->table.rows[k].name);
        }
        share += asked->asked->failures[k] ? asked->shares[k] : 0;
    }
    put_number(file, "failed", share);
    if (count == 0) {
        return;
    }
    dataset_text(&file->out, NC_GLOBAL, "failed_members",
                 shoal_instance_format(asked->self, "%s%s", names, count > MOST_NAMED ? " ..." : ""));
    dataset_text(&file->out, NC_GLOBAL, "failures",
                 shoal_instance_format(asked->self,
                                       "%d of the %d members failed, with %.3g%% of the %s. They count as passing "
                                       "every level, so all figures are upper bounds, and those that they decide "
                                       "are empty, as the worst case is",
                                       count, asked->members, 100 * share / asked->total, plan_measure(asked)));
}

layout layout_begin(const plan *asked, const char *name)
{
    const char *path = shoal_instance_format(asked->self, "%s/%s", asked->asked->folder, name);
    const layout file = {asked, dataset_begin(asked->self, path, PRODUCTS_TITLE, GAPS_ARE_DEFAULT_FILL)};
    dataset_text(&file.out, NC_GLOBAL, "file_name", name); /* which tells it from a user's copy */
    put_number(&file, "total", asked->total);
    put_number(&file, "rarest", asked->rarest);
    tell_failures(&file);
    /* So that the title, which marks the file, is near its start. */
    shoal_draft_check(file.out.draft, nc_sync(file.out.id));
    return file;
}

const char *layout_axis(const layout *file, axis_kind kind)
{
    static const char *const words[AXES][3] = {{"level", "water level, in the bed's datum", "m"},
                                               {"depth", "flood depth", "m"},
                                               {"return_period", "return period", "year"},
                                               {"percentile", "percentile", "percent"}};
    const axis *values = &file->asked->axes[kind];
    const char *name = words[kind][0];
    if (!dataset_has_dimension(&file->out, name)) {
        dataset_dimension(&file->out, name, (size_t)values->count);
        dataset_add(&file->out,
                    (dataset_variable){name, words[kind][1], words[kind][2], NC_DOUBLE, .dimensions = {name}},
                    values->values);
    }
    return name;
}

/* Whether each text is a number or empty, and some are numbers. */
static bool read_numbers(const char *const *texts, int count, double *numbers)
{
    bool has_any = false;
    for (int k = 0; k < count; k++) {
        char *end = NULL;
        numbers[k] = *texts[k] ? strtod(texts[k], &end) : NC_FILL_DOUBLE;
        if (end && (*end || !isfinite(numbers[k]) || texts[k][strspn(texts[k], "+-.0123456789eE")])) {
            return false;
        }
        has_any |= end != NULL;
    }
    return has_any;
}

static void define_notes(const layout *file, dataset_variable column, const char **texts)
{
    const member_table *table = &file->asked->asked->table;
    double *numbers = shoal_instance_allocate(file->asked->self, (size_t)table->count, sizeof *numbers);
    for (int note = 0; note < table->note_count; note++) {
        for (int k = 0; k < table->count; k++) {
            texts[k] = table->rows[k].notes[note];
        }
        column.name = shoal_instance_format(file->asked->self, "note_%s", table->notes[note]);
        column.long_name = table->notes[note];
        column.type = read_numbers(texts, table->count, numbers) ? NC_DOUBLE : NC_STRING;
        dataset_add(&file->out, column, column.type == NC_DOUBLE ? (const void *)numbers : (const void *)texts);
    }
}

static const char *name_of(const study *done, int k)
{
    return done->table.rows[k].name;
}

static const char *stratum_of(const study *done, int k)
{
    return done->table.rows[k].stratum ? done->table.rows[k].stratum : "";
}

static const char *status_of(const study *done, int k)
{
    return done->failures[k] ? "failed" : "finished";
}

void layout_members(const layout *file)
{
    static const struct {
        const char *name, *long_name;
        const char *(*of)(const study *done, int k);
    } words[] = {{"member_name", "name of the member", name_of},
                 {"member_stratum", "stratum from which it was drawn", stratum_of},
                 {"member_status", "whether it finished or failed", status_of}};
    const plan *asked = file->asked;
    const char **texts = shoal_instance_allocate(asked->self, (size_t)asked->members, sizeof *texts);
    dataset_variable column = {.type = NC_STRING, .dimensions = {"member"}};
    dataset_dimension(&file->out, "member", (size_t)asked->members);
    for (size_t kind = 0; kind < sizeof words / sizeof *words; kind++) {
        for (int k = 0; k < asked->members; k++) {
            texts[k] = words[kind].of(asked->asked, k);
        }
        column.name = words[kind].name;
        column.long_name = words[kind].long_name;
        dataset_add(&file->out, column, texts);
        column.coordinates = "member_name";
    }
    define_notes(file, column, texts);
    column.name = shoal_instance_format(asked->self, "member_%s", plan_measure(asked));
    column.long_name = shoal_instance_format(asked->self, "%s of the member", plan_measure(asked));
    column.unit = plan_unit(asked);
    column.type = NC_DOUBLE;
    dataset_add(&file->out, column, asked->shares);
}

/* A variable of at most one dimension, which it adds to those of `cells`. False if the source has none such. */
static bool copy_variable(const layout *file, int source, const char *name, dataset_variable *cells)
{
    nc_type type = NC_NAT;
    int rank = 0;
    int dimension = 0;
    int from = 0;
    int to = 0;
    int attributes = 0;
    size_t length = 0;
    if (nc_inq_varid(source, name, &from) != NC_NOERR ||
        nc_inq_var(source, from, NULL, &type, &rank, NULL, &attributes) != NC_NOERR || rank > 1) {
        return false;
    }
    if (rank == 1) {
        shoal_draft_check(file->out.draft, nc_inq_vardimid(source, from, &dimension));
        shoal_draft_check(file->out.draft, nc_inq_dimlen(source, dimension, &length));
        shoal_draft_check(file->out.draft, nc_def_dim(file->out.id, name, length, &dimension));
        cells->dimensions[dataset_rank(cells)] = name;
    }
    shoal_draft_check(file->out.draft, nc_def_var(file->out.id, name, type, rank, &dimension, &to));
    char attribute[NC_MAX_NAME + 1];
    for (int k = 0; k < attributes && shoal_draft_check(file->out.draft, nc_inq_attname(source, from, k, attribute));
         k++) {
        shoal_draft_check(file->out.draft, nc_copy_att(source, from, attribute, file->out.id, to));
    }
    double *centres = length ? malloc(length * sizeof *centres) : NULL;
    if (length && shoal_draft_check(file->out.draft, centres ? nc_get_var_double(source, from, centres) : NC_ENOMEM)) {
        shoal_draft_check(file->out.draft, nc_put_var_double(file->out.id, to, centres));
    }
    free(centres);
    return true;
}

bool layout_copy_grid(const layout *file, const char *maxima, dataset_variable *cells)
{
    static const char *const attributes[] = {"nest", "pixels", "span"};
    int source = 0;
    if (nc_open(maxima, NC_NOWRITE, &source) != NC_NOERR) {
        return false;
    }
    for (size_t k = 0; k < sizeof attributes / sizeof *attributes; k++) {
        if (nc_inq_attid(source, NC_GLOBAL, attributes[k], &(int){0}) == NC_NOERR) {
            shoal_draft_check(file->out.draft, nc_copy_att(source, NC_GLOBAL, attributes[k], file->out.id, NC_GLOBAL));
        }
    }
    const bool is_spherical = copy_variable(file, source, "lat", cells);
    if (!is_spherical) {
        copy_variable(file, source, "y", cells);
    }
    const bool has_axes = copy_variable(file, source, is_spherical ? "lon" : "x", cells);
    cells->mapping = copy_variable(file, source, "crs", &(dataset_variable){0}) ? "crs" : NULL;
    nc_close(source);
    return has_axes;
}
