/* Reads a raw field, a batch of chunks at a time: this thread fetches them, and all threads unpack them into the tiles.
 */
#include "lib/grid_chunks.h"

#include <stdlib.h>

typedef struct {
    chunk_plan plan;
    int64_t first;
    packed_chunk packed[BATCH];
    bool damaged[BATCH];
} reading;

static shoal_status unpack(void *job, int64_t place)
{
    reading *work = job;
    const chunk_plan *plan = &work->plan;
    const int64_t index = work->first + place;
    if (work->packed[place].size == 0) {
        return SHOAL_OK;
    }
    void *elements = malloc(plan->elements * plan->field->element_size);
    if (!elements) {
        return shoal_fail(plan->file->self, "out of memory");
    }
    work->damaged[place] = !work->packed[place].bytes ||
                           !chunk_unpack(work->packed[place], elements, plan->elements, plan->field->element_size);
    const shoal_status status = work->damaged[place]
                                    ? SHOAL_OK
                                    : shoal_field_put_elements(plan->file->grid, plan->field, chunks_level(plan, index),
                                                               chunks_cells(plan, index), elements, plan->shape.nx);
    free(elements);
    return status;
}

/* Notes are taken last, since storing one chunk changes the version of others in its tiles. */
static void note_versions(const chunk_plan *plan, chunk_memory *memory)
{
    for (int64_t index = 0; memory && memory->notes && index < plan->count; index++) {
        memory->notes[index].known = !*plan->file->error && chunks_version(plan, index, &memory->notes[index].version);
    }
}

shoal_status grid_file_read(grid_file *file, const shoal_field *field, chunk_memory *memory)
{
    const hid_t variable =
        *file->error ? -1 : H5Dopen2(file->data, grid_file_name(file, field->name).text, H5P_DEFAULT);
    if (variable < 0) {
        grid_file_fail(file, shoal_instance_format(file->self, "it lacks the field %s", field->name));
        return SHOAL_OK;
    }
    reading work = {.plan = chunks_plan(file, field)};
    shoal_status status = SHOAL_OK;
    for (; work.first < work.plan.count && !*file->error && status == SHOAL_OK; work.first += BATCH) {
        int count = 0;
        for (; count < BATCH && work.first + count < work.plan.count; count++) {
            work.packed[count] = chunks_fetch(&work.plan, variable, chunks_place(&work.plan, -1, work.first + count));
        }
        status = shoal_parallel_for(file->self, count, unpack, &work);
        for (int k = 0; k < count; k++) {
            if (work.damaged[k]) {
                grid_file_fail(file, shoal_instance_format(file->self, "a part of %s cannot be read", field->name));
            } else if (status == SHOAL_OK) {
                chunks_remember(&work.plan, memory, work.first + k, work.packed[k]);
            }
            free(work.packed[k].bytes);
        }
    }
    H5Dclose(variable);
    note_versions(&work.plan, memory);
    return status;
}
