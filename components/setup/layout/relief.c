/* Looks at the run's relief, as it is before any earthquake, and without the water of an earlier run. */
#include "layout.h"

#include <shoal/water.h>
#include <stdlib.h>

enum { SURVEY_CELLS = 128, MOST_FINER = 10 };
static const double HIGH_LAND = 100;  /* m above the water */
static const double SHELF_DEPTH = 50; /* m; shallower water is never called costly */

static shoal_status read_depths(const layout *job, shoal_instance *handle, relief *ground)
{
    const shoal_grid *grid = shoal_grid_at(handle, 0);
    const shoal_water *water = shoal_water_find(handle);
    double *beds = calloc((size_t)grid->x.cells, sizeof *beds);
    ground->depths = calloc((size_t)(grid->x.cells * grid->y.cells), sizeof *ground->depths);
    for (int64_t j = 0; beds && ground->depths && j < grid->y.cells; j++) {
        const shoal_window cells = {0, j, grid->x.cells, 1};
        double *row = &ground->depths[j * cells.nx];
        shoal_field_get(grid, water->eta, 0, cells, row);
        shoal_field_get(grid, water->bed, 0, cells, beds);
        for (int64_t i = 0; i < cells.nx; i++) {
            row[i] = isfinite(row[i] - beds[i]) ? row[i] - beds[i] : 0; /* the run itself refuses such a bed */
        }
    }
    const bool done = beds && ground->depths;
    free(beds);
    return done ? SHOAL_OK : shoal_fail(job->self, "out of memory");
}

shoal_status relief_sample(const layout *job, shoal_axis x, shoal_axis y, relief *ground)
{
    static const char *const events[] = {"bed_initial", "eta_carried", NULL};
    const shoal_layout_sample sample = {sizeof sample, x, y, "water", events};
    shoal_instance *handle = NULL;
    *ground = (relief){{x, y}, NULL, NAN};
    SHOAL_TRY(job->request->set_up(job->request->context, &sample, &handle));
    SHOAL_TRY(read_depths(job, handle, ground));
    const shoal_service detail = shoal_service_find(handle, "relief_detail");
    return detail.table ? ((const shoal_relief_detail_service *)detail.table)->finest(detail.provider, &ground->finest)
                        : SHOAL_OK;
}

typedef struct {
    double deepest, x, y; /* and where that is */
    double median;        /* of the wet cells, or 0 */
    double finest;
} survey;

static int descending(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* Sorts the depths. */
static survey summarise(const relief *ground)
{
    const int64_t columns = ground->axes[0].cells;
    const int64_t count = columns * ground->axes[1].cells;
    int64_t deepest = 0;
    int64_t wet = 0;
    for (int64_t k = 0; k < count; k++) {
        deepest = ground->depths[k] > ground->depths[deepest] ? k : deepest;
        wet += ground->depths[k] > 0;
    }
    qsort(ground->depths, (size_t)count, sizeof *ground->depths, descending);
    return (survey){ground->depths[0], shoal_axis_centre(ground->axes[0], deepest % columns),
                    shoal_axis_centre(ground->axes[1], deepest / columns), wet ? ground->depths[wet / 2] : 0,
                    ground->finest};
}

static shoal_status take_survey(const layout *job, const double *edges, survey *found)
{
    const shoal_axis x = {SURVEY_CELLS, edges[SHOAL_WEST], (edges[SHOAL_EAST] - edges[SHOAL_WEST]) / SURVEY_CELLS};
    const shoal_axis y = {SURVEY_CELLS, edges[SHOAL_SOUTH], (edges[SHOAL_NORTH] - edges[SHOAL_SOUTH]) / SURVEY_CELLS};
    relief ground;
    const shoal_status status = relief_sample(job, x, job->dimensions == 2 ? y : job->request->root->y, &ground);
    if (status == SHOAL_OK && ground.depths) {
        *found = summarise(&ground);
    }
    free(ground.depths);
    return status;
}

/* A grid with no water at all is one for rain or rivers, which may flood land of any height. */
static shoal_status check_height(const layout *job, const target *place, double lowest)
{
    const shoal_grid *root = job->request->root;
    const double edges[] = {root->x.origin, shoal_axis_end(root->x), root->y.origin, shoal_axis_end(root->y)};
    survey whole = {0};
    SHOAL_TRY(lowest > HIGH_LAND ? take_survey(job, edges, &whole) : SHOAL_OK);
    return whole.deepest > 0 ? shoal_refuse(job->self, place->typed,
                                            "%s lies wholly on land, %.0f m or more above the water; check its x and "
                                            "y, or type its nests in grid.nests, which may lie anywhere",
                                            place->name, lowest)
                             : SHOAL_OK;
}

/* To three digits. */
static double round_up(double size)
{
    const double unit = pow(10, floor(log10(size)) - 2);
    return unit * ceil(size / unit - SLACK);
}

shoal_status relief_check(const layout *job, const target *place)
{
    survey found = {0};
    SHOAL_TRY(take_survey(job, place->edges, &found));
    if (found.finest > MOST_FINER * place->cell_size * (1 + 1e-3)) { /* files round their spacings */
        return shoal_refuse(job->self, shoal_value_member(place->typed, "cell_size"),
                            "is %.3g times finer than the finest relief under %s, which has cells of %.4g, and the "
                            "limit is %d; use %.3g or more, add a finer file, or type the nests in grid.nests, which "
                            "have no such limit",
                            found.finest / place->cell_size, place->name, found.finest, MOST_FINER,
                            round_up(found.finest / MOST_FINER / (1 + 5e-4)));
    }
    SHOAL_TRY(check_height(job, place, -found.deepest));
    const double usual = fmax(found.median, SHELF_DEPTH);
    if (found.deepest > 4 * usual) {
        shoal_warn(job->self, place->typed,
                   "%s reaches into water %.0f m deep at x = %.6g%s, so its nest takes %.1f times the steps that %.0f "
                   "m would need; draw the box back from there, unless you need that water",
                   place->name, found.deepest, found.x,
                   job->dimensions == 2 ? shoal_instance_format(job->self, ", y = %.6g", found.y) : "",
                   sqrt(found.deepest / usual), usual);
    }
    return SHOAL_OK;
}
