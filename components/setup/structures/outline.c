/* The lines' course in run.json, thinned out for the report's maps. */
#include "structures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_VERTICES = 2000, VERTEX_BYTES = 64, MOST_DOUBLINGS = 8 };

/* Writes "line,x,y line,x,y ...": each line's ends, and the vertices that are a pace beyond the last one written.
 * Returns false if those are too many. */
static bool trace(const line_set *lines, double pace, char *text)
{
    const vertex *last = NULL;
    int written = 0;
    int line = 0;
    for (const vertex *at = lines->vertices; at < lines->vertices + lines->count; at++) {
        if (isnan(at->x)) {
            line++;
            last = NULL;
        } else if (!last || isnan(at[1].x) || hypot(at->x - last->x, at->y - last->y) >= pace) {
            if (written == MOST_VERTICES) {
                return false;
            }
            text += snprintf(text, VERTEX_BYTES, "%s%d,%.9g,%.9g", written++ ? " " : "", line, at->x, at->y);
            last = at;
        }
    }
    return true;
}

static double length_of(const shoal_grid *grid, const line_set *lines)
{
    double metres = 0;
    for (const vertex *at = lines->vertices; at + 1 < lines->vertices + lines->count; at++) {
        metres += isnan(at[0].x + at[1].x) ? 0 : metres_between(grid, at[0], at[1]);
    }
    return metres;
}

shoal_status outline_publish(shoal_instance *self, const line_set *lines)
{
    const shoal_grid *root = shoal_grid_at(self, 0);
    if (root->dimensions == 1 || lines->count == 0) {
        return SHOAL_OK;
    }
    char *text = malloc((size_t)MOST_VERTICES * VERTEX_BYTES);
    if (!text) {
        return shoal_fail(self, "out of memory");
    }
    bool fits = false;
    for (int k = 0; !fits && k < MOST_DOUBLINGS; k++) {
        fits = trace(lines, ldexp(root->x.spacing / 16, k), text);
    }
    const double length = length_of(root, lines);
    shoal_summary_add(self, "levees",
                      shoal_instance_format(self, "%s: %.6g m of levees and walls", shoal_instance_name(self), length),
                      (const shoal_fact[]){{"length", length, NULL}, {"line", NAN, fits ? text : NULL}, {0}});
    free(text);
    return SHOAL_OK;
}
