/* Picks the storm that the run means, or says which there are. */
#include "catalogue.h"

#include <shoal/kit/schedule.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 12 };

const char *catalogue_title(const catalogue *all, const storm_entry *storm)
{
    const bool both = *storm->name && *storm->id;
    const char *title =
        shoal_instance_format(all->self, "%s%s%s%s", *storm->name || *storm->id ? storm->name : "a storm",
                              both ? " (" : "", storm->id, both ? ")" : "");
    return isnan(storm->issued) ? title
                                : shoal_instance_format(all->self, "%s as forecast at %s", title,
                                                        shoal_describe_time(all->self, storm->issued));
}

typedef enum { ANY, ASKED_FOR, UNDER_WAY } degree;

static bool qualifies(const catalogue *all, const storm_entry *storm, degree least)
{
    const double issued = shoal_value_number(shoal_instance_options(all->self), "issued");
    return storm->role == OWN_TRACK &&
           (least == ANY || (storm->asked_for && (isnan(issued) || storm->issued == issued) &&
                             (least == ASKED_FOR || (storm->first <= all->from && all->from < storm->last))));
}

/* A forecast's lines seldom have the storm's name, and its history leads up to it. These entries have one id. */
static void share_among(storm_entry *const *same, size_t count)
{
    storm_entry known = {.first = INFINITY};
    for (size_t k = 0; k < count; k++) {
        const storm_entry *storm = same[k];
        if (storm->role != OWN_TRACK || (!isnan(storm->issued) && *storm->name)) {
            known.asked_for |= storm->asked_for;
            known.first = storm->role == HISTORY ? fmin(known.first, storm->first) : known.first;
            memmove(known.name, *known.name ? known.name : storm->name, sizeof known.name);
        }
    }
    for (size_t k = 0; k < count; k++) {
        same[k]->asked_for |= known.asked_for;
        same[k]->first = fmin(same[k]->first, known.first);
        memmove(same[k]->name, *same[k]->name ? same[k]->name : known.name, sizeof known.name);
    }
}

static int by_id(const void *first, const void *second)
{
    const storm_entry *a = *(storm_entry *const *)first;
    const storm_entry *b = *(storm_entry *const *)second;
    return strcmp(a->id, b->id) != 0 ? strcmp(a->id, b->id) : (a > b) - (a < b);
}

static void share_among_forecasts(const catalogue *all)
{
    storm_entry **sorted = shoal_instance_allocate(all->self, all->storm_count, sizeof(storm_entry *));
    for (size_t k = 0; k < all->storm_count; k++) {
        sorted[k] = &all->storms[k];
    }
    qsort(sorted, all->storm_count, sizeof(storm_entry *), by_id);
    for (size_t first = 0, k = 1; k <= all->storm_count; k++) {
        if (k == all->storm_count || strcmp(sorted[k]->id, sorted[first]->id) != 0) {
            share_among(sorted + first, k - first);
            first = k;
        }
    }
}

typedef struct {
    double distance;
    const storm_entry *storm;
} candidate;

/* Those nearest to the run's start, with their dates. "" if there are none. */
static const char *list_storms(const catalogue *all, degree least)
{
    candidate nearest[MOST_SHOWN + 2];
    size_t count = 0;
    for (size_t k = 0; k < all->storm_count; k++) {
        const storm_entry *storm = &all->storms[k];
        const candidate one = {fabs((isnan(storm->issued) ? storm->first : storm->issued) - all->from), storm};
        if (qualifies(all, storm, least) && storm->first <= storm->last) {
            size_t at = count;
            for (; at > 0 && nearest[at - 1].distance > one.distance; at--) {
                nearest[at] = nearest[at - 1];
            }
            nearest[at] = one;
            count += count <= MOST_SHOWN;
        }
    }
    const char *list = "";
    for (size_t k = 0; k < count && k < MOST_SHOWN; k++) {
        const storm_entry *storm = nearest[k].storm;
        list = shoal_instance_format(all->self, "%s%s%s, from %s", list, k ? ", " : "", catalogue_title(all, storm),
                                     shoal_describe_span(all->self, storm->first, storm->last));
    }
    return shoal_instance_format(all->self, "%s%s", list, count > MOST_SHOWN ? ", and more" : "");
}

static shoal_status refuse_none(const catalogue *all)
{
    const shoal_value *options = shoal_instance_options(all->self);
    const shoal_value *issued = shoal_value_member(options, "issued");
    for (const listed_fix *one = all->fixes; one && one < all->fixes + all->fix_count; one++) {
        const storm_entry *owner = &all->storms[one->storm];
        const bool is_elsewhen = owner->first <= owner->last && !catalogue_is_near(all, owner->first);
        if (isnan(one->one.time) && owner->asked_for && !is_elsewhen) { /* that fix might have covered the start */
            return catalogue_refuse(all, one);
        }
    }
    if (!*list_storms(all, ASKED_FOR)) {
        return shoal_refuse(all->self, issued ? issued : shoal_value_member(options, "name"),
                            "%s has no such track; choose one that it has%s: %s", all->path,
                            issued ? ", and write its date as here" : "", list_storms(all, ANY));
    }
    return shoal_refuse(all->self, all->option,
                        "%s does not cover %s, when the storm is to start; move time.start, or set `from`, to within "
                        "what it has: %s",
                        all->path, shoal_describe_time(all->self, all->from), list_storms(all, ASKED_FOR));
}

/* Of a deck, the latest forecast issued by the start, or else the first one after it. */
static bool is_better(const catalogue *all, double issued, double than)
{
    return all->takes_newest ? issued > than : than > all->from ? issued < than : issued > than && issued <= all->from;
}

static shoal_status prepare_choice(const catalogue *all)
{
    if (!all->storms && all->stray.fault) {
        return catalogue_refuse(all, &(listed_fix){.fault = all->stray.fault, .line = all->stray.line});
    }
    if (!all->storms) {
        return shoal_refuse(all->self, all->option, "%s has no fixes; fetch it again", all->path);
    }
    share_among_forecasts(all);
    return SHOAL_OK;
}

/* Of successive advisories, a run takes the newest, so they are one track. */
shoal_status catalogue_first_time(const catalogue *all, double *time, const char **tracks)
{
    const storm_entry *found = NULL;
    bool several = false;
    SHOAL_TRY(prepare_choice(all));
    for (const storm_entry *storm = all->storms; storm < all->storms + all->storm_count; storm++) {
        if (qualifies(all, storm, ASKED_FOR) && storm->first <= storm->last) {
            several |= found && (!all->takes_newest || strcmp(found->id, storm->id) != 0);
            found = !found || is_better(all, storm->issued, found->issued) ? storm : found;
        }
    }
    *time = found && !several ? found->first : NAN;
    *tracks = list_storms(all, ASKED_FOR);
    return found ? SHOAL_OK : refuse_none(all);
}

shoal_status catalogue_choose(const catalogue *all, size_t *chosen)
{
    const storm_entry *found = NULL;
    SHOAL_TRY(prepare_choice(all));
    for (const storm_entry *storm = all->storms; storm < all->storms + all->storm_count; storm++) {
        if (!qualifies(all, storm, UNDER_WAY)) {
            continue;
        }
        if (found && strcmp(found->id, storm->id) != 0) {
            return shoal_refuse(all->self, all->option, "%s has several storms at %s; set `name` to one of %s",
                                all->path, shoal_describe_time(all->self, all->from), list_storms(all, UNDER_WAY));
        }
        found = !found || is_better(all, storm->issued, found->issued) ? storm : found;
    }
    *chosen = found ? (size_t)(found - all->storms) : 0;
    return found ? SHOAL_OK : refuse_none(all);
}
