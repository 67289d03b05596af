/* What the readers share, for one domain. */
#include "domains.h"

static const double STRONGEST = 150;         /* m/s */
static const double LARGEST_DEPARTURE = 2e4; /* Pa */

shoal_status domain_add(shoal_instance *self, const listed_file *file, snapshot_loader *load, domain given,
                        reel **added)
{
    snapshot_source *source = shoal_instance_state(self);
    if (source->reel_count == MOST_REELS) {
        shoal_refuse(self, file->path, "these are more than %d domains of wind or pressure; give fewer", MOST_REELS);
        return SHOAL_BAD_INPUT;
    }
    domain *own = shoal_instance_allocate(self, 1, sizeof *own);
    *own = given;
    own->ambient = air_files_ambient(&source->base);
    own->lowest = INFINITY;
    *added = &source->reels[source->reel_count++];
    **added = (reel){load, .format = own};
    return SHOAL_OK;
}

shoal_status domain_add_snapshot(shoal_instance *self, reel *own, snapshot one)
{
    snapshot_fingerprint(&one, ((oceanweather *)shoal_instance_state(self))->surveyed++, own->held[0]);
    return reel_add(self, own, one);
}

const char *domain_check_grid(const snapshot *one)
{
    const double width = fabs(one->x.spacing) * (double)(one->x.cells - 1);
    const double last = one->y.origin + one->y.spacing * (double)(one->y.cells - 1);
    return one->x.cells < 2 || one->y.cells < 2 || one->x.cells * one->y.cells > MOST_SNAPSHOT_POINTS
               ? "has not 2 x 2 to 25 million points"
           : !(fabs(one->x.spacing) > 1e-6 && fabs(one->y.spacing) > 1e-6) ? "has no spacing"
           : !(width < 361 && fabs(one->x.origin) <= 720 && fabs(one->y.origin) < 90.1 && fabs(last) < 90.1)
               ? "does not lie within the globe's longitudes and latitudes"
               : NULL;
}

const char *domain_take_values(domain *own, const snapshot *one, air_point *points)
{
    for (air_point *point = points; point < points + one->x.cells * one->y.cells; point++) {
        const air_point given = *point;
        const double speed = sqrt((double)given[0] * given[0] + (double)given[1] * given[1]);
        const double departure = own->has_pressure ? given[2] - own->ambient : 0;
        if (isnan(speed + departure)) {
            *point = (air_point){0};
            own->holes++;
            continue;
        }
        if (speed > STRONGEST || fabs(departure) > LARGEST_DEPARTURE) {
            return speed > STRONGEST ? "a wind of over 150 m/s"
                                     : "a pressure that is not within 200 hPa of the ambient one";
        }
        *point = (air_point){given[0], given[1], (float)departure, 1};
        own->strongest = speed > own->strongest ? speed : own->strongest;
        own->lowest = given[2] < own->lowest ? given[2] : own->lowest;
    }
    return NULL;
}

static spacings split(double count)
{
    return (spacings){(int32_t)floor(count), (float)(count - floor(count))};
}

mesh mesh_of(const snapshot *one, const chart *places)
{
    const double half_width = (double)(one->x.cells - 1) / 2;
    const double east = remainder(places->x - one->x.origin - one->x.spacing * half_width, 360);
    return (mesh){
        {(int32_t)one->x.cells, split(half_width + east / one->x.spacing), (float)(1 / one->x.spacing)},
        {(int32_t)one->y.cells, split((places->y - one->y.origin) / one->y.spacing), (float)(1 / one->y.spacing)},
        split(360 / fabs(one->x.spacing)),
        fabs(one->x.spacing) * ((double)one->x.cells + 0.01) > 360};
}
