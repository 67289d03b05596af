/* An open variable. Its values are read in blocks: its own chunks if they are filtered, and else rectangles.
 *
 * Among ranks only the readers open the file. A rank that needs a block which is not in its node's cache claims room
 * for it there, and asks its reader. A reader on that node puts the bytes straight into the room. Filtered ones
 * are decoded by the rank that asked.
 */
#ifndef NETCDF_RASTER_READER_H
#define NETCDF_RASTER_READER_H

#include "axes.h"
#include "cache.h"

#include <hdf5.h>
#include <netcdf.h>
#include <shoal/kit/input.h>
#include <shoal/ranks.h>

enum { MOST_RANK = 8, MOST_MARKERS = 8, LONGEST_PLAN = 2048 };

typedef struct {
    size_t element_size;
    int rank; /* 2 in GMT's old layout too, where the file has 1 */
    size_t extent[MOST_RANK], shape[MOST_RANK];
    size_t bytes; /* of a whole block */
    enum { BLOCK_PLAIN, BLOCK_DEFLATED, BLOCK_FILTERED } form;
    bool shuffled;
    char stored_type[LONGEST_PLAN / 4], filters[LONGEST_PLAN]; /* as HDF5 encodes a type, and a dataset's properties */
} block_layout;

/* All that the lead has found out. It holds no pointer. */
typedef struct {
    uint64_t key; /* the same on all ranks that opened it together */
    int variable;
    bool old_gmt, is_curvilinear;
    file_axis x, y;
    int x_position, y_position;        /* among the variable's dimensions; the others have length 1 */
    int time_position, layer_position; /* or -1 */
    layer_range layers;
    nc_type type;
    double scale, offset; /* from stored values to metres */
    double markers[MOST_MARKERS + 1];
    size_t marker_count;
    double valid[2]; /* the range of stored values */
    block_layout blocks;
} variable_facts;

typedef struct reader {
    shoal_raster shown;
    shoal_raster_notes notes;
    variable_facts is;
    double *places[2]; /* along x and y, as axis_read gives them */
    double *mesh;      /* from malloc: the longitudes of a curvilinear grid, and then its latitudes */
    const char *names; /* as in the request */
    open_file file;    /* its id is -1 on a rank that does not read */
    shoal_input_watch *watch;
    hid_t data; /* HDF5's dataset, or -1 */
    int reader_rank;
    block_cache cache;
    struct reader *next;
} reader;

typedef struct {
    reader *readers;
    uint32_t opened;
} netcdf_raster;

/* ---- describe.c ---- */

shoal_status describe_variable(reader *from, const shoal_raster_request *request);

/* ---- attributes.c ---- */

shoal_status attributes_read_encoding(reader *from, bool plain);

/* ---- meaning.c ---- */

/* The lower, the better. It is infinite for a variable with none of the request's names, and RANK_ELSEWHERE or more for
 * a wind at another height. */
enum { RANK_ELSEWHERE = 1 << 20 };
double meaning_rank(const open_file *file, int variable, const shoal_raster_request *request);
shoal_vector_axes meaning_axes(const open_file *file, int variable);
void meaning_in_time(const open_file *file, int variable, shoal_raster_notes *notes);
void meaning_of_level(const open_file *file, int variable, shoal_raster_notes *notes);

/* ---- system.c ---- */

/* The variable of the grid mapping, or else that of the values. */
int system_find_mapping(const reader *from);
bool system_is_given(const reader *from);
shoal_status system_read(reader *from);

/* ---- curvilinear.c ---- */

bool curvilinear_is_coordinate(const open_file *file, int variable);

/* Finds the variables of longitude and latitude on a variable's two dimensions. */
bool curvilinear_find(const open_file *file, int variable, const int plane[2], int coordinates[2]);
shoal_status curvilinear_read(reader *from, const int plane[2], const int positions[2], const int coordinates[2]);

/* Whether an axis is in degrees about a rotated pole. Once both are read, the second call makes the mesh. */
bool curvilinear_is_rotated(const reader *from, int coordinate);
shoal_status curvilinear_unrotate(reader *from);

/* ---- layout.c ---- */

void layout_choose(reader *from);

/* On a rank that is to read the blocks. */
void layout_prepare(reader *from);

/* A block's first element along each dimension. */
typedef struct {
    size_t at[MOST_RANK];
} block_place;

/* The lengths that a block is stored with: a chunk at the rim is padded, and a rectangle is not. */
block_place layout_lengths(const block_layout *layout, block_place place, bool padded);

/* ---- blocks.c ---- */

/* Brings blocks, at most MOST_BLOCKS, into the cache. The caller releases them, even after a failure. */
enum { MOST_BLOCKS = 64 };
shoal_status blocks_fetch(reader *from, const block_place *places, int count, cached_block *blocks);

/* ---- filters.c ---- */

/* `skipped` has a bit for each filter that the chunk did not go through. The elements may replace the bytes. False
 * if it is damaged. */
bool filters_undo(const reader *from, const void *bytes, size_t size, uint32_t skipped, void *elements);

/* ---- values.c ---- */

/* The window counts the file's own points, upward from the axis's `first`. */
shoal_status values_read(reader *from, int64_t frame, shoal_window window, double *values);

/* ---- uneven.c ---- */

/* The window counts the cells that are shown. */
shoal_status uneven_read(reader *from, int64_t frame, shoal_window window, double *values);

#endif
