/* Sorts the sections' terms into parts, and places a meter on each edge that any has. */
#include "sections.h"

#include <shoal/focus.h>
#include <stdlib.h>
#include <string.h>

static int compare_terms(const void *first, const void *second)
{
    const term *a = first;
    const term *b = second;
    return a->grid != b->grid         ? a->grid - b->grid
           : a->section != b->section ? a->section - b->section
           : a->cover != b->cover     ? a->cover - b->cover
                                      : shoal_meter_compare(a->place, b->place);
}

static int compare_places(const void *first, const void *second)
{
    return shoal_meter_compare(*(const shoal_meter *)first, *(const shoal_meter *)second);
}

/* Sorts them, adds up the like ones, and drops those that cancel. */
static void collect(term_list *terms)
{
    qsort(terms->items, terms->count, sizeof *terms->items, compare_terms);
    size_t kept = 0;
    for (size_t k = 0; k < terms->count;) {
        term sum = terms->items[k];
        while (++k < terms->count && compare_terms(&sum, &terms->items[k]) == 0) {
            sum.weight += terms->items[k].weight;
        }
        terms->items[kept] = sum;
        kept += sum.weight != 0;
    }
    terms->count = kept;
}

static void place_meters(shoal_instance *self, term *terms, size_t count, shoal_meters *meters)
{
    shoal_meter *places = shoal_instance_allocate(self, count, sizeof *places);
    for (size_t k = 0; k < count; k++) {
        places[k] = terms[k].place;
    }
    qsort(places, count, sizeof *places, compare_places);
    size_t distinct = 1;
    for (size_t k = 1; k < count; k++) {
        if (shoal_meter_compare(places[k], places[distinct - 1]) != 0) {
            places[distinct++] = places[k];
        }
    }
    for (size_t k = 0; k < count; k++) {
        terms[k].meter = shoal_meter_search(places, 0, (int)distinct, terms[k].place);
    }
    meters->places = (shoal_array){places, distinct * sizeof *places, 0};
    meters->volumes =
        (shoal_array){shoal_instance_allocate(self, distinct, sizeof(double)), distinct * sizeof(double), 0};
}

static void make_parts(shoal_instance *self, const sections *state, const term *sorted, size_t count)
{
    const shoal_grid *grid = shoal_grid_at(self, sorted->grid);
    grid_parts *on = &state->grids[grid->index];
    term *terms = memcpy(shoal_instance_allocate(self, count, sizeof *terms), sorted, count * sizeof *terms);
    place_meters(self, terms, count, on->meters);
    on->parts = shoal_instance_allocate(self, (size_t)state->count, sizeof *on->parts);
    for (const term *one = terms; one < terms + count; one++) {
        if (one == terms || one->section != one[-1].section) {
            on->parts[on->count++] = (part){one->section, .terms = one};
        }
        on->parts[on->count - 1].count++;
        const shoal_window beside = {one->place.i - 1, one->place.j - 1, 2, 2};
        shoal_focus_on(self, state->items[one->section].name, grid,
                       shoal_window_overlap(beside, shoal_grid_cells(grid)));
    }
    on->sums = shoal_instance_allocate(self, (size_t)on->count, sizeof *on->sums);
}

static shoal_status check_not_cancelled(shoal_instance *self, const sections *state, const term_list *terms)
{
    bool has_terms[MOST_SECTIONS] = {0};
    for (size_t k = 0; k < terms->count; k++) {
        has_terms[terms->items[k].section] = true;
    }
    for (int k = 0; k < state->count; k++) {
        if (!has_terms[k]) {
            return shoal_refuse(self, state->items[k].option,
                                "the section \"%s\" comes back between the same cells, so nothing can pass it; draw it "
                                "one way, or around more than a cell",
                                state->items[k].name);
        }
    }
    return SHOAL_OK;
}

static shoal_status make_all(shoal_instance *self, sections *state, term_list *terms)
{
    for (int k = 0; k < state->count; k++) {
        SHOAL_TRY(trace_section(self, &state->items[k], k, terms));
    }
    if (!terms->items) {
        return SHOAL_OK;
    }
    collect(terms);
    SHOAL_TRY(check_not_cancelled(self, state, terms));
    for (size_t first = 0, stop = 1; stop <= terms->count; stop++) {
        if (stop == terms->count || terms->items[stop].grid != terms->items[first].grid) {
            make_parts(self, state, terms->items + first, stop - first);
            first = stop;
        }
    }
    return SHOAL_OK;
}

shoal_status terms_make(shoal_instance *self, sections *state)
{
    term_list terms = {0};
    const shoal_status status = make_all(self, state, &terms);
    free(terms.items);
    return status;
}
