/* Which keys go with which type of side. */
#include "boundary.h"

static shoal_status check_no_table_keys(shoal_instance *self, const shoal_value *options)
{
    static const char *const keys[] = {"column", "unit", "zone", "time_unit", "missing", "detide"};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, keys[k]), "a sea's file is no table"));
    }
    return SHOAL_OK;
}

shoal_status side_check_keys(shoal_instance *self, const shoal_value *options, side_kind kind)
{
    const shoal_value *source = shoal_value_member(options, "source");
    if (source && kind != SEA) {
        return shoal_refuse(self, source,
                            "only a side that a component supplies has this; remove it, or set type = \"sea\"");
    }
    const shoal_value *ramp = shoal_value_member(options, "ramp");
    if (ramp && kind != TIDE && kind != SEA) {
        return shoal_refuse(self, ramp, "only a tide has this, or a supplied sea; remove it, or set type = \"tide\"");
    }
    static const char *const tides_own[] = {"constituents", "at",     "level", "atlas",
                                            "fort15",       "fort14", "epoch", "reach"};
    for (size_t k = 0; kind != TIDE && k < sizeof tides_own / sizeof *tides_own; k++) {
        if (shoal_value_member(options, tides_own[k])) {
            return shoal_refuse(self, shoal_value_member(options, tides_own[k]),
                                "only a tide has this; remove it, or set type = \"tide\"");
        }
    }
    const shoal_value *discharge = shoal_value_member(options, "discharge");
    if (discharge && kind != DISCHARGE) {
        return shoal_refuse(self, discharge,
                            "only a side that passes a discharge has this; remove it, or set type = \"discharge\"");
    }
    if (kind == LEVEL && !shoal_value_member(options, "file")) {
        return shoal_refuse(self, options,
                            "a side of the type \"level\" needs a record; write { type = \"level\"; file = "
                            "\"level.csv\"; }");
    }
    if (kind == LEVEL || kind == DISCHARGE) {
        return SHOAL_OK;
    }
    if (kind == SEA && shoal_value_member(options, "file")) {
        return check_no_table_keys(self, options);
    }
    SHOAL_TRY(kind == TIDE || kind == WAVE ? SHOAL_OK : shoal_series_check_options(self, options));
    return kind == TIDE || (kind == WAVE) == (shoal_value_member(options, "file") != NULL)
               ? SHOAL_OK
               : shoal_refuse(
                     self, options,
                     "only a wave, a tide or a sea has a file, or a level or a discharge, and a wave needs one; write "
                     "{ type = \"wave\"; file = \"level.csv\"; }");
}
