/* The component: its pixels, its service, and what it keeps. */
#include "subgrid.h"

#include <math.h>
#include <shoal/nesting.h>
#include <shoal/ranks.h>
#include <shoal/relief.h>

enum { MOST_PIXELS_UNASKED = 32, PIXELS_OF_FORMULA = 8 };

SHOAL_EXPORT shoal_hook subgrid_create, subgrid_open, subgrid_verify, subgrid_start;
SHOAL_EXPORT shoal_view subgrid_view_qx, subgrid_view_qy;
SHOAL_EXPORT shoal_record_hook subgrid_save, subgrid_restore;
SHOAL_EXPORT shoal_once_callback subgrid_choose_pixels;

static const shoal_field *make_scratch(shoal_instance *self, int levels, shoal_location location)
{
    const shoal_field *field = shoal_field_scratch(self, sizeof(float), levels, location);
    shoal_field_declare_read(self, field);
    return field;
}

static subgrid_scheme find_fields(shoal_instance *self)
{
    const shoal_field *manning = shoal_field_find(self, "manning");
    subgrid_scheme scheme = {
        .water = *shoal_water_find(self),
        .storage = shoal_field_find(self, "subgrid_storage"),
        .fullness = shoal_field_find(self, "subgrid_fullness"),
        .flow_depth = shoal_field_find(self, "subgrid_flow_depth"),
        .section = {shoal_field_find(self, "subgrid_section_x"), shoal_field_find(self, "subgrid_section_y")},
        .manning = manning && manning->kind == SHOAL_FIXED ? manning : NULL,
        .heads = shoal_heads_find(self),
        .velocity = {shoal_field_find(self, "subgrid_u"), shoal_field_find(self, "subgrid_v")},
        .discharge = {shoal_field_find(self, "subgrid_qx"), shoal_field_find(self, "subgrid_qy")},
        .available = make_scratch(self, 1, SHOAL_CENTRES)};
    for (int axis = 0; axis < shoal_grid_at(self, 0)->dimensions; axis++) {
        scheme.next_velocity[axis] = make_scratch(self, VELOCITY_LEVELS, axis ? SHOAL_Y_EDGES : SHOAL_X_EDGES);
        scheme.next_discharge[axis] = make_scratch(self, 1, axis ? SHOAL_Y_EDGES : SHOAL_X_EDGES);
    }
    return scheme;
}

/* A nest's rim must follow this scheme, or its parent's small wet areas would gain energy there. */
static shoal_status claim_nests(shoal_instance *self)
{
    for (int g = 1; g < shoal_grid_count(self); g++) {
        const shoal_grid *nest = shoal_grid_at(self, g);
        if (!shoal_instance_runs_on(self, nest->parent)) {
            continue;
        }
        if (!shoal_instance_runs_on(self, nest)) {
            return shoal_refuse(
                self, shoal_nest_settings(nest),
                "the nest %s lies in a grid that %s solves, and so cannot have another solver; list that "
                "one in its `solve`, or solve its parent with fwave",
                nest->name, shoal_instance_name(self));
        }
        const shoal_grid *other = shoal_nest_touching(nest);
        if (other) {
            return shoal_refuse(self, shoal_nest_settings(other),
                                "the nests %s and %s touch, and %s joins a nest only to its parent; make them one, or "
                                "leave one of the parent's cells between them",
                                nest->name, other->name, shoal_instance_name(self));
        }
        shoal_nest_keep_up(nest);
    }
    return SHOAL_OK;
}

shoal_status subgrid_create(shoal_instance *self)
{
    const size_t grids = (size_t)shoal_grid_count(self);
    subgrid *state = shoal_instance_new_state(self, sizeof *state);
    *state = (subgrid){shoal_instance_allocate(self, grids, sizeof(subgrid_scheme)),
                       shoal_instance_allocate(self, grids, sizeof(double)),
                       shoal_instance_allocate(self, grids, sizeof(double)), shoal_service_find(self, "water")};
    const shoal_water_service *water = state->water.table;
    const subgrid_scheme scheme = find_fields(self);
    water->add_sills(state->water.provider, scheme.section[0], scheme.section[1]);
    if (shoal_instance_runs_on(self, shoal_grid_at(self, 0))) {
        shoal_clock_keep_even(self);
    }
    shoal_instance_refine_after(self, shoal_relief_find(self).provider);
    if (scheme.manning) {
        shoal_field_declare_read(self, scheme.manning);
        water->use_roughness(state->water.provider, scheme.manning);
    }
    for (int g = 0; g < (int)grids; g++) {
        state->schemes[g] = scheme;
        state->schemes[g].registers = shoal_registers_make(self, shoal_grid_at(self, g));
    }
    return claim_nests(self);
}

shoal_status subgrid_open(shoal_instance *self)
{
    const shoal_instance *dispersion = shoal_service_find(self, "dispersion").provider;
    for (int g = 0; dispersion && g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        if (shoal_instance_runs_on(self, grid) && shoal_instance_runs_on(dispersion, grid)) {
            return shoal_refuse(
                self, NULL,
                "cannot be followed by %s, whose waves are shorter than its cells resolve; leave that out "
                "on %s, or use fwave there",
                shoal_instance_name(dispersion), grid->name);
        }
    }
    return shoal_relief_find(self).table
               ? SHOAL_OK
               : shoal_refuse(
                     self, NULL,
                     "nothing gives the relief within the cells; set the bed with bathymetry or formula, or use "
                     "fwave");
}

static void judge_pixels(shoal_instance *self, const shoal_grid *grid, double samples)
{
    const shoal_value *asked = shoal_value_member(shoal_instance_options(self), "pixels");
    if (samples < 1.5 && !(grid->parent && shoal_instance_runs_on(self, grid->parent))) {
        shoal_warn(
            self, asked,
            "the relief is no finer than the cells (%.2g of its points lie along one), so there is nothing within "
            "them to keep; list a finer file, make the cells 4 to 16 times as wide as its own, or use fwave",
            samples);
    } else if (!asked && samples > MOST_PIXELS_UNASKED + 0.5) {
        shoal_warn(self, NULL,
                   "the relief has %.0f points along a cell of %s, and is averaged to %d, which lowers its narrowest "
                   "crests; set subgrid.pixels, up to 100, or use smaller cells",
                   samples, grid->name, MOST_PIXELS_UNASKED);
    }
}

static shoal_status choose_pixels(shoal_instance *self, const shoal_grid *grid)
{
    const shoal_service relief = shoal_relief_find(self);
    const shoal_value *asked = shoal_value_member(shoal_instance_options(self), "pixels");
    shoal_relief_service calls;
    shoal_table_read(&calls, sizeof calls, relief.table);
    double samples = NAN;
    SHOAL_TRY(calls.detail ? calls.detail(relief.provider, grid, &samples) : SHOAL_OK);
    judge_pixels(self, grid, samples);
    state_of(self)->pixels[grid->index] = asked            ? shoal_value_number(asked, NULL)
                                          : isnan(samples) ? PIXELS_OF_FORMULA
                                                           : fmin(fmax(ceil(samples - 0.1), 1), MOST_PIXELS_UNASKED);
    return SHOAL_OK;
}

/* A parent's tables look into its nests, so the first grid chooses for all. */
shoal_status subgrid_choose_pixels(shoal_instance *self, const shoal_step *step)
{
    (void)step;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        if (state_of(self)->pixels[g] == 0 && shoal_instance_runs_on(self, shoal_grid_at(self, g))) {
            SHOAL_TRY(choose_pixels(self, shoal_grid_at(self, g)));
        }
    }
    return SHOAL_OK;
}

shoal_status subgrid_verify(shoal_instance *self)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        const double pixels = state_of(self)->pixels[g];
        if (pixels > 0) {
            shoal_summary_add(
                self, "inputs",
                shoal_instance_format(self, "the tables of %s have %g pixels along a cell", grid->name, pixels),
                (const shoal_fact[]){{"grid", 0, grid->name}, {"pixels", pixels, NULL}, {0}});
        }
    }
    return SHOAL_OK;
}

shoal_status subgrid_start(shoal_instance *self)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        for (int axis = 0; shoal_instance_runs_on(self, grid) && axis < grid->dimensions; axis++) {
            shoal_field_reserve(grid, state_of(self)->schemes->flow_depth);
            shoal_field_reserve(grid, state_of(self)->schemes->velocity[axis]);
            shoal_field_reserve(grid, state_of(self)->schemes->discharge[axis]);
        }
    }
    return SHOAL_OK;
}

shoal_status subgrid_save(shoal_instance *self, shoal_record *record)
{
    shoal_record_put(record, "full_steps", state_of(self)->full_steps, shoal_grid_count(self));
    shoal_record_put(record, "pixels", state_of(self)->pixels, shoal_grid_count(self));
    return SHOAL_OK;
}

shoal_status subgrid_restore(shoal_instance *self, shoal_record *record)
{
    SHOAL_TRY(shoal_record_get(record, "full_steps", state_of(self)->full_steps, shoal_grid_count(self)));
    return shoal_record_get(record, "pixels", state_of(self)->pixels, shoal_grid_count(self));
}

static int pixels_of(const shoal_instance *self, const shoal_grid *grid)
{
    return (int)state_of(self)->pixels[grid->index];
}

static const shoal_field *discharge_of(const shoal_instance *self, int axis)
{
    return shoal_field_find(self, axis ? "subgrid_qy" : "subgrid_qx");
}

static void keep_relief(shoal_instance *self)
{
    const shoal_service relief = shoal_relief_find(self);
    shoal_relief_service calls;
    shoal_table_read(&calls, sizeof calls, relief.table);
    if (calls.keep) {
        calls.keep(relief.provider);
    }
}

SHOAL_EXPORT const shoal_subgrid_service subgrid_service = {
    sizeof subgrid_service, shoal_instance_runs_on, pixels_of, discharge_of, keep_relief, subgrid_lay,
    subgrid_cell_at,        subgrid_anchor};

/* Frames keep the edges themselves for a run that starts from them, which their means in hu and hv cannot give. */
static void view_edges(const shoal_field *field, const shoal_tile *tile, int i, int j, int count, double *values)
{
    const float *edges = (const float *)shoal_tile_read(tile, field) + j * tile->stride + i;
    for (int k = 0; k < count; k++) {
        values[k] = edges[k];
    }
}

void subgrid_view_qx(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view_edges(discharge_of(self, 0), tile, i, j, count, values);
}

void subgrid_view_qy(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    view_edges(discharge_of(self, 1), tile, i, j, count, values);
}
