/* What the parts of `shoal export` share. */
#ifndef EXPORT_H
#define EXPORT_H

#include "atlas.h"
#include "lib/map_writer.h"

/* The folders within that of the export. */
#define MOSAIC "mosaic"
#define GEOJSON "geojson"

/* How the description of an ensemble's image starts. */
#define OF_ENSEMBLE "Shoal ensemble: "

#define TRAVEL_TIME "travel_time"
#define TRAVEL_TIMES "travel_times"

typedef struct {
    double values[MAP_MOST_LEVELS + 1];
    int count; /* 0 if they are left to Shoal */
} level_list;

typedef struct {
    shoal_instance *self;
    const char *results, *out; /* folders */
    bool is_ensemble;
    const char *box, *cell_size; /* as the flags give them, or NULL */
    level_list depths, levels, arrivals;
    shoal_service gis, writer;
    const char *caveats; /* sentences for every map's description, each after ". " */
    scene *scenes;       /* an ensemble's worst case is the last */
    int scene_count;
} job;

static inline const map_writer_service *writer_of(const job *work)
{
    return work->writer.table;
}

/* GIS programs expect longitudes from -180. */
static inline shoal_axis axis_for_gis(shoal_axis x, bool spherical)
{
    x.origin -= spherical ? 360 * floor((x.origin + x.spacing / 2 + 180) / 360) : 0;
    return x;
}

/* ---- survey.c ---- */

/* Sets the scenes and the caveats from the first file of a stem that has maps, and says whether one has. */
shoal_status survey_results(job *work, const char *stem, bool *has_maps);

/* ---- images.c ---- */

/* A variable of a file, or one of its levels. */
typedef struct {
    const char *field;
    int64_t index;
    const char *tag, *words; /* follow the field in a file's name, and in its description */
    const char *description, *unit;
} picture;

/* Those of one variable: none if it is no map. The model owns them. */
const picture *pictures_of(shoal_instance *self, const shoal_result *file, const char *field, int *count);

/* A GeoTIFF for each picture of each file with a stem. */
shoal_status images_write(const job *work, const char *stem);

/* ---- frame.c ---- */

/* The mosaic's pixels. */
shoal_status frame_choose(const job *work, const atlas *maps, shoal_lattice *frame);

/* ---- mosaic.c ---- */

shoal_status mosaics_write(const job *work, atlas *maps, shoal_lattice frame);

/* ---- shapes.c ---- */

shoal_status shapes_write(const job *work, atlas *maps);

/* ---- files.c ---- */

/* What a plain GeoTIFF of Shoal's holds, and a user's of the same name does not. */
extern const char *const IMAGE_MARKS[];

/* What a mosaic or a vector file holds. It has the file's name, so a user's copy under another does not count. */
const char *file_mark(shoal_instance *self, const char *path);

/* Refuses a path at which a file lies that lacks the marks. */
shoal_status file_claim(shoal_instance *self, const char *path, const char *const *marks);

/* The same for a file with file_mark, or a KMZ file; it makes the file's folder too. */
shoal_status file_claim_map(shoal_instance *self, const char *path);

/* Removes Shoal's mosaics and vector files from the folder of an export. */
shoal_status files_remove_maps(shoal_instance *self, const char *folder);

/* "_bay" of "maxima_bay.nc". */
const char *file_suffix(shoal_instance *self, const char *name, const char *stem);

#endif
