/* The air of a spiderweb. Its eye moves evenly between two times, and the rings go with it. */
#include "service.h"
#include "web.h"

static const double RADIANS = M_PI / 180;

SHOAL_EXPORT shoal_hook spiderweb_create;

/* False while it is calm. An empty snapshot has no weight, and no place. */
static bool find_web(const shoal_instance *self, const shoal_grid *grid, double time, web *now)
{
    const spiderweb *state = shoal_instance_state(self);
    const reel *all = state->source.reels;
    const shoal_onset *onset = &state->source.base.onset;
    if (!all->held[1] || time > onset->until) {
        return false;
    }
    const snapshot *pair = all->snapshots + all->first;
    const double later = reel_share(all, time);
    const double present = !pair[0].is_empty * (1 - later) + !pair[1].is_empty * later;
    const double moved = pair[0].is_empty ? 1 : pair[1].is_empty ? 0 : later;
    const snapshot *from = &pair[pair[0].is_empty];
    const snapshot *to = &pair[!pair[1].is_empty];
    const web_form *form = &state->form;
    const chart *places = &state->source.charts[grid->index];
    const double way = to->x.origin - from->x.origin;
    const double east = places->x - from->x.origin - moved * (form->in_degrees ? remainder(way, 360) : way);
    const double north = places->y - from->y.origin - moved * (to->y.origin - from->y.origin);
    const double halfway = (places->y - north / 2) * RADIANS;
    *now = (web){.places = *places,
                 .held = {reel_points(all, 0), reel_points(all, 1)},
                 .weights = {(float)(1 - moved), (float)moved},
                 .spokes = (int32_t)form->spokes,
                 .rings = (int32_t)form->rings,
                 .per_radius = (float)(1 / form->radius),
                 .per_taper = 1 / fmaxf(1 - (float)form->merge, 1e-6F),
                 .east = (float)(form->in_degrees ? remainder(east, 360) : east),
                 .north = (float)north,
                 .degree = (float)(form->in_degrees ? state->earth_radius * RADIANS : 0),
                 .cosine = (float)cos(halfway),
                 .sine = (float)sin(halfway),
                 .strength = (float)(present * shoal_onset_strength(onset, time) *
                                     shoal_ramp(onset->until - time, state->fade))};
    return now->strength > 0;
}

static bool sample_inset(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                         shoal_air_block *block, shoal_air_cover *cover)
{
    web now;
    return find_web(self, grid, time, &now) && web_fill(&now, shoal_grid_tile_at(grid, 0, 0), cells, block, cover);
}

static shoal_status give(shoal_instance *self, const shoal_grid *grid, double time, bool is_inset, air_given *given)
{
    (void)is_inset;
    web now;
    SHOAL_TRY(snapshots_send(self, grid));
    if (find_web(self, grid, time, &now)) {
        AIR_GIVE(given, now);
    }
    return SHOAL_OK;
}

static bool sample(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                   shoal_air_block *block)
{
    return sample_inset(self, grid, cells, time, block, NULL);
}

static double heaviest(const shoal_instance *self)
{
    const spiderweb *state = shoal_instance_state(self);
    return state->form.count == QUANTITIES ? state->form.highest[RAIN] : NAN;
}

static bool add_rain(const shoal_instance *self, const shoal_grid *grid, shoal_window row, const shoal_step *step,
                     double *depths)
{
    const shoal_tile *any = shoal_grid_tile_at(grid, 0, 0);
    web now;
    if (!find_web(self, grid, step->end - step->dt / 2, &now)) {
        return false;
    }
    for (int64_t i = 0; i < row.nx; i += SHOAL_AIR_WIDTH) {
        const shoal_window part = shoal_window_part(row, i, 0, SHOAL_AIR_WIDTH, 1);
        chart_point places[SHOAL_AIR_WIDTH];
        air_point values[SHOAL_AIR_WIDTH];
        float shares[WIDEST];
        chart_row(&now.places, any, part, places);
        web_sample(&now, any, places, (int)part.nx, values, shares);
        for (int k = 0; k < part.nx; k++) {
            depths[i + k] += step->dt * shares[k] * values[k][RAIN];
        }
    }
    return true;
}

SHOAL_EXPORT const spiderweb_rates_service spiderweb_rates = {sizeof spiderweb_rates, heaviest, add_rain};

shoal_status spiderweb_create(shoal_instance *self)
{
    static const air_format format = {sample,         sample_inset,    give, web_read, web_tell,
                                      snapshots_hold, snapshots_close, NULL};
    const shoal_grid *root = shoal_grid_at(self, 0);
    spiderweb *state = shoal_instance_new_state(self, sizeof *state);
    state->fade = shoal_value_number(shoal_instance_options(self), "fade");
    state->earth_radius = root->spherical ? root->radius : 6371e3;
    return snapshots_join(self, &format, NULL);
}
