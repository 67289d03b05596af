#include "columns.h"

#include <math.h>

SHOAL_EXPORT shoal_tile_callback columns_prepare, columns_step, columns_launch, columns_mend, columns_launch_mend,
    columns_limit;
SHOAL_EXPORT shoal_view columns_view_liquid;

static void find_falls(column_scheme *scheme)
{
    const float factors[] = {FALL_FACTORS};
    const float powers[] = {FALL_POWERS};
    for (int weight = BY_NUMBER; weight <= BY_MASS; weight++) {
        const double power = RAIN_SHAPE + 3.0 * weight + 1;
        for (int k = 0; k < 2; k++) {
            scheme->falls[weight][k] =
                (fall_mean){(float)log2(factors[k] * tgamma(power + powers[k]) / tgamma(power)), (float)power};
        }
    }
}

static void find_airs(columns *state, double spacing, double droplets)
{
    level_air *airs = state->scheme.air.host;
    for (int level = 0; level < state->scheme.levels; level++) {
        const sounded_level *air = &state->sounding[level];
        airs[level] = (level_air){(float)air->density,
                                  (float)(air->density * spacing),
                                  (float)sounding_saturation(air, OVER_WATER),
                                  (float)(1e6 * droplets / air->density),
                                  (float)sqrt(1.22 / air->density),
                                  (float)sounding_evaporation(air, OVER_WATER)};
    }
    airs[0].evaporation = 0; /* since its vapour is fixed */
}

shoal_status columns_create(shoal_instance *self, int fields)
{
    static const char *const names[COLD_FIELDS] = {"vapour",      "cloud_mass",   "cloud_number",  "rain_mass",
                                                   "rain_number", "ice_mass",     "ice_number",    "snow_mass",
                                                   "snow_number", "graupel_mass", "graupel_number"};
    const shoal_value *options = shoal_instance_options(self);
    const size_t levels = (size_t)shoal_value_number(options, "levels");
    const double spacing = shoal_value_number(options, "top") / (double)levels;
    const double droplets = shoal_value_number(options, "droplets");
    const shoal_axis heights = {(int64_t)levels, spacing / 2, spacing};
    columns *state = shoal_instance_new_state(self, sizeof *state);
    *state =
        (columns){{.rainfall = shoal_field_find(self, "rainfall"),
                   .air = {shoal_instance_allocate(self, levels, sizeof(level_air)), levels * sizeof(level_air), 0},
                   .levels = (int)levels,
                   .spacing = (float)spacing,
                   .log_autoconversion = (float)log2(1350 * pow(droplets, -1.79))},
                  SHOAL_PICK_KERNEL(self, change_columns),
                  SHOAL_PICK_KERNEL(self, fill_holes),
                  shoal_instance_allocate(self, levels, sizeof(sounded_level)),
                  shoal_value_number(options, "step")};
    for (int k = 0; k < fields; k++) {
        state->scheme.fields[k] = shoal_field_find(self, names[k]);
        shoal_field_set_heights(state->scheme.fields[k], heights);
        state->scheme.terms[k] = shoal_field_term(self, state->scheme.fields[k]);
    }
    SHOAL_TRY(sounding_read(self, heights, state->sounding));
    find_falls(&state->scheme);
    find_airs(state, spacing, droplets);
    return SHOAL_OK;
}

shoal_status columns_prepare(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const columns *state = shoal_instance_state(self);
    float *vapour = shoal_tile_write(tile, state->scheme.fields[VAPOUR]);
    for (int level = 0; level < state->scheme.levels; level++) {
        for (int j = 0; j < tile->ny; j++) {
            for (int i = 0; i < tile->nx; i++) {
                vapour[level * tile->level_stride + j * tile->stride + i] += (float)state->sounding[level].vapour;
            }
        }
    }
    return SHOAL_OK;
}

static column_scheme scheme_in(const columns *state, const shoal_step *step)
{
    column_scheme given = state->scheme;
    given.dt = (float)step->dt;
    return given;
}

shoal_status columns_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const columns *state = shoal_instance_state(self);
    const column_scheme given = scheme_in(state, step);
    state->change(&given, tile, step);
    return SHOAL_OK;
}

shoal_status columns_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)largest;
    columns *state = shoal_instance_state(self);
    if (!state->scheme.air.place) {
        SHOAL_TRY(shoal_device_send(self, &state->scheme.air));
        SHOAL_TRY(shoal_device_send(self, &state->scheme.cold_air));
    }
    const column_scheme given = scheme_in(state, step);
    return SHOAL_LAUNCH_CELLS(self, change_columns, given);
}

shoal_status columns_mend(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const columns *state = shoal_instance_state(self);
    state->mend(&state->scheme, tile, step);
    return SHOAL_OK;
}

shoal_status columns_launch_mend(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)largest;
    (void)step;
    return SHOAL_LAUNCH_CELLS(self, fill_holes, ((const columns *)shoal_instance_state(self))->scheme);
}

shoal_status columns_limit(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    shoal_tile_limit_step(tile, ((const columns *)shoal_instance_state(self))->step);
    return SHOAL_OK;
}

void columns_sum(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values, int first,
                 int last)
{
    const column_scheme *scheme = &((const columns *)shoal_instance_state(self))->scheme;
    const level_air *airs = scheme->air.host;
    for (int k = 0; k < count; k++) {
        values[k] = 0;
    }
    for (int species = first; species <= last; species += 2) {
        const float *mass = (const float *)shoal_tile_read(tile, scheme->fields[species]) + j * tile->stride + i;
        for (int level = 0; level < scheme->levels; level++, mass += tile->level_stride) {
            for (int k = 0; k < count; k++) {
                values[k] += airs[level].mass * (double)mass[k];
            }
        }
    }
}

void columns_view_liquid(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    columns_sum(self, tile, i, j, count, values, CLOUD_MASS, RAIN_MASS);
}
