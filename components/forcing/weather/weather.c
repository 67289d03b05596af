#include "forcing/lib/air_files.h"
#include "turning.h"

#include <shoal/kit/input.h>
#include <shoal/kit/text.h>
#include <string.h>

typedef struct {
    air_files base; /* first, for its hooks */
    quantity quantities[QUANTITIES];
    turning turn;
} weather;

SHOAL_EXPORT shoal_hook weather_create;
SHOAL_EXPORT shoal_brings_hook weather_has_wind;

/* False while it is calm. */
static bool find_outlook(const weather *state, const shoal_grid *grid, double time, outlook *now)
{
    const double strength = air_files_strength(&state->base, time);
    *now = (outlook){.task.how.parts = AIR_BOTH,
                     .u = lattice_at(&state->quantities[WIND_U].values, grid, time),
                     .v = lattice_at(&state->quantities[WIND_V].values, grid, time),
                     .pressure = lattice_at(&state->quantities[PRESSURE].values, grid, time),
                     .sine = lattice_at(&state->turn.sines, grid, 0),
                     .cosine = lattice_at(&state->turn.cosines, grid, 0),
                     .strength = (float)strength,
                     .root = (float)sqrt(strength)};
    return strength > 0;
}

static bool sample(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                   shoal_air_block *block)
{
    outlook now;
    if (!find_outlook(shoal_instance_state(self), grid, time, &now)) {
        return false;
    }
    outlook_fill(&now, shoal_grid_tile_at(grid, 0, 0), cells, block, NULL);
    return true;
}

static shoal_status give(shoal_instance *self, const shoal_grid *grid, double time, bool is_inset, air_given *given)
{
    (void)is_inset;
    weather *state = shoal_instance_state(self);
    outlook now;
    for (int k = 0; k < QUANTITIES; k++) {
        SHOAL_TRY(lattice_send(self, &state->quantities[k].values, grid));
    }
    SHOAL_TRY(lattice_send(self, &state->turn.sines, grid));
    SHOAL_TRY(lattice_send(self, &state->turn.cosines, grid));
    if (find_outlook(state, grid, time, &now)) {
        AIR_GIVE(given, now);
    }
    return SHOAL_OK;
}

/* Their text would be taken for a faulty table. */
static shoal_status refuse_other_formats(shoal_instance *self, const file_list *files)
{
    const char *path = shoal_value_text(files->items->path, NULL);
    char head[2048];
    SHOAL_TRY(shoal_input_head(self, files->items->path, path, head, sizeof head));
    const char *reader = strstr(head, "meteo_on_spiderweb_grid") ? "spiderweb"
                         : strstr(head, "iLong=")                ? "oceanweather"
                                                                 : NULL;
    return reader ? shoal_refuse(self, files->option,
                                 "%s is for the component %s; list that in groups.solve, and set %s.file", path, reader,
                                 reader)
                  : SHOAL_OK;
}

shoal_status weather_has_wind(shoal_instance *self, bool *brings)
{
    file_list files;
    SHOAL_TRY(files_list(self, &files));
    SHOAL_TRY(refuse_other_formats(self, &files));
    return series_find(self, &files, variable_describe(self, WIND_U), brings);
}

static shoal_status read_quantity(shoal_instance *self, weather *state, quantity_kind kind)
{
    const double until = fmin(state->base.onset.until, shoal_clock_end(self));
    quantity *one = &state->quantities[kind];
    SHOAL_TRY(variable_open(self, &state->base.files, kind, air_files_ambient(&state->base), &one->source));
    if (one->source.survey.valid) {
        SHOAL_TRY(series_bridge(&one->source, state->base.onset.from, until, !state->base.is_resumed));
        SHOAL_TRY(quantity_prepare(one));
    }
    if (!one->source.parts) {
        return SHOAL_OK;
    }
    const double held[] = {one->source.frames[0].time, one->source.frames[one->source.count - 1].time};
    return series_check_span(&one->source, held, state->base.onset.from, until);
}

static shoal_status check_variables(shoal_instance *self, const weather *state)
{
    const series *u = &state->quantities[WIND_U].source;
    const series *v = &state->quantities[WIND_V].source;
    const shoal_value *axes = shoal_value_member(shoal_instance_options(self), "wind_axes");
    if (!u->parts != !v->parts || (!u->parts && !state->quantities[PRESSURE].source.parts)) {
        return shoal_refuse(self, state->base.files.option,
                            "%s has no %s under a name that Shoal knows; set wind_u and wind_v, or pressure, to its "
                            "variables: %s",
                            state->base.files.name,
                            u->parts == v->parts ? "wind or pressure" : "second part of the wind",
                            (u->parts ? v : u)->variables);
    }
    const shoal_value *northward = shoal_value_member(shoal_instance_options(self), "wind_v");
    const char *names[] = {u->parts ? notes_of(u->first).variable : NULL,
                           v->parts ? notes_of(v->first).variable : NULL};
    if (names[0] && names[1] && strcmp(names[0], names[1]) == 0) {
        return shoal_refuse(self, northward ? northward : shoal_value_member(shoal_instance_options(self), "wind_u"),
                            "%s would be both parts of the wind; set wind_u and wind_v to two variables", names[0]);
    }
    if (!u->survey.valid != !v->survey.valid) {
        return shoal_refuse(self, state->base.files.option,
                            "%s has no values over the grid for one part of the wind; fetch it again",
                            state->base.files.name);
    }
    for (const listed_file *file = state->base.files.items; file < state->base.files.items + state->base.files.count;
         file++) {
        if (!file->is_used) {
            return shoal_refuse(self, file->path,
                                "%s has neither the wind nor the pressure of the other files; leave it out",
                                shoal_value_text(file->path, NULL));
        }
    }
    if (axes && u->parts && strncmp(shoal_resampler_raster(u->first)->format, "GRIB", strlen("GRIB")) == 0) {
        return shoal_refuse(self, axes, "GRIB always says how its wind lies; leave this out");
    }
    return axes && !u->parts ? shoal_refuse(self, axes, "%s has no wind; leave this out", state->base.files.name)
                             : SHOAL_OK;
}

static shoal_status read_files(shoal_instance *self)
{
    weather *state = shoal_instance_state(self);
    SHOAL_TRY(refuse_other_formats(self, &state->base.files));
    for (int k = 0; k < QUANTITIES; k++) {
        SHOAL_TRY(read_quantity(self, state, (quantity_kind)k));
    }
    SHOAL_TRY(check_variables(self, state));
    ((const shoal_air_service *)state->base.air.table)
        ->lacks(state->base.air.provider, self, !state->quantities[WIND_U].acts, !state->quantities[PRESSURE].acts);
    return state->quantities[WIND_U].acts ? turning_find(&state->quantities[WIND_U].source, &state->turn) : SHOAL_OK;
}

/* It is a warning only if the file has a variable to spare, which may be the one. */
static void tell_lack(shoal_instance *self, const series *all)
{
    const char *second = strchr(all->variables, ',');
    const bool pressure = kind_of(all) == PRESSURE;
    const char *sentence = shoal_instance_format(self, "%s has no %s under a name that Shoal knows, so none acts",
                                                 all->files->name, pressure ? "pressure at sea level" : "wind at 10 m");
    if (second && (!pressure || strchr(second + 1, ','))) {
        shoal_warn(self, all->files->option, "%s; set %s if it is among %s%s", sentence,
                   pressure ? "pressure" : "wind_u and wind_v", all->variables,
                   pressure && strstr(all->variables, "PSFC") ? " (PSFC is that at the ground)" : "");
    } else {
        shoal_say(self, "%s", sentence);
    }
}

static void tell_series(shoal_instance *self, const series *all, shoal_vector_axes along)
{
    static const char *const units[][QUANTITIES] = {
        {" m/s of wind along x", " m/s of wind along y", " Pa from the ambient"},
        {" m/s of wind toward the east", " m/s of wind toward the north", " Pa from the ambient"},
        {" m/s of wind along the file's x", " m/s of wind along the file's y", " Pa from the ambient"}};
    const file_list *files = all->files;
    const char *variable = notes_of(all->first).variable;
    series_report(all, 1, units[along][kind_of(all)]);
    if (all->repeated && kind_of(all) != WIND_V) {
        shoal_say(self, "%s has %lld times of its %s twice; the file that begins later counts", files->name,
                  (long long)all->repeated, kind_of(all) == PRESSURE ? "pressure" : "wind");
    }
    if (kind_of(all) == WIND_U && all->survey.valid < all->survey.values) {
        shoal_warn(
            self, files->option,
            "%s has no wind at %.3g%% of its points over the grid, and it is calm among them; if they are at sea, "
            "fill them in or give a wider file",
            files->name, 100 - 100 * (double)all->survey.valid / (double)all->survey.values);
    }
    if (kind_of(all) == PRESSURE && variable && shoal_word_is_among(variable, "PSFC sp ps pressfc PRES_surface")) {
        shoal_warn(
            self, files->option,
            "%s is the pressure at the ground, so high coasts will raise the sea beside them; reduce it to sea level",
            variable);
    }
}

static shoal_status tell(shoal_instance *self)
{
    const weather *state = shoal_instance_state(self);
    double spanned = 0;
    for (const quantity *one = state->quantities; one < state->quantities + QUANTITIES; one++) {
        if (one->acts) {
            tell_series(self, &one->source, state->turn.along);
            spanned = fmax(spanned, one->source.survey.spanned);
        } else if (kind_of(&one->source) != WIND_V && !one->source.parts) {
            tell_lack(self, &one->source);
        }
    }
    if (spanned == 0) {
        shoal_warn(self, state->base.files.option,
                   "%s never touches the grid, so it does nothing; check the extents of both", state->base.files.name);
    } else if (spanned < 0.999 && shoal_grid_at(self, 0)->dimensions == 2) {
        shoal_warn(self, state->base.files.option,
                   "%s covers %.3g%% of the grid, and the rest is calm; give a wider file", state->base.files.name,
                   100 * spanned);
    }
    return SHOAL_OK;
}

static shoal_status hold(shoal_instance *self, double time)
{
    weather *state = shoal_instance_state(self);
    for (int k = 0; k < QUANTITIES; k++) {
        SHOAL_TRY(quantity_advance(&state->quantities[k], time));
    }
    return SHOAL_OK;
}

static void close_files(shoal_instance *self)
{
    weather *state = shoal_instance_state(self);
    for (int k = 0; k < QUANTITIES; k++) {
        quantity_close(&state->quantities[k]);
    }
    turning_close(&state->turn);
}

shoal_status weather_create(shoal_instance *self)
{
    static const air_format format = {
        sample,
        NULL,
        give,
        read_files,
        tell,
        hold,
        close_files,
        ". If Shoal 1.0.0 began the run and misread the file, as the changelog tells, start over with --fresh"};
    shoal_instance_new_state(self, sizeof(weather));
    return air_files_join(self, &format, shoal_value_member(shoal_instance_options(self), "until"));
}
