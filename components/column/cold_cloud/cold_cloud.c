/* The columns of lib/columns.c, with the scheme in cold_kernels.c. */
#include "cold_scheme.h"
#include "column/lib/columns.h"

#include <math.h>

static const double COLDEST = 150;     /* K. The coldest tropopause has about 180 */
static const double MOST_CLOUD = 0.01; /* kg/kg, of vapour beyond saturation */
static const double FUSION_HEAT = 3.33e5;

SHOAL_EXPORT shoal_hook cold_cloud_create;
SHOAL_EXPORT shoal_view cold_cloud_view_frozen, cold_cloud_view_graupel;

/* <D^power> at a scale of 1. */
static double moment(double shape, double power)
{
    return tgamma(shape + 1 + power) / tgamma(shape + 1);
}

static frozen_rates rates_of(particle_kind kind, level_air air)
{
    const double speed = (double)kind.speed_factor * air.thinness;
    const double power = kind.speed_power;
    return (frozen_rates){
        {(float)(speed * moment(kind.shape, power)), (float)(speed * moment(kind.shape + kind.mass_power, power))},
        (float)(WIND_VENTILATION * sqrt(speed / AIR_VISCOSITY) * moment(kind.shape, (power + 3) / 2)),
        (float)(kind.riming * M_PI / 4 * air.density * speed * moment(kind.shape, power + 2))};
}

static cold_air cold_air_of(const sounded_level *sounded, level_air air)
{
    const double celsius = sounded->temperature - FREEZING_POINT;
    cold_air cold = {.celsius = (float)celsius};
    if (celsius < 0) {
        cold.saturation = (float)sounding_saturation(sounded, OVER_ICE);
        cold.sublimation = (float)sounding_evaporation(sounded, OVER_ICE);
        cold.nuclei = (float)(fmin(5 * exp(-0.304 * celsius), 5e5) / sounded->density);
        cold.freezing = (float)(100 * expm1(-0.66 * fmax(celsius, ALL_FREEZES)) / 1000);
        cold.splinters = (float)(3.5e8 * fmax(1 - fabs(celsius + 5) / 2.5, 0));
        cold.stickiness = (float)(0.2 * exp(0.08 * celsius));
    } else {
        cold.melting = (float)(2 * M_PI * AIR_CONDUCTIVITY * celsius / FUSION_HEAT);
    }
    for (int k = 0; k < FROZEN_SPECIES; k++) {
        cold.rates[k] = rates_of(kind_of(species_of(k)), air);
    }
    return cold;
}

static void cap_humidity(sounded_level *air, double cap)
{
    const double saturation = sounding_saturation(air, air->temperature < FREEZING_POINT ? OVER_ICE : OVER_WATER);
    air->vapour = isnan(cap) ? air->vapour : fmin(air->vapour, cap * saturation);
}

static shoal_status check_level(shoal_instance *self, const sounded_level *air)
{
    const double saturation = sounding_saturation(air, OVER_WATER);
    if (air->temperature < COLDEST) {
        return shoal_refuse(self, air->entry,
                            "at %g m, the air would be colder than %g K; raise theta, which is the potential "
                            "temperature, or lower the top",
                            air->height, COLDEST);
    }
    if (air->vapour > saturation + MOST_CLOUD) {
        return shoal_refuse(self, air->entry,
                            "at %g m, %.3g g/kg of vapour in air that holds %.3g would make over %g g/kg of cloud; "
                            "give less, or set humidity_cap",
                            air->height, 1e3 * air->vapour, 1e3 * saturation, 1e3 * MOST_CLOUD);
    }
    return SHOAL_OK;
}

/* A thin layer over hot ground may be the lighter, so this allows for a hundredth. */
static shoal_status check_layering(shoal_instance *self, const sounded_level *lowest, const sounded_level *air)
{
    for (const sounded_level *below = lowest; below < air; below++) {
        if (air->density > 1.01 * below->density) {
            return shoal_refuse(self, air->entry,
                                "the air at %g m would be heavier than that at %g m; let theta fall less with height",
                                air->height, below->height);
        }
    }
    return SHOAL_OK;
}

shoal_status cold_cloud_create(shoal_instance *self)
{
    SHOAL_TRY(columns_create(self, COLD_FIELDS));
    columns *state = shoal_instance_state(self);
    const size_t levels = (size_t)state->scheme.levels;
    const level_air *airs = state->scheme.air.host;
    cold_air *cold = shoal_instance_allocate(self, levels, sizeof *cold);
    state->scheme.cold_air = (shoal_array){cold, levels * sizeof *cold, 0};
    for (size_t level = 0; level < levels; level++) {
        cap_humidity(&state->sounding[level], shoal_value_number(shoal_instance_options(self), "humidity_cap"));
        SHOAL_TRY(check_level(self, &state->sounding[level]));
        SHOAL_TRY(check_layering(self, state->sounding, &state->sounding[level]));
        cold[level] = cold_air_of(&state->sounding[level], airs[level]);
    }
    cold[0].nuclei = cold[0].sublimation = 0; /* since its vapour is fixed */
    return SHOAL_OK;
}

void cold_cloud_view_frozen(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count, double *values)
{
    columns_sum(self, tile, i, j, count, values, ICE_MASS, GRAUPEL_MASS);
}

void cold_cloud_view_graupel(const shoal_instance *self, const shoal_tile *tile, int i, int j, int count,
                             double *values)
{
    columns_sum(self, tile, i, j, count, values, GRAUPEL_MASS, GRAUPEL_MASS);
}
