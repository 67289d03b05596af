#include "maxima_file.h"

#include <errno.h>
#include <netcdf.h>
#include <shoal/kit/hdf5.h>
#include <shoal/stop.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_CHUNK = 1 << 22 }; /* cells; Shoal's have about 65,536 */

/* The first of two names that the file has. */
static hid_t open_variable(hid_t file, const char *name, const char *otherwise)
{
    if (H5Lexists(file, name, H5P_DEFAULT) > 0) {
        return H5Dopen2(file, name, H5P_DEFAULT);
    }
    return otherwise ? open_variable(file, otherwise, NULL) : H5I_INVALID_HID;
}

static bool read_ends(hid_t variable, int64_t cells, double ends[2])
{
    const hid_t from = H5Dget_space(variable);
    const hid_t to = H5Screate_simple(1, &(hsize_t){2}, NULL);
    const bool done = H5Sget_simple_extent_ndims(from) == 1 &&
                      H5Sselect_elements(from, H5S_SELECT_SET, 2, (hsize_t[]){0, (hsize_t)cells - 1}) >= 0 &&
                      H5Dread(variable, H5T_NATIVE_DOUBLE, to, from, H5P_DEFAULT, ends) >= 0;
    H5Sclose(to);
    H5Sclose(from);
    H5Dclose(variable);
    return done;
}

static bool read_shape(const maxima_file *opened, maxima_shape *shape)
{
    const hid_t space = H5Dget_space(opened->fields[ETA_MAX]);
    const hid_t storage = H5Dget_create_plist(opened->fields[ETA_MAX]);
    const int rank = H5Sget_simple_extent_ndims(space);
    hsize_t cells[] = {1, 1};
    hsize_t chunk[] = {1, 1};
    const bool done = (rank == 1 || rank == 2) && H5Sget_simple_extent_dims(space, cells + 2 - rank, NULL) == rank &&
                      H5Pget_chunk(storage, rank, chunk + 2 - rank) == rank && H5Pget_nfilters(storage) == 2 &&
                      chunk[0] * chunk[1] <= LARGEST_CHUNK;
    H5Pclose(storage);
    H5Sclose(space);
    *shape =
        (maxima_shape){rank, {(int64_t)cells[0], (int64_t)cells[1]}, {(int64_t)chunk[0], (int64_t)chunk[1]}, {{0}}};
    return done && read_ends(open_variable(opened->file, "x", "lon"), shape->cells[1], shape->ends[1]) &&
           (rank == 1 || read_ends(open_variable(opened->file, "y", "lat"), shape->cells[0], shape->ends[0]));
}

static float read_complete_at(hid_t file)
{
    char text[64] = "nan";
    const hid_t attribute = H5Aopen(file, "complete_at", H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    if (type >= 0 && H5Tget_size(type) < sizeof text && H5Aget_storage_size(attribute) == H5Tget_size(type)) {
        memset(text, 0, sizeof text);
        H5Aread(attribute, type, text);
    }
    H5Tclose(type);
    H5Aclose(attribute);
    return strtof(text, NULL);
}

bool maxima_open(const char *path, maxima_file *opened)
{
    static const char *const names[] = {"eta_max", "flood_depth", "arrival_time", "bed", SHOAL_COMPLETE_UNTIL};
    shoal_hdf5_hush();
    *opened = (maxima_file){.file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT), .complete_at = NAN};
    bool is_whole = opened->file >= 0;
    for (int k = 0; k < MAXIMA_FIELDS; k++) {
        opened->fields[k] = is_whole ? open_variable(opened->file, names[k], NULL) : H5I_INVALID_HID;
        is_whole = is_whole && (opened->fields[k] >= 0 || H5Lexists(opened->file, names[k], H5P_DEFAULT) == 0);
    }
    if (!is_whole || opened->fields[ETA_MAX] < 0) {
        return is_whole || (access(path, F_OK) != 0 && errno == ENOENT);
    }
    opened->is_root = H5Aexists(opened->file, "nest") == 0;
    opened->complete_at = opened->fields[COMPLETE_UNTIL] >= 0 ? read_complete_at(opened->file) : NAN;
    return opened->fields[BED] >= 0 && read_shape(opened, &opened->shape);
}

void maxima_close(maxima_file *opened)
{
    for (int k = 0; k < MAXIMA_FIELDS; k++) {
        if (opened->fields[k] >= 0) {
            H5Dclose(opened->fields[k]);
        }
    }
    if (opened->file >= 0) {
        H5Fclose(opened->file);
    }
}

bool maxima_shapes_agree(const maxima_shape *one, const maxima_shape *other)
{
    bool agree = one->dimensions == other->dimensions;
    for (int k = 0; k < 2; k++) {
        agree &= one->cells[k] == other->cells[k] && one->chunk[k] == other->chunk[k] &&
                 one->ends[k][0] == other->ends[k][0] && one->ends[k][1] == other->ends[k][1];
    }
    return agree;
}

static int64_t chunks_along(const maxima_shape *shape, int dimension)
{
    return (shape->cells[dimension] + shape->chunk[dimension] - 1) / shape->chunk[dimension];
}

int64_t maxima_count_chunks(const maxima_shape *shape)
{
    return chunks_along(shape, 0) * chunks_along(shape, 1);
}

int64_t maxima_chunk_cells(const maxima_shape *shape)
{
    return shape->chunk[0] * shape->chunk[1];
}

void maxima_chunk_corner(const maxima_shape *shape, int64_t index, uint64_t *corner)
{
    corner[0] = (uint64_t)(index / chunks_along(shape, 1) * shape->chunk[0]);
    corner[shape->dimensions - 1] = (uint64_t)(index % chunks_along(shape, 1) * shape->chunk[1]);
}

/* The quick call fails alike for a chunk that is not stored, and for a damaged index. The slow one tells them apart. */
static bool fetch_field(hid_t field, const maxima_shape *shape, int64_t index, shoal_chunk *stored)
{
    uint64_t corner[2] = {0};
    maxima_chunk_corner(shape, index, corner);
    const hsize_t place[H5S_MAX_RANK] = {corner[0], corner[1]};
    hsize_t size = 0;
    uint32_t skipped_filters = 0;
    *stored = (shoal_chunk){NULL, 0};
    if (H5Dget_chunk_storage_size(field, place, &size) < 0) {
        return H5Dget_chunk_info_by_coord(field, place, &(unsigned){0}, &(haddr_t){0}, &size) >= 0 && size == 0;
    }
    if (size == 0) {
        return true;
    }
    *stored = (shoal_chunk){size < 2 * sizeof(float) * LARGEST_CHUNK ? malloc(size) : NULL, size};
    return stored->bytes && H5Dread_chunk(field, H5P_DEFAULT, place, &skipped_filters, stored->bytes) >= 0;
}

bool maxima_fetch(const maxima_file *opened, int64_t index, member_traits traits, bool with_bed, maxima_chunk *chunk)
{
    *chunk = (maxima_chunk){.film = traits.film,
                            .complete_at = opened->complete_at,
                            .omits_land = survey_omits_land(traits, opened->is_root)};
    bool done = true;
    for (int k = 0; k < MAXIMA_FIELDS && done; k++) {
        chunk->has[k] = opened->fields[k] >= 0 && (k != BED || with_bed || traits.has_mask || traits.film > 0);
        done = !chunk->has[k] || fetch_field(opened->fields[k], &opened->shape, index, &chunk->stored[k]);
    }
    return done;
}

bool maxima_fetch_ground(const maxima_file *opened, int64_t index, shoal_chunk *stored)
{
    const hid_t ground = open_variable(opened->file, "bed_initial", "bed");
    const bool done = fetch_field(ground, &opened->shape, index, stored);
    H5Dclose(ground);
    return done;
}

void maxima_free(maxima_chunk *chunk)
{
    for (int k = 0; k < MAXIMA_FIELDS; k++) {
        free(chunk->stored[k].bytes);
    }
    *chunk = (maxima_chunk){0};
}

static bool inflate_field(shoal_chunk stored, int64_t count, float *values)
{
    if (stored.bytes) {
        return shoal_hdf5_inflate(stored.bytes, stored.size, values, (size_t)count, sizeof *values);
    }
#pragma omp simd
    for (int64_t k = 0; k < count; k++) {
        values[k] = NC_FILL_FLOAT;
    }
    return true;
}

static inline bool is_number(float value)
{
    return fabsf(value) < NC_FILL_FLOAT;
}

/* Inactive cells have no bed. The depth on subgrid's cells is a mean, so their level counts for the film too. */
SHOAL_INLINE void interpret_cells(const maxima_chunk *chunk, bool has_bed, int64_t count,
                                  float *const planes[MAXIMA_FIELDS])
{
    float *restrict levels = planes[ETA_MAX];
    float *restrict depths = planes[FLOOD_DEPTH];
    float *restrict arrivals = planes[ARRIVAL_TIME];
    const float *restrict beds = planes[BED];
    const float film = chunk->film;
    const int computes_land = !chunk->omits_land;
    const int tells_land = chunk->has[FLOOD_DEPTH];
    const int sifts = has_bed && film > 0;
    const float never = chunk->has[ARRIVAL_TIME] ? INFINITY : -INFINITY;
#pragma omp simd
    for (int64_t k = 0; k < count; k++) {
        const float level = levels[k] + 0; /* never -0 */
        const float depth = depths[k];
        const float arrival = arrivals[k];
        const float bed = has_bed ? beds[k] : 0;
        const int is_flooded = is_number(depth);
        const int is_film = sifts & (is_flooded | !tells_land) & (level - bed <= film) & !(is_flooded & (depth > film));
        const int is_wet = is_number(level) & !is_film;
        const int is_known = is_number(level) | (computes_land & is_number(bed));
        const float flood = depth > film ? depth : 0;
        const float time = (is_wet & is_number(arrival)) ? arrival : never;
        const float dry_level = is_known ? DRY : UNKNOWN;
        const float dry_depth = is_known ? 0 : UNKNOWN;
        const float wet_depth = is_flooded ? flood : UNKNOWN;
        levels[k] = is_wet ? level : dry_level;
        depths[k] = is_wet ? wet_depth : dry_depth;
        arrivals[k] = is_known ? time : -INFINITY;
    }
}

/* An arrival is final once it has happened. */
static void mark_incomplete(float end, int64_t count, float *const planes[MAXIMA_FIELDS])
{
    for (int64_t k = 0; k < count; k++) {
        const float until = planes[COMPLETE_UNTIL][k];
        if (until < end) {
            planes[ETA_MAX][k] = planes[FLOOD_DEPTH][k] = UNKNOWN;
            planes[ARRIVAL_TIME][k] = planes[ARRIVAL_TIME][k] <= until ? planes[ARRIVAL_TIME][k] : -INFINITY;
        }
    }
}

bool maxima_interpret(const maxima_chunk *chunk, int64_t count, float *const planes[MAXIMA_FIELDS])
{
    for (int k = 0; k < MAXIMA_FIELDS; k++) {
        if ((k < BED || chunk->has[k]) && !inflate_field(chunk->stored[k], count, planes[k])) {
            return false;
        }
    }
    if (chunk->has[BED]) {
        interpret_cells(chunk, true, count, planes);
    } else {
        interpret_cells(chunk, false, count, planes);
    }
    if (chunk->has[COMPLETE_UNTIL]) {
        mark_incomplete(chunk->complete_at, count, planes);
    }
    return true;
}
