/* What the user is told of a spiderweb. */
#include "web.h"

#include <stdio.h>

enum { MOST_DRAWN = 400, LONGEST_POINT = 64, NEAR_STEPS = 8 };
static const double LONG_STEP = 12 * 3600;

/* Whether a snapshot reaches one of some cells across the root. */
static bool touches_grid(const shoal_instance *self, const spiderweb *state)
{
    const chart *root = state->source.charts;
    const reel *all = state->source.reels;
    const double degree = state->form.in_degrees ? state->earth_radius * M_PI / 180 : 1;
    for (int k = 0; k < (NEAR_STEPS + 1) * (NEAR_STEPS + 1); k++) {
        const chart_point place = chart_survey(self, root, k, NEAR_STEPS);
        const double y = root->y + place.y;
        for (const snapshot *one = all->snapshots; one < all->snapshots + all->count; one++) {
            const double east = root->x + place.x - one->x.origin;
            const double across = state->form.in_degrees ? remainder(east, 360) * cos(y * M_PI / 180) : east;
            if (!one->is_empty && degree * hypot(across, y - one->y.origin) < state->form.radius) {
                return true;
            }
        }
    }
    return false;
}

static void warn_of_gaps(shoal_instance *self, const spiderweb *state)
{
    const file_list *files = &state->source.base.files;
    const reel *all = state->source.reels;
    if (!touches_grid(self, state)) {
        shoal_warn(self, files->option,
                   "%s hardly touches the grid, or never does; check its grid_unit and both extents", files->name);
    } else if (reel_end(all) < shoal_clock_end(self)) {
        shoal_warn(
            self, files->option,
            "%s ends at %s, before the run does, and the storm then fades; shorten time.end, or give a longer file",
            files->name, shoal_describe_time(self, reel_end(all)));
    }
    if (state->form.holes) {
        shoal_warn(self, files->option,
                   "%s lacks the wind or the pressure at %lld points, where it is calm; fill them in", files->name,
                   (long long)state->form.holes);
    }
    for (const snapshot *one = all->snapshots + 1; one < all->snapshots + all->count; one++) {
        if (one->time - one[-1].time > LONG_STEP && one->time > 0 && one[-1].time < shoal_clock_end(self)) {
            shoal_warn(self, files->option, "%s has no time from %s, so the storm goes straight; give closer ones",
                       files->name, shoal_describe_span(self, one[-1].time, one->time));
            return;
        }
    }
}

/* "time,x,y time,x,y ...", for the report's maps. It is empty unless the file has the grid's coordinates. */
static const char *describe_path(shoal_instance *self, const snapshot_source *source)
{
    const reel *all = source->reels;
    char *text = shoal_instance_allocate(self, MOST_DRAWN + 1, LONGEST_POINT);
    char *end = text;
    for (int64_t k = 0; k < all->count && !source->charts->points.size;
         k += (all->count + MOST_DRAWN - 1) / MOST_DRAWN) {
        const snapshot *one = &all->snapshots[k];
        if (!one->is_empty) {
            end += snprintf(end, LONGEST_POINT, "%s%.10g,%.7g,%.7g", *text ? " " : "", one->time, one->x.origin,
                            one->y.origin);
        }
    }
    return text;
}

shoal_status web_tell(shoal_instance *self)
{
    const spiderweb *state = shoal_instance_state(self);
    const web_form *form = &state->form;
    const snapshot_source *source = &state->source;
    const char *path = describe_path(self, source);
    const char *rain =
        form->count < QUANTITIES
            ? ""
            : shoal_instance_format(self, "; its rain of up to %.3g mm/h %s", form->highest[RAIN] * 3.6e6,
                                    shoal_service_find(self, "spiderweb_rain").provider
                                        ? "falls"
                                        : "does not fall, unless groups.solve lists spiderweb_rain");
    const char *sentence = shoal_instance_format(
        self,
        "%s (spiderweb, in %s): %lld times from %s, on %lld rings and %lld spokes out to %.4g km, giving way from %.4g "
        "km, "
        "with up to %.3g m/s and a drop of up to %.3g hPa; in full at %s%s",
        source->base.files.name, form->in_degrees ? "degrees" : "metres", (long long)source->reels->count,
        shoal_describe_span(self, source->reels->snapshots->time, reel_end(source->reels)), (long long)form->rings,
        (long long)form->spokes, form->radius / 1000, form->merge * form->radius / 1000, form->highest[SPEED],
        form->highest[DROP] / 100, shoal_describe_time(self, shoal_onset_end(&source->base.onset)), rain);
    shoal_say(self, "%s", sentence);
    shoal_summary_add(self, "sources", sentence,
                      (const shoal_fact[]){{"file", 0, source->base.files.name},
                                           {"wind", form->highest[SPEED], NULL},
                                           {*path ? "track" : NULL, 0, path},
                                           {0}});
    warn_of_gaps(self, state);
    return SHOAL_OK;
}
