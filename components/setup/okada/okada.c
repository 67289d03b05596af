/* Lifts the bed and the water on it by an earthquake's faults. On a sphere, each fault lies in the azimuthal
 * equidistant projection about its own reference point, which keeps distances and the strike true from there. */
#include "dislocation.h"

#include <math.h>
#include <shoal/water.h>
#include <stdlib.h>

static const double RADIANS = M_PI / 180;

typedef struct {
    dislocation shape;
    double x, y; /* the reference point, in the grid's units */
    double sin_strike, cos_strike;
    double up_dip; /* how far it lies from the bottom edge, horizontally */
} fault;

typedef struct {
    fault *faults;
    int count;
    double cutoff;
    double moment;
} okada;

SHOAL_EXPORT shoal_hook okada_create, okada_verify;
SHOAL_EXPORT shoal_tile_callback okada_apply;

static shoal_status read_fault(shoal_instance *self, const shoal_value *typed, fault *out)
{
    const shoal_value *options = shoal_instance_options(self);
    const bool centroid = shoal_value_is(options, "reference", "centroid");
    const double dip = RADIANS * shoal_value_number(typed, "dip");
    const double strike = RADIANS * shoal_value_number(typed, "strike");
    const double rake = RADIANS * shoal_value_number(typed, "rake");
    const double slip = shoal_value_number(typed, "slip");
    const double width = shoal_value_number(typed, "width");
    const double top = shoal_value_number(typed, "depth") - (centroid ? 0.5 * width * sin(dip) : 0);
    if (top < -1e-3 * width) {
        return shoal_refuse(self, shoal_value_member(typed, "depth"),
                            "the fault's top edge would stand %.0f m above the ground; "
                            "deepen it, check its unit, or check okada.reference",
                            -top);
    }
    if (shoal_grid_at(self, 0)->spherical && fabs(shoal_value_number(typed, "y")) > 90) {
        return shoal_refuse(self, shoal_value_member(typed, "y"),
                            "is no latitude; x is the longitude and y the latitude");
    }
    *out = (fault){.shape = {shoal_value_number(typed, "length"), width, fmax(top, 0) + width * sin(dip), sin(dip),
                             cos(dip), slip * cos(rake), slip * sin(rake), shoal_value_number(options, "poisson")},
                   .x = shoal_value_number(typed, "x"),
                   .y = shoal_value_number(typed, "y"),
                   .sin_strike = sin(strike),
                   .cos_strike = cos(strike),
                   .up_dip = width * cos(dip) * (centroid ? 0.5 : shoal_value_is(options, "reference", "top_center"))};
    return SHOAL_OK;
}

static double potency(const fault *one)
{
    return hypot(one->shape.strike_slip, one->shape.dip_slip) * one->shape.length * one->shape.width;
}

shoal_status okada_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *faults = shoal_value_member(options, "faults");
    okada *state = shoal_instance_new_state(self, sizeof *state);
    state->count = shoal_value_count(faults);
    state->faults = shoal_instance_allocate(self, (size_t)state->count, sizeof(fault));
    state->cutoff = shoal_value_number(options, "cutoff");
    for (int k = 0; k < state->count; k++) {
        SHOAL_TRY(read_fault(self, shoal_value_item(faults, k), &state->faults[k]));
        state->moment += shoal_value_number(options, "rigidity") * potency(&state->faults[k]);
    }
    return SHOAL_OK;
}

/* Adds one fault's uplift to a row of cells. */
static void add_fault(const fault *one, const shoal_grid *grid, shoal_window row, double *uplift)
{
    const double y = shoal_axis_centre(grid->y, row.j);
    const double sin_y = sin(RADIANS * y);
    const double cos_y = cos(RADIANS * y);
    const double sin_origin = sin(RADIANS * one->y);
    const double cos_origin = cos(RADIANS * one->y);
    for (int i = 0; i < row.nx; i++) {
        double east = shoal_axis_centre(grid->x, row.i + i) - one->x;
        double north = y - one->y;
        if (grid->spherical) {
            const double cos_turn = cos(RADIANS * east);
            east = cos_y * sin(RADIANS * east);
            north = cos_origin * sin_y - sin_origin * cos_y * cos_turn;
            const double chord = sqrt(east * east + north * north) + 1e-300;
            const double distance = grid->radius * atan2(chord, sin_origin * sin_y + cos_origin * cos_y * cos_turn);
            east *= distance / chord;
            north *= distance / chord;
        }
        uplift[i] +=
            dislocation_uplift(&one->shape, east * one->sin_strike + north * one->cos_strike + 0.5 * one->shape.length,
                               north * one->sin_strike - east * one->cos_strike + one->up_dip);
    }
}

/* The far field is nowhere zero, so without this no tile would sleep. It fades from the cut-off to half of it. */
static double taper(double uplift, double cutoff)
{
    if (fabs(uplift) >= cutoff) {
        return uplift;
    }
    const double share = fmax(2 * fabs(uplift) / cutoff - 1, 0);
    return uplift * share * share * (3 - 2 * share);
}

shoal_status okada_apply(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const okada *state = shoal_instance_state(self);
    const shoal_service water = shoal_service_find(self, "water");
    double *uplift = malloc((size_t)tile->nx * sizeof *uplift);
    if (!uplift) {
        return shoal_fail(self, "out of memory");
    }
    for (int j = 0; j < tile->ny; j++) {
        for (int i = 0; i < tile->nx; i++) {
            uplift[i] = 0;
        }
        for (int k = 0; k < state->count; k++) {
            add_fault(&state->faults[k], tile->grid, (shoal_window){tile->i, tile->j + j, tile->nx, 1}, uplift);
        }
        for (int i = 0; i < tile->nx; i++) {
            uplift[i] = taper(uplift[i], state->cutoff);
        }
        ((const shoal_water_service *)water.table)->lift_row(water.provider, tile, j, uplift);
    }
    free(uplift);
    return SHOAL_OK;
}

/* The cell `offset` from the one nearest to a place, or as near to that as the axis reaches. */
static int64_t cell_near(shoal_axis axis, double place, double offset)
{
    return (int64_t)fmin(fmax((place - axis.origin) / axis.spacing + offset, 0), (double)axis.cells - 1);
}

/* By a thousandth of its slip, on cells at doubling distances from the fault's reference point. */
static bool moves_grid(const fault *one, const shoal_grid *grid)
{
    enum { DOUBLINGS = 16 };
    const double turns = grid->spherical ? round((one->x - shoal_axis_centre(grid->x, grid->x.cells / 2)) / 360) : 0;
    for (int dj = -DOUBLINGS; dj <= DOUBLINGS; dj++) {
        for (int di = -DOUBLINGS; di <= DOUBLINGS; di++) {
            const shoal_window cell = {cell_near(grid->x, one->x - 360 * turns, copysign(exp2(abs(di)) - 1, di)),
                                       cell_near(grid->y, one->y, copysign(exp2(abs(dj)) - 1, dj)), 1, 1};
            double uplift = 0;
            add_fault(one, grid, cell, &uplift);
            if (fabs(uplift) >= 1e-3 * hypot(one->shape.strike_slip, one->shape.dip_slip)) {
                return true;
            }
        }
    }
    return false;
}

/* Says what the earthquake did, since a slip in its units would otherwise show only as a flat sea. */
shoal_status okada_verify(shoal_instance *self)
{
    const okada *state = shoal_instance_state(self);
    const shoal_water *water = shoal_water_find(self);
    const shoal_grid *grid = shoal_grid_at(self, 0);
    enum { SEGMENT = 512 };
    double before[SEGMENT];
    double after[SEGMENT];
    double lowest = 0;
    double highest = 0;
    double raised = 0;
    const shoal_window whole = {0, 0, grid->x.cells, grid->y.cells};
    for (int64_t j = 0; j < whole.ny; j++) {
        for (int64_t i = 0; i < whole.nx; i += SEGMENT) {
            const shoal_window part = shoal_window_part(whole, i, j, SEGMENT, 1);
            shoal_field_view(grid, water->bed_initial, 0, part, before);
            shoal_field_view(grid, water->bed, 0, part, after);
            for (int k = 0; k < part.nx; k++) {
                const double uplift = after[k] - before[k];
                lowest = uplift < lowest ? uplift : lowest;
                highest = uplift > highest ? uplift : highest;
                raised += uplift > 0 ? grid->area[j] * uplift : 0;
            }
        }
    }
    shoal_say(self, "Mw %.2f; the bed has moved by %.3g to %.3g m, lifting %.3g km3",
              (log10(state->moment) - 9.1) / 1.5, lowest, highest, 1e-9 * raised);
    if (lowest == 0 && highest == 0) {
        shoal_warn(
            self, NULL,
            "the faults move nothing on this grid; check their places, and that lengths are in m or carry a unit");
        return SHOAL_OK;
    }
    for (int k = 0; k < state->count; k++) {
        if (!moves_grid(&state->faults[k], grid)) {
            shoal_warn(self, shoal_value_item(shoal_value_member(shoal_instance_options(self), "faults"), k),
                       "this fault hardly moves this grid; check its place, and that lengths are in m or carry a unit");
            break;
        }
    }
    return SHOAL_OK;
}
