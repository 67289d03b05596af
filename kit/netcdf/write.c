/* Writes a field, a batch of chunks at a time: all threads of all ranks pack those that have changed, and this thread
 * copies the others and stores them in order. */
#include "netcdf/chunks.h"

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLED = 24 };

typedef struct {
    chunk_plan plan;
    int64_t frame;
    chunk_cache *cache;
    hid_t variable, earlier; /* where unchanged chunks come from */
    chunk_request requests[BATCH];
    shoal_errand errands[BATCH];
    packed_chunk uniform; /* the last such chunk */
    char uniform_value[sizeof(double)];
} writing;

static void prepare(writing *work, int place, int64_t index)
{
    const struct chunk_entry entry = chunks_cached(work->cache, index);
    chunk_request *asked = &work->requests[place];
    *asked = chunks_request(&work->plan, CHUNK_PACK, index);
    asked->digits = work->frame >= 0 ? work->plan.file->digits : 0;
    asked->known = entry.known;
    asked->version = entry.version;
    work->errands[place] = (shoal_errand){chunks_rank(&work->plan, index), asked, sizeof *asked, NULL, 0};
}

static void run_errands(writing *work, int first, int count)
{
    if (shoal_errands_run(work->plan.file->self, work->errands + first, count) != SHOAL_OK) {
        grid_file_fail(work->plan.file, "its values cannot be had");
    }
}

static packed_chunk open_reply(const shoal_errand *errand, chunk_outcome *outcome)
{
    const packed_chunk packed = {errand->reply, errand->reply_size - sizeof *outcome};
    memcpy(outcome, (const char *)packed.bytes + packed.size, sizeof *outcome);
    return packed;
}

/* Packed once for a run of chunks with the same value. The fill value needs no chunk at all. */
static packed_chunk pack_uniform(writing *work, const char *value)
{
    const chunk_plan *plan = &work->plan;
    const size_t size = plan->field->element_size;
    double fill = 0;
    shoal_field_set_element(plan->field, &fill, 0, grid_file_fill(plan->file, plan->field));
    if (memcmp(value, (const void *)&fill, size) == 0) {
        return (packed_chunk){NULL, 0};
    }
    if (!work->uniform.bytes || memcmp(value, work->uniform_value, size) != 0) {
        char *elements = malloc(plan->elements * size);
        for (size_t k = 0; elements && k < plan->elements; k++) {
            memcpy(elements + k * size, value, size);
        }
        free(work->uniform.bytes);
        memcpy(work->uniform_value, value, size);
        work->uniform =
            elements ? chunk_pack(elements, plan->elements, size, plan->file->compression) : (packed_chunk){NULL, 0};
        free(elements);
    }
    if (!work->uniform.bytes) {
        grid_file_fail(plan->file, "out of memory");
    }
    return work->uniform;
}

/* Replaces a reply by the chunk as it was last written, if its checksum still holds. */
static bool reuse(writing *work, int place, packed_chunk *packed)
{
    const int64_t index = work->requests[place].index;
    const struct chunk_entry entry = chunks_cached(work->cache, index);
    *packed = entry.size && work->earlier >= 0
                  ? chunks_fetch(&work->plan, work->earlier,
                                 chunks_place(&work->plan, work->frame > 0 ? work->frame - 1 : -1, index))
                  : (packed_chunk){NULL, 0};
    free(work->errands[place].reply);
    work->errands[place].reply = packed->bytes;
    return entry.size == 0 || (packed->bytes && packed->size == entry.size &&
                               libdeflate_crc32(0, packed->bytes, packed->size) == entry.crc);
}

static void store(writing *work, int place)
{
    grid_file *file = work->plan.file;
    const int64_t index = work->requests[place].index;
    chunk_outcome outcome;
    packed_chunk packed = open_reply(&work->errands[place], &outcome);
    if (outcome.state == CHUNK_UNCHANGED && !reuse(work, place, &packed)) {
        free(work->errands[place].reply);
        work->requests[place].known = false;
        run_errands(work, place, 1);
        packed = *file->error ? (packed_chunk){NULL, 0} : open_reply(&work->errands[place], &outcome);
    }
    packed = outcome.state == CHUNK_UNIFORM ? pack_uniform(work, outcome.value) : packed;
    if (packed.size && !*file->error) {
        grid_file_check_data(file, H5Dwrite_chunk(work->variable, H5P_DEFAULT, 0,
                                                  chunks_place(&work->plan, work->frame, index).at, packed.size,
                                                  packed.bytes));
    }
    if (!*file->error) {
        file->checksum += chunks_checksum(packed.size ? packed : (packed_chunk){NULL, 0}, index);
        chunks_cache(&work->plan, work->cache, index, packed, outcome);
    }
}

void grid_file_write(grid_file *file, const shoal_field *field, int64_t frame, chunk_cache *cache, grid_file *earlier)
{
    grid_file_begin_data(file);
    const hid_t variable =
        *file->error ? -1 : H5Dopen2(file->data, grid_file_name(file, field->name).text, H5P_DEFAULT);
    if (!grid_file_check_data(file, variable)) {
        return;
    }
    const hid_t elsewhere =
        earlier && !*earlier->error ? H5Dopen2(earlier->data, grid_file_name(file, field->name).text, H5P_DEFAULT) : -1;
    writing work = {.plan = chunks_plan(file, field),
                    .frame = frame,
                    .cache = cache,
                    .variable = variable,
                    .earlier = frame > 0 ? variable : elsewhere};
    for (int64_t first = 0; first < work.plan.count && !*file->error; first += BATCH) {
        int count = 0;
        for (; count < BATCH && first + count < work.plan.count; count++) {
            prepare(&work, count, first + count);
        }
        run_errands(&work, 0, count);
        for (int k = 0; k < count; k++) {
            if (!*file->error) {
                store(&work, k);
            }
            free(work.errands[k].reply);
        }
    }
    free(work.uniform.bytes);
    if (elsewhere >= 0) {
        H5Dclose(elsewhere);
    }
    grid_file_check_data(file, H5Dclose(variable));
}

/* A stratified sample. Offsets by the golden ratio do not alias with any length of row. */
int64_t chunks_sampled(const chunk_plan *plan, int k, int count)
{
    return (int64_t)((k + fmod(k * 0.6180339887498949, 1)) * (double)plan->count / count);
}

chunk_cost chunks_sample(grid_file *file, const shoal_field *field)
{
    writing work = {.plan = chunks_plan(file, field), .frame = -1};
    const int count = work.plan.count < SAMPLED ? (int)work.plan.count : SAMPLED;
    for (int k = 0; k < count; k++) {
        prepare(&work, k, chunks_sampled(&work.plan, k, count));
    }
    const double start = shoal_clock_wall();
    shoal_errands_run(file->self, work.errands, count);
    const double scale = (double)work.plan.count / count;
    chunk_cost cost = {scale * (shoal_clock_wall() - start), 0};
    for (int k = 0; k < count; k++) {
        cost.bytes += work.errands[k].reply ? scale * (double)(work.errands[k].reply_size - sizeof(chunk_outcome)) : 0;
        free(work.errands[k].reply);
    }
    return cost;
}
