/* What the core's own kernels are given. */
#ifndef CORE_DEVICE_GIVEN_H
#define CORE_DEVICE_GIVEN_H

#include <shoal/launch.h>

enum { FRAME_LAYERS = 2 * SHOAL_GHOSTS };

/* The items in each layer of a frame that reaches so many cells beyond a tile. */
static inline int frame_length(int dimensions, int nx, int ny, int margin)
{
    return (dimensions == 2 ? nx + 2 * margin : 0) + ny;
}

typedef struct {
    const shoal_field *field;
    const shoal_field *term; /* to add to it */
    int levels, level;
    double rest; /* as stored */
    shoal_remainder remainder;
} field_given;

typedef struct {
    const shoal_field *field;
    int levels;
    int axis;    /* across which it lies on edges, or -1 */
    bool always; /* or only in tiles that have just woken */
    bool extend;
} ghosts_given;

typedef struct {
    const shoal_field *a, *b;
    int levels, axis;
    shoal_array sum;
} dot_given;

enum { ITEMS_A_PART = 64 };

/* Rows of words in the device's memory, and where they start among the parcel's. */
typedef struct {
    int64_t place;
    uint32_t first, width, rows, stride;
} parcel_label;

typedef struct {
    shoal_array labels, words;
    bool to_device;
} parcel_given;

#endif
