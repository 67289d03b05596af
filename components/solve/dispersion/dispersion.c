/* The component: what it finds at set-up, and what it keeps. dispersion_scheme.h has the method. */
#include "dispersion.h"

#include "dispersion_bed.h"

#include <shoal/dispersion.h>
#include <shoal/held_sides.h>
#include <shoal/ranks.h>
#include <shoal/staggered.h>

/* It fades out below twice this share of a grid's greatest depth, or twice so many metres if that is less. */
static const double SHALLOW_SHARE = 0.015;
static const double SHALLOW_AT_SEA = 10;

SHOAL_EXPORT shoal_hook dispersion_create, dispersion_verify, dispersion_start;
SHOAL_EXPORT shoal_record_hook dispersion_save, dispersion_restore;
SHOAL_EXPORT shoal_tile_callback dispersion_prepare, dispersion_launch_pressure;
SHOAL_EXPORT shoal_view dispersion_view_pressure;

static dispersion *state_of(const shoal_instance *self)
{
    return shoal_instance_state(self);
}

shoal_status dispersion_create(shoal_instance *self)
{
    dispersion *state = shoal_instance_new_state(self, sizeof *state);
    const shoal_water *water = shoal_water_find(self);
    const shoal_field *residual = shoal_field_scratch(self, sizeof(float), 1, SHOAL_CENTRES);
    for (int k = 0; k < 2; k++) {
        state->iterates[k] = shoal_field_scratch(self, sizeof(float), 1, SHOAL_CENTRES);
        shoal_field_declare_read(self, state->iterates[k]);
    }
    const shoal_field *air = shoal_service_find(self, "air").table ? shoal_field_find(self, "air_head") : NULL;
    const shoal_crests crests = shoal_crests_find(self);
    state->grids = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *state->grids);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        state->grids[g].scheme = (dispersion_scheme){.water = *water,
                                                     .low = water->eta->remainder,
                                                     .crests = crests,
                                                     .head = shoal_field_find(self, "dispersion_head"),
                                                     .change = shoal_field_find(self, "dispersion_change"),
                                                     .air = air,
                                                     .outflow = shoal_field_find(self, "dispersion_outflow"),
                                                     .trail = shoal_field_find(self, "dispersion_trail"),
                                                     .followed = shoal_field_find(self, "dispersion_uplift"),
                                                     .speed = shoal_field_find(self, "dispersion_bed_speed"),
                                                     .acceleration = shoal_field_find(self, "bed_acceleration"),
                                                     .residual = residual,
                                                     .from = state->iterates[0]};
    }
    return shoal_staggered_depth(self, &state->grids[0].scheme.still_depth);
}

static const shoal_field *head(const shoal_instance *self)
{
    return state_of(self)->grids[0].scheme.head;
}

static double lead(const shoal_instance *self, const shoal_grid *nest)
{
    const grid_memory *parents = &state_of(self)->grids[nest->parent->index].kept;
    const double own = state_of(self)->grids[nest->index].kept.full_step;
    return own < parents->full_step ? parents->last_step * (1 - own / parents->full_step) / 2 : 0;
}

SHOAL_EXPORT const shoal_dispersion_service dispersion_service = {sizeof dispersion_service, head, lead};

/* An uplift at set-up is over before the first step. */
static void note_uplift(const dispersion_scheme *scheme, const shoal_tile *tile)
{
    const float *bed = shoal_tile_read(tile, scheme->water.bed);
    const float *bed_initial = shoal_tile_read(tile, scheme->water.bed_initial);
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i += VLANES) {
            const ptrdiff_t at = j * tile->stride + i;
            const vreal uplift = uplift_of(vload(bed + at), vload(bed_initial + at));
            if (vbits(vand(is_positive(vabs(uplift)), vfirst(tile->nx - i)))) {
                vstore_first((float *)shoal_tile_write(tile, scheme->trail) + at, uplift, tile->nx - i);
                vstore_first((float *)shoal_tile_write(tile, scheme->followed) + at, uplift, tile->nx - i);
            }
        }
    }
}

shoal_status dispersion_prepare(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    dispersion *state = state_of(self);
    const shoal_grid *grid = tile->grid;
    grid_state *own = &state->grids[grid->index];
    const shoal_water *water = &own->scheme.water;
    const float *bed = shoal_tile_read(tile, water->bed);
    const float *eta = shoal_tile_read(tile, water->eta);
    grid_memory found = {0};
    double volumes[2] = {0};
    for (int j = 0; j < tile->ny; j++) {
        float deepest = 0;
        for (ptrdiff_t at = j * tile->stride; at < j * tile->stride + tile->nx; at++) {
            const float still = water->sea_level - bed[at];
            const double volume = eta[at] > bed[at] ? (eta[at] - bed[at]) * grid->area[tile->j + j] : 0;
            deepest = still > deepest ? still : deepest;
            volumes[0] += volume;
            volumes[1] += fabsf(eta[at] - water->sea_level) < BREAKING * still ? 0 : volume;
        }
        const double per_width = grid->per_width[tile->j + j];
        const double per_size = grid->dimensions == 2 ? hypot(per_width, grid->per_height) / M_SQRT2 : per_width;
        found.deepest = fmax(found.deepest, deepest);
        found.fineness = fmax(found.fineness, deepest * per_size);
    }
    pthread_mutex_lock(&state->lock);
    own->kept.deepest = fmax(own->kept.deepest, found.deepest);
    own->kept.fineness = fmax(own->kept.fineness, found.fineness);
    state->volumes[0] += volumes[0];
    state->volumes[1] += volumes[1];
    pthread_mutex_unlock(&state->lock);
    if (shoal_field_changes(water->bed)) {
        note_uplift(&own->scheme, tile);
    }
    return SHOAL_OK;
}

/* The outermost cells of a side that waves pass stay hydrostatic, as its condition takes them to be. */
static void choose_boxes(const shoal_instance *self, const shoal_grid *grid, dispersion_scheme *scheme)
{
    const shoal_service sides = shoal_service_find(self, "boundary_levels");
    shoal_held_sides_service table;
    shoal_table_read(&table, sizeof table, sides.table);
    for (int axis = 0; axis < 2; axis++) {
        const int64_t cells = axis ? grid->y.cells : grid->x.cells;
        const bool is_real = axis < grid->dimensions;
        const int64_t wrapped = is_real && grid->periodic[axis] ? SHOAL_GHOSTS : 0;
        int64_t passed[2];
        for (int end = 0; end < 2; end++) {
            const bool is_wall = table.is_wall && table.is_wall(sides.provider, (shoal_side)(2 * axis + end));
            passed[end] = is_real && !wrapped && !grid->parent && !is_wall;
        }
        scheme->joined.first[axis] = -wrapped;
        scheme->joined.stop[axis] = cells + wrapped;
        scheme->solved.first[axis] = passed[0] - wrapped;
        scheme->solved.stop[axis] = cells + wrapped - passed[1];
    }
}

static shoal_status plan_grid(shoal_instance *self, const shoal_grid *grid, grid_state *own)
{
    const shoal_value *min_depth = shoal_value_member(shoal_instance_options(self), "min_depth");
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_GREATEST, &own->kept.deepest, 1));
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_GREATEST, &own->kept.fineness, 1));
    if (own->kept.fineness > MOST_FINENESS) {
        return shoal_refuse(self, NULL,
                            "the water of the grid %s is up to %.0f cells deep, and %d is the most; use wider cells, "
                            "or keep it away from deep water and the poles",
                            grid->name, own->kept.fineness, MOST_FINENESS);
    }
    own->sweeps = relaxation_for(own->kept.fineness, grid->dimensions, own->scheme.still_depth != NULL);
    own->scheme.min_depth = (float)(min_depth ? shoal_value_number(min_depth, NULL)
                                              : fmin(SHALLOW_SHARE * own->kept.deepest, SHALLOW_AT_SEA));
    choose_boxes(self, grid, &own->scheme);
    return SHOAL_OK;
}

static void tell(shoal_instance *self, const shoal_grid *grid, const grid_state *own)
{
    const int sweeps = 2 * own->sweeps.passes;
    shoal_summary_add(
        self, "dispersion",
        shoal_instance_format(self,
                              "dispersion on %s: %d sweeps a step, since the water is up to %.3g cells deep; it fades "
                              "out between depths of %.3g and %.3g m",
                              grid->name, sweeps, own->kept.fineness, 2 * own->scheme.min_depth, own->scheme.min_depth),
        (shoal_fact[]){
            {"grid", 0, grid->name}, {"sweeps", sweeps, NULL}, {"min_depth", own->scheme.min_depth, NULL}, {0}});
}

shoal_status dispersion_verify(shoal_instance *self)
{
    dispersion *state = state_of(self);
    const shoal_value *min_depth = shoal_value_member(shoal_instance_options(self), "min_depth");
    double deepest = 0;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        grid_state *own = &state->grids[g];
        SHOAL_TRY(plan_grid(self, shoal_grid_at(self, g), own));
        deepest = fmax(deepest, own->kept.deepest);
        if (own->kept.deepest > 0) {
            tell(self, shoal_grid_at(self, g), own);
        }
    }
    if (deepest == 0) {
        return shoal_refuse(self, NULL,
                            "acts where the bed lies below water.sea_level, and none does; set that to the level of "
                            "the still water");
    }
    if (min_depth && shoal_value_number(min_depth, NULL) >= deepest) {
        return shoal_refuse(self, min_depth, "no water is deeper than %.4g m; lower this, or leave it out", deepest);
    }
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_SUM, state->volumes, 2));
    if (state->volumes[1] > 0.25 * state->volumes[0]) {
        shoal_warn(self, NULL,
                   "%.0f%% of the water starts so far from water.sea_level that it counts as a breaking wave, and has "
                   "no dispersion; set that to the level of the still water",
                   100 * state->volumes[1] / state->volumes[0]);
    }
    return SHOAL_OK;
}

shoal_status dispersion_start(shoal_instance *self)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        grid_state *own = &state_of(self)->grids[g];
        const dispersion_scheme *scheme = &own->scheme;
        const shoal_field *of_bed[] = {scheme->trail, scheme->followed, scheme->speed, scheme->acceleration};
        SHOAL_TRY(plan_grid(self, grid, own));
        shoal_field_reserve(grid, scheme->head);
        shoal_field_reserve(grid, scheme->change);
        if (scheme->air) {
            shoal_field_reserve(grid, scheme->air);
        }
        if (grid->parent) {
            shoal_field_reserve(grid, scheme->outflow);
        }
        for (int k = 0; shoal_field_changes(scheme->water.bed) && k < 4; k++) {
            shoal_field_reserve(grid, of_bed[k]);
        }
    }
    return SHOAL_OK;
}

enum { KEPT_NUMBERS = sizeof(grid_memory) / sizeof(double) };

shoal_status dispersion_save(shoal_instance *self, shoal_record *record)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        shoal_record_put(record, shoal_grid_at(self, g)->name, (const double *)&state_of(self)->grids[g].kept,
                         KEPT_NUMBERS);
    }
    return SHOAL_OK;
}

shoal_status dispersion_restore(shoal_instance *self, shoal_record *record)
{
    for (int g = 0; g < shoal_grid_count(self); g++) {
        SHOAL_TRY(shoal_record_get(record, shoal_grid_at(self, g)->name, (double *)&state_of(self)->grids[g].kept,
                                   KEPT_NUMBERS));
    }
    return SHOAL_OK;
}

static dispersion_scheme for_view(const shoal_instance *self)
{
    const dispersion_scheme *any = &state_of(self)->grids[0].scheme;
    return (dispersion_scheme){
        .water = any->water, .low = any->water.eta->remainder, .head = any->head, .air = any->air};
}

void dispersion_view_pressure(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count,
                              double *values)
{
    const dispersion_scheme scheme = for_view(self);
    dispersion_show_pressure(&scheme, tile, i, j, count, values);
}

shoal_status dispersion_launch_pressure(shoal_instance *self, const shoal_tile *largest, const shoal_step *step)
{
    (void)largest, (void)step;
    const dispersion_scheme scheme = for_view(self);
    return SHOAL_LAUNCH_CELLS(self, show_pressure, scheme);
}
