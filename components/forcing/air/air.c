#include "forcing/lib/waking.h"
#include "front.h"
#include "sources.h"
#include "upwind.h"

#include <shoal/ranks.h>

typedef struct {
    upwind land; /* first, for its callbacks */
    air_sources sources;
    stress_kernel *accelerate;
    trim_kernel *trim_land;
    bool has_weather; /* a source that is no front */
} air;

static const double OPEN_SEA_SURGE = 1; /* m, under the deepest storms */

SHOAL_EXPORT shoal_hook air_create, air_open, air_verify, air_start, air_destroy;
SHOAL_EXPORT shoal_view air_view_u, air_view_v, air_view_pressure;

/* The laws are those of Garratt (1977), and of Large and Pond (1981). */
static shoal_stress_law drag_of(const shoal_value *options)
{
    const float most = (float)shoal_value_number(options, "drag_cap");
    const float constant = (float)shoal_value_number(options, "drag");
    if (shoal_value_is(options, "drag", "garratt")) {
        return (shoal_stress_law){.base = 0.75e-3F, .growth = 0.067e-3F, .most = most};
    }
    if (shoal_value_is(options, "drag", "large_pond")) {
        return (shoal_stress_law){.least = 1.2e-3F, .base = 0.49e-3F, .growth = 0.065e-3F, .most = most};
    }
    return (shoal_stress_law){.base = constant, .most = constant};
}

shoal_status air_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    air *state = shoal_instance_new_state(self, sizeof *state);
    shoal_stress_law law = drag_of(options);
    law.water = *shoal_water_find(self);
    law.air_density = (float)shoal_value_number(options, "density");
    law.water_density = (float)shoal_value_number(options, "water_density");
    law.shallow = (float)shoal_value_number(options, "shallow");
    const shoal_service water = shoal_service_find(self, "water");
    ((const shoal_water_service *)water.table)->expect(water.provider, OPEN_SEA_SURGE);
    state->accelerate = SHOAL_PICK_KERNEL(self, accelerate);
    state->trim_land = SHOAL_PICK_KERNEL(self, trim_land);
    land_create(self, &state->land);
    const shoal_shelter shelter = {shoal_value_is(options, "shelter", "none") ? NULL : state->land.field};
    state->sources = (air_sources){{shoal_value_number(options, "ambient_pressure"), law.air_density,
                                    -1 / ((double)law.water_density * law.water.gravity), law},
                                   shelter,
                                   SHOAL_PICK_KERNEL(self, slow_wind),
                                   SHOAL_PICK_KERNEL(self, mix),
                                   .shelters_background = shoal_value_is(options, "shelter", "all")};
    return shoal_value_text(options, "drag")
               ? SHOAL_OK
               : shoal_refuse_idle(self, shoal_value_member(options, "drag_cap"), "the drag is a constant, and no law");
}

shoal_status air_open(shoal_instance *self)
{
    air *state = shoal_instance_state(self);
    const air_sources *all = &state->sources;
    if (all->shelter.field &&
        (sources_count(all, VORTEX) || (all->shelters_background && sources_count(all, BACKGROUND)))) {
        return land_open(self, &state->land);
    }
    land_skip(self);
    return shoal_refuse_idle(self, shoal_value_member(shoal_instance_options(self), "land_roughness"),
                             "`shelter` names none of this run's winds");
}

shoal_status air_destroy(shoal_instance *self)
{
    land_close(self, &((air *)shoal_instance_state(self))->land);
    return SHOAL_OK;
}

shoal_status air_verify(shoal_instance *self)
{
    static const char *const of_wind[] = {"drag", "drag_cap", "density", "shelter"};
    const air *state = shoal_instance_state(self);
    for (size_t k = 0; state->sources.first && !state->has_weather && k < sizeof of_wind / sizeof *of_wind; k++) {
        SHOAL_TRY(
            shoal_refuse_idle(self, shoal_value_member(shoal_instance_options(self), of_wind[k]), "no wind blows"));
    }
    return SHOAL_OK;
}

shoal_status air_start(shoal_instance *self)
{
    air *state = shoal_instance_state(self);
    land_close(self, &state->land);
    return state->has_weather ? keep_water_awake(self, state->land.water) : SHOAL_OK;
}

static const shoal_air *describe(const shoal_instance *self)
{
    return &((const air *)shoal_instance_state(self))->sources.shared;
}

air_sources *sources_of(const shoal_instance *self)
{
    return &((air *)shoal_instance_state(self))->sources;
}

static void join_front(shoal_instance *self, const shoal_instance *source, shoal_air_source *sample)
{
    sources_add(self, sources_of(self), (air_source){source, APART, sample, .lacks_wind = true});
}

static void join(shoal_instance *self, const shoal_instance *source, shoal_air_source *sample)
{
    sources_add(self, sources_of(self), (air_source){source, APART, .sample = sample});
    ((air *)shoal_instance_state(self))->has_weather = true;
}

static void join_blend(shoal_instance *self, shoal_instance *source, shoal_air_source *sample, shoal_air_vortex *inset)
{
    air *state = shoal_instance_state(self);
    sources_add(self, &state->sources, (air_source){source, inset ? VORTEX : BACKGROUND, sample, .inset = inset});
    state->has_weather = true;
    shoal_field_declare_read(source, state->land.field);
}

static bool blends(const shoal_instance *self)
{
    return sources_blend(sources_of(self));
}

static shoal_shelter shelter_of(const shoal_instance *self)
{
    return sources_of(self)->shelter;
}

static void lacks(shoal_instance *self, const shoal_instance *source, bool wind, bool pressure)
{
    air_source *one = sources_find(sources_of(self), source);
    if (one) {
        one->lacks_wind = wind;
        one->lacks_pressure = pressure;
    }
}

static bool may_blow(const shoal_instance *self)
{
    bool blows = false;
    for (const air_source *one = sources_of(self)->first; one; one = one->next) {
        blows |= !one->lacks_wind;
    }
    return blows;
}

/* A source that has not joined the blend may push with another function than it joined with. */
static void push(const shoal_instance *self, const shoal_instance *source, shoal_air_source *sample,
                 const shoal_tile *tile, const shoal_step *step)
{
    const air *state = shoal_instance_state(self);
    const air_source *joined = sources_find(&state->sources, source);
    const air_source own = {source, joined ? joined->role : APART, .sample = sample};
    const bool for_all = sources_blend_in(&state->sources, source);
    if (sources_defer(&state->sources, source, tile->grid)) {
        return;
    }
    _Alignas(64) shoal_air_block block;
    for (int j = 0; j < tile->ny; j += SHOAL_AIR_HEIGHT) {
        for (int i = 0; i < tile->nx; i += SHOAL_AIR_WIDTH) {
            const shoal_window cells =
                shoal_window_part(shoal_tile_cells(tile), i, j, SHOAL_AIR_WIDTH, SHOAL_AIR_HEIGHT);
            const air_query where = {tile->grid, tile,  state->trim_land(state->land.water, tile, cells),
                                     step->end,  false, NULL};
            if (where.cells.ny > 0 && (for_all ? sources_sample_blend(&state->sources, where, &block)
                                               : sources_sample_one(&state->sources, &own, where, &block))) {
                state->accelerate(&state->sources.shared.stress, tile, where.cells, &block, (float)step->dt);
            }
        }
    }
}

static bool sample_or_zero(const shoal_instance *self, air_query where, shoal_air_block *sum)
{
    const bool stirs = sources_sample_all(sources_of(self), where, sum);
    for (int j = 0; !stirs && j < where.cells.ny; j++) {
        float *rows[] = {sum->u[j], sum->v[j], sum->pressure[j], sum->slope_x[j], sum->slope_y[j]};
        for (size_t k = 0; k < sizeof rows / sizeof *rows; k++) {
            memset(rows[k], 0, (size_t)where.cells.nx * sizeof(float));
        }
    }
    return stirs;
}

static bool sample_all(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                       shoal_air_block *sum)
{
    return sample_or_zero(self, (air_query){grid, NULL, cells, time, true, NULL}, sum);
}

static void sample_tile(const shoal_instance *self, const shoal_tile *tile, shoal_window cells, double time,
                        shoal_air_block *sum)
{
    sample_or_zero(self, (air_query){tile->grid, tile, cells, time, true, NULL}, sum);
}

/* `plane` is a place in the block. Adding the offset also makes -0 plain. */
static void view(const shoal_instance *self, shoal_window row, const shoal_tile *tile, size_t plane, double offset,
                 double *values)
{
    shoal_air_block block;
    for (int64_t i = 0; i < row.nx; i += SHOAL_AIR_WIDTH) {
        const shoal_window cells = shoal_window_part(row, i, 0, SHOAL_AIR_WIDTH, 1);
        sample_tile(self, tile, cells, shoal_clock_now(self), &block);
        for (int k = 0; k < cells.nx; k++) {
            values[i + k] = offset + ((const float *)((const char *)&block + plane))[k];
        }
    }
}

void air_view_u(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view(self, (shoal_window){tile->i + i, tile->j + j, count, 1}, tile, offsetof(shoal_air_block, u), 0, values);
}

void air_view_v(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view(self, (shoal_window){tile->i + i, tile->j + j, count, 1}, tile, offsetof(shoal_air_block, v), 0, values);
}

void air_view_pressure(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view(self, (shoal_window){tile->i + i, tile->j + j, count, 1}, tile, offsetof(shoal_air_block, pressure),
         describe(self)->ambient_pressure, values);
}

SHOAL_EXPORT const shoal_air_service air_service = {
    sizeof air_service, describe, join, push, sample_all, sample_tile, join_blend, blends, shelter_of, lacks, may_blow};
SHOAL_EXPORT const air_front_service air_front = {sizeof air_front, join_front};
