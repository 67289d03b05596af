/* Lays out Oceanweather's domains at one time, for their kernel. */
#include "domains.h"

SHOAL_EXPORT shoal_hook oceanweather_create;

static shoal_axis axis_between(shoal_axis from, shoal_axis to, double share)
{
    return (shoal_axis){from.cells, from.origin + share * remainder(to.origin - from.origin, 360),
                        from.spacing + share * (to.spacing - from.spacing)};
}

/* Returns how many layers it has. */
static int lay_domain(const reel *all, const chart *places, double time, layer *layers)
{
    const domain *own = domain_of(all);
    const double later = reel_share(all, time);
    snapshot pair[] = {all->snapshots[all->first], all->snapshots[all->first + 1]};
    if (own->moves) {
        pair[0].x = pair[1].x = axis_between(pair[0].x, pair[1].x, later);
        pair[0].y = pair[1].y = axis_between(pair[0].y, pair[1].y, later);
    }
    layers[0] = (layer){{reel_points(all, 0), reel_points(all, 1)},
                        mesh_of(&pair[0], places),
                        {(float)(1 - later), (float)later},
                        own->has_wind,
                        own->has_pressure,
                        own->is_lowest,
                        false};
    if (have_same_points(&pair[0], &pair[1])) {
        return 1;
    }
    layers[1] = layers[0];
    layers[1].points = mesh_of(&pair[1], places);
    layers[1].is_second = true;
    layers[0].weights[1] = layers[1].weights[0] = 0;
    return 2;
}

/* False while it is calm. The ramp scales the stress. `now` has its array of layers. */
static bool find_layers(const shoal_instance *self, const shoal_grid *grid, double time, layered_air *now)
{
    const snapshot_source *source = shoal_instance_state(self);
    now->strength = (float)air_files_strength(&source->base, time);
    if (now->strength == 0) {
        return false;
    }
    now->wind = sqrtf(now->strength) * (float)shoal_value_number(shoal_instance_options(self), "wind_factor");
    now->places = source->charts[grid->index];
    for (const reel *one = source->reels; one < source->reels + source->reel_count; one++) {
        if (one->held[1] && (domain_of(one)->is_lowest || (time >= one->snapshots->time && time <= reel_end(one)))) {
            now->count += lay_domain(one, &now->places, time, (layer *)now->layers.host + now->count);
        }
    }
    return true;
}

static bool sample(const shoal_instance *self, const shoal_grid *grid, shoal_window cells, double time,
                   shoal_air_block *block)
{
    layer layers[2 * MOST_REELS];
    layered_air now = {.layers.host = layers};
    if (!find_layers(self, grid, time, &now)) {
        return false;
    }
    layers_fill(&now, shoal_grid_tile_at(grid, 0, 0), cells, block, NULL);
    return true;
}

/* The layers are too many for what a kernel is given, so they are sent for each launch. */
static shoal_status give(shoal_instance *self, const shoal_grid *grid, double time, bool is_inset, air_given *given)
{
    (void)is_inset;
    oceanweather *state = shoal_instance_state(self);
    if (air_files_strength(&state->source.base, time) == 0) {
        return SHOAL_OK;
    }
    SHOAL_TRY(snapshots_send(self, grid));
    if (!state->layers.place) {
        state->layers.size = 2 * (size_t)state->source.reel_count * sizeof(layer);
        state->layers.host = shoal_instance_allocate(self, state->layers.size, 1);
        SHOAL_TRY(shoal_device_send(self, &state->layers));
    }
    layered_air now = {.layers = state->layers};
    if (find_layers(self, grid, time, &now)) {
        now.layers.size = (size_t)now.count * sizeof(layer);
        SHOAL_TRY(shoal_device_send(self, &now.layers));
        AIR_GIVE(given, now);
    }
    return SHOAL_OK;
}

shoal_status oceanweather_create(shoal_instance *self)
{
    static const air_format format = {sample,          NULL, give, domains_read, domains_tell, snapshots_hold,
                                      snapshots_close, NULL};
    shoal_instance_new_state(self, sizeof(oceanweather));
    return snapshots_join(self, &format, shoal_value_member(shoal_instance_options(self), "until"));
}
