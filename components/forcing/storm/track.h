/* A storm's track, from the file that holds it to a list of complete fixes. */
#ifndef STORM_TRACK_H
#define STORM_TRACK_H

#include "lib/table_row.h"
#include "lib/text.h"

#include <math.h>

enum { ISOTACHS = 3, QUADRANTS = 4 }; /* 34, 50 and 64 knots; north-east, south-east, south-west and north-west */

static const double KNOT = 1852.0 / 3600;
static const double NAUTICAL_MILE = 1852;
static const double ISOTACH_KNOTS[ISOTACHS] = {34, 50, 64};

/* As files give it, and with NaN for what they lack. */
typedef struct {
    double time; /* in the run */
    double longitude, latitude;
    double wind;                         /* the greatest of one minute at 10 m, in knots */
    double pressure;                     /* at the centre, in hPa */
    double radius;                       /* of that wind, in nautical miles */
    double extents[ISOTACHS][QUADRANTS]; /* likewise */
} fix;

static inline fix fix_blank(void)
{
    fix blank = {NAN, NAN, NAN, NAN, NAN, NAN, {{0}}};
    for (int k = 0; k < ISOTACHS * QUADRANTS; k++) {
        blank.extents[k / QUADRANTS][k % QUADRANTS] = NAN;
    }
    return blank;
}

/* The model owns the fixes. */
typedef struct {
    const char *title; /* "IKE (AL092008)" */
    const char *format;
    fix *fixes; /* with times that ascend strictly */
    int count;
    bool ten_minute; /* its winds are of ten minutes after all */
} track;

/* ---- catalogue.c: the storms in a file, and the choice of one ---- */

typedef struct {
    char id[24], other_id[24], name[40];
    double issued; /* of a forecast; else NaN */
    double first, last;
    bool asked_for; /* under any of its names */
    bool ten_minute;
} storm_entry;

typedef struct {
    shoal_instance *self;
    const shoal_value *option;
    const char *path, *format;
    double origin, from;
    storm_entry *storms;
    size_t storm_count;
    struct listed_fix *fixes;
    size_t fix_count;
} catalogue;

shoal_status track_read(shoal_instance *self, track *chosen);

/* Lists a fix under a storm, of which the id and `issued` count. Values that are not above 0 are missing. Returns what
 * is wrong with it and what to do, or NULL. */
const char *catalogue_add(catalogue *all, const storm_entry *storm, fix one);

/* Only such fixes are kept. */
bool catalogue_is_near(const catalogue *all, double time);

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

/* ---- gaps.c ---- */

/* Fills in winds and pressures, and radii that are near known ones. `told` says which, for the user. */
shoal_status track_fill(shoal_instance *self, track *path, double ambient_hpa, const char **told);

#endif
