#ifndef OPENCL_STATE_H
#define OPENCL_STATE_H

#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <shoal/device.h>

enum { MOST_PENDING = 256, MOST_BLOCKS = 8 };

typedef struct kernel_entry {
    const char *name;
    cl_kernel kernel;
    size_t group; /* its work-items */
    struct kernel_entry *next;
} kernel_entry;

typedef struct program_entry {
    const char *folder, *source, *defines;
    cl_program program;
    kernel_entry *kernels;
    struct program_entry *next;
} program_entry;

/* A command whose time is not counted yet. */
typedef struct {
    cl_event event;
    double *total, *share; /* that its seconds go to; the second may be NULL */
    shoal_transfer fetch;  /* what it has read, if it has rows... */
    const char *packed;    /* ...and where those lie, in pinned memory */
} pending;

typedef struct {
    cl_mem buffer;
    char *bytes;
    size_t size;
} pinned_memory;

typedef struct {
    cl_mem buffer;
    size_t capacity, size, left; /* bytes: of the buffer, of the frame, and yet to come */
    pinned_memory chunk;
    cl_event reading;           /* the next chunk, or NULL */
    const shoal_transfer *part; /* in which that starts... */
    size_t filled;              /* ...after so many bytes */
} staged_frame;

typedef struct {
    shoal_instance *self;
    shoal_device shown;
    const char *headers;
    cl_device_id device;
    bool lacks_doubles;
    cl_context context;
    cl_command_queue queue;
    cl_mem blocks[MOST_BLOCKS];
    size_t block_size; /* of a full one: a power of 2 */
    size_t reserved, largest_buffer;
    pinned_memory transit; /* for the pending copies */
    size_t transit_used;
    program_entry *programs;
    pending commands[MOST_PENDING];
    int command_count;

    cl_command_queue side_queue; /* reads what is staged, beside the kernels */
    staged_frame frame;
} opencl;

static inline size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* ---- error.c ---- */

/* Fails with what could not be done, unless all is well. */
shoal_status opencl_check(const opencl *state, cl_int error, const char *what);

/* ---- choice.c ---- */

shoal_status choose_device(opencl *state, const char *wanted);
const char *device_text(const opencl *state, cl_device_id device, cl_device_info what);

/* ---- source.c ---- */

/* The prelude and the source as one text, from malloc, with every header that they include in its place. */
shoal_status source_gather(const opencl *state, const program_entry *entry, char **text);

/* ---- cache.c. `key` is all that a binary depends on. ---- */

/* NULL if none is kept. */
cl_program cache_find(const opencl *state, const char *key);
void cache_keep(const opencl *state, const char *key, cl_program program);

/* ---- programs.c ---- */

shoal_status kernel_find(opencl *state, const shoal_kernel_call *call, const kernel_entry **found);
void programs_release(opencl *state);

/* ---- blocks.c ---- */

typedef struct {
    cl_mem block;
    size_t offset;
} block_offset;

static inline block_offset blocks_find(const opencl *state, int64_t place)
{
    return (block_offset){state->blocks[(size_t)place / state->block_size], (size_t)place % state->block_size};
}

/* Decides how much memory the run may have, and in what blocks. */
void blocks_plan(opencl *state);
void blocks_release(opencl *state);

/* The service's `reserve` and `block_size`. */
shoal_status blocks_reserve(shoal_instance *self, size_t bytes);
size_t blocks_size(const shoal_instance *self);

/* ---- pinned.c ---- */

shoal_status pinned_take(const opencl *state, size_t size, pinned_memory *memory);
void pinned_release(const opencl *state, pinned_memory *memory);

/* ---- queue.c ---- */

/* CL_COMPLETE is 0, and an error is below it. */
cl_int event_stage(cl_event event);
double event_seconds(cl_event event);
cl_int queue_finish(opencl *state, cl_command_queue queue);

/* The service's calls of these names. */
shoal_status queue_copy(shoal_instance *self, shoal_transfer part, bool to_device);
shoal_status queue_clear(shoal_instance *self, int64_t place, size_t bytes);
shoal_status queue_launch(shoal_instance *self, const shoal_kernel_call *call);
shoal_status queue_wait(shoal_instance *self);

/* ---- frame.c: the service's `stage` and `arrived` ---- */

shoal_status frame_stage(shoal_instance *self, const shoal_transfer *parts, int count, bool *begun);
shoal_status frame_arrived(shoal_instance *self, bool wait, bool *all);
void frame_release(opencl *state);

#endif
