/* A fort.14 as a raster. It has no cells of its own, so it is put in the grid's coordinates here, and read on whichever
 * cells are asked for. */
#include "adcirc.h"
#include "surface.h"

#include <shoal/kit/crs.h>
#include <shoal/raster.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 4, MOST_PARTS = 255 }; /* in the root's cells; and of the raster's along one of those */
static const double DEGREE = M_PI / 180;
static const double HORIZON = 80; /* degrees from the grid's middle. A projection may fold what lies beyond onto it */

typedef struct {
    shoal_raster shown;
    shoal_raster_notes notes;
    mesh nodes;
    surface ground;
    bool is_mask;
} relief;

static bool is_inner_barrier(const boundary_node *one)
{
    return one->partner != one->node;
}

/* An inner barrier is a gap between two rows of nodes. New nodes at the height of its crest close that. */
static bool close_gaps(mesh *nodes)
{
    int64_t pairs = 0;
    for (int64_t k = 0; k < nodes->boundary_count; k++) {
        pairs += is_inner_barrier(&nodes->boundaries[k]);
    }
    if (!pairs) {
        return true;
    }
    const size_t count = (size_t)(nodes->node_count + 2 * pairs);
    triangle *triangles = realloc(nodes->triangles, (size_t)(nodes->triangle_count + 2 * pairs) * sizeof *triangles);
    nodes->triangles = triangles ? triangles : nodes->triangles;
    double *x = triangles ? malloc(3 * count * sizeof *x) : NULL;
    if (!x) {
        return false;
    }
    for (size_t k = 0; k < 3; k++) {
        memcpy(x + k * count, nodes->x + k * (size_t)nodes->node_count, (size_t)nodes->node_count * sizeof *x);
    }
    free(nodes->x);
    nodes->x = x;
    nodes->y = x + count;
    nodes->depths = x + 2 * count;
    for (const boundary_node *one = nodes->boundaries; one < nodes->boundaries + nodes->boundary_count; one++) {
        const int32_t at = (int32_t)nodes->node_count;
        for (int k = 0; k < 2 && is_inner_barrier(one); k++) {
            nodes->x[at + k] = nodes->x[k ? one->partner : one->node];
            nodes->y[at + k] = nodes->y[k ? one->partner : one->node];
            nodes->depths[nodes->node_count++] = -one->crest;
        }
        if (is_inner_barrier(one) && !one->is_first && is_inner_barrier(one - 1)) {
            triangles[nodes->triangle_count++] = (triangle){{at - 2, at - 1, at}};
            triangles[nodes->triangle_count++] = (triangle){{at - 1, at + 1, at}};
        }
    }
    return true;
}

static box box_of(const shoal_grid *grid, double margin)
{
    const double dx = margin * grid->x.spacing;
    const double dy = margin * grid->y.spacing;
    return grid->dimensions == 2 ? (box){grid->x.origin - dx, shoal_axis_end(grid->x) + dx, grid->y.origin - dy,
                                         shoal_axis_end(grid->y) + dy}
                                 : (box){grid->x.origin - dx, shoal_axis_end(grid->x) + dx, 0, 0};
}

static shoal_status project(shoal_instance *self, const shoal_value *file, const mesh *nodes)
{
    const box all = box_of(shoal_grid_at(self, 0), 0);
    shoal_projector to_grid;
    shoal_projector back;
    SHOAL_TRY(shoal_projector_from_degrees(self, file, &to_grid));
    SHOAL_TRY(shoal_projector_to_degrees(self, &back));
    double x = (all.west + all.east) / 2;
    double y = (all.south + all.north) / 2;
    shoal_projector_apply(back, 1, &x, &y);
    for (int64_t k = 0; k < nodes->node_count; k++) {
        const double nearness = sin(y * DEGREE) * sin(nodes->y[k] * DEGREE) +
                                cos(y * DEGREE) * cos(nodes->y[k] * DEGREE) * cos((nodes->x[k] - x) * DEGREE);
        nodes->x[k] = nearness > cos(HORIZON * DEGREE) ? remainder(nodes->x[k], 360) : NAN;
    }
    shoal_projector_apply(to_grid, (int)nodes->node_count, nodes->x, nodes->y);
    return SHOAL_OK;
}

/* A mesh names no system. It is in degrees if it could be, unless the grid is a plane that has none. */
static shoal_status place_nodes(shoal_instance *self, const shoal_value *file, const mesh *nodes)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const bool degrees = mesh_fits_degrees(nodes);
    if (grid->spherical && !degrees) {
        return shoal_refuse(self, file,
                            "%s has its nodes in metres, but the grid is in degrees; change grid.coordinates, or "
                            "convert the mesh",
                            shoal_value_text(file, NULL));
    }
    for (int64_t k = 0; grid->spherical && k < nodes->node_count; k++) {
        nodes->x[k] -= shoal_longitude_shift(grid, nodes->x[k]);
    }
    return degrees && !grid->spherical && grid->crs ? project(self, file, nodes) : SHOAL_OK;
}

static box extent_of(const mesh *nodes)
{
    box all = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int64_t k = 0; k < nodes->node_count; k++) {
        all = (box){fmin(all.west, nodes->x[k]), fmax(all.east, nodes->x[k]), fmin(all.south, nodes->y[k]),
                    fmax(all.north, nodes->y[k])};
    }
    return all.west <= all.east && all.south <= all.north ? all : (box){0};
}

/* Parts of the root's cells that are about as fine as the mesh. Their count is odd, so that one has a cell's centre. */
static shoal_axis axis_over(shoal_axis root, double low, double high, double detail)
{
    const double spacing = root.spacing / fmin(2 * floor(root.spacing / detail) + 1, MOST_PARTS);
    const double first = floor((low - root.origin) / spacing);
    return (shoal_axis){(int64_t)fmin(fmax(ceil((high - root.origin) / spacing) - first, 1), 1e15),
                        root.origin + first * spacing, spacing};
}

/* The stretches of a kind that have a node on the grid. */
static int64_t count_stretches(const mesh *nodes, box grid, boundary_kind kind)
{
    int64_t count = 0;
    bool is_counted = false;
    for (const boundary_node *one = nodes->boundaries; one < nodes->boundaries + nodes->boundary_count; one++) {
        const double x = nodes->x[one->node];
        const double y = nodes->y[one->node];
        const bool counts = one->kind == kind && x >= grid.west && x <= grid.east && y >= grid.south && y <= grid.north;
        is_counted &= !one->is_first;
        count += counts && !is_counted;
        is_counted |= counts;
    }
    return count;
}

static void tell_of_boundaries(shoal_instance *self, const shoal_raster_request *request, const mesh *nodes)
{
    const shoal_value *file = request->file;
    const box grid = box_of(shoal_grid_at(self, 0), 0.5);
    known_mesh *known = adcirc_known(self, file);
    const int64_t piped = count_stretches(nodes, grid, PIPED_BARRIER);
    const int64_t rivers = count_stretches(nodes, grid, RIVER);
    if (piped && !known->relief) {
        shoal_warn(self, file,
                   "%lld of the barriers of %s have pipes, which are left out; add them to structures.culverts",
                   (long long)piped, known->path);
    }
    if (rivers && !known->relief) {
        shoal_warn(self, file,
                   "%s has %lld boundar%s on the grid where water passes, as at a river, and relief does not bring "
                   "that water; give it in `inflow`, `boundary` or mask.edges",
                   known->path, (long long)rivers, rivers == 1 ? "y" : "ies");
    }
    known->relief = file;
    known->has_unit = request->plain;
    known->barriers = piped + count_stretches(nodes, grid, BARRIER);
}

static shoal_status build(shoal_instance *self, const shoal_raster_request *request, relief *one)
{
    const shoal_value *file = request->file;
    const shoal_grid *grid = shoal_grid_at(self, 0);
    mesh *nodes = &one->nodes;
    SHOAL_TRY(mesh_read(self, file, true, nodes));
    one->shown.format = shoal_instance_format(self, "ADCIRC's mesh of %lld nodes and %lld triangles",
                                              (long long)nodes->node_count, (long long)nodes->triangle_count);
    if (!close_gaps(nodes)) {
        return shoal_fail(self, "out of memory");
    }
    shoal_input_fingerprint(file, INT64_MIN, nodes->x, 3 * (size_t)nodes->node_count * sizeof *nodes->x, 1);
    SHOAL_TRY(place_nodes(self, file, nodes));
    if (!surface_build(nodes, grid->spherical, box_of(grid, MARGIN), &one->ground)) {
        return shoal_fail(self, "out of memory");
    }
    const box all = one->ground.count ? one->ground.extent : extent_of(nodes);
    one->shown.x = axis_over(grid->x, all.west, all.east, one->ground.detail);
    one->shown.y = axis_over(grid->dimensions == 2 ? grid->y : grid->x, all.south, all.north, one->ground.detail);
    one->shown.units = grid->spherical ? SHOAL_UNITS_DEGREES : SHOAL_UNITS_LENGTH;
    if (!one->is_mask) {
        tell_of_boundaries(self, request, nodes);
    }
    free(nodes->triangles);
    nodes->triangles = NULL;
    return SHOAL_OK;
}

static void close_raster(shoal_instance *self, shoal_raster *raster)
{
    (void)self;
    const relief *one = raster->reader;
    surface_free(&one->ground);
    mesh_free(&one->nodes);
}

static shoal_status open_raster(shoal_instance *self, const shoal_raster_request *request, shoal_raster **raster)
{
    if (request->names || request->columns || !mesh_recognises(request->head)) {
        return SHOAL_OK;
    }
    const bool is_mask = shoal_value_is(request->variable, NULL, "inside");
    if (request->variable && !is_mask && !shoal_value_is(request->variable, NULL, "depth")) {
        return shoal_refuse(self, request->variable, "a mesh has no such variable; give \"depth\" or \"inside\"");
    }
    relief *one = shoal_instance_allocate(self, 1, sizeof *one);
    *one = (relief){.shown = {.reader = one, .positive_down = !is_mask},
                    .notes = {sizeof one->notes, .has_no_cells = true},
                    .is_mask = is_mask};
    const shoal_status status = build(self, request, one);
    if (status != SHOAL_OK) {
        close_raster(self, &one->shown);
    }
    *raster = status == SHOAL_OK ? &one->shown : NULL;
    return status;
}

static shoal_status read_window(shoal_instance *self, shoal_raster *raster, int64_t frame, shoal_window window,
                                double *values)
{
    (void)self, (void)frame;
    const relief *one = raster->reader;
    surface_read(&one->ground, raster->x, raster->y, window, values);
    for (int64_t k = 0; one->is_mask && k < window.nx * window.ny; k++) {
        values[k] = !isnan(values[k]);
    }
    return SHOAL_OK;
}

static const shoal_raster_notes *notes_of(shoal_instance *self, const shoal_raster *raster)
{
    (void)self;
    return &((const relief *)raster->reader)->notes;
}

SHOAL_EXPORT const shoal_raster_full_service adcirc_relief_service = {
    {sizeof adcirc_relief_service, open_raster, read_window, close_raster}, .notes = notes_of};
