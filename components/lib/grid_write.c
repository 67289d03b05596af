/* Writes a field, a batch of chunks at a time: this thread fetches those that have not changed, all threads pack the
 * others, and this thread stores them in order. */
#include "lib/grid_chunks.h"

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLED = 24 };

typedef struct {
    int64_t index;
    enum { WANTED, UNIFORM, READY } state;
    packed_chunk packed;        /* of size 0 for a chunk of the fill value */
    char value[sizeof(double)]; /* of a uniform one */
} slot;

typedef struct {
    chunk_plan plan;
    int digits;
    slot slots[BATCH];
    slot uniform; /* the last such chunk, packed */
} writing;

static void narrow_row(void *to, const double *values, int64_t count, const shoal_field *field, double fill)
{
    if (field->element_size == sizeof(float)) {
#pragma omp simd
        for (int64_t k = 0; k < count; k++) {
            ((float *)to)[k] = (float)(isnan(values[k]) ? fill : values[k]);
        }
        return;
    }
    for (int64_t k = 0; k < count; k++) {
        ((double *)to)[k] = isnan(values[k]) ? fill : values[k];
    }
}

static shoal_status view_cells(const writing *work, int64_t index, char *elements)
{
    const chunk_plan *plan = &work->plan;
    const grid_file *file = plan->file;
    const shoal_frames_service *source = file->source.table;
    const shoal_window cells = chunks_cells(plan, index);
    double *values = malloc(plan->elements * sizeof *values);
    if (!values) {
        return shoal_fail(file->self, "out of memory");
    }
    shoal_status status = SHOAL_OK;
    if (source) {
        status = source->view(file->source.provider, file->grid, plan->field, chunks_level(plan, index), cells, values);
    } else {
        shoal_field_view(file->grid, plan->field, chunks_level(plan, index), cells, values);
    }
    if (work->digits) {
        chunk_round(values, (size_t)(cells.nx * cells.ny), work->digits);
    }
    for (int64_t j = 0; j < cells.ny; j++) {
        narrow_row(elements + (size_t)(j * plan->shape.nx) * plan->field->element_size, values + j * cells.nx, cells.nx,
                   plan->field, grid_file_fill(file, plan->field));
    }
    free(values);
    return status;
}

/* With the first cell's value, so that a uniform chunk stays one. */
static void pad(const chunk_plan *plan, shoal_window cells, char *elements)
{
    const size_t size = plan->field->element_size;
    for (int64_t j = 0; j < plan->shape.ny; j++) {
        for (int64_t i = j < cells.ny ? cells.nx : 0; i < plan->shape.nx; i++) {
            memcpy(elements + (size_t)(j * plan->shape.nx + i) * size, elements, size);
        }
    }
}

static shoal_status pack_into(const writing *work, slot *one, char *elements)
{
    const chunk_plan *plan = &work->plan;
    const size_t size = plan->field->element_size;
    const shoal_window cells = chunks_cells(plan, one->index);
    if (plan->file->raw) {
        shoal_field_get_elements(plan->file->grid, plan->field, chunks_level(plan, one->index), cells, elements,
                                 plan->shape.nx);
    } else {
        SHOAL_TRY(view_cells(work, one->index, elements));
    }
    pad(plan, cells, elements);
    if (memcmp(elements, elements + size, (plan->elements - 1) * size) == 0) {
        one->state = UNIFORM;
        memcpy(one->value, elements, size);
        return SHOAL_OK;
    }
    one->state = READY;
    one->packed = chunk_pack(elements, plan->elements, size, plan->file->compression);
    return one->packed.bytes ? SHOAL_OK : shoal_fail(plan->file->self, "out of memory");
}

static shoal_status pack(void *job, int64_t place)
{
    writing *work = job;
    if (work->slots[place].state != WANTED) {
        return SHOAL_OK;
    }
    char *elements = malloc(work->plan.elements * work->plan.field->element_size);
    const shoal_status status =
        elements ? pack_into(work, &work->slots[place], elements) : shoal_fail(work->plan.file->self, "out of memory");
    free(elements);
    return status;
}

/* Packed once for a run of chunks with the same value. The fill value needs no chunk at all. */
static packed_chunk pack_uniform(writing *work, const slot *one)
{
    const chunk_plan *plan = &work->plan;
    const size_t size = plan->field->element_size;
    double fill = 0;
    shoal_field_set_element(plan->field, &fill, 0, grid_file_fill(plan->file, plan->field));
    if (memcmp(one->value, (const void *)&fill, size) == 0) {
        return (packed_chunk){NULL, 0};
    }
    if (!work->uniform.packed.bytes || memcmp(one->value, work->uniform.value, size) != 0) {
        char *elements = malloc(plan->elements * size);
        for (size_t k = 0; elements && k < plan->elements; k++) {
            memcpy(elements + k * size, one->value, size);
        }
        free(work->uniform.packed.bytes);
        memcpy(work->uniform.value, one->value, size);
        work->uniform.packed =
            elements ? chunk_pack(elements, plan->elements, size, plan->file->compression) : (packed_chunk){NULL, 0};
        free(elements);
    }
    if (!work->uniform.packed.bytes) {
        grid_file_fail(plan->file, "out of memory");
    }
    return work->uniform.packed;
}

/* The chunk as it was last written, if its cells have not changed and the disk has kept it whole. */
static slot recall(const chunk_plan *plan, const chunk_memory *memory, hid_t variable, int64_t frame, int64_t index)
{
    const struct chunk_note note = chunks_recall(memory, index);
    slot one = {.index = index, .state = WANTED};
    uint64_t version = 0;
    if (!note.known || !chunks_version(plan, index, &version) || version != note.version) {
        return one;
    }
    const packed_chunk packed =
        note.size && variable >= 0 ? chunks_fetch(plan, variable, chunks_place(plan, frame, index)) : one.packed;
    if (note.size == 0 ||
        (packed.bytes && packed.size == note.size && libdeflate_crc32(0, packed.bytes, packed.size) == note.crc)) {
        return (slot){.index = index, .state = READY, .packed = packed};
    }
    free(packed.bytes);
    return one;
}

static void store_batch(writing *work, int count, hid_t variable, int64_t frame, chunk_memory *memory)
{
    grid_file *file = work->plan.file;
    if (shoal_parallel_for(file->self, count, pack, work) != SHOAL_OK) {
        grid_file_fail(file, "its values cannot be had");
    }
    for (slot *one = work->slots; one < work->slots + count; one++) {
        const packed_chunk packed = one->state == UNIFORM ? pack_uniform(work, one) : one->packed;
        if (packed.size && !*file->error) {
            grid_file_check_data(file, H5Dwrite_chunk(variable, H5P_DEFAULT, 0,
                                                      chunks_place(&work->plan, frame, one->index).at, packed.size,
                                                      packed.bytes));
        }
        if (!*file->error) {
            file->sum += chunks_sum(packed, one->index);
            chunks_remember(&work->plan, memory, one->index, packed);
        }
        free(one->packed.bytes);
    }
}

void grid_file_write(grid_file *file, const shoal_field *field, int64_t frame, chunk_memory *memory, grid_file *earlier)
{
    grid_file_begin_data(file);
    const hid_t variable =
        *file->error ? -1 : H5Dopen2(file->data, grid_file_name(file, field->name).text, H5P_DEFAULT);
    if (!grid_file_check_data(file, variable)) {
        return;
    }
    const hid_t elsewhere =
        earlier && !*earlier->error ? H5Dopen2(earlier->data, grid_file_name(file, field->name).text, H5P_DEFAULT) : -1;
    writing work = {.plan = chunks_plan(file, field), .digits = frame >= 0 ? file->digits : 0};
    for (int64_t first = 0; first < work.plan.count && !*file->error; first += BATCH) {
        int count = 0;
        for (; count < BATCH && first + count < work.plan.count; count++) {
            work.slots[count] =
                recall(&work.plan, memory, frame > 0 ? variable : elsewhere, frame > 0 ? frame - 1 : -1, first + count);
        }
        store_batch(&work, count, variable, frame, memory);
    }
    free(work.uniform.packed.bytes);
    if (elsewhere >= 0) {
        H5Dclose(elsewhere);
    }
    grid_file_check_data(file, H5Dclose(variable));
}

chunk_cost chunks_sample(grid_file *file, const shoal_field *field)
{
    writing work = {.plan = chunks_plan(file, field)};
    const int count = work.plan.count < SAMPLED ? (int)work.plan.count : SAMPLED;
    for (int k = 0; k < count; k++) {
        /* One from each stretch. Multiples of the golden ratio fall into step with no row length. */
        work.slots[k].index = (int64_t)((k + fmod(k * 0.6180339887498949, 1)) * (double)work.plan.count / count);
    }
    const double start = shoal_clock_wall();
    shoal_parallel_for(file->self, count, pack, &work);
    const double scale = (double)work.plan.count / count;
    chunk_cost cost = {scale * (shoal_clock_wall() - start), 0};
    for (int k = 0; k < count; k++) {
        cost.bytes += scale * (double)work.slots[k].packed.size;
        free(work.slots[k].packed.bytes);
    }
    return cost;
}
