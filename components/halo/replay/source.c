/* Finds a file's variables, and what they mean. */
#include "lib/sea_names.h"
#include "replay.h"

#include <shoal/kit/schedule.h>
#include <string.h>

static const struct {
    const char *option, *names;
} KINDS[PARTS] = {{"variable", LEVEL_NAMES}, {"flow_x", FLOW_X_NAMES}, {"flow_y", FLOW_Y_NAMES}};

const char *source_advice(shoal_instance *self, const source *from, const char *keys)
{
    return from->options ? shoal_instance_format(self, "set %s.%s", shoal_instance_name(self), keys)
                         : shoal_instance_format(self, "give the side source = \"replay\" and set replay.%s", keys);
}

static shoal_raster_notes notes_of(const shoal_resampler *file)
{
    return shoal_raster_notes_of(shoal_resampler_reader(file), shoal_resampler_raster(file));
}

static shoal_status begin(shoal_instance *self, source *from, int part)
{
    const shoal_raster_request request = {.file = from->file,
                                          .variable = shoal_value_member(from->options, KINDS[part].option),
                                          .plain = part != LEVEL,
                                          .names = KINDS[part].names};
    shoal_service reader;
    SHOAL_TRY(shoal_service_demand(self, "raster", 0, &reader));
    return shoal_resampler_begin_with(self, reader, &request, &from->variables[part]);
}

static shoal_status check_times(shoal_instance *self, const source *from)
{
    if (from->frames < 2) {
        return shoal_refuse(self, from->file, "%s does not have its %s at two times or more; give a run's frames",
                            source_path(from), from->notes.variable);
    }
    const double slack = 1e-3; /* to which the times are rounded */
    const double first = source_time(from, 0);
    const double last = source_time(from, from->frames - 1);
    const double end = shoal_clock_end(self);
    if (first <= slack && last >= end - slack) {
        return SHOAL_OK;
    }
    const char *mend =
        first > slack ? shoal_instance_format(self, "%sset shift = %.10g to start with its first frame",
                                              from->notes.calendar ? "move time.start, or " : "", from->shift - first)
        : last > 0    ? shoal_instance_format(self, "lower time.end to %.10g s, or give a longer file", last)
                      : "move time.start, raise shift, or give a longer file";
    return shoal_refuse(self, from->file, "%s runs from %s%s, which does not cover the run's %s; %s", source_path(from),
                        shoal_describe_span(self, first, last), from->shift != 0 ? " with its shift" : "",
                        shoal_describe_span(self, 0, end), mend);
}

static shoal_status open_level(shoal_instance *self, source *from, const shoal_sea_side *side)
{
    SHOAL_TRY(begin(self, from, LEVEL));
    const shoal_raster *raster = shoal_resampler_raster(from->variables[LEVEL]);
    if (raster->lacking) {
        return shoal_refuse(self, from->file,
                            "%s has no water level under a name that Shoal knows; save eta, or %s to one of these: %s",
                            source_path(from), source_advice(self, from, "variable"), raster->variables);
    }
    const shoal_value *sea_level = shoal_value_member(from->options, "sea_level");
    const shoal_value *air = shoal_value_member(from->options, "includes_air");
    from->notes = notes_of(from->variables[LEVEL]);
    from->notes.variable = from->notes.variable ? from->notes.variable : "level";
    from->frames = raster->times ? raster->frames : 0;
    from->scales[LEVEL] = 1;
    from->sea_level = sea_level                   ? shoal_value_number(sea_level, NULL)
                      : from->notes.has_sea_level ? from->notes.sea_level
                                                  : side->sea_level;
    from->includes_air = air ? shoal_value_flag(air, NULL) : from->notes.includes_air;
    SHOAL_TRY(side->has_air ? SHOAL_OK : shoal_refuse_idle(self, air, "the run has no storm or weather"));
    return check_times(self, from);
}

/* The unit tells a discharge from a velocity. */
static shoal_status find_form(shoal_instance *self, source *from, int part, shoal_sea_form *form)
{
    const shoal_raster *raster = shoal_resampler_raster(from->variables[part]);
    const shoal_raster *level = shoal_resampler_raster(from->variables[LEVEL]);
    const char *name = notes_of(from->variables[part]).variable;
    const char *unit = raster->unit ? raster->unit : "";
    if (raster->frames != level->frames || !raster->times ||
        memcmp(raster->times, level->times, (size_t)level->frames * sizeof *level->times) != 0) {
        return shoal_refuse(self, from->file, "%s has %s at other times than %s; bring them to the same times",
                            source_path(from), name, from->notes.variable);
    }
    flow_unit found;
    if (!flow_unit_read(self, unit, &found)) {
        return shoal_refuse(self, from->file,
                            "%s gives %s in \"%s\", which is neither a velocity nor a discharge for each metre of "
                            "width; correct its units to such as m/s or m2/s, or %s",
                            source_path(from), name, unit, source_advice(self, from, KINDS[part].option));
    }
    from->scales[part] = found.scale;
    *form = found.is_velocity ? SHOAL_SEA_VELOCITY : SHOAL_SEA_DISCHARGE;
    return SHOAL_OK;
}

static shoal_status take_flow(shoal_instance *self, source *from)
{
    shoal_sea_form other = SHOAL_SEA_LEVEL;
    SHOAL_TRY(find_form(self, from, FLOW_X, &from->form));
    SHOAL_TRY(find_form(self, from, FLOW_Y, &other));
    const shoal_raster_notes x = notes_of(from->variables[FLOW_X]);
    const shoal_raster_notes y = notes_of(from->variables[FLOW_Y]);
    if (other != from->form || strcmp(x.variable, y.variable) == 0 || (x.along && y.along && x.along != y.along)) {
        return shoal_refuse(self, from->file, "%s and %s in %s are not the two parts of one flow; %s", x.variable,
                            y.variable, source_path(from), source_advice(self, from, "flow_x and flow_y"));
    }
    from->parts = PARTS;
    from->along = flow_axes_of(shoal_value_member(from->options, "flow_axes"), x);
    return SHOAL_OK;
}

static shoal_status check_no_flow_options(shoal_instance *self, const source *from)
{
    static const char *const keys[] = {"flow_x", "flow_y", "flow_axes"};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(from->options, keys[k]), "only the level is used"));
    }
    return SHOAL_OK;
}

shoal_status source_open(shoal_instance *self, source *from, const shoal_sea_side *side)
{
    const shoal_value *use = shoal_value_member(from->options, "use");
    SHOAL_TRY(open_level(self, from, side));
    from->parts = 1;
    from->form = shoal_value_is(use, NULL, "incoming") ? SHOAL_SEA_INCOMING : SHOAL_SEA_LEVEL;
    if (use && !shoal_value_is(use, NULL, "flow")) {
        return check_no_flow_options(self, from);
    }
    SHOAL_TRY(begin(self, from, FLOW_X));
    SHOAL_TRY(begin(self, from, FLOW_Y));
    const shoal_raster *x = shoal_resampler_raster(from->variables[FLOW_X]);
    const shoal_raster *y = shoal_resampler_raster(from->variables[FLOW_Y]);
    if (x->lacking && y->lacking && !use) {
        return check_no_flow_options(self, from);
    }
    if (x->lacking || y->lacking) {
        return shoal_refuse(self, from->file,
                            "%s has no flow along %s under a name that Shoal knows; save hu and hv, or %s to two of "
                            "these: %s",
                            source_path(from), x->lacking ? "x" : "y", source_advice(self, from, "flow_x and flow_y"),
                            (x->lacking ? x : y)->variables);
    }
    return take_flow(self, from);
}

void source_close(source *from)
{
    for (int part = 0; part < PARTS; part++) {
        shoal_resampler_close(from->variables[part]);
        from->variables[part] = NULL;
    }
}
