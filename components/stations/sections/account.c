/* What the user is told of the sections: in run.json, and on the console. */
#include "sections.h"

#include <math.h>

enum { MOST_SHOWN = 40, MOST_DRAWN_VERTICES = 60, VERTEX_BYTES = 64 };

const char *account_file(shoal_instance *self, const section *line)
{
    return shoal_instance_format(self, "sections/%s", series_name(self, line->name));
}

/* "path,x,y path,x,y ...", thinned out for a map. */
static const char *outline(shoal_instance *self, const section *line)
{
    char text[3 * MOST_DRAWN_VERTICES * VERTEX_BYTES] = "";
    const int64_t stride = line->count / MOST_DRAWN_VERTICES + 1;
    size_t length = 0;
    int path = 0;
    for (int64_t k = 0; k < line->count && length + VERTEX_BYTES < sizeof text; k++) {
        if (isnan(line->x[k])) {
            path++;
        } else if (k % stride == 0 || isnan(line->x[k - 1] + line->x[k + 1])) {
            length += (size_t)snprintf(text + length, VERTEX_BYTES, "%s%d,%.9g,%.9g", length ? " " : "", path,
                                       line->x[k], line->y[k]);
        }
    }
    return shoal_instance_format(self, "%s", text);
}

static double count_edges(const shoal_instance *self, const sections *state, int index)
{
    double edges = 0;
    for (const grid_parts *on = state->grids; on < state->grids + shoal_grid_count(self); on++) {
        for (int k = 0; k < on->count; k++) {
            for (size_t n = 0; on->parts[k].section == index && n < on->parts[k].count; n++) {
                edges += !on->parts[k].terms[n].cover;
            }
        }
    }
    return edges;
}

static const char *describe_course(shoal_instance *self, const section *line)
{
    const int64_t last = line->count - 2;
    return shoal_grid_at(self, 0)->dimensions == 1
               ? shoal_instance_format(self, "at x = %.8g", line->x[0])
               : shoal_instance_format(self, "from x = %.8g, y = %.8g to x = %.8g, y = %.8g", line->x[0], line->y[0],
                                       line->x[last], line->y[last]);
}

void account_introduce(shoal_instance *self, const sections *state)
{
    for (int k = 0; k < state->count; k++) {
        const section *line = &state->items[k];
        const double edges = count_edges(self, state, k);
        const shoal_fact facts[] = {{"name", 0, line->name},
                                    {"edges", edges, NULL},
                                    {"quantity", 0, "discharge"},
                                    {"unit", 0, "m3 s-1"},
                                    {"file", 0, account_file(self, line)},
                                    {"line", NAN, shoal_grid_at(self, 0)->dimensions == 2 ? outline(self, line) : NULL},
                                    {0}};
        shoal_summary_add(self, "sections",
                          shoal_instance_format(self, "%s, %s, on %.0f edge%s", line->name, describe_course(self, line),
                                                edges, edges == 1 ? "" : "s"),
                          facts);
    }
    account_publish(self, state);
}

void account_publish(shoal_instance *self, const sections *state)
{
    static const char *const keys[] = {"peak", "peak_time", "volume"};
    for (size_t figure = 0; figure < sizeof keys / sizeof *keys; figure++) {
        for (int k = 0; k < state->count; k++) {
            const section *line = &state->items[k];
            state->figures[k] = (double[]){line->peak, line->peak_time, line->volume}[figure];
        }
        shoal_summary_put_each(self, "sections", keys[figure], state->figures, state->count);
    }
}

void account_conclude(shoal_instance *self, const sections *state)
{
    if (state->count > MOST_SHOWN) {
        shoal_say(self, "run.json has the peaks and volumes of all %d", state->count);
        return;
    }
    for (const section *line = state->items; line < state->items + state->count; line++) {
        if (line->peak != 0) {
            shoal_say(self, "%s peaked at %.4g m3/s, at %.7g s, and %.5g m3 passed in all", line->name, line->peak,
                      line->peak_time, line->volume);
        } else {
            shoal_say(self, "no water passed %s", line->name);
        }
    }
}
