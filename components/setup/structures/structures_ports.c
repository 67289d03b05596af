/* Reads and sets the links' cells. A device runs each kernel for every port in every tile. */
#include "structures_ports.h"

#include <shoal/remainder.h>

/* The port's index in the tile, or -1 if it lies in another. */
SHOAL_INLINE ptrdiff_t index_in(const port_job *job, const shoal_tile *tile, int port)
{
    const port_cell cell = ((SHOAL_GLOBAL const port_cell *)shoal_array_at(tile, job->cells))[port];
    const int64_t i = cell.i - tile->i;
    const int64_t j = cell.j - tile->j;
    return i >= 0 && i < tile->nx && j >= 0 && j < tile->ny ? j * tile->stride + i : -1;
}

SHOAL_INLINE float value_of(const shoal_tile *tile, const shoal_field *field, ptrdiff_t at)
{
    return ((SHOAL_GLOBAL const float *)shoal_tile_read(tile, field))[at];
}

SHOAL_INLINE void sample_port(const port_job *job, const shoal_tile *tile, int port)
{
    const ptrdiff_t at = index_in(job, tile, port);
    if (at < 0) {
        return;
    }
    SHOAL_GLOBAL port_sample *sample = (SHOAL_GLOBAL port_sample *)shoal_array_at(tile, job->samples) + port;
    const shoal_storage storage = shoal_storage_of(job->storage, tile);
    const float first_bed = value_of(tile, job->water.bed_initial, at);
    sample->taken = shoal_widen(1);
    sample->level = shoal_remainder_join(job->low, tile, at, value_of(tile, job->water.eta, at));
    sample->bed = shoal_widen(value_of(tile, job->water.bed, at));
    sample->uplift = isnan(first_bed) ? shoal_widen(0) : shoal_plus(sample->bed, shoal_widen(-first_bed));
    sample->hu = shoal_widen(value_of(tile, job->water.hu, at));
    sample->hv = shoal_widen(value_of(tile, job->water.hv, at));
    for (int k = 0; storage.table && k < SHOAL_STORAGE_LEVELS; k++) {
        sample->table[k] = shoal_widen(storage.table[k * storage.level_stride + at]);
    }
}

SHOAL_INLINE void update_port(const port_job *job, const shoal_tile *tile, int port)
{
    const ptrdiff_t at = index_in(job, tile, port);
    const port_update update = ((SHOAL_GLOBAL const port_update *)shoal_array_at(tile, job->updates))[port];
    if (at < 0 || isnan(shoal_narrow(update.level))) {
        return;
    }
    shoal_remainder_split(job->low, tile, at, (SHOAL_GLOBAL float *)shoal_tile_write(tile, job->water.eta) + at,
                          update.level);
    ((SHOAL_GLOBAL float *)shoal_tile_write(tile, job->water.hu))[at] = shoal_narrow(update.hu);
    ((SHOAL_GLOBAL float *)shoal_tile_write(tile, job->water.hv))[at] = shoal_narrow(update.hv);
}

#ifdef SHOAL_DEVICE

SHOAL_DEVICE_KERNEL(structures_sample, port_job)
{
    sample_port(given, tile, i);
}

SHOAL_DEVICE_KERNEL(structures_update, port_job)
{
    update_port(given, tile, i);
}

#else

/* The first port in this row or a later one. */
static int first_from(const port_job *job, int64_t row)
{
    const port_cell *cells = job->cells.host;
    int first = 0;
    for (int stop = job->count; first < stop;) {
        const int middle = (first + stop) / 2;
        if (cells[middle].j < row) {
            first = middle + 1;
        } else {
            stop = middle;
        }
    }
    return first;
}

void structures_sample(const void *given, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    for (int port = first_from(given, tile->j), stop = first_from(given, tile->j + tile->ny); port < stop; port++) {
        sample_port(given, tile, port);
    }
}

void structures_update(const void *given, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    for (int port = first_from(given, tile->j), stop = first_from(given, tile->j + tile->ny); port < stop; port++) {
        update_port(given, tile, port);
    }
}

#endif
