/* How well a variable answers a request by names, and what it says of its height and direction. */
#include "reader.h"

#include <ctype.h>
#include <math.h>
#include <shoal/kit/text.h>
#include <stdlib.h>
#include <string.h>

/* Its place in a list with blanks between the words, or infinity. */
static double place_among(const char *word, const char *list)
{
    int place = 0;
    for (const char *at = list; *at; at += strcspn(at, " "), at += strspn(at, " "), place++) {
        if (strcspn(at, " ") == strlen(word) && strncasecmp(at, word, strlen(word)) == 0) {
            return place;
        }
    }
    return INFINITY;
}

/* The number in "100 metre U wind" or "UGRD_80maboveground"; or, in a name, that of "u100". Else NaN. */
static double height_in(const char *text, bool is_name)
{
    for (const char *at = text; *(at += strcspn(at, "0123456789"));) {
        char *rest = NULL;
        const double number = strtod(at, &rest);
        at = rest;
        rest += strspn(rest, " -_");
        if (strncasecmp(rest, "hPa", 3) == 0 || strncasecmp(rest, "mb", 2) == 0) {
            return INFINITY;
        }
        const bool in_metres = (*rest == 'm' && !isalpha((unsigned char)rest[1])) || strncasecmp(rest, "met", 3) == 0 ||
                               strncasecmp(rest, "mabove", 6) == 0;
        if (number > 1 && (in_metres || (is_name && !*rest))) {
            return number;
        }
    }
    return NAN;
}

/* That of a coordinate with one value. A level of pressure is infinitely high. */
static double height_along(const open_file *file, const char *name)
{
    int variable = -1;
    int rank = 0;
    int dimensions[NC_MAX_VAR_DIMS];
    size_t length = 1;
    double value = NAN;
    if (nc_inq_varid(file->id, name, &variable) != NC_NOERR) {
        return NAN;
    }
    nc_inq_var(file->id, variable, NULL, NULL, &rank, dimensions, NULL);
    if (rank == 1) {
        nc_inq_dimlen(file->id, dimensions[0], &length);
    }
    if (rank > 1 || length != 1 || nc_get_var_double(file->id, variable, &value) != NC_NOERR) {
        return NAN;
    }
    const char *unit = attribute_text(file, variable, "units");
    if (shoal_word_is_among(unit, "Pa hPa mb mbar millibar millibars")) {
        return INFINITY;
    }
    const bool is_height =
        strcasestr(name, "height") || strcmp(attribute_text(file, variable, "standard_name"), "height") == 0;
    return is_height && (!*unit || shoal_unit_convert(file->self, unit, "m", &value)) ? value : NAN;
}

/* Its own words count first, since merging files gives each variable the coordinates of all. */
static double height_of(const open_file *file, int variable, double wanted)
{
    char name[NC_MAX_NAME + 1] = "";
    int rank = 0;
    int dimensions[NC_MAX_VAR_DIMS];
    nc_inq_var(file->id, variable, name, NULL, &rank, dimensions, NULL);
    double height = height_in(attribute_text(file, variable, "long_name"), false);
    height = isnan(height) ? height_in(name, true) : height;
    height = isnan(height) ? height_in(attribute_text(file, variable, "height"), true) : height;
    height = isnan(height) ? attribute_number(file, variable, "height", NAN) : height;
    height = isnan(height) ? height_in(attribute_text(file, variable, "level"), false) : height;
    height =
        isnan(height) && strstr(attribute_text(file, variable, "GRIB_typeOfLevel"), "isobaric") ? INFINITY : height;
    for (int k = 0; k < rank && isnan(height); k++) {
        nc_inq_dimname(file->id, dimensions[k], name);
        height = height_along(file, name);
    }
    if (!isnan(height)) {
        return height;
    }
    char *rest = shoal_instance_format(file->self, "%s", attribute_text(file, variable, "coordinates"));
    for (const char *word = NULL; height != wanted && (word = strsep(&rest, " "));) {
        const double along = height_along(file, word);
        height = isnan(along) ? height : along;
    }
    return height;
}

double meaning_rank(const open_file *file, int variable, const shoal_raster_request *request)
{
    char name[NC_MAX_NAME + 1] = "";
    nc_inq_varname(file->id, variable, name);
    const char *standard = attribute_text(file, variable, "standard_name");
    const double place = fmin(place_among(name, request->names), place_among(standard, request->names));
    const bool has_height = strstr(request->names, "_wind") && strchr(request->names, ' ');
    if (isinf(place) || !has_height) {
        return place;
    }
    const double height = height_of(file, variable, request->height);
    return place + (isnan(height) ? RANK_ELSEWHERE / 2 : fabs(height - request->height) < 0.5 ? 0 : RANK_ELSEWHERE);
}

shoal_vector_axes meaning_axes(const open_file *file, int variable)
{
    char name[NC_MAX_NAME + 1] = "";
    nc_inq_varname(file->id, variable, name);
    const char *standard = attribute_text(file, variable, "standard_name");
    const char *words = shoal_instance_format(file->self, "%s %s %s", name, attribute_text(file, variable, "long_name"),
                                              attribute_text(file, variable, "description"));
    const double flag = attribute_number(file, variable, "GRIB_uvRelativeToGrid", NAN);
    if (!isnan(flag)) { /* cfgrib gives the standard name of the eastward wind either way */
        return flag != 0 ? SHOAL_ALONG_FILE : SHOAL_ALONG_EARTH;
    }
    if (shoal_word_is_among(*standard ? standard : name, "x_wind y_wind grid_eastward_wind grid_northward_wind") ||
        strstr(standard, "_x_velocity") || strstr(standard, "_y_velocity")) {
        return SHOAL_ALONG_FILE;
    }
    if (strstr(standard, "eastward_") || strstr(standard, "northward_") || strcasestr(words, "eastward") ||
        strcasestr(words, "northward") || strcasestr(words, "earth")) {
        return SHOAL_ALONG_EARTH;
    }
    const bool is_wrf = nc_inq_attid(file->id, NC_GLOBAL, "MAP_PROJ", NULL) == NC_NOERR ||
                        nc_inq_dimid(file->id, "west_east", &(int){0}) == NC_NOERR;
    return is_wrf && shoal_word_is_among(name, "U10 V10") ? SHOAL_ALONG_FILE : SHOAL_ALONG_UNSTATED;
}

void meaning_in_time(const open_file *file, int variable, shoal_raster_notes *notes)
{
    const char *methods = attribute_text(file, variable, "cell_methods");
    notes->is_mean =
        strstr(methods, "time: mean") || strcmp(attribute_text(file, variable, "GRIB_stepType"), "avg") == 0;
    notes->periods = strstr(methods, "time: point") ? NULL : notes->periods;
}

void meaning_of_level(const open_file *file, int variable, shoal_raster_notes *notes)
{
    const double level = attribute_number(file, variable, "sea_level", NAN);
    const double air = attribute_number(file, variable, "includes_air", NAN);
    notes->has_sea_level = isfinite(level);
    notes->sea_level = isfinite(level) ? level : 0;
    notes->tells_of_air = isfinite(air);
    notes->includes_air = air > 0;
}
