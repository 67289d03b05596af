/* Each step of a grid empties its meters, and each of the root's adds the rows that fall within it. */
#include "sections.h"

#include <math.h>
#include <shoal/nesting.h>
#include <shoal/ranks.h>
#include <string.h>

/* A discharge is the mean over a span of at least this share of the last. In a sliver of a step, rounding would show.
 */
static const double LEAST_SPAN = 0.01;

SHOAL_EXPORT shoal_once_callback sections_measure;

static void add_terms(const shoal_instance *self, const part *share, const double *volumes, shoal_sum *sum)
{
    memset(sum, 0, sizeof *sum);
    for (const term *one = share->terms; one < share->terms + share->count; one++) {
        if (volumes[one->meter] != 0 &&
            (!one->cover || shoal_nest_state_of(shoal_grid_at(self, one->cover)) == SHOAL_NEST_FOLLOWING)) {
            shoal_sum_add(sum, one->weight * volumes[one->meter]);
        }
    }
}

static shoal_status empty_meters(shoal_instance *self, grid_parts *on)
{
    shoal_array *volumes = &on->meters->volumes;
    SHOAL_TRY(volumes->place ? shoal_device_fetch(self, volumes) : SHOAL_OK);
    for (int k = 0; k < on->count; k++) {
        add_terms(self, &on->parts[k], volumes->host, &on->sums[k]);
    }
    memset(volumes->host, 0, volumes->size);
    SHOAL_TRY(volumes->place ? shoal_device_send(self, volumes) : SHOAL_OK);
    SHOAL_TRY(shoal_ranks_sum(self, on->sums, on->count));
    for (int k = 0; k < on->count; k++) {
        const double passed = shoal_sum_value(&on->sums[k]);
        on->parts[k].volume += passed;
        on->parts[k].recent += passed;
    }
    return SHOAL_OK;
}

/* Adds a grid's parts to their sections. A nest that has fallen behind is taken to go on as it last did. */
static void add_parts(sections *state, grid_parts *on, double now)
{
    const double span = on->reached - on->span_end;
    const bool is_new = span > LEAST_SPAN * on->span;
    for (part *share = on->parts; on->count && share < on->parts + on->count; share++) {
        if (is_new) {
            share->discharge = share->recent / span;
            share->recent = 0;
        }
        state->items[share->section].discharge += share->discharge;
        state->items[share->section].volume += share->volume + share->discharge * (now - on->reached);
    }
    if (is_new) {
        on->span = span;
        on->span_end = on->reached;
    }
}

static void add_up(const shoal_instance *self, sections *state, const shoal_step *step)
{
    for (section *line = state->items; line < state->items + state->count; line++) {
        line->volume = line->discharge = 0;
    }
    for (int g = 0; g < shoal_grid_count(self); g++) {
        add_parts(state, &state->grids[g], step->end);
    }
    for (section *line = state->items; line < state->items + state->count; line++) {
        if (fabs(line->discharge) > fabs(line->peak)) {
            line->peak = line->discharge;
            line->peak_time = step->start + step->dt / 2;
        }
    }
}

static shoal_status add_row(shoal_instance *self, sections *state, const shoal_step *step)
{
    const double time = state->rows++ * state->every;
    series_stamp_set(self, &state->stamp, time);
    for (section *line = state->items; line < state->items + state->count; line++) {
        const double volume = time > 0 ? line->volume - line->discharge * (step->end - time) : 0;
        SHOAL_TRY(series_add(self, &line->file, &state->stamp, (double[COLUMNS]){line->discharge, volume}));
    }
    return SHOAL_OK;
}

shoal_status sections_measure(shoal_instance *self, const shoal_step *step)
{
    sections *state = shoal_instance_state(self);
    grid_parts *on = &state->grids[step->grid->index];
    if (step->dt == 0) {
        return SHOAL_OK;
    }
    SHOAL_TRY(on->count ? empty_meters(self, on) : SHOAL_OK);
    on->reached = step->end;
    if (step->grid->parent || shoal_ranks_own(self) != 0) {
        return SHOAL_OK;
    }
    add_up(self, state, step);
    while (shoal_clock_reached(step->end, state->rows * state->every)) {
        SHOAL_TRY(add_row(self, state, step));
    }
    return shoal_clock_wall() - state->flushed_at > SERIES_LAG ? sections_flush(self, state, false) : SHOAL_OK;
}

shoal_status sections_flush(shoal_instance *self, sections *state, bool sync)
{
    account_publish(self, state);
    for (int k = 0; k < state->count; k++) {
        SHOAL_TRY(series_flush(self, &state->items[k].file));
    }
    for (int k = 0; sync && shoal_ranks_own(self) == 0 && k < state->count; k++) {
        SHOAL_TRY(series_sync(self, &state->items[k].file));
    }
    state->flushed_at = shoal_clock_wall();
    return SHOAL_OK;
}
