/* Pixels cost more to compute than to pack, so one errand makes a chunk of all the fields. */
#include "netcdf/chunks.h"
#include "writer/writer.h"

#include <math.h>
#include <shoal/stop.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLED = 16 };

/* A reply starts with this, and the packed chunks follow. One of only fill values has the size 0. */
typedef struct {
    size_t sizes[MOST_PIXEL_FIELDS];
} reply_head;

shoal_status shoal_writer_add_pixels(shoal_writer *writer, const shoal_pixel_request *request)
{
    shoal_instance *self = writer->self;
    pixel_files *fine = &writer->fine;
    shoal_table_read(&fine->asked, sizeof fine->asked, request);
    const shoal_field *const *fields = fine->asked.fields;
    for (; fields && fields[fine->viewed] && fields[fine->viewed]->element_size == sizeof(float) &&
           fine->viewed < MOST_PIXEL_FIELDS - 1;
         fine->viewed++) {
        fine->fields[fine->viewed] = fields[fine->viewed];
    }
    if (fine->parts || !fields || !fine->viewed || fields[fine->viewed] || writer_has_frames(writer) ||
        writer->source.table) {
        return shoal_fail(self,
                          "cannot add these pixels; add 1 to %d fields of floats, once, to a writer that has "
                          "neither frames nor a source",
                          MOST_PIXEL_FIELDS - 1);
    }
    fine->fields[fine->viewed] = shoal_field_find(self, SHOAL_COMPLETE_UNTIL);
    fine->field_count = fine->viewed + (fine->fields[fine->viewed] != NULL);
    fine->asked.title = fine->asked.title ? shoal_instance_format(self, "%s", fine->asked.title) : NULL;
    fine->parts = shoal_instance_allocate(self, (size_t)writer->taken.count, sizeof *fine->parts);
    for (const region_part *part = writer->taken.parts; part < writer->taken.parts + writer->taken.count; part++) {
        const char *name = fine->asked.file(self, part->file.grid);
        if (name) {
            fine->parts[fine->count] = *part;
            SHOAL_TRY(shoal_output_claim(self, NULL, name, &fine->parts[fine->count++].path));
        }
    }
    return SHOAL_OK;
}

/* All the fields have the same chunks. */
static chunk_plan plan_of(const shoal_writer *writer, grid_file *file)
{
    file->pixels = writer->fine.asked.pixels(writer->self, file->grid);
    return chunks_plan(file, writer->fine.fields[0]);
}

/* ---- On the rank that holds the cells ---- */

/* Gives each pixel the value of its cell. */
static void spread(const grid_file *file, const shoal_field *field, shoal_window cells, float *values)
{
    const shoal_window cell = grid_file_pixels_of(file, (shoal_window){0, 0, 1, 1});
    for (int64_t k = 0; k < cells.nx * cells.ny; k++) {
        double value = NAN;
        shoal_field_view(file->grid, field, 0, shoal_window_part(cells, k % cells.nx, k / cells.nx, 1, 1), &value);
        float *corner = values + (k / cells.nx * cell.ny * cells.nx + k % cells.nx) * cell.nx;
        for (int64_t pixel = 0; pixel < cell.nx * cell.ny; pixel++) {
            corner[pixel / cell.nx * cells.nx * cell.nx + pixel % cell.nx] = (float)value;
        }
    }
}

/* Fills some columns of the chunks. They follow each other, and then as much room to work in. */
static shoal_status view_part(const pixel_files *fine, const chunk_plan *plan, shoal_window pixels, int64_t column,
                              float *chunks)
{
    const grid_file *file = plan->file;
    const shoal_window cell = grid_file_pixels_of(file, (shoal_window){0, 0, 1, 1});
    const shoal_window cells = {pixels.i / cell.nx, pixels.j / cell.ny, pixels.nx / cell.nx, pixels.ny / cell.ny};
    const float fill = (float)grid_file_fill(file, plan->field);
    float *values[MOST_PIXEL_FIELDS] = {0};
    for (int f = 0; f < fine->field_count; f++) {
        values[f] = chunks + (size_t)(fine->field_count + f) * plan->elements;
    }
    SHOAL_TRY(fine->asked.view(file->self, file->grid, cells, values));
    for (int f = 0; f < fine->field_count; f++) {
        if (f == fine->viewed) {
            spread(file, fine->fields[f], cells, values[f]);
        }
        for (int64_t j = 0; j < pixels.ny; j++) {
            const float *from = values[f] + j * pixels.nx;
            float *to = chunks + (size_t)f * plan->elements + j * plan->shape.nx + column;
#pragma omp simd
            for (int64_t i = 0; i < pixels.nx; i++) {
                to[i] = isnan(from[i]) ? fill : from[i];
            }
        }
    }
    return SHOAL_OK;
}

static shoal_status pack_all(const pixel_files *fine, const chunk_plan *plan, const float *chunks, shoal_errand *errand)
{
    const float fill = (float)grid_file_fill(plan->file, plan->field);
    reply_head head = {{0}};
    errand->reply_size = sizeof head;
    for (int f = 0; f < fine->field_count; f++) {
        const float *chunk = chunks + (size_t)f * plan->elements;
        const bool is_empty =
            *chunk == fill && memcmp((const void *)chunk, chunk + 1, (plan->elements - 1) * sizeof *chunk) == 0;
        const packed_chunk packed = is_empty
                                        ? (packed_chunk){NULL, 0}
                                        : chunk_pack(chunk, plan->elements, sizeof *chunk, plan->file->compression);
        char *reply = is_empty || packed.bytes ? realloc(errand->reply, errand->reply_size + packed.size) : NULL;
        if (reply && packed.bytes) {
            memcpy(reply + errand->reply_size, packed.bytes, packed.size);
        }
        free(packed.bytes);
        if (!reply) {
            return shoal_fail(plan->file->self, "out of memory");
        }
        head.sizes[f] = packed.size;
        memcpy(reply, &head, sizeof head);
        errand->reply = reply;
        errand->reply_size += packed.size;
    }
    return SHOAL_OK;
}

static shoal_status make_chunks(const pixel_files *fine, const chunk_plan *plan, float *chunks, shoal_errand *errand)
{
    const float fill = (float)grid_file_fill(plan->file, plan->field);
    for (size_t k = 0; k < (size_t)fine->field_count * plan->elements; k++) {
        chunks[k] = fill;
    }
    shoal_window parts[2];
    const int count = chunks_parts(plan, ((const chunk_request *)errand->request)->index, parts);
    for (int k = 0; k < count; k++) {
        SHOAL_TRY(view_part(fine, plan, parts[k], k * parts[0].nx, chunks));
    }
    return pack_all(fine, plan, chunks, errand);
}

bool pixels_have_sent(const shoal_errand *errand)
{
    return ((const chunk_request *)errand->request)->task == CHUNK_PIXELS;
}

shoal_status pixels_errand(const shoal_writer *writer, shoal_errand *errand)
{
    const chunk_request *asked = errand->request;
    grid_file file = {.self = writer->self,
                      .grid = shoal_grid_at(writer->self, (int)asked->grid),
                      .window = asked->window,
                      .compression = (int)asked->compression};
    const chunk_plan plan = plan_of(writer, &file);
    float *chunks = calloc(2 * (size_t)writer->fine.field_count * plan.elements, sizeof *chunks);
    const shoal_status status =
        chunks ? make_chunks(&writer->fine, &plan, chunks, errand) : shoal_fail(writer->self, "out of memory");
    free(chunks);
    return status;
}

/* ---- On the lead ---- */

typedef struct {
    chunk_request requests[BATCH];
    shoal_errand errands[BATCH];
    int count;
} batch;

static void batch_add(batch *work, const chunk_plan *plan, int64_t index)
{
    chunk_request *asked = &work->requests[work->count];
    *asked = chunks_request(plan, CHUNK_PIXELS, index);
    work->errands[work->count++] = (shoal_errand){chunks_rank(plan, index), asked, sizeof *asked, NULL, 0};
}

/* Returns the bytes of the replies. */
static double batch_clear(batch *work)
{
    double bytes = 0;
    for (int k = 0; k < work->count; k++) {
        bytes += (double)work->errands[k].reply_size;
        free(work->errands[k].reply);
    }
    work->count = 0;
    return bytes;
}

static void store_field(const chunk_plan *plan, const batch *work, const char *name, int field)
{
    grid_file *file = plan->file;
    const hid_t variable = *file->error ? -1 : H5Dopen2(file->data, name, H5P_DEFAULT);
    if (!grid_file_check_data(file, variable)) {
        return;
    }
    for (int k = 0; k < work->count && !*file->error; k++) {
        reply_head head;
        memcpy(&head, work->errands[k].reply, sizeof head);
        const char *bytes = (const char *)work->errands[k].reply + sizeof head;
        for (int before = 0; before < field; before++) {
            bytes += head.sizes[before];
        }
        if (head.sizes[field]) {
            const chunk_place place = chunks_place(plan, -1, work->requests[k].index);
            grid_file_check_data(file, H5Dwrite_chunk(variable, H5P_DEFAULT, 0, place.at, head.sizes[field], bytes));
        }
    }
    grid_file_check_data(file, H5Dclose(variable));
}

static shoal_status write_part(const shoal_writer *writer, region_part *part)
{
    const pixel_files *fine = &writer->fine;
    grid_file *file = &part->file;
    const chunk_plan plan = plan_of(writer, file);
    const file_content content = {.title = fine->asked.title,
                                  .attributes = writer->content.attributes,
                                  .fields = writer->content.fields,
                                  .constants = fine->fields};
    stream_lay_out(&(stream){file, part->path, .content = &content});
    grid_file_put_text(file, GRID_FILE_ITSELF, "pixels",
                       shoal_instance_format(writer->self, "%d along the side of a cell", file->pixels));
    grid_file_begin_data(file);
    batch work = {.count = 0};
    for (int64_t index = 0; index < plan.count && !*file->error;) {
        while (work.count < BATCH && index < plan.count) {
            batch_add(&work, &plan, index++);
        }
        if (shoal_errands_run(writer->self, work.errands, work.count) != SHOAL_OK) {
            grid_file_fail(file, "its values cannot be had");
        }
        for (int f = 0; f < fine->field_count; f++) {
            store_field(&plan, &work, fine->fields[f]->name, f);
        }
        batch_clear(&work);
    }
    return grid_file_publish(file);
}

shoal_status pixels_write(shoal_writer *writer)
{
    for (int k = 0; k < writer->fine.count; k++) {
        SHOAL_TRY(write_part(writer, &writer->fine.parts[k]));
    }
    return SHOAL_OK;
}

static chunk_cost sample_cost(const chunk_plan *plan)
{
    batch work = {.count = 0};
    const int count = plan->count < SAMPLED ? (int)plan->count : SAMPLED;
    for (int k = 0; k < count; k++) {
        batch_add(&work, plan, chunks_sampled(plan, k, count));
    }
    const double start = shoal_clock_wall();
    shoal_errands_run(plan->file->self, work.errands, count);
    const double scale = (double)plan->count / count;
    const double seconds = scale * (shoal_clock_wall() - start);
    const double bytes = scale * batch_clear(&work);
    return (chunk_cost){seconds + bytes / GRID_FILE_SLOW_DISK, bytes};
}

/* It holds a batch of packed chunks at a time. */
void pixels_estimate(const shoal_writer *writer)
{
    for (int k = 0; k < writer->fine.count; k++) {
        const chunk_plan plan = plan_of(writer, &writer->fine.parts[k].file);
        const chunk_cost cost = sample_cost(&plan);
        shoal_cost_add(writer->self, cost.bytes, cost.bytes * fmin(BATCH / (double)plan.count, 1), cost.seconds);
        grid_file_add_fixed_cost(plan.file);
    }
}

void pixels_reserve(const shoal_writer *writer)
{
    for (int k = 0; k < writer->fine.count; k++) {
        const chunk_plan plan = plan_of(writer, &writer->fine.parts[k].file);
        shoal_clock_reserve(writer->self, sample_cost(&plan).seconds);
    }
}
