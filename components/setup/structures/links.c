/* The links' life in a run: its start, its checkpoints and its summary. */
#include "links.h"

#include <math.h>
#include <shoal/driver.h>
#include <shoal/nesting.h>
#include <shoal/ranks.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const shoal_water_service *water_table(const shoal_instance *self, shoal_instance **provider)
{
    const shoal_service water = shoal_service_find(self, "water");
    *provider = water.provider;
    return water.table;
}

void links_create(shoal_instance *self, link_set *links)
{
    shoal_instance *provider = NULL;
    const shoal_water_service *water = water_table(self, &provider);
    if (shoal_grid_count(self) > 1) {
        links->in_transit = shoal_instance_allocate(self, 1, sizeof *links->in_transit);
        water->add_debts(provider, links->in_transit, 1);
    }
}

void links_count_transit(const link_set *links)
{
    if (links->in_transit) {
        *links->in_transit = 0;
        for (int64_t k = 0; k < links->port_count; k++) {
            *links->in_transit -= links->ports[k].owed;
        }
    }
}

shoal_status links_announce(shoal_instance *self, const link_set *links)
{
    shoal_instance *provider = NULL;
    const shoal_water_service *water = water_table(self, &provider);
    if (links->count == 0) {
        shoal_instance_skip(self, "survey", "structures_place");
        shoal_instance_skip(self, "force", "structures_exchange");
        return SHOAL_OK;
    }
    water->will_pour(provider);
    return shoal_driver_has_steps(self)
               ? shoal_refuse(self, NULL,
                              "breaches, culverts, gates and pumps do not work with time.driver; leave out one")
               : SHOAL_OK;
}

shoal_status links_wake(shoal_instance *self, const link_set *links)
{
    for (const port *one = links->ports; one < links->ports + links->port_count; one++) {
        const shoal_grid *grid = shoal_grid_at(self, (int)one->cell.grid);
        SHOAL_TRY(shoal_grid_keep_awake(grid, (shoal_window){one->cell.i, one->cell.j, 1, 1}));
        if (grid->parent) {
            shoal_nest_compute_always(grid);
        }
    }
    return SHOAL_OK;
}

void links_warn_of_spans(shoal_instance *self, const link_set *links)
{
    for (int g = 1; links->count && g < shoal_grid_count(self); g++) {
        const shoal_grid *nest = shoal_grid_at(self, g);
        const shoal_value *from = shoal_value_member(shoal_nest_settings(nest), "from");
        const shoal_value *span =
            shoal_value_number(from, NULL) > 0 ? from : shoal_value_member(shoal_nest_settings(nest), "until");
        if (span && links->grids[g].ports) {
            shoal_warn(
                self, span,
                "the nest %s is computed throughout, since it holds a breach, a culvert, a gate or a pump; leave "
                "this out, or move the nest",
                nest->name);
        }
    }
}

/* An array of structs that have `wholes` int64_t, and then doubles. */
typedef struct {
    const char *key;
    void *pointer; /* to the pointer to its items */
    int64_t *count;
    size_t size, wholes;
} kept_array;

enum { KEPT_ARRAYS = 4 };

static void list_kept(link_set *links, kept_array *arrays)
{
    const size_t word = sizeof(double);
    arrays[0] =
        (kept_array){"links", &links->items, &links->count, sizeof(link_state), offsetof(link_state, sill) / word};
    arrays[1] =
        (kept_array){"pairs", &links->pairs, &links->pair_count, sizeof(cell_pair), offsetof(cell_pair, moved) / word};
    arrays[2] = (kept_array){"ports", &links->ports, &links->port_count, sizeof(port), offsetof(port, last) / word};
    arrays[3] = (kept_array){"times", &links->times, &links->time_count, word, 0};
}

typedef union {
    int64_t whole;
    double real;
} word;

static shoal_status save_array(shoal_instance *self, shoal_record *record, kept_array array)
{
    const size_t each = array.size / sizeof(word);
    const size_t count = each * (size_t)*array.count;
    const void *items = NULL;
    memcpy((void *)&items, array.pointer, sizeof items);
    word *words = malloc((count + 1) * sizeof *words);
    if (!words) {
        return shoal_fail(self, "out of memory");
    }
    for (size_t k = 0; k < count; k++) {
        memcpy(&words[k], (const word *)items + k, sizeof *words);
        words[k].real = k % each < array.wholes ? (double)words[k].whole : words[k].real;
    }
    shoal_record_put(record, array.key, &words->real, (int64_t)count);
    free(words);
    return SHOAL_OK;
}

static shoal_status restore_array(shoal_instance *self, shoal_record *record, kept_array array)
{
    const size_t each = array.size / sizeof(word);
    const size_t count = each * (size_t)*array.count;
    void *items = NULL;
    memcpy((void *)&items, array.pointer, sizeof items);
    free(items);
    word *words = items = calloc(count + 1, sizeof *words);
    memcpy(array.pointer, (const void *)&items, sizeof items);
    SHOAL_TRY(words ? shoal_record_get(record, array.key, &words->real, (int64_t)count)
                    : shoal_fail(self, "out of memory"));
    for (size_t k = 0; words && k < count; k++) {
        if (k % each < array.wholes) {
            words[k].whole = (int64_t)words[k].real;
        }
    }
    return SHOAL_OK;
}

shoal_status links_save(shoal_instance *self, link_set *links, shoal_record *record)
{
    kept_array arrays[KEPT_ARRAYS];
    double counts[KEPT_ARRAYS];
    list_kept(links, arrays);
    for (int k = 0; k < KEPT_ARRAYS; k++) {
        counts[k] = (double)*arrays[k].count;
        SHOAL_TRY(save_array(self, record, arrays[k]));
    }
    shoal_record_put(record, "counts", counts, KEPT_ARRAYS);
    return SHOAL_OK;
}

shoal_status links_restore(shoal_instance *self, link_set *links, shoal_record *record)
{
    kept_array arrays[KEPT_ARRAYS];
    double counts[KEPT_ARRAYS];
    list_kept(links, arrays);
    SHOAL_TRY(shoal_record_get(record, "counts", counts, KEPT_ARRAYS));
    for (int k = 0; k < KEPT_ARRAYS; k++) {
        *arrays[k].count = (int64_t)counts[k];
        SHOAL_TRY(restore_array(self, record, arrays[k]));
    }
    links_count_transit(links);
    return ports_prepare(self, links);
}

/* A breach's forward direction is that of its first flow. */
void links_report(shoal_instance *self, const link_set *links)
{
    static const char *const keys[] = {"volume", "volume_back", "peak_discharge", "opened", "seconds_open"};
    double *values = shoal_instance_allocate(self, (size_t)links->count, sizeof *values);
    for (size_t key = 0; key < sizeof keys / sizeof *keys; key++) {
        for (int64_t k = 0; k < links->count; k++) {
            const link_state *one = &links->items[k];
            const int forward = one->kind == BREACH && one->inward < 0;
            values[k] = (const double[]){one->volume[forward], one->volume[!forward], one->peak, one->opened,
                                         one->seconds_open}[key];
        }
        shoal_summary_put_each(self, "links", keys[key], values, links->count);
    }
}

void links_free(link_set *links)
{
    free(links->items);
    free(links->origins);
    free(links->pairs);
    free(links->times);
    free(links->ports);
}
