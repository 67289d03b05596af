#include "sounding.h"

#include "scheme.h"

#include <math.h>

static const double GRAVITY = 9.81;
static const double HEAT_CAPACITY = 1005;
static const double DRY_CONSTANT = 287.05;
static const double VAPOUR_CONSTANT = 461.5;
static const double REFERENCE_PRESSURE = 1e5;

/* The vapour's pressure at saturation is Tetens': 610.78 Pa times exp(factor (T - 273.15) / (T - offset)). */
static const struct {
    double factor, offset, latent_heat;
} SURFACES[] = {[OVER_WATER] = {17.27, 35.85, 2.501e6}, [OVER_ICE] = {21.875, 7.66, 2.834e6}};

double sounding_saturation(const sounded_level *air, water_surface surface)
{
    const double partial = 610.78 * exp(SURFACES[surface].factor * (air->temperature - FREEZING_POINT) /
                                        (air->temperature - SURFACES[surface].offset));
    return 0.622 * partial / (air->pressure - partial);
}

double sounding_evaporation(const sounded_level *air, water_surface surface)
{
    const double heat = SURFACES[surface].latent_heat;
    const double resistance =
        air->density * heat * heat / (VAPOUR_CONSTANT * AIR_CONDUCTIVITY * air->temperature * air->temperature) +
        1 / (AIR_DIFFUSIVITY * sounding_saturation(air, surface));
    return 2 * M_PI * air->density / resistance;
}

static double entry_of(const shoal_value *sounding, int index, const char *key)
{
    return shoal_value_number(shoal_value_item(sounding, index), key);
}

/* Between the entry `index` and the next. */
static double value_at(const shoal_value *sounding, int index, const char *key, double height)
{
    const double low = entry_of(sounding, index, "height");
    const double share = (height - low) / (entry_of(sounding, index + 1, "height") - low);
    return (1 - share) * entry_of(sounding, index, key) + share * entry_of(sounding, index + 1, key);
}

/* How far the Exner function falls from that entry up to a height, in dry hydrostatic balance. */
static double exner_drop(const shoal_value *sounding, int index, double height)
{
    const double low = entry_of(sounding, index, "theta");
    const double growth = value_at(sounding, index, "theta", height) / low - 1;
    return GRAVITY / HEAT_CAPACITY * (height - entry_of(sounding, index, "height")) / low *
           (growth == 0 ? 1 : log1p(growth) / growth);
}

/* `exner` is that of the entry `index`. */
static sounded_level level_at(const shoal_value *sounding, int index, double exner, double height)
{
    exner -= exner_drop(sounding, index, height);
    const double pressure = REFERENCE_PRESSURE * pow(exner, HEAT_CAPACITY / DRY_CONSTANT);
    const double temperature = value_at(sounding, index, "theta", height) * exner;
    return (sounded_level){height,
                           temperature,
                           pressure,
                           pressure / (DRY_CONSTANT * temperature),
                           value_at(sounding, index, "vapour", height),
                           shoal_value_item(sounding, index + 1)};
}

static shoal_status check_level(shoal_instance *self, const sounded_level *air)
{
    const float saturation = (float)sounding_saturation(air, OVER_WATER);
    if (saturation > 0 && saturation < 1) {
        return SHOAL_OK;
    }
    return shoal_refuse(self, air->entry, "at %g m, the air would have %.0f K, and be too %s for cloud; check theta",
                        air->height, air->temperature, air->temperature > FREEZING_POINT ? "hot" : "cold");
}

static shoal_status check_heights(shoal_instance *self, const shoal_value *sounding, double top)
{
    const int count = shoal_value_count(sounding);
    for (int k = 1; k < count; k++) {
        if (entry_of(sounding, k, "height") <= entry_of(sounding, k - 1, "height")) {
            return shoal_refuse(self, shoal_value_item(sounding, k),
                                "is no higher than the one before; list them upward");
        }
    }
    return entry_of(sounding, 0, "height") == 0 && entry_of(sounding, count - 1, "height") >= top
               ? SHOAL_OK
               : shoal_refuse(self, sounding, "spans %g to %g m; make it start at 0, and reach the top, at %g m",
                              entry_of(sounding, 0, "height"), entry_of(sounding, count - 1, "height"), top);
}

shoal_status sounding_read(shoal_instance *self, shoal_axis heights, sounded_level *levels)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *sounding = shoal_value_member(options, "sounding");
    SHOAL_TRY(check_heights(self, sounding, shoal_value_number(options, "top")));
    double exner =
        pow(shoal_value_number(options, "surface_pressure") / REFERENCE_PRESSURE, DRY_CONSTANT / HEAT_CAPACITY);
    for (int level = 0, below = 0; level < heights.cells; level++) {
        const double height = shoal_axis_centre(heights, level);
        for (; below + 2 < shoal_value_count(sounding) && entry_of(sounding, below + 1, "height") < height; below++) {
            exner -= exner_drop(sounding, below, entry_of(sounding, below + 1, "height"));
        }
        levels[level] = level_at(sounding, below, exner, height);
        if (level == 0 && 2 * height < entry_of(sounding, 1, "height")) {
            levels->entry = shoal_value_item(sounding, 0);
        }
        SHOAL_TRY(check_level(self, &levels[level]));
    }
    return SHOAL_OK;
}
