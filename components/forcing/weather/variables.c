#include "variables.h"

#include <math.h>
#include <shoal/kit/text.h>

static const double LARGEST_DEPARTURE = 20000; /* Pa */
static const double STRONGEST_WIND = 150;      /* m/s */

static const struct {
    const char *option, *unit, *names;
} KINDS[QUANTITIES] = {
    {"wind_u", "m/s",
     "u10 10u u10m uas uwnd wind_u u_wind ugrd10m UGRD_10maboveground u-component_of_wind_height_above_ground "
     "eastward_wind x_wind grid_eastward_wind"},
    {"wind_v", "m/s",
     "v10 10v v10m vas vwnd wind_v v_wind vgrd10m VGRD_10maboveground v-component_of_wind_height_above_ground "
     "northward_wind y_wind grid_northward_wind"},
    {"pressure", "Pa",
     "msl mslp slp psl prmsl prmslmsl PRMSL_meansealevel Pressure_reduced_to_MSL_msl "
     "air_pressure_at_mean_sea_level air_pressure_at_sea_level pressure air_pressure"},
};

/* Common spellings that UDUNITS lacks, or takes for something else. */
static const char *respelt(const char *unit)
{
    return shoal_word_is_among(unit, "m/s m/sec ms-1 ms^-1 ms**-1 mps") ? "m/s"
           : shoal_word_is_among(unit, "mph")                           ? "mi/h"
           : shoal_word_is_among(unit, "kph kmh km/h")                  ? "km/h"
                                                                        : unit;
}

/* No wind's extreme is just such a number. */
static bool is_marker(double value)
{
    return fabs(value) == 99 || fabs(fabs(value) - 99.9) < 1e-4 || fabs(fabs(value) - 99.99) < 1e-4;
}

/* Without a unit, a pressure tells its own by its size. */
static shoal_status find_scale(const series *all, const shoal_resampler *source, series_part *part)
{
    shoal_instance *self = all->self;
    const quantity_kind kind = kind_of(all);
    const shoal_coverage survey = shoal_resampler_coverage(source);
    const char *given = shoal_resampler_raster(source)->unit;
    const bool hectopascals = kind == PRESSURE && survey.lowest > 800 && survey.highest < 1100;
    const char *unit = given ? respelt(given) : hectopascals ? "hPa" : KINDS[kind].unit;
    if (!shoal_unit_convert(self, unit, KINDS[kind].unit, &part->scale)) {
        return shoal_refuse(
            self, shoal_resampler_file(source),
            "%s gives its %s in \"%s\", which cannot be converted to %s; correct its units, or name another variable",
            shoal_value_text(shoal_resampler_file(source), NULL), kind == PRESSURE ? "pressure" : "wind", unit,
            KINDS[kind].unit);
    }
    const bool has_marker = kind != PRESSURE && (is_marker(survey.lowest) || is_marker(survey.highest));
    part->offset = kind == PRESSURE && part->scale * survey.highest > LARGEST_DEPARTURE ? -all->subject.datum : 0;
    const double farthest =
        fmax(fabs(part->scale * survey.lowest + part->offset), fabs(part->scale * survey.highest + part->offset));
    if (has_marker || farthest > (kind == PRESSURE ? LARGEST_DEPARTURE : STRONGEST_WIND)) {
        return shoal_refuse(self, shoal_resampler_file(source),
                            "%s has a %s of %g to %g %s, which is not one at sea level; correct its units or its fill "
                            "value, or name another variable",
                            shoal_value_text(shoal_resampler_file(source), NULL),
                            kind == PRESSURE ? "pressure" : "wind", survey.lowest, survey.highest, unit);
    }
    return SHOAL_OK;
}

series_subject variable_describe(const shoal_instance *self, quantity_kind kind)
{
    return (series_subject){.noun = KINDS[kind].option,
                            .names = KINDS[kind].names,
                            .height = 10,
                            .named = shoal_value_member(shoal_instance_options(self), KINDS[kind].option),
                            .index = (int)kind,
                            .is_vector = kind != PRESSURE,
                            .long_step = shoal_value_number(shoal_instance_options(self), "longest_gap"),
                            .understand = find_scale};
}

shoal_status variable_open(shoal_instance *self, const file_list *files, quantity_kind kind, double ambient_pressure,
                           series *all)
{
    series_subject subject = variable_describe(self, kind);
    subject.datum = ambient_pressure;
    SHOAL_TRY(series_open(self, files, subject, all));
    if (kind == PRESSURE && all->survey.valid < all->survey.values) {
        return shoal_refuse(self, files->option,
                            "%s lacks some pressures over the grid; fill them in, or give a wider file", files->name);
    }
    return all->parts ? series_sort(all) : SHOAL_OK;
}
