#include "nodes.h"

#include <shoal/kit/crs.h>

static const double RADIANS = M_PI / 180;
static const double HALF_STEP = 100;   /* m, for the differences that give a plane's axes */
static const double MOST_ERROR = 0.01; /* of the interpolation, as a share of the greatest force */

/* An axis of one row in 1D has nodes too, half a metre to its sides. */
static double node_along(const shoal_grid *root, int axis, int k)
{
    const shoal_axis along = axis ? root->y : root->x;
    const double share = 0.5 - 0.5 * cos(M_PI * (k + 0.5) / NODES);
    return root->spherical ? 360.0 * k / NODES : along.origin + share * (double)along.cells * along.spacing;
}

/* Lagrange's, which is 1 at the node k and 0 at the others. */
static double weight_of(const shoal_grid *root, int axis, int k, double place)
{
    double weight = 1;
    for (int other = 0; other < NODES; other++) {
        const double near = place - node_along(root, axis, other);
        const double far = node_along(root, axis, k) - node_along(root, axis, other);
        if (other != k) {
            weight *= root->spherical ? sin(near * RADIANS / 2) / sin(far * RADIANS / 2) : near / far;
        }
    }
    return weight;
}

static vector unit_vector(double longitude, double latitude)
{
    return (vector){cos(latitude * RADIANS) * cexp(I * longitude * RADIANS), sin(latitude * RADIANS)};
}

static vector scaled(vector a, double factor)
{
    return (vector){factor * a.xy, factor * a.z};
}

static node node_on_sphere(double radius, double longitude, double latitude)
{
    return (node){unit_vector(longitude, latitude),
                  {scaled(unit_vector(longitude + 90, 0), 1 / radius),
                   scaled(unit_vector(longitude, latitude + 90), 1 / radius)}};
}

static node node_on_plane(shoal_projector to_degrees, double x, double y)
{
    double xs[] = {x, x - HALF_STEP, x + HALF_STEP, x, x};
    double ys[] = {y, y, y, y - HALF_STEP, y + HALF_STEP};
    shoal_projector_apply(to_degrees, 5, xs, ys);
    node found = {.place = unit_vector(xs[0], ys[0])};
    for (int axis = 0; axis < 2; axis++) {
        const vector before = unit_vector(xs[2 * axis + 1], ys[2 * axis + 1]);
        const vector after = unit_vector(xs[2 * axis + 2], ys[2 * axis + 2]);
        found.steps[axis] = scaled((vector){after.xy - before.xy, after.z - before.z}, 0.5 / HALF_STEP);
    }
    return found;
}

/* Tries one of the root's corners, where the interpolation is worst, with a tide of all species. */
static bool interpolates_well(const node_set *nodes, shoal_projector to_degrees, int corner)
{
    const shoal_grid *root = nodes->root;
    const bulge trial = {{1, 1 + I, 1 - I}};
    const double x = corner % 2 ? shoal_axis_end(root->x) : root->x.origin;
    const double y = corner / 2 ? shoal_axis_end(root->y) : root->y.origin;
    const node exact = node_on_plane(to_degrees, x, y);
    double complex error =
        bulge_slope(&trial, exact.place, exact.steps[0]) + I * bulge_slope(&trial, exact.place, exact.steps[1]);
    double greatest = 0;
    for (int k = 0; k < NODES * NODES; k++) {
        const node *one = &nodes->at[k / NODES][k % NODES];
        const double complex slope =
            bulge_slope(&trial, one->place, one->steps[0]) + I * bulge_slope(&trial, one->place, one->steps[1]);
        error -= weight_of(root, 0, k % NODES, x) * weight_of(root, 1, k / NODES, y) * slope;
        greatest = fmax(greatest, cabs(slope));
    }
    return cabs(error) < MOST_ERROR * greatest;
}

shoal_status nodes_place(shoal_instance *self, node_set *nodes)
{
    const shoal_grid *root = nodes->root = shoal_grid_at(self, 0);
    shoal_projector to_degrees;
    SHOAL_TRY(shoal_projector_to_degrees(self, &to_degrees));
    for (int k = 0; k < NODES * NODES; k++) {
        const double x = node_along(root, 0, k % NODES);
        const double y = node_along(root, 1, k / NODES);
        nodes->at[k / NODES][k % NODES] =
            root->spherical ? node_on_sphere(root->radius, x, y) : node_on_plane(to_degrees, x, y);
    }
    for (int corner = 0; corner < 4 && !root->spherical; corner++) {
        if (!interpolates_well(nodes, to_degrees, corner)) {
            return shoal_refuse(self, root->crs,
                                "the grid covers too much of the globe for the tide-raising force on a plane, or "
                                "leaves the projection; make it smaller, or set grid.coordinates = \"spherical\"");
        }
    }
    return SHOAL_OK;
}

/* A vector may start at the last column. */
int64_t nodes_pitch(const shoal_grid *grid)
{
    return grid->x.cells + SHOAL_ALIGNMENT;
}

static shoal_array allocate(shoal_instance *self, int64_t places)
{
    const size_t size = (size_t)places * NODES * sizeof(float);
    return (shoal_array){shoal_instance_allocate(self, size, 1), size, 0};
}

node_weights nodes_weigh(shoal_instance *self, const shoal_grid *grid, double east, double north)
{
    const shoal_grid *root = shoal_grid_at(self, 0);
    const node_weights weights = {allocate(self, nodes_pitch(grid)), allocate(self, grid->y.cells)};
    float *columns = weights.columns.host;
    float *rows = weights.rows.host;
    for (int k = 0; k < NODES; k++) {
        for (int64_t i = 0; i < grid->x.cells; i++) {
            columns[k * nodes_pitch(grid) + i] =
                (float)weight_of(root, 0, k, shoal_axis_centre(grid->x, i) + east * grid->x.spacing);
        }
        for (int64_t j = 0; j < grid->y.cells; j++) {
            rows[j * NODES + k] = (float)weight_of(root, 1, k, shoal_axis_centre(grid->y, j) + north * grid->y.spacing);
        }
    }
    return weights;
}
