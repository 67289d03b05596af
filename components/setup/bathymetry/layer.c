/* Opens one file of relief, and refuses values that cannot be elevations. */
#include "layer.h"

#include <string.h>

static const double HIGHEST_RELIEF = 3e4; /* m, up or down, on any planet; -32768 is a marker */

static shoal_status check_values(shoal_instance *self, const layer *sheet)
{
    const shoal_resampler *source = sheet->source;
    const char *path = layer_path(sheet);
    const shoal_coverage found = shoal_resampler_coverage(source);
    const double furthest = fabs(sheet->scale) * (-found.lowest > found.highest ? found.lowest : found.highest);
    if (shoal_resampler_raster(source)->frames) {
        return shoal_refuse(
            self, shoal_resampler_file(source), "%s is a displacement in time; name it in displacement.file%s", path,
            strstr(shoal_resampler_raster(source)->format, "type 1") ? ", or set `columns` to those of x, y and z"
                                                                     : "");
    }
    if (found.valid && fabs(furthest) > HIGHEST_RELIEF) {
        return shoal_refuse(self, shoal_resampler_file(source),
                            "%s holds %g m, which is no relief; if that marks missing values, declare it in the file, "
                            "and otherwise correct the file's unit or set `unit`",
                            path, furthest);
    }
    return SHOAL_OK;
}

/* Many files call their elevations "depth" too, but those are mostly negative. */
static shoal_status check_sign(shoal_instance *self, const layer *sheet)
{
    const shoal_resampler *source = sheet->source;
    const char *name = shoal_raster_notes_of(shoal_resampler_reader(source), shoal_resampler_raster(source)).variable;
    const shoal_coverage found = shoal_resampler_coverage(source);
    if (!name || !strcasestr(name, "depth") || sheet->scale < 0 || shoal_value_member(sheet->options, "positive") ||
        !(found.highest > -found.lowest)) {
        return SHOAL_OK;
    }
    return shoal_refuse(self, shoal_resampler_file(source),
                        "%s calls its values \"%s\", and they reach +%g; set `positive` to \"down\" if they are "
                        "depths, or to \"up\" if they are elevations",
                        layer_path(sheet), name, found.highest);
}

shoal_status layer_open(shoal_instance *self, const shoal_value *options, layer *sheet)
{
    const char *unit = shoal_value_member(options, "unit") ? shoal_value_text(options, "unit") : NULL;
    double metres = 1;
    if (unit && !(shoal_unit_convert(self, unit, "m", &metres) && metres > 0)) {
        return shoal_refuse(self, shoal_value_member(options, "unit"),
                            "\"%s\" is no length; give one such as \"m\", \"ft\" or \"fathom\"", unit);
    }
    SHOAL_TRY(shoal_resampler_open(self, options, unit != NULL, &sheet->source));
    if (shoal_service_find(self, "mask").table) { /* the relief may end where the active cells do */
        shoal_raster_interpolate(shoal_resampler_reader(sheet->source), shoal_resampler_raster(sheet->source),
                                 SHOAL_SKIRTING_HOLES);
    }
    const bool down = shoal_value_member(options, "positive") ? shoal_value_is(options, "positive", "down")
                                                              : shoal_resampler_raster(sheet->source)->positive_down;
    sheet->self = self;
    sheet->options = options;
    sheet->scale = down ? -metres : metres;
    sheet->offset = shoal_value_number(options, "offset");
    sheet->blend = shoal_value_member(options, "blend") ? shoal_value_number(options, "blend") : 0;
    SHOAL_TRY(check_values(self, sheet));
    return check_sign(self, sheet);
}

void layer_report(shoal_instance *self, const layer *sheet)
{
    const char *unit = shoal_value_member(sheet->options, "unit") ? shoal_value_text(sheet->options, "unit") : NULL;
    const char *suffix = shoal_instance_format(self, " m%s%s%s",
                                               sheet->scale < 0 ? ", from depths"
                                               : unit           ? ", from heights"
                                                                : "",
                                               unit ? " in " : "", unit ? unit : "");
    shoal_resampler_report(
        sheet->source, &(shoal_raster_use){sizeof(shoal_raster_use), sheet->scale, sheet->offset, .suffix = suffix});
}
