/* Gathers the domains of the files, and puts them in order. */
#include "domains.h"

static const double LONGEST_STEP = 12 * 3600;

/* Whether two files of text have the same quantity on the same grid. */
static bool is_same_domain(const reel *a, const reel *b)
{
    return !domain_of(a)->group && !domain_of(b)->group && domain_of(a)->has_wind == domain_of(b)->has_wind &&
           have_same_points(a->snapshots, b->snapshots);
}

/* The file that begins later counts from then on, as a newer forecast does. */
static shoal_status go_on_with(shoal_instance *self, reel *earlier, reel *later)
{
    domain *own = domain_of(earlier);
    if (later->snapshots->time == earlier->snapshots->time) {
        return shoal_refuse(self, later->snapshots->file->path, "%s and %s have the same grid and start; leave one out",
                            own->name, domain_of(later)->name);
    }
    while (reel_end(earlier) >= later->snapshots->time) {
        earlier->count--;
    }
    reel both = {earlier->load, .format = own};
    shoal_status status = SHOAL_OK;
    for (int64_t k = 0; k < earlier->count + later->count && status == SHOAL_OK; k++) {
        status =
            reel_add(self, &both, k < earlier->count ? earlier->snapshots[k] : later->snapshots[k - earlier->count]);
    }
    own->strongest = fmax(own->strongest, domain_of(later)->strongest);
    own->lowest = fmin(own->lowest, domain_of(later)->lowest);
    own->holes += domain_of(later)->holes;
    reel_close(earlier);
    reel_close(later);
    *earlier = both;
    return status;
}

/* By rank, and else by their start. The sort is stable. */
static void put_in_order(snapshot_source *source)
{
    reel *all = source->reels;
    for (int k = 1; k < source->reel_count; k++) {
        const reel own = all[k];
        int at = k;
        for (; at > 0 && (domain_of(&all[at - 1])->rank != domain_of(&own)->rank
                              ? domain_of(&all[at - 1])->rank > domain_of(&own)->rank
                              : all[at - 1].snapshots->time > own.snapshots->time);
             at--) {
            all[at] = all[at - 1];
        }
        all[at] = own;
    }
}

static shoal_status join_series(shoal_instance *self, snapshot_source *source)
{
    reel *all = source->reels;
    int kept = 0;
    for (int k = 0; k < source->reel_count; k++) {
        int same = 0;
        while (same < kept && !is_same_domain(&all[same], &all[k])) {
            same++;
        }
        if (same < kept) {
            SHOAL_TRY(go_on_with(self, &all[same], &all[k]));
        } else if (kept++ < k) {
            all[same] = all[k];
            all[k] = (reel){0};
        }
    }
    source->reel_count = kept;
    return SHOAL_OK;
}

/* The lowest domain of a quantity must last through the run. */
static shoal_status check_times(shoal_instance *self, const snapshot_source *source, const reel *own)
{
    const shoal_value *option = own->snapshots->file->path;
    const char *name = domain_of(own)->name;
    const double from = source->base.onset.from;
    const double until = fmin(source->base.onset.until, shoal_clock_end(self));
    if (own->count < 2) {
        return shoal_refuse(self, option, "%s has one time; give two or more", name);
    }
    if (domain_of(own)->is_lowest && (own->snapshots->time > from || reel_end(own) < until)) {
        return shoal_refuse(self, option,
                            "%s runs from %s, which does not cover %s; move time.start or time.end, or set `from` and "
                            "`until`",
                            name, shoal_describe_span(self, own->snapshots->time, reel_end(own)),
                            shoal_describe_span(self, from, until));
    }
    for (const snapshot *one = own->snapshots + 1; one < own->snapshots + own->count; one++) {
        if (one->time - one[-1].time > LONGEST_STEP && one->time > from && one[-1].time < until) {
            return shoal_refuse(self, option, "%s has no time from %s; give one at least every 12 hours", name,
                                shoal_describe_span(self, one[-1].time, one->time));
        }
    }
    return SHOAL_OK;
}

static shoal_status check_domains(shoal_instance *self, const snapshot_source *source)
{
    bool has_wind = false;
    bool has_pressure = false;
    for (const reel *one = source->reels; one < source->reels + source->reel_count; one++) {
        domain *own = domain_of(one);
        if (!own->group != !domain_of(source->reels)->group) {
            return shoal_refuse(self, source->base.files.option,
                                "some of these are text and some netCDF; give one kind");
        }
        own->is_lowest = own->has_wind ? !has_wind : !has_pressure;
        has_wind |= own->has_wind;
        has_pressure |= own->has_pressure;
        if (own->is_lowest && own->has_pressure && own->holes) {
            return shoal_refuse(self, one->snapshots->file->path,
                                "%s lacks the pressure at %lld points, and no domain lies under it; fill them in",
                                own->name, (long long)own->holes);
        }
        SHOAL_TRY(check_times(self, source, one));
    }
    return SHOAL_OK;
}

shoal_status domains_read(shoal_instance *self)
{
    snapshot_source *source = shoal_instance_state(self);
    for (const listed_file *file = source->base.files.items; file < source->base.files.items + source->base.files.count;
         file++) {
        bool is_netcdf = false;
        SHOAL_TRY(files_detect_netcdf(self, file, &is_netcdf));
        SHOAL_TRY((is_netcdf ? groups_read : win_pre_read)(self, file));
    }
    put_in_order(source);
    SHOAL_TRY(join_series(self, source));
    SHOAL_TRY(check_domains(self, source));
    return charts_of_degrees(self, source->base.files.option, &source->charts);
}
