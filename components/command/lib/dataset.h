/* The kit's draft, with variables that name their dimensions. After a failure the calls do nothing, and finishing the
 * draft reports it. */
#ifndef COMMAND_DATASET_H
#define COMMAND_DATASET_H

#include <netcdf.h>
#include <shoal/kit/draft.h>

enum { MOST_DIMENSIONS = 4 };

/* What marks a gap: netCDF's default fill value; or NaN, and in integers nothing. */
typedef enum { GAPS_ARE_DEFAULT_FILL, GAPS_ARE_NAN } dataset_gaps;

typedef struct {
    shoal_instance *self;
    shoal_draft *draft; /* for shoal_draft_finish */
    int id;             /* netCDF's */
    dataset_gaps gaps;
} dataset;

typedef struct {
    const char *name, *long_name;
    const char *unit; /* or NULL */
    nc_type type;
    const char *dimensions[MOST_DIMENSIONS];
    size_t chunk[MOST_DIMENSIONS];     /* zeros for one that is put whole, and not compressed */
    const char *mapping, *coordinates; /* CF's attributes, or NULL */
} dataset_variable;

dataset dataset_begin(shoal_instance *self, const char *path, const char *title, dataset_gaps gaps);

void dataset_dimension(const dataset *file, const char *name, size_t length);
bool dataset_has_dimension(const dataset *file, const char *name);

int dataset_rank(const dataset_variable *declared);

/* Returns its id. `values` are all of them, or NULL. */
int dataset_add(const dataset *file, dataset_variable declared, const void *values);

/* The same for one that is compressed, and put by slabs. */
int dataset_add_slabs(const dataset *file, dataset_variable declared);

/* Sets all values that have this index along the first dimension. Nothing can be added after the first slab. */
void dataset_put_slab(const dataset *file, const char *variable, size_t index, const void *values, size_t count,
                      size_t size);

/* Attributes. A NULL text sets nothing. */
void dataset_text(const dataset *file, int variable, const char *name, const char *text);
void dataset_number(const dataset *file, int variable, const char *name, double number);

/* The dimension and the variable `time`, and the unit of other times. `origin` is as shoal_clock_date gives it. */
const char *dataset_add_time(const dataset *file, int count, double interval, const char *origin);

#endif
