/* A grid's maxima, as layers of the map or in 1D as profiles. */
#include "../lib/complete.h"
#include "atlas.h"
#include "map.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *field;
    reduction keep;
    layer shown;
} quantity;

static const quantity QUANTITIES[] = {
    {"eta_max",
     KEEP_GREATEST,
     {"Highest water", "m", "The highest level that the water reached, in the relief's datum.", LAYER_LEVEL,
      RAMP_HEIGHT, "Height", false}},
    {"flood_depth",
     KEEP_GREATEST,
     {"Flood depth", "m", "The greatest depth of water on land that started dry.", LAYER_FLOOD, RAMP_DEPTH, "Depth",
      true}},
    {"speed_max",
     KEEP_GREATEST,
     {"Fastest current", "m/s", "The greatest speed, as a mean over the depth.", LAYER_AMOUNT, RAMP_HEIGHT, "Speed",
      false}},
    {"arrival_time",
     KEEP_LEAST,
     {"Arrival time", "s", "At sea, when the level first changed by the threshold; on land, when it was first wet.",
      LAYER_MOMENT, RAMP_TIME, "Arrival", false}},
    {"wind_max",
     KEEP_GREATEST,
     {"Highest wind", "m/s", "The ten-minute wind at 10 m.", LAYER_AMOUNT, RAMP_DEPTH, NULL, false}},
    {"depth_speed_max",
     KEEP_GREATEST,
     {"Depth times speed", "m²/s", "The greatest product of a cell's mean depth and its speed.", LAYER_AMOUNT,
      RAMP_DEPTH, NULL, false}},
    {"wet_duration",
     KEEP_GREATEST,
     {"Time under water", "s", "How long each cell held water.", LAYER_DURATION, RAMP_DEPTH, NULL, false}},
    {SHOAL_COMPLETE_UNTIL,
     KEEP_GREATEST,
     {"Complete until", "s", "The time up to which each cell was computed in full.", LAYER_MOMENT, RAMP_TIME, NULL,
      false}},
};

typedef struct {
    const report *sheet;
    thumbnail bed, field;
} view;

static shoal_status load(const report *sheet, const quantity *what, thumbnail *picture)
{
    SHOAL_TRY(atlas_read(sheet, &sheet->flood, what->field, 0, what->keep, picture));
    for (size_t k = 0; what->shown.kind == LAYER_DURATION && k < thumbnail_size(picture); k++) {
        picture->values[k] = picture->values[k] > 0 ? picture->values[k] : NAN;
    }
    return SHOAL_OK;
}

static shoal_status show_quantities(view *seen)
{
    const report *sheet = seen->sheet;
    const grid_maps files = report_files(sheet);
    SHOAL_TRY(atlas_add_grid(sheet, sheet->fine ? "bed" : "bed_initial", &seen->bed));
    for (const quantity *what = QUANTITIES; what < QUANTITIES + sizeof QUANTITIES / sizeof *QUANTITIES; what++) {
        if (!grid_holder(&files, what->field)) {
            continue;
        }
        layer shown = what->shown;
        shown.note = shoal_instance_format(sheet->self, "%s%s", shown.note,
                                           sieve_words(sheet, report_hills(sheet, what->field)));
        SHOAL_TRY(load(sheet, what, &seen->field));
        SHOAL_TRY(map_show(sheet, shown, &seen->field, &seen->bed));
        if (sheet->other && shown.button) {
            const counterpart other = {&sheet->other->flood, what->field, 0, what->keep};
            SHOAL_TRY(map_show_difference(sheet, shown, other, &seen->field, &seen->bed));
        }
    }
    return SHOAL_OK;
}

static shoal_status show_grid(const report *sheet)
{
    view seen = {.sheet = sheet};
    const shoal_status status = show_quantities(&seen);
    free(seen.bed.values);
    free(seen.field.values);
    return status;
}

shoal_status report_maxima(const report *sheet, void *unused)
{
    (void)unused;
    if (!shoal_result_has(sheet->maxima, "bed_initial")) {
        if (!sheet->nest) {
            fputs("<p class='note'>The root grid has no file of maxima, so it has no map. The component maxima writes "
                  "it when a run ends or is stopped.</p>\n",
                  sheet->out);
        }
        return SHOAL_OK;
    }
    report_span(sheet);
    if (!isnan(complete_time(sheet->maxima))) {
        atlas_warn(
            sheet,
            "The results are incomplete in parts, which have no values. That does not mean that no wave came there.");
    }
    return atlas_fit(sheet, show_grid);
}
