#include "lib/carried.h"
#include "lib/ground_map.h"
#include "soak.h"

#include <shoal/remainder.h>
#include <stdlib.h>

static const struct {
    const char *field, *option;
    ground_property property;
} SOIL[SOIL_PROPERTIES] = {
    {"soil_conductivity", "conductivity", {"the rate", "rate conductivity k ks ksat", "m/s", 0, 0.1, NULL}},
    {"soil_suction", "suction", {"the suction", "suction psi", "m", 0, 10, NULL}},
    {"soil_deficit", "deficit", {"the deficit", "deficit", NULL, 0, 1, NULL}},
    {"curve_number", "curve_number", {"the curve number", "curvenumber cn", NULL, 1, 100, NULL}},
};

typedef struct {
    soak_kernel *soak;
    soil_law law;
    bool keeps_only_sea;
    const shoal_value *options[SOIL_PROPERTIES]; /* NULL for those that the method lacks */
    ground_map maps[SOIL_PROPERTIES];
} infiltration;

SHOAL_EXPORT shoal_hook infiltration_create, infiltration_open, infiltration_verify, infiltration_close;
SHOAL_EXPORT shoal_tile_callback infiltration_prepare, infiltration_step, infiltration_launch;

static shoal_status choose_method(shoal_instance *self, infiltration *state)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *rate = shoal_value_member(options, "rate");
    const shoal_value **given = state->options;
    for (int k = 0; k < SOIL_PROPERTIES; k++) {
        given[k] = shoal_value_member(options, SOIL[k].option);
    }
    const int green_ampt = !!given[CONDUCTIVITY] + !!given[SUCTION] + !!given[DEFICIT];
    if (!!rate + !!given[CURVE] + !!green_ampt != 1 || green_ampt % 3) {
        return shoal_refuse(self, NULL,
                            "this needs one method; set only rate, only curve_number, or all of conductivity, suction "
                            "and deficit");
    }
    state->law.method = rate ? CONSTANT : green_ampt ? GREEN_AMPT : CURVE_NUMBER;
    given[CONDUCTIVITY] = rate ? rate : given[CONDUCTIVITY];
    return given[CURVE] ? SHOAL_OK
                        : shoal_refuse_idle(self, shoal_value_member(options, "abstraction"), "no curve_number is set");
}

static bool is_map(const shoal_value *option)
{
    return option && isnan(shoal_value_number(option, NULL));
}

shoal_status infiltration_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_service water = shoal_service_find(self, "water");
    const shoal_service runoff = shoal_service_find(self, "runoff");
    infiltration *state = shoal_instance_new_state(self, sizeof *state);
    soil_law *law = &state->law;
    state->soak = SHOAL_PICK_KERNEL(self, soak);
    state->keeps_only_sea = shoal_value_is(options, "permanent", "sea");
    *law = (soil_law){.water = *shoal_water_find(self),
                      .rain = *((const shoal_runoff_service *)runoff.table)->describe(runoff.provider),
                      .permanent = shoal_field_find(self, "permanent_depth"),
                      .infiltrated = shoal_field_find(self, "infiltrated_depth"),
                      .abstraction = (float)shoal_value_number(options, "abstraction")};
    SHOAL_TRY(choose_method(self, state));
    for (int k = 0; k < SOIL_PROPERTIES; k++) {
        const shoal_value *given = state->options[k];
        law->soil[k] = shoal_field_find(self, SOIL[k].field);
        if (given) {
            shoal_field_set_rest(law->soil[k], shoal_value_number(given, is_map(given) ? "outside" : NULL));
        }
    }
    if (law->method == GREEN_AMPT && shoal_service_find(self, "subgrid").table) {
        law->under_flood = shoal_field_find(self, "infiltrated_under_flood");
        shoal_field_declare_write(self, law->under_flood);
    }
    ((const shoal_water_service *)water.table)->add_gauge(water.provider, law->infiltrated, -1, "infiltrated");
    return law->water.shore_is_wall
               ? shoal_refuse(self, NULL, "no land gets wet while water.shore is \"wall\"; leave out one")
               : SHOAL_OK;
}

shoal_status infiltration_open(shoal_instance *self)
{
    infiltration *state = shoal_instance_state(self);
    for (int k = 0; k < SOIL_PROPERTIES; k++) {
        if (is_map(state->options[k])) {
            SHOAL_TRY(ground_map_open(self, state->options[k], &SOIL[k].property, &state->maps[k]));
        }
    }
    return SHOAL_OK;
}

/* A cell that set-up has given its own value keeps that. */
static shoal_status lay_map(const ground_map *map, const shoal_field *field, const shoal_tile *tile)
{
    const int count = tile->nx * tile->ny;
    float *cells = shoal_tile_write(tile, field);
    double *values = malloc((size_t)count * sizeof *values);
    if (!values) {
        return shoal_fail(map->self, "out of memory");
    }
    for (int k = 0; k < count; k++) {
        values[k] = field->rest;
    }
    const shoal_status status = ground_map_lay(map, shoal_lattice_of(tile->grid, 1), shoal_tile_cells(tile), values);
    for (int k = 0; k < count; k++) {
        float *cell = &cells[k / tile->nx * tile->stride + k % tile->nx];
        *cell = *cell == (float)field->rest ? (float)values[k] : *cell;
    }
    free(values);
    return status;
}

static void note_permanent_water(const infiltration *state, const shoal_tile *tile, const float *carried)
{
    const shoal_water *water = &state->law.water;
    const float *bed = shoal_tile_read(tile, water->bed);
    const float *eta = shoal_tile_read(tile, water->eta);
    const float *low = shoal_remainder_read(water->eta->remainder, tile);
    float *permanent = shoal_tile_write(tile, state->law.permanent);
    for (int j = 0; j < tile->ny; j++) {
        for (ptrdiff_t at = j * tile->stride; at < j * tile->stride + tile->nx; at++) {
            const float initial = (eta[at] - bed[at]) + (low ? low[at] : 0) - carried[at];
            const float height = state->keeps_only_sea ? fminf(initial, water->sea_level - bed[at]) : initial;
            permanent[at] = height > water->dry_depth ? height : 0;
        }
    }
}

shoal_status infiltration_prepare(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const infiltration *state = shoal_instance_state(self);
    note_permanent_water(state, tile, shoal_tile_read(tile, carried_field(self)));
    for (int k = 0; k < SOIL_PROPERTIES; k++) {
        if (state->maps[k].source) {
            SHOAL_TRY(lay_map(&state->maps[k], state->law.soil[k], tile));
        }
    }
    return SHOAL_OK;
}

shoal_status infiltration_verify(shoal_instance *self)
{
    const infiltration *state = shoal_instance_state(self);
    const shoal_service runoff = shoal_service_find(self, "runoff");
    return state->law.method == CURVE_NUMBER && !((const shoal_runoff_service *)runoff.table)->rains(runoff.provider)
               ? shoal_refuse(self, state->options[CURVE],
                              "a curve number takes only rain, and none falls; add precipitation or inflow.rain, or "
                              "set rate to let a flood soak in")
               : SHOAL_OK;
}

shoal_status infiltration_close(shoal_instance *self)
{
    infiltration *state = shoal_instance_state(self);
    for (int k = 0; k < SOIL_PROPERTIES; k++) {
        ground_map_close(&state->maps[k]);
    }
    return SHOAL_OK;
}

/* Later components have set the remainder and the detail. */
static soil_law law_of(const shoal_instance *self)
{
    soil_law law = ((const infiltration *)shoal_instance_state(self))->law;
    law.low = law.water.eta->remainder;
    law.detail = law.water.bed->detail;
    return law;
}

shoal_status infiltration_step(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    const soil_law law = law_of(self);
    ((const infiltration *)shoal_instance_state(self))->soak(&law, tile, step);
    return SHOAL_OK;
}

shoal_status infiltration_launch(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)largest;
    (void)step;
    const soil_law law = law_of(self);
    return SHOAL_LAUNCH_CELLS(self, soak, law);
}
