/* The links' cells: what they hold, and what they are given. */
#include "links.h"

#include <shoal/ranks.h>
#include <shoal/remainder.h>
#include <shoal/subgrid.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_WORDS = sizeof(port_sample) / sizeof(double) };

/* A port starts with its cell. */
static int compare_cells(const void *one, const void *other)
{
    const cell_place *a = one;
    const cell_place *b = other;
    const int64_t order = a->grid != b->grid ? a->grid - b->grid : a->j != b->j ? a->j - b->j : a->i - b->i;
    return (order > 0) - (order < 0);
}

static shoal_status list_ports(const shoal_instance *self, link_set *links)
{
    port *ports = links->ports = calloc(2 * (size_t)links->pair_count, sizeof *ports);
    if (!ports) {
        return shoal_fail(self, "out of memory");
    }
    for (int64_t k = 0; k < 2 * links->pair_count; k++) {
        ports[k].cell = links->pairs[k / 2].cells[k % 2];
        ports[k].area = shoal_grid_at(self, (int)ports[k].cell.grid)->area[ports[k].cell.j];
    }
    qsort(ports, 2 * (size_t)links->pair_count, sizeof *ports, compare_cells);
    for (int64_t k = 0; k < 2 * links->pair_count; k++) {
        if (k == 0 || compare_cells(&ports[k], &ports[links->port_count - 1]) != 0) {
            ports[links->port_count++] = ports[k];
        }
    }
    for (int64_t k = 0; k < 2 * links->pair_count; k++) {
        cell_pair *pair = &links->pairs[k / 2];
        const port *found =
            bsearch(&pair->cells[k % 2], ports, (size_t)links->port_count, sizeof *ports, compare_cells);
        pair->ports[k % 2] = found - ports;
        ports[found - ports].uses++;
    }
    return SHOAL_OK;
}

static shoal_array new_array(shoal_instance *self, int count, size_t size)
{
    return (shoal_array){shoal_instance_allocate(self, (size_t)count, size), (size_t)count * size, 0};
}

shoal_status ports_prepare(shoal_instance *self, link_set *links)
{
    if (!links->ports) {
        SHOAL_TRY(list_ports(self, links));
    }
    const shoal_water *water = shoal_water_find(self);
    links->grids = shoal_instance_allocate(self, (size_t)shoal_grid_count(self), sizeof *links->grids);
    for (int64_t first = 0, stop = 0; first < links->port_count; first = stop) {
        while (stop < links->port_count && links->ports[stop].cell.grid == links->ports[first].cell.grid) {
            stop++;
        }
        const int count = (int)(stop - first);
        grid_ports *own = &links->grids[links->ports[first].cell.grid];
        own->ports = links->ports + first;
        own->links = (link_state **)shoal_instance_allocate(self, (size_t)links->count, sizeof(link_state *));
        own->job = (port_job){*water,
                              water->bed->detail,
                              water->eta->remainder,
                              new_array(self, count, sizeof(port_cell)),
                              new_array(self, count, sizeof(port_sample)),
                              new_array(self, count, sizeof(port_update)),
                              count};
        for (int k = 0; k < count; k++) {
            ((port_cell *)own->job.cells.host)[k] = (port_cell){own->ports[k].cell.i, own->ports[k].cell.j};
        }
    }
    for (link_state *one = links->items; one < links->items + links->count; one++) {
        links->grids[one->grid].links[links->grids[one->grid].link_count++] = one;
    }
    return SHOAL_OK;
}

static shoal_status run_kernel(shoal_instance *self, shoal_pass_kernel *on_host, const char *name, const port_job *job)
{
    return shoal_pass_run(self, on_host, &(shoal_launch){name, job, sizeof *job, job->count, 1, NULL});
}

shoal_status ports_sample(shoal_instance *self, grid_ports *own)
{
    port_job *job = &own->job;
    const bool on_device = shoal_pass_is_on_device(self);
    job->low = job->water.eta->remainder;
    memset(job->samples.host, 0, job->samples.size);
    if (on_device && !job->cells.place) {
        SHOAL_TRY(shoal_device_send(self, &job->cells));
    }
    if (on_device) {
        SHOAL_TRY(shoal_device_send(self, &job->samples));
    }
    SHOAL_TRY(run_kernel(self, structures_sample, "structures_sample", job));
    if (on_device) {
        SHOAL_TRY(shoal_device_fetch(self, &job->samples));
    }
    double *words = job->samples.host;
    SHOAL_TRY(shoal_ranks_reduce(self, SHOAL_SUM, words, (int64_t)job->count * SAMPLE_WORDS));
    for (int k = 0; k < job->count * SAMPLE_WORDS; k++) {
        words[k] += 0; /* as on several ranks, this drops the sign of a zero */
    }
    for (int k = 0; k < job->count; k++) {
        own->ports[k].last = ((const port_sample *)job->samples.host)[k];
    }
    return SHOAL_OK;
}

typedef struct {
    float table[SHOAL_STORAGE_LEVELS];
    double height; /* of the surface above the bed */
} vessel;

static vessel vessel_of(const port *one)
{
    vessel cell = {.height = fmax(one->last.level - one->last.bed, 0)};
    for (int k = 0; k < SHOAL_STORAGE_LEVELS; k++) {
        cell.table[k] = (float)one->last.table[k];
    }
    return cell;
}

/* A flat cell needs no table. One that is all wet at its bed may still own a neighbour's higher pixels. */
static shoal_storage storage_of(const vessel *cell)
{
    return (shoal_storage){cell->table[0] != 0 || cell->table[1] != 0 ? cell->table : NULL, 1};
}

double port_volume(const port *one)
{
    const vessel cell = vessel_of(one);
    return shoal_storage_depth(storage_of(&cell), 0, cell.height) * one->area + one->owed;
}

double port_level(const port *one, double gain)
{
    const vessel cell = vessel_of(one);
    const double rise = shoal_storage_rise(storage_of(&cell), 0, cell.height, (one->owed + gain) / one->area);
    return fmax(fmax(one->last.level, one->last.bed) + rise, one->last.bed);
}

/* To fwave and roe the levee is still a wall, whose reflection would hold back the flow through a breach. So the water
 * that comes or goes does so as a wave from the levee, with momentum, up to the breach's own discharge. */
static void push(const port *one, const shoal_step *step, double gravity, port_update *update)
{
    const double volume = hypot(one->thrust[0], one->thrust[1]);
    const double along[] = {one->thrust[0] / volume, one->thrust[1] / volume};
    const double lacking = volume * cells_per_metre(step->grid, one->area, along) / step->dt -
                           (update->hu * along[0] + update->hv * along[1]);
    const double gain = fmin(sqrt(gravity * (update->level - one->last.bed)) * volume / one->area, fmax(lacking, 0));
    update->hu += gain * along[0];
    update->hv += gain * along[1];
}

/* Water arrives at rest, and leaves with its cell's velocity. */
static port_update pay(port *one, shoal_remainder low)
{
    const vessel cell = vessel_of(one);
    const double wanted = port_level(one, 0);
    const double before = fmax(one->last.level, one->last.bed);
    const double after = (double)(float)wanted + shoal_remainder_of(low, wanted);
    if (one->last.taken == 0 || one->owed == 0 || after == before) {
        return (port_update){.level = NAN};
    }
    const double gain = shoal_storage_gain(storage_of(&cell), 0, cell.height, after - before);
    const double kept = gain < 0 ? fmax(1 + gain / shoal_storage_depth(storage_of(&cell), 0, cell.height), 0) : 1;
    one->owed -= gain * one->area;
    one->last.level = after;
    return (port_update){wanted, kept * one->last.hu, kept * one->last.hv};
}

shoal_status ports_settle(shoal_instance *self, grid_ports *own, const shoal_step *step)
{
    port_job *job = &own->job;
    const bool is_collocated = !shoal_subgrid_find(self, step->grid).table;
    double farthest = -1; /* of the new levels from the datum */
    for (int k = 0; k < job->count; k++) {
        port *one = &own->ports[k];
        port_update *update = (port_update *)job->updates.host + k;
        *update = pay(one, job->low);
        if (is_collocated && !isnan(update->level) && (one->thrust[0] != 0 || one->thrust[1] != 0)) {
            push(one, step, job->water.gravity, update);
        }
        one->thrust[0] = one->thrust[1] = 0;
        farthest = fmax(farthest, fabs(update->level));
    }
    if (farthest < 0) {
        return SHOAL_OK;
    }
    if (shoal_pass_is_on_device(self)) {
        if (farthest > SHOAL_NEARLY_HIGH * job->low.from) {
            shoal_field_reserve(step->grid, job->low.field);
        }
        SHOAL_TRY(shoal_device_send(self, &job->updates));
    }
    return run_kernel(self, structures_update, "structures_update", job);
}
