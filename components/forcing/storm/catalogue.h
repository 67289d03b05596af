/* The storms in a file, and the readers that list them. */
#ifndef STORM_CATALOGUE_H
#define STORM_CATALOGUE_H

#include "lib/table_row.h"
#include "lib/text.h"
#include "track.h"

typedef struct {
    char id[24], other_id[24], name[40];
    double issued; /* of a forecast; else NaN */
    bool history;  /* it only leads up to forecasts */
    double first, last;
    bool asked_for; /* under any of its names */
} storm_entry;

typedef struct {
    size_t storm, order;
    fix one;
    const char *fault; /* what is wrong with it and what to do, which counts only if its storm is chosen; or NULL */
    int64_t line;      /* or 0 */
} listed_fix;

typedef struct {
    shoal_instance *self;
    const shoal_value *option;
    const char *path, *format;
    double origin, from;
    storm_entry *storms;
    size_t storm_count;
    listed_fix *fixes;
    size_t fix_count;
} catalogue;

/* ---- catalogue.c ---- */

/* Lists a fix under a storm, of which the id, `issued` and `history` count. Values that are not above 0 are missing. */
shoal_status catalogue_add(catalogue *all, const storm_entry *storm, fix one, int64_t line);

/* Only such fixes are kept. */
bool catalogue_is_near(const catalogue *all, double time);

/* ---- choice.c ---- */

shoal_status catalogue_choose(const catalogue *all, size_t *chosen);
const char *catalogue_title(const catalogue *all, const storm_entry *storm);

/* ---- rows.c ---- */

/* Cuts the next line that is no comment. False after the last, and after a failure, which it leaves in `status`. */
bool rows_next(text_file *file, table_row *row, shoal_status *status);
const char *row_text(const table_row *row, int column);

/* NaN for a field that is empty or lacking. */
shoal_status row_number(const text_file *file, const table_row *row, int column, double *value);

/* ---- nhc.c and ibtracs.c: each tells its format by a row, and reads the file from its start ---- */

bool is_atcf(const table_row *row);
bool is_hurdat(const table_row *row);
bool is_ibtracs(const table_row *row);
shoal_status atcf_read(catalogue *all, text_file *file, table_row *row);
shoal_status hurdat_read(catalogue *all, text_file *file, table_row *row);
shoal_status ibtracs_read_table(catalogue *all, text_file *file, table_row *row);
shoal_status ibtracs_read_netcdf(catalogue *all);

#endif
