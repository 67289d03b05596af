/* From a request and its options to the settings by which a file is read. */
#include "options/options.h"
#include "series/series.h"

#include <shoal/kit/text.h>

#define LEVELS "gageheight stage height wl value sealevel"
#define NO_LEVELS "discharge flow streamflow rain rainfall pressure temperature temp salinity speed below"
#define MEASURED_LEVELS "eta level waterlevel residual surface verified preliminary " LEVELS
#define NO_CURRENTS "level eta stage height depth discharge direction dir temperature wind wspd gust"

const shoal_series_quantity *series_quantity_of(shoal_series_kind kind)
{
    static const shoal_series_quantity all[] = {
        [SHOAL_SERIES_LEVEL] = {"level", "m", MEASURED_LEVELS, NO_LEVELS, -999, 999},
        [SHOAL_SERIES_TIDE] = {"level", "m",
                               "predicted prediction tide eta level waterlevel verified preliminary " LEVELS, NO_LEVELS,
                               -999, 999},
        [SHOAL_SERIES_DISCHARGE] = {"discharge", "m3/s", "discharge flow q streamflow value",
                                    "level stage height temperature velocity", -1e7, 1e7},
        [SHOAL_SERIES_RAIN] = {"rate", "m/s", "rain rate rainfall precipitation value",
                               "level stage discharge temperature", -1e-30, 1e-2},
        [SHOAL_SERIES_ELEVATION] = {"level", "m", MEASURED_LEVELS, NO_LEVELS, -999, 9000},
        [SHOAL_SERIES_SPEED] = {"speed", "m/s", "speed currentspeed seawaterspeed spd cspd spd01 magnitude velocity",
                                NO_CURRENTS " u v east eastward north northward", -1e-30, 30},
        [SHOAL_SERIES_EASTWARD] = {"eastward current", "m/s",
                                   "u east eastward ucur uvelocity eastvelocity eastwardvelocity velocityeast "
                                   "eastwardcurrent eastwardseawatervelocity",
                                   NO_CURRENTS " speed spd v north northward", -30, 30},
        [SHOAL_SERIES_NORTHWARD] = {"northward current", "m/s",
                                    "v north northward vcur vvelocity northvelocity northwardvelocity velocitynorth "
                                    "northwardcurrent northwardseawatervelocity",
                                    NO_CURRENTS " speed spd u east eastward", -30, 30},
    };
    return &all[kind];
}

static bool is_complete(const shoal_series_quantity *quantity)
{
    return quantity && quantity->word && quantity->unit && quantity->names && quantity->others;
}

shoal_status series_settings_of(shoal_instance *self, const shoal_series_request *request, series_settings *settings)
{
    const shoal_value *options = request->options;
    const shoal_value *file = request->file ? request->file : option_find(options, "file");
    const shoal_value *detide = option_find(options, "detide");
    const bool other = request->kind == SHOAL_SERIES_OTHER || request->kind > SHOAL_SERIES_NORTHWARD;
    *settings = (series_settings){.option = file,
                                  .path = request->path ? request->path : shoal_value_text(file, NULL),
                                  .column = request->column ? request->column : option_find(options, "column"),
                                  .place = request->place,
                                  .places = request->places,
                                  .unit = option_find(options, "unit"),
                                  .time_unit = option_find(options, "time_unit"),
                                  .zone = option_find(options, "zone"),
                                  .missing = option_find(options, "missing"),
                                  .detide = shoal_value_flag(detide, NULL) ? detide : NULL,
                                  .shift = option_number(options, "shift", 0),
                                  .offset = option_number(options, "offset", 0),
                                  .kind = request->kind == SHOAL_SERIES_ELEVATION ? SHOAL_SERIES_LEVEL : request->kind,
                                  .quantity = other ? request->quantity : series_quantity_of(request->kind),
                                  .longitude = request->longitude};
    if (!is_complete(settings->quantity)) {
        return shoal_fail(self, "a series of the kind SHOAL_SERIES_OTHER needs a quantity; set all its members");
    }
    return settings->detide && !series_is_level(settings->kind) && !series_is_current(settings->kind)
               ? shoal_refuse(self, detide, "only a water level has its tide removed, or a current; leave this out")
               : SHOAL_OK;
}

shoal_status shoal_series_check_options(shoal_instance *self, const shoal_value *options)
{
    const shoal_value *idle = option_number(options, "shift", 0) != 0 ? option_find(options, "shift") : NULL;
    for (int k = 0; k < shoal_value_count(options); k++) {
        const shoal_value *member = shoal_value_item(options, k);
        idle =
            shoal_word_is_among(shoal_value_key(member), "unit column time_unit zone missing detide") ? member : idle;
    }
    return option_find(options, "file") || !idle
               ? SHOAL_OK
               : shoal_refuse(self, idle,
                              "this is only for a `file`; remove it. A typed value carries its own "
                              "unit, as in \"3 ft\" or \"500 cfs\"");
}
