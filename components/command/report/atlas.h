/* The one map of all grids. This gathers its rasters and outlines as JSON, which map.js draws. */
#ifndef REPORT_ATLAS_H
#define REPORT_ATLAS_H

#include "palette.h"
#include "report.h"

/* What decides a layer's scale, and how a value reads. */
typedef enum {
    LAYER_LEVEL,
    LAYER_FLOOD, /* a depth on land that started dry. Its edge is the line of inundation */
    LAYER_AMOUNT,
    LAYER_MOMENT,
    LAYER_DURATION,
    LAYER_LOGARITHM,
    LAYER_DIFFERENCE
} layer_kind;

typedef struct {
    const char *title, *unit, *note;
    layer_kind kind;
    ramp colours;
    const char *button; /* or NULL, if only the menu offers it */
    bool is_on_land;    /* then grids with coarse cells get a layer apart */
} layer;

struct atlas {
    json_t *layers;   /* by title */
    json_t *grids;    /* each with its rasters, by title */
    json_t *warnings; /* as keys, so that each is given once */
    double bytes;
    int side; /* the most pixels along one of the grid that is being added */
};

atlas atlas_new(void);
void atlas_free(atlas *maps);

/* Has `add` put in a grid at the greatest side in pixels that keeps within the sheet's part of the room. */
shoal_status atlas_fit(const report *sheet, shoal_status (*add)(const report *sheet));

/* A picture of the grid's pixels, as its flood or another shows them. With no field, it is of their places. */
shoal_status atlas_read(const report *sheet, const scene *flood, const char *field, int64_t level, reduction keep,
                        thumbnail *picture);

/* Begins a grid's rasters. It reads the bed, which the caller frees; a 1D grid gets only that. */
shoal_status atlas_add_grid(const report *sheet, const char *ground, thumbnail *bed);

/* To the grid that was begun last. An infinite value is unknown, and is hatched. */
shoal_status atlas_add(const report *sheet, layer shown, const thumbnail *picture);

void atlas_warn(const report *sheet, const char *sentence);

/* The warnings; and then the map, if it has a grid. */
void atlas_put_warnings(const report *sheet);
shoal_status atlas_put(const report *sheet);

/* In outlines.c: the stations, nests, tracks, levees, links and sections. */
json_t *atlas_outlines(const report *sheet);

#endif
