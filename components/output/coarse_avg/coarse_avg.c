/* Means over blocks of k x k cells. It has no callback: a writer asks for a window when a frame is due. */
#include <math.h>
#include <shoal/frames.h>
#include <string.h>

enum { SEGMENT = 2048 }; /* fine cells fetched at a time; no less than the largest k */

typedef struct {
    int k;
    bool drop;
} coarse_avg;

typedef struct {
    const shoal_grid *grid;
    const shoal_field *field;
    int level, k;
    shoal_window window;
    double *means;
} request;

SHOAL_EXPORT shoal_hook coarse_avg_create;

static shoal_axis coarsen(const coarse_avg *state, shoal_axis fine)
{
    return (shoal_axis){(fine.cells + (state->drop ? 0 : state->k - 1)) / state->k, fine.origin,
                        fine.spacing * state->k};
}

static void axes(const shoal_instance *self, const shoal_grid *grid, shoal_axis *x, shoal_axis *y)
{
    const coarse_avg *state = shoal_instance_state(self);
    *x = coarsen(state, grid->x);
    *y = grid->dimensions == 2 ? coarsen(state, grid->y) : grid->y;
}

shoal_status coarse_avg_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    coarse_avg *state = shoal_instance_new_state(self, sizeof *state);
    *state = (coarse_avg){(int)shoal_value_number(options, "k"), shoal_value_is(options, "remainder", "drop")};
    shoal_axis x;
    shoal_axis y;
    axes(self, shoal_grid_at(self, 0), &x, &y);
    if (x.cells == 0 || y.cells == 0) {
        return shoal_refuse(self, shoal_value_member(options, "k"),
                            "no whole block fits the grid; lower k, or keep the remainder");
    }
    return SHOAL_OK;
}

/* Cells are added in the grid's order, whatever the tiles. Those without a value, such as dry ones, are left out. */
static void average_blocks(const request *asked, shoal_window fine, double *means)
{
    double values[SEGMENT];
    int counts[SEGMENT];
    const int k = asked->k;
    const int blocks = (int)(fine.nx + k - 1) / k;
    memset(means, 0, (size_t)blocks * sizeof *means);
    memset(counts, 0, (size_t)blocks * sizeof *counts);
    for (int64_t row = 0; row < fine.ny; row++) {
        shoal_field_view(asked->grid, asked->field, asked->level, shoal_window_part(fine, 0, row, fine.nx, 1), values);
        for (int block = 0; block < blocks; block++) {
            for (int i = block * k; i < (block + 1) * k && i < fine.nx; i++) {
                means[block] += isnan(values[i]) ? 0 : values[i];
                counts[block] += !isnan(values[i]);
            }
        }
    }
    for (int block = 0; block < blocks; block++) {
        means[block] = counts[block] ? means[block] / counts[block] : NAN;
    }
}

static shoal_status average_row(void *job, int64_t row)
{
    const request *asked = job;
    const int k = asked->k;
    const shoal_window whole = {0, 0, asked->grid->x.cells, asked->grid->y.cells};
    for (int64_t i = 0; i < asked->window.nx; i += SEGMENT / k) {
        const shoal_window blocks = shoal_window_part(asked->window, i, row, SEGMENT / k, 1);
        average_blocks(asked, shoal_window_part(whole, blocks.i * k, blocks.j * k, blocks.nx * k, k),
                       asked->means + row * asked->window.nx + i);
    }
    return SHOAL_OK;
}

static shoal_status view(shoal_instance *self, const shoal_grid *grid, const shoal_field *field, int level,
                         shoal_window window, double *values)
{
    request asked = {grid, field, level, ((const coarse_avg *)shoal_instance_state(self))->k, window, NULL};
    asked.means = values;
    return shoal_parallel_for(self, window.ny, average_row, &asked);
}

SHOAL_EXPORT const shoal_frames_service coarse_avg_service = {sizeof coarse_avg_service, axes, view};
