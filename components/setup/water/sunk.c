/* For `shoal check`: the land that a crest of the relief keeps from the sea, and the cells' means do not.
 *
 * The sea is let rise over the relief's pixels, and over the cells. Land lies behind a sunk crest where the cells let
 * it in below a level that the run will see, and the pixels only above. Levels are in centimetres above the sea level.
 */
#include "spill.h"
#include "state.h"

#include <math.h>
#include <shoal/held_sides.h>
#include <shoal/mask.h>
#include <shoal/ranks.h>
#include <shoal/relief.h>
#include <shoal/subgrid.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { MOST_PIXELS = 1 << 25, MOST_OF_FORMULA = 1 << 20, MOST_ALONG_CELL = 16, BLOCK = 256 };
enum { MOST_NAMED = 3, FEW_CELLS = 4 };
enum { CLEARLY = 5, BELOW_POLDERS = -1000 }; /* cm */
static const double WIDEST_CELL = 500;       /* m: wider ones are for the ocean, and no map is drawn from them */

typedef struct {
    shoal_instance *self;
    const shoal_water *water;
    shoal_service relief;
    const shoal_grid *grid;
    int pixels;  /* along a cell */
    int highest; /* level that a side will bring */
    spill_map fine, cells;
    int16_t *truth;   /* by cell: the least level at which one of its pixels floods */
    int32_t *anchors; /* by cell: its lowest pixel. Another may lie on the seaward flank of the crest */
} inspection;

/* Cells that adjoin, behind a sunk crest. */
typedef struct {
    int64_t cells;
    double area;
    int truth, averaged; /* the crest's levels */
    int32_t entry;       /* the cell by which the sea comes */
} polder;

static int16_t in_centimetres(const inspection *job, double elevation)
{
    const double level = round(100 * (elevation - job->water->sea_level));
    return (int16_t)(level < SPILL_NEVER ? fmax(level, INT16_MIN) : SPILL_NEVER);
}

static double elevation_of(const inspection *job, int level)
{
    return job->water->sea_level + level / 100.0;
}

static shoal_status sample_block(void *context, int64_t index)
{
    inspection *job = context;
    const int64_t columns = (job->fine.nx + BLOCK - 1) / BLOCK;
    const shoal_window all = {0, 0, job->fine.nx, job->fine.ny};
    const shoal_window block = shoal_window_part(all, index % columns * BLOCK, index / columns * BLOCK, BLOCK, BLOCK);
    float *heights = malloc((size_t)(block.nx * block.ny) * sizeof *heights);
    if (!heights) {
        return shoal_fail(job->self, "out of memory");
    }
    const shoal_relief_service *relief = job->relief.table;
    const shoal_status status =
        relief->sample(job->relief.provider, shoal_lattice_of(job->grid, job->pixels), block, heights);
    for (int64_t k = 0; status == SHOAL_OK && k < block.nx * block.ny; k++) {
        job->fine.levels[(block.j + k / block.nx) * all.nx + block.i + k % block.nx] = in_centimetres(job, heights[k]);
    }
    free(heights);
    return status;
}

/* A structure's crest is the user's word on that place, so nothing is said of what passes it. */
static void read_cells(inspection *job, shoal_window part)
{
    spill_map *cells = &job->cells;
    const int64_t first = part.j * cells->nx + part.i;
    double values[BLOCK];
    shoal_field_view(job->grid, job->water->bed_initial, 0, part, values);
    for (int64_t k = 0; k < part.nx; k++) {
        cells->levels[first + k] = in_centimetres(job, values[k]);
    }
    for (const sill_fields *sills = state_of(job->self)->sills; sills; sills = sills->next) {
        for (int axis = 0; axis < job->grid->dimensions; axis++) {
            shoal_field_get(job->grid, sills->along[axis], 0, part, values);
            for (int64_t k = 0; k < part.nx; k++) {
                const int32_t before = spill_beyond(cells, (int32_t)(first + k), 2 * axis);
                if (values[k] > 0 && before >= 0) {
                    cells->shut[first + k] |= 1U << 2 * axis;
                    cells->shut[before] |= 2U << 2 * axis;
                }
            }
        }
    }
}

static int32_t lowest_pixel(const inspection *job, int32_t cell)
{
    const int rows = job->fine.ny / job->cells.ny;
    const int32_t corner = cell / job->cells.nx * rows * job->fine.nx + cell % job->cells.nx * job->pixels;
    int32_t lowest = corner;
    for (int j = 0; j < rows; j++) {
        for (int32_t at = corner + j * job->fine.nx; at < corner + j * job->fine.nx + job->pixels; at++) {
            lowest = job->fine.levels[at] < job->fine.levels[lowest] ? at : lowest;
        }
    }
    return lowest;
}

static bool is_on_side(const inspection *job, int32_t cell)
{
    const int32_t i = cell % job->cells.nx;
    const int32_t j = cell / job->cells.nx;
    return i == 0 || i == job->cells.nx - 1 || (job->grid->dimensions == 2 && (j == 0 || j == job->cells.ny - 1));
}

/* The deepest cell on the sides, or if the sea reaches none of those, of all. */
static int32_t deepest_cell(const inspection *job)
{
    const int16_t *levels = job->cells.levels;
    int32_t deepest = 0;
    int32_t on_side = 0;
    for (int32_t cell = 0; cell < job->cells.nx * job->cells.ny; cell++) {
        deepest = levels[cell] < levels[deepest] ? cell : deepest;
        on_side = levels[cell] < levels[on_side] && is_on_side(job, cell) ? cell : on_side;
    }
    return levels[on_side] < 0 || levels[deepest] >= 0 ? on_side : deepest;
}

/* A polder may reach the sides too, so only their deepest water is taken for the sea. Under a nest, which has its own
 * turn, the cells flood as the pixels do. */
static void flood_both(inspection *job)
{
    const int32_t count = job->cells.nx * job->cells.ny;
    const int32_t deepest = deepest_cell(job);
    for (int32_t cell = 0; cell < count; cell++) {
        job->anchors[cell] = lowest_pixel(job, cell);
        if (cell == deepest || (job->cells.levels[cell] < BELOW_POLDERS && is_on_side(job, cell))) {
            spill_seed(&job->fine, job->anchors[cell]);
            spill_seed(&job->cells, cell);
        }
    }
    spill_flood(&job->fine);
    for (int32_t cell = 0; cell < count; cell++) {
        job->truth[cell] = job->fine.levels[lowest_pixel(job, cell)];
        if (shoal_grid_nest_at(job->grid, cell % job->cells.nx, cell / job->cells.nx)) {
            job->cells.levels[cell] = job->truth[cell];
        }
    }
    spill_flood(&job->cells);
}

static bool is_behind_sunk_crest(const inspection *job, int32_t cell)
{
    const int averaged = job->cells.levels[cell] + CLEARLY;
    const int truth = job->truth[cell] - CLEARLY;
    return job->truth[cell] != SPILL_NEVER &&
           ((averaged <= 0 && truth >= 0) || (averaged <= job->highest && truth >= job->highest));
}

/* `next` links the cells that are yet to be visited. One that has been listed there gets a truth of never. */
static polder gather_polder(inspection *job, int32_t first)
{
    spill_map *cells = &job->cells;
    polder found = {.truth = SPILL_NEVER, .averaged = SPILL_NEVER, .entry = first};
    int entry_level = SPILL_NEVER;
    job->truth[first] = SPILL_NEVER;
    cells->next[first] = -1;
    for (int32_t top = first; top >= 0;) {
        const int32_t cell = top;
        top = cells->next[cell];
        const int truth = job->fine.levels[job->anchors[cell]];
        found.truth = truth < found.truth ? truth : found.truth;
        found.cells++;
        found.area += job->grid->area[cell / cells->nx];
        for (int side = 0; side < SHOAL_SIDES; side++) {
            const int32_t other = spill_beyond(cells, cell, side);
            if (other >= 0 && is_behind_sunk_crest(job, other)) {
                job->truth[other] = SPILL_NEVER;
                cells->next[other] = top;
                top = other;
            } else if (other >= 0 && job->truth[other] != SPILL_NEVER &&
                       (cells->levels[cell] < found.averaged ||
                        (cells->levels[cell] == found.averaged && cells->levels[other] < entry_level))) {
                found.averaged = cells->levels[cell];
                found.entry = cell;
                entry_level = cells->levels[other];
            }
        }
    }
    return found;
}

static void tell_polder(const inspection *job, polder one)
{
    shoal_instance *self = job->self;
    const shoal_grid *grid = job->grid;
    const double x = shoal_axis_centre(grid->x, one.entry % job->cells.nx);
    const double y = shoal_axis_centre(grid->y, one.entry / job->cells.nx);
    const bool wide = one.area >= 1e5;
    const char *sentence = shoal_instance_format(
        self,
        "near x = %.8g, y = %.8g the relief holds the sea out of %.*f %s up to %.2f m, but the cells%s%s let it in at "
        "%.2f m; draw the crest as a line in `structures`, or use `subgrid` or a nest",
        x, y, wide ? 2 : 0, one.area / (wide ? 1e6 : 1), wide ? "km2" : "m2", elevation_of(job, one.truth),
        grid->parent ? " of the nest " : "", grid->parent ? grid->name : "", elevation_of(job, one.averaged));
    shoal_summary_add(self, "sunk_crests", sentence,
                      (const shoal_fact[]){{"grid", 0, grid->name},
                                           {"x", x, NULL},
                                           {"y", y, NULL},
                                           {"crest", elevation_of(job, one.truth), NULL},
                                           {"averaged", elevation_of(job, one.averaged), NULL},
                                           {"area", one.area, NULL},
                                           {0}});
}

static void tell_largest(inspection *job)
{
    polder largest[MOST_NAMED] = {{0}};
    for (int32_t cell = 0; cell < job->cells.nx * job->cells.ny; cell++) {
        polder one = is_behind_sunk_crest(job, cell) ? gather_polder(job, cell) : (polder){0};
        for (int k = 0; k < MOST_NAMED && one.cells >= FEW_CELLS && one.averaged != SPILL_NEVER; k++) {
            if (one.area > largest[k].area) {
                const polder displaced = largest[k];
                largest[k] = one;
                one = displaced;
            }
        }
    }
    for (int k = 0; k < MOST_NAMED && largest[k].cells; k++) {
        tell_polder(job, largest[k]);
    }
}

static shoal_status inspect_allocated(inspection *job)
{
    const shoal_window all = shoal_grid_cells(job->grid);
    for (int64_t j = 0; j < all.ny; j++) {
        for (int64_t i = 0; i < all.nx; i += BLOCK) {
            read_cells(job, shoal_window_part(all, i, j, BLOCK, 1));
        }
    }
    const int64_t blocks = (int64_t)((job->fine.nx + BLOCK - 1) / BLOCK) * ((job->fine.ny + BLOCK - 1) / BLOCK);
    SHOAL_TRY(shoal_parallel_for(job->self, blocks, sample_block, job));
    flood_both(job);
    tell_largest(job);
    return SHOAL_OK;
}

static shoal_status inspect(inspection job)
{
    const shoal_lattice fine = shoal_lattice_of(job.grid, job.pixels);
    job.truth = calloc((size_t)(job.grid->x.cells * job.grid->y.cells), sizeof *job.truth);
    job.anchors = calloc((size_t)(job.grid->x.cells * job.grid->y.cells), sizeof *job.anchors);
    const bool has_room = job.truth && job.anchors &&
                          spill_allocate(&job.cells, job.grid->x.cells, job.grid->y.cells, true) &&
                          spill_allocate(&job.fine, fine.x.cells, fine.y.cells, false);
    const shoal_status status = has_room ? inspect_allocated(&job) : shoal_fail(job.self, "out of memory");
    free(job.truth);
    free(job.anchors);
    spill_free(&job.cells);
    spill_free(&job.fine);
    return status;
}

/* Its solver floods land by the cells' means, and they are small enough for a map. */
static bool is_of_concern(const shoal_instance *self, const shoal_grid *grid)
{
    return !shoal_subgrid_find(self, grid).table && (grid->parent || !shoal_service_find(self, "staggered").provider) &&
           grid->per_width[grid->y.cells / 2] * WIDEST_CELL >= 1;
}

static int highest_level(const inspection *job)
{
    const shoal_service sides = shoal_service_find(job->self, "boundary_levels");
    shoal_held_sides_service table;
    shoal_table_read(&table, sizeof table, sides.table);
    const shoal_service mask = shoal_service_find(job->self, "mask");
    double highest = job->water->sea_level;
    if (mask.table) {
        highest = fmax(highest, ((const shoal_mask_service *)mask.table)->highest(mask.provider));
    }
    for (int side = 0; table.highest && side < 2 * shoal_grid_at(job->self, 0)->dimensions; side++) {
        highest = fmax(highest, table.highest(sides.provider, (shoal_side)side));
    }
    return in_centimetres(job, highest);
}

/* As many pixels along a cell as all the grids together have room for; 0 if none is of concern. */
static double most_pixels(const shoal_instance *self, double in_all)
{
    double cells = 0;
    for (int g = 0; g < shoal_grid_count(self); g++) {
        const shoal_grid *grid = shoal_grid_at(self, g);
        cells += is_of_concern(self, grid) ? (double)grid->x.cells * (double)grid->y.cells : 0;
    }
    return cells > 0 ? fmin(floor(pow(in_all / cells, 1.0 / shoal_grid_at(self, 0)->dimensions)), MOST_ALONG_CELL) : 0;
}

static shoal_status inspect_grids(shoal_instance *self)
{
    inspection job = {.self = self, .water = &state_of(self)->shared.water, .relief = shoal_relief_find(self)};
    shoal_relief_service relief;
    shoal_table_read(&relief, sizeof relief, job.relief.table);
    const double most = most_pixels(self, relief.detail ? MOST_PIXELS : MOST_OF_FORMULA);
    if (!job.relief.table || most < 2 || job.water->shore_is_wall || shoal_ranks_own(self) != 0) {
        return SHOAL_OK;
    }
    if (relief.reopen) {
        SHOAL_TRY(relief.reopen(job.relief.provider));
    }
    job.highest = highest_level(&job);
    for (int g = 0; g < shoal_grid_count(self); g++) {
        double detail = most;
        job.grid = shoal_grid_at(self, g);
        if (relief.detail) {
            SHOAL_TRY(relief.detail(job.relief.provider, job.grid, &detail));
        }
        if (detail > 1.5 && is_of_concern(self, job.grid)) {
            job.pixels = (int)fmin(ceil(detail - 0.01), most);
            SHOAL_TRY(inspect(job));
        }
    }
    return SHOAL_OK;
}

static double peak_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (double)usage.ru_maxrss;
}

/* The estimate of memory starts from this process's peak, and the run will not need the pixels. */
shoal_status sunk_crests_tell(shoal_instance *self)
{
    const double before = peak_memory();
    SHOAL_TRY(inspect_grids(self));
    shoal_cost_add(self, 0, before - peak_memory(), 0);
    return SHOAL_OK;
}
