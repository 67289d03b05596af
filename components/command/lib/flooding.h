/* Tells flooded land from dry land, from permanent water, and from what was not computed. The report and the exports
 * both draw by these rules. */
#ifndef COMMAND_LIB_FLOODING_H
#define COMMAND_LIB_FLOODING_H

#include "command/lib/grid_maps.h"
#include "command/lib/json_facts.h"

#include <string.h>

/* A coarser pixel takes the greatest of these. */
typedef enum { PLACE_WATER, PLACE_DRY, PLACE_UNKNOWN, PLACE_FLOODED, PLACE_COVERED } place;
#define PLACE_MEANINGS "permanent_water dry unknown flooded"

enum { STATUS_WET, STATUS_DRY, STATUS_UNKNOWN, STATUS_UNSUPPORTED }; /* of an ensemble's levels */

/* One flood: a run's, or that of an ensemble at a return period, at a percentile, or at its worst. */
typedef struct {
    const char *tag, *title;             /* for names, as "_500year"; and for people */
    const char *depth, *level, *arrival; /* fields, or NULL */
    const char *status;                  /* an ensemble's field, or NULL in a run */
    int64_t index;                       /* among those fields' levels */
    double film, sea_level;
    bool root_has_wall, shore_is_wall;
} scene;

typedef enum { SCENE_RETURN_PERIOD, SCENE_PERCENTILE, SCENE_WORST, ENSEMBLE_SCENES } ensemble_scene;

/* From its run.json. */
scene scene_of_run(const json_t *run);

/* At the first of its levels. */
scene scene_of_ensemble(ensemble_scene kind);

/* Whether land, and water that has no level, were left uncomputed. */
static inline bool scene_omits_land(const scene *flood, bool is_root)
{
    return flood->shore_is_wall || (is_root && flood->root_has_wall);
}

/* The place of each pixel in a window. With no flood, all that is not covered is water. */
shoal_status scene_read_places(shoal_instance *self, const scene *flood, const grid_maps *grid, shoal_window window,
                               unsigned char *places);

/* Whether a map shows a field's value at such a place. The flood may be NULL. */
bool scene_shows(const scene *flood, const char *field, place at);

/* Of a station's entry in run.json. One without a peak stayed dry only if its ground was computed. One with a peak is
 * dry under a film of rain, or on a pixel above its cell's water. */
static inline place scene_place_of_station(const scene *flood, const json_t *station, double peak)
{
    if (isnan(peak)) {
        const bool is_root = text_in(station, "grid") && strcmp(text_in(station, "grid"), "root") == 0;
        return isnan(number_in(station, "depth")) || scene_omits_land(flood, is_root) ? PLACE_UNKNOWN : PLACE_DRY;
    }
    const double pixel = number_in(station, "ground");
    const double land = number_in(station, "land");
    const double film = isnan(land) ? 0 : flood->film;
    if (peak <= (isnan(pixel) && film > 0 ? land : pixel) + film) {
        return PLACE_DRY;
    }
    return isnan(land) ? PLACE_WATER : PLACE_FLOODED;
}

/* Sentences on floods that a run's maps miss, without their full stops and up to a NULL. The model owns them. */
const char **flood_caveats(shoal_instance *self, const json_t *run);

#endif
