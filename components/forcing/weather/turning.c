#include "turning.h"

#include <math.h>

enum { MOST_STEPS = 256 };         /* along an axis. The angles between are interpolated */
static const double SLIGHT = 0.01; /* radians */

/* Its points run from edge to edge of what the file covers of the grid. */
static shoal_axis across(shoal_axis grid, shoal_axis file)
{
    const bool meet = file.origin < shoal_axis_end(grid) && shoal_axis_end(file) > grid.origin;
    const double start = meet ? fmax(grid.origin, file.origin) : grid.origin;
    const double end = meet ? fmin(shoal_axis_end(grid), shoal_axis_end(file)) : shoal_axis_end(grid);
    const int64_t steps = 2 * grid.cells < MOST_STEPS ? 2 * grid.cells : MOST_STEPS;
    const double spacing = (end - start) / (double)steps;
    return (shoal_axis){steps + 1, start - spacing / 2, spacing};
}

static shoal_status find_angles(const series *wind, shoal_vector_axes along, const lattice *into)
{
    return shoal_resampler_turns(wind->first, along, into->points, into->values.host);
}

/* A wind that does not say its axes lies along the grid's if the file's are those; else both readings must agree. The
 * angles of the file's axes are in `cosines`. */
static shoal_status check_unstated(const series *wind, const turning *turn, int64_t count)
{
    const float *own = turn->cosines.values.host;
    const float *earths = turn->sines.values.host;
    bool turned = false;
    for (int64_t k = 0; k < count; k++) {
        turned |= fabsf(own[k]) > SLIGHT / 100;
    }
    if (!turned) {
        return SHOAL_OK;
    }
    SHOAL_TRY(find_angles(wind, SHOAL_ALONG_EARTH, &turn->sines));
    double widest = 0;
    for (int64_t k = 0; k < count; k++) {
        widest = fmax(widest, fabs(remainder(own[k] - earths[k], 2 * M_PI)));
    }
    return widest < SLIGHT
               ? SHOAL_OK
               : shoal_refuse(wind->self, wind->files->option,
                              "%s does not say whether its wind lies along east and north or along its own axes, which "
                              "differ by up to %.1f degrees; set wind_axes to \"earth\" or \"file\"",
                              wind->files->name, widest * 180 / M_PI);
}

shoal_status turning_find(const series *wind, turning *turn)
{
    shoal_instance *self = wind->self;
    const shoal_value *option = shoal_value_member(shoal_instance_options(self), "wind_axes");
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const shoal_lattice points = {.x = across(grid->x, shoal_resampler_raster(wind->first)->x),
                                  .y = across(grid->y, shoal_resampler_raster(wind->first)->y)};
    const int64_t count = points.x.cells * points.y.cells;
    turn->sines = turn->cosines = (lattice){points, .extends = true};
    if (!lattice_prepare(self, &turn->sines) || !lattice_prepare(self, &turn->cosines)) {
        return shoal_fail(self, "out of memory");
    }
    turn->along = !option                                ? notes_of(wind->first).along
                  : shoal_value_is(option, NULL, "file") ? SHOAL_ALONG_FILE
                                                         : SHOAL_ALONG_EARTH;
    SHOAL_TRY(find_angles(wind, turn->along ? turn->along : SHOAL_ALONG_FILE, &turn->cosines));
    if (!turn->along) {
        SHOAL_TRY(check_unstated(wind, turn, count));
    }
    float *sines = turn->sines.values.host;
    float *cosines = turn->cosines.values.host;
    bool acts = false;
    for (int64_t k = 0; k < count; k++) {
        acts |= cosines[k] != 0;
        sines[k] = sines[count + k] = sinf(cosines[k]);
        cosines[k] = cosines[count + k] = cosf(cosines[k]);
    }
    if (!acts) {
        turning_close(turn);
    }
    return SHOAL_OK;
}

void turning_close(turning *turn)
{
    lattice_close(&turn->sines);
    lattice_close(&turn->cosines);
}
