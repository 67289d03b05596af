/* A crest that runs obliquely through the grid blocks a staircase of edges, which is longer than itself. Each edge gets
 * the cosine of the angle between the two, so that together they pass the crest's own discharge. */
#include "patch.h"

#include <math.h>

static const float LEAST_SHARE = 0.2F;

/* The pixels of a pair of cells. */
typedef struct {
    ptrdiff_t first;
    int nx, ny;
} pair_window;

/* From the lines of structures that are as high as the sill; NaN if there are none. */
static float share_of_lines(const patch *block, pair_window pair, int axis, float sill)
{
    float sum = 0;
    int count = 0;
    for (int k = 0; block->crests[0] && k < 2 * pair.nx * pair.ny; k++) {
        const shoal_crest crest = block->crests[k % 2][pair.first + k / 2 / pair.nx * block->row + k / 2 % pair.nx];
        if (crest.share > 0 && crest.level >= sill) {
            sum += k % 2 == axis ? crest.share : sqrtf(fmaxf(1 - crest.share * crest.share, 0));
            count++;
        }
    }
    return count ? sum / (float)count : NAN;
}

/* From the main axis of the structure tensor of the relief's slopes, by Sobel's differences. */
static float share_of_relief(const patch *block, pair_window pair, int axis, float aspect)
{
    const ptrdiff_t row = block->row;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (int y = 1; y + 1 < pair.ny; y++) {
        const float *z = block->ground + pair.first + y * row + 1;
        for (int x = 1; x + 1 < pair.nx; x++, z++) {
            const float rising = z[row + 1] - z[-row - 1];
            const float falling = z[-row + 1] - z[row - 1];
            const double east = aspect * (rising + falling + 2 * (z[1] - z[-1]));
            const double north = rising - falling + 2 * (z[row] - z[-row]);
            if (fabs(east) + fabs(north) < SOLID / 100) {
                xx += east * east;
                xy += east * north;
                yy += north * north;
            }
        }
    }
    const double spread = sqrt((xx - yy) * (xx - yy) + 4 * xy * xy);
    return spread > 0 ? (float)sqrt(fmax(0.5 + 0.5 * (axis ? yy - xx : xx - yy) / spread, 0)) : 1;
}

float crest_share(const patch *block, int axis, int i, int j, float sill)
{
    const shoal_grid *grid = block->grid;
    const pair_window pair = {first_pixel(block, i - !axis, j - axis), block->pixels[0] * (1 + !axis),
                              block->pixels[1] * (1 + axis)};
    const float of_lines = share_of_lines(block, pair, axis, sill);
    const float aspect = grid->dimensions == 2 ? grid->per_width[block->cells.j + j] / grid->per_height : 1;
    return fmaxf(isnan(of_lines) ? share_of_relief(block, pair, axis, aspect) : of_lines, LEAST_SHARE);
}
