/* Packs one chunk, as an errand on the rank that holds its middle. */
#include "netcdf/chunks.h"

#include <math.h>
#include <shoal/mask.h>
#include <stdlib.h>
#include <string.h>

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

static shoal_status view_part(const chunk_plan *plan, int level, shoal_window cells, int digits, char *elements)
{
    const grid_file *file = plan->file;
    const shoal_frames_service *source = file->source.table;
    double *values = malloc(plan->elements * sizeof *values);
    if (!values) {
        return shoal_fail(file->self, "out of memory");
    }
    shoal_status status = SHOAL_OK;
    if (source) {
        status = source->view(file->source.provider, file->grid, plan->field, level, cells, values);
    } else {
        shoal_field_view(file->grid, plan->field, level, cells, values);
    }
    grid_file_blank_incomplete(file, cells, values);
    if (digits) {
        chunk_round(values, (size_t)(cells.nx * cells.ny), digits);
    }
    for (int64_t j = 0; j < cells.ny; j++) {
        narrow_row(elements + (size_t)(j * plan->shape.nx) * plan->field->element_size, values + j * cells.nx, cells.nx,
                   plan->field, grid_file_fill(file, plan->field));
    }
    free(values);
    return status;
}

static shoal_status view_cells(const chunk_plan *plan, int64_t index, int digits, char *elements)
{
    shoal_window parts[2];
    const int count = chunks_parts(plan, index, parts);
    for (int k = 0; k < count; k++) {
        SHOAL_TRY(view_part(plan, chunks_level(plan, index), parts[k], digits, elements));
        elements += (size_t)parts[k].nx * plan->field->element_size;
    }
    return SHOAL_OK;
}

/* Pads with the first cell's value, so that a uniform chunk stays uniform. */
static void pad(const chunk_plan *plan, shoal_window cells, char *elements)
{
    const size_t size = plan->field->element_size;
    for (int64_t j = 0; j < plan->shape.ny; j++) {
        for (int64_t i = j < cells.ny ? cells.nx : 0; i < plan->shape.nx; i++) {
            memcpy(elements + (size_t)(j * plan->shape.nx + i) * size, elements, size);
        }
    }
}

/* The reply is the packed chunk, followed by the outcome. */
static shoal_status reply_with(shoal_instance *self, shoal_errand *errand, packed_chunk packed, chunk_outcome outcome)
{
    errand->reply_size = packed.size + sizeof outcome;
    errand->reply = realloc(packed.bytes, errand->reply_size);
    if (!errand->reply) {
        free(packed.bytes);
        return shoal_fail(self, "out of memory");
    }
    memcpy((char *)errand->reply + packed.size, &outcome, sizeof outcome);
    return SHOAL_OK;
}

/* A chunk of inactive tiles is uniform. Gives its value. */
static bool find_blank(const chunk_plan *plan, int64_t index, void *value)
{
    const grid_file *file = plan->file;
    shoal_window parts[2];
    if (file->source.table || plan->field->location != SHOAL_CENTRES || chunks_parts(plan, index, parts) != 1 ||
        !shoal_window_is_inactive(file->grid, parts[0])) {
        return false;
    }
    shoal_field_set_element(plan->field, value, 0, file->raw ? plan->field->rest : grid_file_fill(file, plan->field));
    return true;
}

static shoal_status pack_into(const chunk_plan *plan, shoal_errand *errand, chunk_outcome outcome, char *elements)
{
    const chunk_request *asked = errand->request;
    const size_t size = plan->field->element_size;
    const shoal_window cells = chunks_cells(plan, asked->index);
    if (plan->file->raw) {
        shoal_field_get_elements(plan->file->grid, plan->field, chunks_level(plan, asked->index), cells, elements,
                                 plan->shape.nx);
    } else {
        SHOAL_TRY(view_cells(plan, asked->index, (int)asked->digits, elements));
    }
    pad(plan, cells, elements);
    if (memcmp(elements, elements + size, (plan->elements - 1) * size) == 0) {
        outcome.state = CHUNK_UNIFORM;
        memcpy(outcome.value, elements, size);
        return reply_with(plan->file->self, errand, (packed_chunk){NULL, 0}, outcome);
    }
    const packed_chunk packed = chunk_pack(elements, plan->elements, size, plan->file->compression);
    return packed.bytes ? reply_with(plan->file->self, errand, packed, outcome)
                        : shoal_fail(plan->file->self, "out of memory");
}

shoal_status chunks_pack(const chunk_plan *plan, shoal_errand *errand)
{
    const chunk_request *asked = errand->request;
    chunk_outcome outcome = {.state = CHUNK_PACKED};
    outcome.known = chunks_version(plan, asked->index, &outcome.version);
    if (asked->known && outcome.known && outcome.version == asked->version) {
        outcome.state = CHUNK_UNCHANGED;
        return reply_with(plan->file->self, errand, (packed_chunk){NULL, 0}, outcome);
    }
    if (find_blank(plan, asked->index, outcome.value)) {
        outcome.state = CHUNK_UNIFORM;
        return reply_with(plan->file->self, errand, (packed_chunk){NULL, 0}, outcome);
    }
    char *elements = malloc(plan->elements * plan->field->element_size);
    const shoal_status status =
        elements ? pack_into(plan, errand, outcome, elements) : shoal_fail(plan->file->self, "out of memory");
    free(elements);
    return status;
}
