/* water.fill = "all": tells of the water below sea level that the sea does not reach. It may be a lake or a polder, and
 * only the user knows which. */
#include "connect.h"
#include "state.h"

enum { MOST_NAMED = 5 };

/* Fewer cells than this are a trifle, if they also have less than this share of the sea's area. */
enum { FEW_CELLS = 10 };
static const double SMALL_SHARE = 0.01;

SHOAL_EXPORT shoal_hook water_tell_enclosed;

/* The sea is the water at the grid's sides; if there is none, the largest body. */
static bool is_sea(const bodies *search, const body *one)
{
    return search->overall.marks & BODY_AT_SIDE ? one->marks & BODY_AT_SIDE : one == search->all;
}

static bool is_enclosed(const bodies *search, const body *one)
{
    return (one->marks & BODY_SUNKEN) && !is_sea(search, one);
}

static const char *describe_size(shoal_instance *self, const body *one)
{
    const bool vast = one->volume >= 1e8;
    const bool wide = one->area >= 1e5;
    return shoal_instance_format(self, "%.4g %s over %.4g %s", one->volume / (vast ? 1e9 : 1), vast ? "km3" : "m3",
                                 one->area / (wide ? 1e6 : 1), wide ? "km2" : "m2");
}

static double x_of(const shoal_instance *self, const body *one)
{
    return shoal_axis_centre(shoal_grid_at(self, (int)one->grid)->x, one->i);
}

static double y_of(const shoal_instance *self, const body *one)
{
    return shoal_axis_centre(shoal_grid_at(self, (int)one->grid)->y, one->j);
}

/* The sums are rounded, since their last bits depend on the tiles. */
static void tell_total(shoal_instance *self, const bodies *search, const body *total, int64_t count)
{
    const char *sea = search->overall.marks & BODY_AT_SIDE
                          ? ""
                          : shoal_instance_format(self, " and water.sea = { x = %.8g; y = %.8g; }",
                                                  x_of(self, search->all), y_of(self, search->all));
    const char *sentence =
        shoal_instance_format(self,
                              "the sea does not reach %lld %s of water below sea level, with %s. That is right for a "
                              "lake; to have a polder or a dry basin start dry, set water.fill = \"connected\"%s",
                              (long long)count, count == 1 ? "body" : "bodies", describe_size(self, total), sea);
    shoal_say(self, "%s", sentence);
    shoal_summary_add(self, "enclosed_water", sentence,
                      (const shoal_fact[]){{"bodies", (double)count, NULL},
                                           {"volume", (float)total->volume, NULL},
                                           {"area", (float)total->area, NULL},
                                           {"cells", (double)total->cells, NULL},
                                           {0}});
}

static void tell_body(shoal_instance *self, const body *one, int rank)
{
    const char *sentence =
        shoal_instance_format(self, "enclosed body %d holds %s, and is %.4g m deep at x = %.8g, y = %.8g", rank,
                              describe_size(self, one), one->depth, x_of(self, one), y_of(self, one));
    shoal_say(self, "%s", sentence);
    shoal_summary_add(self, "enclosed_water", sentence,
                      (const shoal_fact[]){{"volume", (float)one->volume, NULL},
                                           {"area", (float)one->area, NULL},
                                           {"cells", (double)one->cells, NULL},
                                           {"depth", one->depth, NULL},
                                           {"x", x_of(self, one), NULL},
                                           {"y", y_of(self, one), NULL},
                                           {0}});
}

static void tell(shoal_instance *self, const bodies *search)
{
    const body *stop = search->all + search->overall.count;
    body total = {0};
    int64_t count = 0;
    double sea_area = 0;
    for (const body *one = search->all; one < stop; one++) {
        if (is_enclosed(search, one)) {
            count++;
            total.cells += one->cells;
            total.area += one->area;
            total.volume += one->volume;
        } else if (is_sea(search, one)) {
            sea_area += one->area;
        }
    }
    if (count == 0 || (total.cells < FEW_CELLS && total.area < SMALL_SHARE * sea_area)) {
        return;
    }
    tell_total(self, search, &total, count);
    int named = 0;
    for (const body *one = search->all; one < stop && named < MOST_NAMED; one++) {
        if (is_enclosed(search, one)) {
            named++;
            tell_body(self, one, named);
        }
    }
}

shoal_status water_tell_enclosed(shoal_instance *self)
{
    if (!shoal_value_is(shoal_instance_options(self), "fill", "all")) {
        return SHOAL_OK;
    }
    bodies search = {.self = self,
                     .sound = connect_sound,
                     .job = self,
                     .sills = state_of(self)->sills,
                     .detail = state_of(self)->shared.storage};
    const shoal_status status = bodies_find(&search);
    if (status == SHOAL_OK && shoal_ranks_own(self) == 0) {
        tell(self, &search);
    }
    bodies_free(&search);
    return status;
}
