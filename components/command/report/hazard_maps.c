/* A grid's products in an ensemble, as layers of the map or in 1D as profiles. */
#include "ensemble.h"
#include "map.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OF_A_KIND = 5 };

typedef enum { OF_LEVEL, OF_DEPTH, OF_SHARE, OF_FLOOD_SHARE, OF_TIME } map_kind;

typedef struct {
    const char *field;
    const char *title, *after; /* on either side of the value of its axis */
    ensemble_scene flood;      /* which tells what is unknown */
    map_kind kind;
    const char *button; /* or NULL */
} hazard_map;

static const hazard_map MAPS[] = {
    {"unknown_", "Members that did not compute the place", NULL, SCENE_WORST, OF_SHARE, NULL},
    {"return_level", "Water level once in ", " years", SCENE_RETURN_PERIOD, OF_LEVEL, NULL},
    {"return_flood_depth", "Flood depth once in ", " years", SCENE_RETURN_PERIOD, OF_DEPTH, NULL},
    {"worst_level", "Highest water of any member", NULL, SCENE_WORST, OF_LEVEL, "Height"},
    {"worst_flood_depth", "Greatest flood depth of any member", NULL, SCENE_WORST, OF_DEPTH, "Depth"},
    {"earliest_arrival", "Earliest arrival of any member", NULL, SCENE_WORST, OF_TIME, "Arrival"},
    {"exceedance_", "Water above ", " m", SCENE_WORST, OF_SHARE, NULL},
    {"flood_exceedance_", "Flooding deeper than ", " m", SCENE_WORST, OF_FLOOD_SHARE, NULL},
    {"percentile_level", "Water level at percentile ", "", SCENE_PERCENTILE, OF_LEVEL, NULL},
    {"percentile_flood_depth", "Flood depth at percentile ", "", SCENE_PERCENTILE, OF_DEPTH, NULL},
};

typedef struct {
    const report *sheet;
    thumbnail bed, values, status;
} view;

static bool is_share(const hazard_map *shown)
{
    return shown->kind == OF_SHARE || shown->kind == OF_FLOOD_SHARE;
}

static bool is_flood(const hazard_map *shown)
{
    return shown->kind == OF_DEPTH || shown->kind == OF_FLOOD_SHARE;
}

static reduction reduction_of(const hazard_map *shown)
{
    return shown->kind == OF_TIME ? KEEP_LEAST : KEEP_GREATEST;
}

/* Rates span decades. Ground that stays dry, and water that never passes, are left plain. */
static void prepare_values(const view *seen, const hazard_map *shown)
{
    const bool takes_logarithm = is_share(shown) && has_rates(seen->sheet->maxima);
    for (size_t k = 0; (is_share(shown) || is_flood(shown)) && k < thumbnail_size(&seen->values); k++) {
        const float value = seen->values.values[k];
        seen->values.values[k] = !(value > 0) ? NAN : takes_logarithm ? log10f(value) : value;
    }
}

static layer layer_of(const report *sheet, const hazard_map *shown, const char *title)
{
    const char *note = shown->after ? "The map has up to five of these, and shoal export writes them all." : "";
    layer made = {title, "m", note, LAYER_LEVEL, RAMP_HEIGHT, shown->button, is_flood(shown)};
    if (is_share(shown)) {
        made.unit = share_label(sheet);
        made.kind = has_rates(sheet->maxima) ? LAYER_LOGARITHM : LAYER_AMOUNT;
    } else if (shown->kind == OF_TIME) {
        made = (layer){title, "s", "", LAYER_MOMENT, RAMP_TIME, shown->button, false};
    } else if (shown->kind == OF_DEPTH) {
        made.kind = LAYER_FLOOD;
        made.colours = RAMP_DEPTH;
    }
    return made;
}

/* A map's variable, and the values of its axis. */
typedef struct {
    const char *field;
    const double *levels; /* or NULL */
    int64_t count, drawn;
} stack;

static stack stack_of(const report *sheet, const hazard_map *shown)
{
    stack all = {is_share(shown) ? share_name(sheet, shown->field) : shown->field, NULL, 0, 0};
    const char *dimension = shoal_result_levels(sheet->maxima, all.field);
    all.count = !shown->after && shoal_result_has(sheet->maxima, all.field);
    all.levels = dimension && shown->after ? shoal_result_numbers(sheet->maxima, dimension, &all.count) : NULL;
    all.drawn = all.count < MOST_OF_A_KIND ? all.count : MOST_OF_A_KIND;
    return all;
}

/* The index of a value on its axis, or -1. */
static int64_t find_level(stack all, double value)
{
    int64_t at = all.count - 1;
    while (at >= 0 && !(all.levels && all.levels[at] == value)) {
        at--;
    }
    return at;
}

/* Against the other ensemble's map at the same return period or percentile, if it has one. */
static shoal_status show_difference(view *seen, const hazard_map *shown, layer made, double value)
{
    scene flood = scene_of_ensemble(shown->flood);
    flood.index = shown->after ? find_level(stack_of(seen->sheet->other, shown), value) : 0;
    const counterpart other = {&flood, shown->field, flood.index, reduction_of(shown)};
    return flood.index < 0 ? SHOAL_OK : map_show_difference(seen->sheet, made, other, &seen->values, &seen->bed);
}

static shoal_status show_level(view *seen, const hazard_map *shown, stack all, int64_t level)
{
    const report *sheet = seen->sheet;
    const char *title =
        all.levels ? shoal_instance_format(sheet->self, "%s%.10g%s", shown->title, all.levels[level], shown->after)
                   : shown->title;
    scene flood = scene_of_ensemble(shown->flood);
    flood.index = shown->flood == SCENE_WORST ? 0 : level;
    if (shown->flood == SCENE_RETURN_PERIOD) {
        SHOAL_TRY(atlas_read(sheet, NULL, flood.status, level, KEEP_LEAST, &seen->status));
        if (range_of(&seen->status, 1, NAN).least == STATUS_UNSUPPORTED) {
            atlas_warn(sheet, shoal_instance_format(
                                  sheet->self, "The members cannot support this return period, so it has no map: %s.",
                                  strstr(title, "once")));
            return SHOAL_OK;
        }
    }
    SHOAL_TRY(atlas_read(sheet, &flood, all.field, level, reduction_of(shown), &seen->values));
    prepare_values(seen, shown);
    if (shown == MAPS && seen->values.areas[PLACE_UNKNOWN] == 0) {
        return SHOAL_OK;
    }
    const layer made = layer_of(sheet, shown, title);
    SHOAL_TRY(map_show(sheet, made, &seen->values, &seen->bed));
    return sheet->other && !is_share(shown) ? show_difference(seen, shown, made, all.levels ? all.levels[level] : NAN)
                                            : SHOAL_OK;
}

/* Of many levels it draws the first, the last, and some between. */
static shoal_status show_map(view *seen, const hazard_map *shown)
{
    const stack all = stack_of(seen->sheet, shown);
    for (int64_t k = 0; k < all.drawn; k++) {
        SHOAL_TRY(show_level(seen, shown, all, k ? k * (all.count - 1) / (all.drawn - 1) : 0));
    }
    return SHOAL_OK;
}

static shoal_status show_grid(const report *sheet)
{
    view seen = {.sheet = sheet};
    shoal_status status = atlas_add_grid(sheet, "bed", &seen.bed);
    for (const hazard_map *shown = MAPS; shown < MAPS + sizeof MAPS / sizeof *MAPS && status == SHOAL_OK; shown++) {
        status = show_map(&seen, shown);
    }
    free(seen.bed.values);
    free(seen.values.values);
    free(seen.status.values);
    return status;
}

shoal_status report_hazard_maps(const report *sheet, void *unused)
{
    (void)unused;
    report_span(sheet);
    return sheet->maxima ? atlas_fit(sheet, show_grid) : SHOAL_OK;
}
