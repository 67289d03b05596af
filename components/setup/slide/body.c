/* The truncated hyperbolic secant of Enet and Grilli (2007), of length b, width w and thickness T:
 *
 *     zeta = T / (1 - epsilon) max(sech(u) sech(v) - epsilon, 0),   u = 2 C xi / b,   v = 2 C chi / w
 *
 * On a slope theta it is b cos(theta) long on the map, and T / cos(theta) high, which keeps its volume.
 *
 * Its integral along u has a closed form G(u, v). By Green's theorem, the volume in a cell is the integral of G dv
 * around the cell's edges. So cells of any size add up to the slide's volume, and their means change smoothly as it
 * moves.
 */
#include "body.h"

enum { OUTLINE_POINTS = 64, PANELS_TO_RIM = 16, MOST_PANELS = 4096 };

typedef struct {
    double u, v;
} scaled_place;

body body_of(const shoal_value *options, const shoal_grid *root)
{
    const bool plan = root->dimensions == 2;
    const map_place start = {shoal_value_number(options, "x"), plan ? shoal_value_number(options, "y") : 0};
    const double cos_slope = cos(RADIANS * shoal_value_number(options, "slope_angle"));
    const double truncation = shoal_value_number(options, "truncation");
    return (body){.path = track_from(root, start, shoal_value_number(options, "heading")),
                  .cos_slope = cos_slope,
                  .half_length = shoal_value_number(options, "length") * cos_slope / 2,
                  .half_width = plan ? shoal_value_number(options, "width") / 2 : 0.5,
                  .height = shoal_value_number(options, "thickness") / cos_slope,
                  .truncation = truncation,
                  .rim = acosh(1 / truncation)};
}

static double sech_from_exp(double grown)
{
    return 2 / (grown + 1 / grown);
}

/* G: the integral of max(sech(u) sech(v) - epsilon, 0) from u = 0. */
static double section(const body *shape, double u, double v)
{
    const double peak = sech_from_exp(exp(v));
    double end = fabs(u);
    double grown = exp(end);
    if (!(peak * sech_from_exp(grown) > shape->truncation)) { /* beyond the outline */
        const double cosh_end = peak > shape->truncation ? peak / shape->truncation : 1;
        grown = cosh_end + sqrt(cosh_end * cosh_end - 1);
        end = log(grown);
    }
    return copysign(peak * (2 * atan(grown) - M_PI / 2) - shape->truncation * end, u);
}

/* The integral of G dv along a straight edge, by Gauss's rule of two points, with the slide's centre at u = `centre`.
 * The points do not move with the slide. */
static double along_edge(const body *shape, double centre, scaled_place from, scaled_place to)
{
    const double first = fmin(fmax(from.v, -shape->rim), shape->rim);
    const double span = fmin(fmax(to.v, -shape->rim), shape->rim) - first;
    if (fabs(span) <= 1e-9 * fabs(to.u - from.u)) {
        return 0;
    }
    const double slant = (to.u - from.u) / (to.v - from.v);
    const int panels = (int)fmin(ceil(PANELS_TO_RIM * fabs(span) * fmax(fabs(slant), 1) / shape->rim), MOST_PANELS);
    double sum = 0;
    for (int panel = 0; panel < panels; panel++) {
        for (int side = -1; side <= 1; side += 2) {
            const double v = first + span * (panel + 0.5 + side * 0.5 / sqrt(3)) / panels;
            sum += section(shape, from.u + slant * (v - from.v) - centre, v);
        }
    }
    return sum * span / (2 * panels);
}

/* What turns an integral over u into m2, and one over u and v into m3. */
static double area_scale(const body *shape)
{
    return shape->height / (1 - shape->truncation) * shape->half_length / shape->rim;
}

static double volume_scale(const body *shape)
{
    return area_scale(shape) * shape->half_width / shape->rim;
}

double body_volume(const body *shape, int dimensions)
{
    const double rim = shape->rim;
    return dimensions == 1
               ? 2 * area_scale(shape) * section(shape, rim, 0)
               : 2 * volume_scale(shape) * along_edge(shape, 0, (scaled_place){rim, -rim}, (scaled_place){rim, rim});
}

map_place body_centre(const body *shape, double distance)
{
    return track_map(&shape->path, (track_place){distance * shape->cos_slope, 0});
}

/* The outline lies within an ellipse, and that within this polygon. */
map_box body_box(const body *shape, double distance, double margin)
{
    const double stretch = 1 / cos(M_PI / OUTLINE_POINTS);
    map_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int k = 0; k < OUTLINE_POINTS; k++) {
        const double angle = 2 * M_PI * (k + 0.5) / OUTLINE_POINTS;
        const track_place on_outline = {distance * shape->cos_slope +
                                            stretch * (shape->half_length + margin) * cos(angle),
                                        stretch * (shape->half_width + margin) * sin(angle)};
        const map_place at = track_map(&shape->path, on_outline);
        box.low = (map_place){fmin(box.low.x, at.x), fmin(box.low.y, at.y)};
        box.high = (map_place){fmax(box.high.x, at.x), fmax(box.high.y, at.y)};
    }
    return box;
}

static int64_t edge_within(shoal_axis axis, double index)
{
    return (int64_t)fmin(fmax(index, 0), (double)axis.cells);
}

shoal_window body_cells(const body *shape, const shoal_grid *grid, double distance, double margin)
{
    const map_box box = body_box(shape, distance, margin);
    const int64_t i = edge_within(grid->x, floor((box.low.x - grid->x.origin) / grid->x.spacing));
    const int64_t j = edge_within(grid->y, floor((box.low.y - grid->y.origin) / grid->y.spacing));
    const int64_t nx = edge_within(grid->x, ceil((box.high.x - grid->x.origin) / grid->x.spacing)) - i;
    const int64_t ny = edge_within(grid->y, ceil((box.high.y - grid->y.origin) / grid->y.spacing)) - j;
    return nx > 0 && ny > 0 ? (shoal_window){i, j, nx, ny} : (shoal_window){0};
}

/* A cell's south-west corner. */
static scaled_place corner_at(const body *shape, const shoal_grid *grid, int64_t i, int64_t j)
{
    const map_place corner = {grid->x.origin + (double)i * grid->x.spacing,
                              grid->y.origin + (double)j * grid->y.spacing};
    const track_place at = track_locate(&shape->path, corner);
    return (scaled_place){at.along * shape->rim / shape->half_length, at.across * shape->rim / shape->half_width};
}

/* Whether the rectangle of u and v around a cell reaches the slide. */
static bool may_touch(const body *shape, double centre, const scaled_place corners[4])
{
    scaled_place low = *corners;
    scaled_place high = *corners;
    for (int k = 1; k < 4; k++) {
        low = (scaled_place){fmin(low.u, corners[k].u), fmin(low.v, corners[k].v)};
        high = (scaled_place){fmax(high.u, corners[k].u), fmax(high.v, corners[k].v)};
    }
    const double u = fmax(fmax(low.u - centre, centre - high.u), 0);
    const double v = fmax(fmax(low.v, -high.v), 0);
    return cosh(u) * cosh(v) * shape->truncation < 1;
}

/* The corners run anticlockwise from the south-west. `northward` holds the integral along the west edge, or NaN, and is
 * left with that along the east edge. */
static double volume_within(const body *shape, double centre, const scaled_place corners[4], double *northward)
{
    if (!may_touch(shape, centre, corners)) {
        *northward = NAN;
        return 0;
    }
    const double west = isnan(*northward) ? along_edge(shape, centre, corners[0], corners[3]) : *northward;
    const double south = along_edge(shape, centre, corners[0], corners[1]);
    const double north = along_edge(shape, centre, corners[3], corners[2]);
    *northward = along_edge(shape, centre, corners[1], corners[2]);
    return volume_scale(shape) * fmax((*northward - west) + (south - north), 0);
}

/* A 1D grid takes the section through the slide's middle. */
static double area_between(const body *shape, double centre, scaled_place one, scaled_place other)
{
    return area_scale(shape) * fabs(section(shape, one.u - centre, 0) - section(shape, other.u - centre, 0));
}

void body_heights(const body *shape, const shoal_grid *grid, double distance, shoal_window row, float *heights)
{
    const double centre = distance * shape->cos_slope * shape->rim / shape->half_length;
    scaled_place south = corner_at(shape, grid, row.i, row.j);
    scaled_place north = corner_at(shape, grid, row.i, row.j + 1);
    double northward = NAN;
    for (int64_t i = 0; i < row.nx; i++) {
        const scaled_place corners[] = {south, corner_at(shape, grid, row.i + i + 1, row.j),
                                        corner_at(shape, grid, row.i + i + 1, row.j + 1), north};
        const double volume = grid->dimensions == 1 ? area_between(shape, centre, corners[0], corners[1])
                                                    : volume_within(shape, centre, corners, &northward);
        heights[i] = (float)(volume / grid->area[row.j]);
        south = corners[1];
        north = corners[2];
    }
}
