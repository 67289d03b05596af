/* The constants and fields of the shallow-water equations, as shoal/water.h describes them. */
#include "lib/film.h"
#include "state.h"

#include <math.h>

/* At sea, and in proportion where cells are less than a metre wide. */
static const double DRY_DEPTH = 1e-3;
static const double FILM_DEPTH = 0.3; /* and in proportion where cells are less than 30 m wide */
static const double HIGH = 16;        /* a float below this resolves a thousandth of the dry depth */

SHOAL_EXPORT shoal_hook water_create, water_estimate, water_start, water_finish;
SHOAL_EXPORT shoal_record_hook water_save, water_restore;
SHOAL_EXPORT shoal_tile_callback water_prepare;
SHOAL_EXPORT shoal_once_callback water_watch;
SHOAL_EXPORT shoal_view water_view_bed_initial;

/* Of a cell, in metres. */
static double width_of(const shoal_grid *grid)
{
    const double width = grid->dimensions == 2 ? fmin(grid->x.spacing, grid->y.spacing) : grid->x.spacing;
    return fmax(width * (grid->spherical ? grid->radius * M_PI / 180 : 1), 1e-6);
}

static void note_rain(shoal_instance *self)
{
    state_of(self)->has_rain = true;
}

static double find_film_depth(const shoal_instance *self)
{
    const double given = shoal_value_number(shoal_instance_options(self), "film_depth");
    double depth = state_of(self)->has_rain ? FILM_DEPTH : 0;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        depth = fmin(depth, width_of(shoal_grid_at(self, g)) / 100);
    }
    return isnan(given) ? depth : given;
}

SHOAL_EXPORT const film_service water_film = {sizeof water_film, note_rain, find_film_depth};

shoal_status water_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const double scale = fmin(width_of(shoal_grid_at(self, 0)), 1);
    water_state *state = shoal_instance_new_state(self, sizeof *state);
    shoal_water *water = &state->shared.water;
    shoal_instance_default(self, "dry_depth", DRY_DEPTH * scale, DRY_DEPTH);
    *water = (shoal_water){.gravity = (float)shoal_value_number(options, "gravity"),
                           .sea_level = (float)shoal_value_number(options, "sea_level") + 0, /* never -0 */
                           .dry_depth = (float)shoal_value_number(options, "dry_depth"),
                           .shore_is_wall = shoal_value_is(options, "shore", "wall"),
                           .bed = shoal_field_find(self, "bed"),
                           .eta = shoal_field_find(self, "eta"),
                           .hu = shoal_field_find(self, "hu"),
                           .hv = shoal_field_find(self, "hv"),
                           .bed_initial = shoal_field_find(self, "bed_initial")};
    state->shared.low = (shoal_remainder){shoal_field_find(self, "eta_remainder"), (float)(HIGH * scale)};
    shoal_field_set_rest(water->eta, water->sea_level);
    shoal_field_set_remainder(water->eta, state->shared.low);
    state->shared.storage = shoal_field_find(self, "subgrid_storage");
    state->shared.flow_depth = shoal_field_find(self, "subgrid_flow_depth");
    shoal_field_set_detail(water->bed, state->shared.storage);
    watch_create(&state->watching, scale);
    balance_create(self, &state->volume);
    currents_create(self);
    if (!shoal_value_is(options, "fill", "connected")) {
        shoal_instance_skip(self, "survey", "water_connect");
        if (shoal_value_member(options, "sea")) {
            return shoal_refuse(self, shoal_value_member(options, "sea"), "is not used; set fill = \"connected\" too");
        }
    }
    return SHOAL_OK;
}

/* Brings dry cells into their one form, whatever set-up left there. */
shoal_status water_prepare(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const shoal_water *shared = water_of(self);
    const shoal_remainder low = state_of(self)->shared.low;
    for (int j = 0; j < tile->ny; j++) {
        const float *bed = cells_from(tile, shared->bed, 0, j);
        float *eta = (float *)shoal_tile_write(tile, shared->eta) + j * tile->stride;
        float *hu = (float *)shoal_tile_write(tile, shared->hu) + j * tile->stride;
        float *hv = (float *)shoal_tile_write(tile, shared->hv) + j * tile->stride;
        for (int i = 0; i < tile->nx; i++) {
            const double level = shoal_remainder_join(low, tile, j * tile->stride + i, eta[i]);
            if ((float)(level - bed[i]) <= shared->dry_depth) {
                hu[i] = 0;
                hv[i] = 0;
            }
            if (level <= bed[i]) {
                const float sunken = shared->shore_is_wall ? bed[i] - 1 : bed[i];
                shoal_remainder_split(low, tile, j * tile->stride + i, eta + i,
                                      shared->sea_level < bed[i] ? shared->sea_level : sunken);
            }
        }
    }
    return SHOAL_OK;
}

void water_view_bed_initial(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    const shoal_water *shared = water_of(self);
    const float *bed_initial = cells_from(tile, shared->bed_initial, i, j);
    const float *bed = cells_from(tile, shared->bed, i, j);
#pragma omp simd
    for (int k = 0; k < count; k++) {
        values[k] = isnan(bed_initial[k]) ? bed[k] : bed_initial[k];
    }
}

static void warn_of_dry_grid(shoal_instance *self)
{
    shoal_warn(self, NULL,
               "no cell starts wet, and no water comes; a bed under the sea is below sea_level, so check "
               "its sign");
}

shoal_status water_estimate(shoal_instance *self)
{
    double volume = 0;
    SHOAL_TRY(balance_measure(self, &state_of(self)->volume, &volume));
    if (volume == 0 && !state_of(self)->watching.has_sources) {
        warn_of_dry_grid(self);
    }
    SHOAL_TRY(sunk_crests_tell(self));
    return advice_give(self, water_of(self), &state_of(self)->scales);
}

/* Rain, rivers and films on hills change a level by less in a step than a float of a few metres resolves. That change
 * goes with the step, and so with the finest cells; but deep water may set the step for all. */
void water_resolve_films(shoal_instance *self)
{
    water_fields *shared = &state_of(self)->shared;
    double width = INFINITY;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        width = fmin(width, width_of(shoal_grid_at(self, g)));
    }
    shared->low.from = (float)fmin(shared->low.from, fmin(width / 4, fmax(1, width / 256)));
    shoal_field_set_remainder(shared->water.eta, shared->low);
}

/* A device's kernels cannot find room for the remainder as they go. */
static void reserve_remainder(const shoal_instance *self, const survey *found)
{
    const water_state *state = state_of(self);
    const double level = fmax(fmax(found->highest.value, -found->lowest), fabsf(state->shared.water.sea_level));
    if (level + state->watching.expected > SHOAL_NEARLY_HIGH * state->shared.low.from) {
        for (int g = 0; g < shoal_grid_count(self); g++) {
            shoal_field_reserve(shoal_grid_at(self, g), state->shared.low.field);
        }
    }
}

shoal_status water_start(shoal_instance *self)
{
    water_state *state = state_of(self);
    survey found;
    shoal_summary_put(self, "water", "sea_level", water_of(self)->sea_level);
    shoal_summary_put(self, "water", "film_depth", find_film_depth(self));
    if (water_of(self)->shore_is_wall) {
        shoal_summary_put(self, "water", "shore_is_wall", 1);
    }
    if (shoal_service_find(self, "mask").table) {
        shoal_summary_put(self, "water", "has_mask", 1);
    }
    SHOAL_TRY(balance_start(self, &state->volume));
    SHOAL_TRY(survey_take(self, water_of(self), &found));
    watch_start(self, &state->watching, &state->volume, &found);
    if (state->watching.first.upland > state->watching.scale) {
        water_resolve_films(self);
    }
    reserve_remainder(self, &found);
    return SHOAL_OK;
}

shoal_status water_watch(shoal_instance *self, const shoal_step *step)
{
    return watch_step(self, &state_of(self)->watching, &state_of(self)->volume, step);
}

shoal_status water_save(shoal_instance *self, shoal_record *record)
{
    balance_save(self, &state_of(self)->volume, record);
    watch_save(&state_of(self)->watching, record);
    handover_save(&state_of(self)->handed, record);
    return SHOAL_OK;
}

shoal_status water_restore(shoal_instance *self, shoal_record *record)
{
    SHOAL_TRY(watch_restore(&state_of(self)->watching, record));
    SHOAL_TRY(handover_restore(&state_of(self)->handed, record));
    return balance_restore(self, &state_of(self)->volume, record);
}

shoal_status water_finish(shoal_instance *self)
{
    water_state *state = state_of(self);
    bool ever_wet = false;
    SHOAL_TRY(watch_finish(self, &state->watching, &state->volume));
    SHOAL_TRY(balance_report(self, &state->volume, &ever_wet));
    if (!ever_wet && shoal_clock_reached(shoal_clock_now(self), shoal_clock_end(self))) {
        warn_of_dry_grid(self);
    }
    return SHOAL_OK;
}
