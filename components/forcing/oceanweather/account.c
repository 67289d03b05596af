/* What the user is told of the domains. */
#include "domains.h"

enum { STEPS = 32 };

/* Of some cells across the root, at the domain's first time. */
static double share_covered(const shoal_instance *self, const snapshot_source *source, const reel *own)
{
    const mesh on = mesh_of(own->snapshots, source->charts);
    int covered = 0;
    for (int k = 0; k < (STEPS + 1) * (STEPS + 1); k++) {
        const chart_point place = chart_survey(self, source->charts, k, STEPS);
        covered += locate_in_row(&on, locate_row(&on, place.y), place.x).margin > -0.5;
    }
    return covered / pow(STEPS + 1, 2);
}

static void tell_of_domain(shoal_instance *self, const snapshot_source *source, const reel *one)
{
    const domain *own = domain_of(one);
    const snapshot *first = one->snapshots;
    const char *wind = own->has_wind ? shoal_instance_format(self, ", winds of up to %.3g m/s", own->strongest) : "";
    const char *pressure =
        own->has_pressure ? shoal_instance_format(self, ", pressures down to %.1f hPa", own->lowest / 100) : "";
    const char *sentence = shoal_instance_format(
        self,
        "%s%s (Oceanweather): %s of %lld x %lld points, %g by %g degrees apart from (%g, %g), at %lld times from "
        "%s%s%s",
        own->name, first->file == one->snapshots[one->count - 1].file ? "" : " and those that go on from it",
        own->is_lowest ? "the basin"
        : own->moves   ? "a moving region"
                       : "a region",
        (long long)first->x.cells, (long long)first->y.cells, first->x.spacing, first->y.spacing, first->x.origin,
        first->y.origin, (long long)one->count, shoal_describe_span(self, first->time, reel_end(one)), wind, pressure);
    shoal_say(self, "%s", sentence);
    shoal_summary_add(self, "inputs", sentence,
                      (const shoal_fact[]){{"file", 0, shoal_value_text(first->file->path, NULL)}, {0}});
    const double covered = share_covered(self, source, one);
    if (own->is_lowest && covered < 1) {
        shoal_warn(self, first->file->path, "%s covers %.3g%% of the grid, and the rest is calm; give a wider file",
                   own->name, 100 * covered);
    }
    if (own->is_lowest && own->holes) {
        shoal_warn(self, first->file->path, "%s lacks the wind at %lld points, where it is calm; fill them in",
                   own->name, (long long)own->holes);
    }
    if (reel_end(one) < 0 || first->time > shoal_clock_end(self)) {
        shoal_warn(self, first->file->path, "%s has no time within the run, so it does nothing; check its dates",
                   own->name);
    }
}

shoal_status domains_tell(shoal_instance *self)
{
    const snapshot_source *source = shoal_instance_state(self);
    int winds = 0;
    int pressures = 0;
    for (const reel *one = source->reels; one < source->reels + source->reel_count; one++) {
        tell_of_domain(self, source, one);
        winds += domain_of(one)->has_wind;
        pressures += domain_of(one)->has_pressure;
    }
    if (winds != pressures) {
        shoal_warn(
            self, source->base.files.option,
            "%s has %d domains of wind and %d of pressure; list each domain's two files, as with \"fort.22[1-4]\"",
            source->base.files.name, winds, pressures);
    }
    return SHOAL_OK;
}
