/* The kit: reads back a netCDF file that a run wrote through shoal/kit/writer.h, such as maxima.nc or fields.nc. Link
 * with the package shoal-netcdf. It needs no grid, so it serves a command as well as a component of another run. To
 * have such a file on other cells, use shoal/kit/resampler.h.
 *
 * All calls are [main], since netCDF has one thread. The model owns the texts that they return.
 */
#ifndef SHOAL_KIT_RESULT_H
#define SHOAL_KIT_RESULT_H

#include <shoal/component.h>

typedef struct shoal_result shoal_result;

/* Gives the absolute path of the folder of a run or an ensemble, and refuses any other. */
SHOAL_EXPORT shoal_status shoal_result_folder(shoal_instance *self, const char *given, const char **path);

/* Whether such a folder is an ensemble's. */
SHOAL_EXPORT bool shoal_result_is_ensemble(shoal_instance *self, const char *folder);

/* Messages point to `option`, which may be NULL. A NULL `path` is the option's own. Close the handle even if this
 * fails. */
SHOAL_EXPORT shoal_status shoal_result_open(shoal_instance *self, const shoal_value *option, const char *path,
                                            shoal_result **result);

/* NULL is fine. */
SHOAL_EXPORT void shoal_result_close(shoal_result *result);

/* It may grow at the end, so never copy or allocate one. */
typedef struct {
    const char *path;
    int dimensions; /* 0 in an ensemble's file without maps */
    bool spherical;
    shoal_axis x, y;  /* an axis of one cell has the spacing 1, since the file does not tell it */
    int64_t frames;   /* 0 if it has no time */
    double origin;    /* the date of its time 0 as in shoal/date.h, or NaN */
    const char *crs;  /* WKT, or NULL */
    const char *nest; /* its grid's name, or NULL for the root */
} shoal_result_layout;

/* The handle owns it. These five calls take a NULL result for a file that holds nothing. */
SHOAL_EXPORT const shoal_result_layout *shoal_result_describe(const shoal_result *result);

/* The name of its `index`th field, from 0, or NULL after the last. Fields with levels do not count. */
SHOAL_EXPORT const char *shoal_result_field(const shoal_result *result, int index);
SHOAL_EXPORT bool shoal_result_has(const shoal_result *result, const char *field);

/* A text attribute such as "units", or NULL if there is none. With no variable, it is one of the file's own. */
SHOAL_EXPORT const char *shoal_result_attribute(const shoal_result *result, const char *variable, const char *name);

/* In seconds since that run's time 0; NaN if there is no such frame. */
SHOAL_EXPORT double shoal_result_time(const shoal_result *result, int64_t frame);

/* Fill the caller's values with a window of the file's cells, row by row from the south-west, with NaN where the field
 * has no meaning. `frame` matters only for a field in time, or for one with levels and no time, whose level it is. They
 * refuse a field, frame or window that the file lacks.
 */
SHOAL_EXPORT shoal_status shoal_result_read(const shoal_result *result, const char *field, int64_t frame,
                                            shoal_window window, float *values);
SHOAL_EXPORT shoal_status shoal_result_read_doubles(const shoal_result *result, const char *field, int64_t frame,
                                                    shoal_window window, double *values);

/* The name of its `index`th variable of any kind, from 0, or NULL after the last. */
SHOAL_EXPORT const char *shoal_result_variable(const shoal_result *result, int index);

/* The dimension of a field's levels, such as "return_period". NULL unless it is a field with levels and no time. */
SHOAL_EXPORT const char *shoal_result_levels(const shoal_result *result, const char *field);

/* All the values of a variable, if it has at most 16 million, with NaN for those that are missing. NULL, and a count of
 * 0, if the file has no such variable, or it cannot be read. */
SHOAL_EXPORT const double *shoal_result_numbers(const shoal_result *result, const char *variable, int64_t *count);
SHOAL_EXPORT const char *const *shoal_result_texts(const shoal_result *result, const char *variable, int64_t *count);

#endif
