/* What reading and writing a field share: its chunks, counted along x, then y, then its levels. */
#ifndef KIT_GRID_CHUNKS_H
#define KIT_GRID_CHUNKS_H

#include "netcdf/codec.h"
#include "netcdf/file.h"

#include <hdf5.h>

/* HDF5 has one thread, so it takes turns with all threads, which pack or unpack this many chunks at a time. */
enum { BATCH = 128 };

struct chunk_entry {
    bool known;
    uint64_t version; /* of its cells */
    uint32_t crc;
    uint32_t size; /* 0 if it holds only the fill value, and so is not stored */
};

typedef struct {
    grid_file *file;
    const shoal_field *field;
    shoal_window all, shape;
    int64_t columns, rows, count;
    size_t elements; /* in each; those at the grid's edge are padded */
} chunk_plan;

chunk_plan chunks_plan(grid_file *file, const shoal_field *field);
shoal_window chunks_cells(const chunk_plan *plan, int64_t index);

/* A chunk's cells as they lie on the grid: in one part, or in two if it crosses the seam of a globe. */
int chunks_parts(const chunk_plan *plan, int64_t index, shoal_window parts[2]);

int chunks_level(const chunk_plan *plan, int64_t index);

/* Its place in a variable of the file. `frame` is -1 for one that is not in time. */
typedef struct {
    hsize_t at[H5S_MAX_RANK];
} chunk_place;

chunk_place chunks_place(const chunk_plan *plan, int64_t frame, int64_t index);

/* As it is stored. The size is 0 if it is not, and the bytes are NULL too if they cannot be read. */
packed_chunk chunks_fetch(const chunk_plan *plan, hid_t variable, chunk_place place);

/* ---- Errands. A request holds all that the other rank needs to make the same plan. ---- */

typedef enum {
    CHUNK_PACK,    /* pack.c */
    CHUNK_SCATTER, /* read.c: for a rank that reads files for others. The file's path follows the request */
    CHUNK_UNPACK,  /* read.c: the chunk follows the request */
    CHUNK_PIXELS,  /* writer/pixels.c: packs the chunk of every field */
} chunk_task;

typedef struct {
    int64_t task, serial, grid, field, raw, compression, digits;
    shoal_window window;
    int64_t index;
    int64_t known; /* it need not be packed if its cells still have this version */
    uint64_t version;
    double time;
} chunk_request;

typedef struct {
    enum { CHUNK_PACKED, CHUNK_UNIFORM, CHUNK_UNCHANGED } state;
    int known;
    uint64_t version;
    char value[sizeof(double)]; /* of a uniform one */
} chunk_outcome;

chunk_request chunks_request(const chunk_plan *plan, chunk_task task, int64_t index);

/* The rank that holds the cell in a chunk's middle. */
int chunks_rank(const chunk_plan *plan, int64_t index);

shoal_status chunks_pack(const chunk_plan *plan, shoal_errand *errand);
shoal_status chunks_scatter(const chunk_plan *plan, shoal_errand *errand);
shoal_status chunks_unpack(const chunk_plan *plan, shoal_errand *errand);

/* What a chunk adds to a file's checksum. */
uint32_t chunks_checksum(packed_chunk packed, int64_t index);

/* Packs a scattered sample of the chunks, and scales what that took to all. */
typedef struct {
    double seconds, bytes;
} chunk_cost;

chunk_cost chunks_sample(grid_file *file, const shoal_field *field);

/* The `k`th of such a sample of so many. */
int64_t chunks_sampled(const chunk_plan *plan, int k, int count);

/* A chunk's entry in the cache. With no cache, no entry is `known`. */
struct chunk_entry chunks_cached(const chunk_cache *cache, int64_t index);
void chunks_cache(const chunk_plan *plan, chunk_cache *cache, int64_t index, packed_chunk packed,
                  chunk_outcome outcome);

/* The version of a chunk's cells, as shoal_field_version counts. False if their source cannot tell. */
bool chunks_version(const chunk_plan *plan, int64_t index, uint64_t *version);

#endif
