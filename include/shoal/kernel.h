/* One source for every instruction set, chosen when the component is created.
 *
 * On x86-64, compile a kernel's file three times and link all three objects: as it is; with
 * -DSHOAL_FOR_AVX2 -mavx2 -mfma; and with -DSHOAL_FOR_AVX512 -mavx512f -mavx512dq -mfma, to which
 * -mtune=skylake-avx512 adds some speed. Elsewhere, once.
 * The file defines SHOAL_KERNEL(name), and keeps all else that is not static under `#if SHOAL_FOR_BASELINE`.
 * A device compiles the same file at run time, with SHOAL_DEVICE defined: see launch.h.
 */
#ifndef SHOAL_KERNEL_H
#define SHOAL_KERNEL_H

#include <shoal/doubles.h>
#include <shoal/launch.h>

#if defined(SHOAL_DEVICE)
#define SHOAL_KERNEL(name) name##_device
#elif defined(SHOAL_FOR_AVX512)
#define SHOAL_KERNEL(name) name##_avx512
#elif defined(SHOAL_FOR_AVX2)
#define SHOAL_KERNEL(name) name##_avx2
#else
#define SHOAL_KERNEL(name) name##_baseline
#define SHOAL_FOR_BASELINE 1
#endif

/* Declares the versions of a kernel of this function type, and picks the one that the model runs. */
#if defined(SHOAL_DEVICE)
#define SHOAL_DECLARE_KERNEL(type, name) struct shoal_nothing
#elif defined(__x86_64__)
#define SHOAL_DECLARE_KERNEL(type, name) type name##_baseline, name##_avx2, name##_avx512
#define SHOAL_PICK_KERNEL(self, name)                                                                                  \
    (shoal_instance_isa(self) == SHOAL_AVX512 ? name##_avx512                                                          \
     : shoal_instance_isa(self) == SHOAL_AVX2 ? name##_avx2                                                            \
                                              : name##_baseline)
#else
#define SHOAL_DECLARE_KERNEL(type, name) type name##_baseline
#define SHOAL_PICK_KERNEL(self, name) name##_baseline
#endif

/* A kernel in which each cell depends on no other. The host calls it for a tile, as a NAME_kernel. A device calls it
 * for each cell, as a tile of its own: launch it by NAME, with no count of items. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is one */
#define SHOAL_CELL_SIGNATURE(name, type) void name(const type *given, const shoal_tile *tile, const shoal_step *step)
#ifdef SHOAL_DEVICE
#define SHOAL_DECLARE_CELL_KERNEL(name, type) SHOAL_INLINE SHOAL_CELL_SIGNATURE(SHOAL_KERNEL(name), type)
#define SHOAL_CELL_KERNEL(name, type)                                                                                  \
    SHOAL_DECLARE_CELL_KERNEL(name, type);                                                                             \
    SHOAL_DEVICE_KERNEL(name, type)                                                                                    \
    {                                                                                                                  \
        if (i < tile->nx && j < tile->ny) {                                                                            \
            const shoal_device_tile cell = shoal_tile_part(tile, i, j, 1, 1);                                          \
            SHOAL_KERNEL(name)(given, &cell.shown, step);                                                              \
        }                                                                                                              \
    }                                                                                                                  \
    SHOAL_DECLARE_CELL_KERNEL(name, type)
#else
#define SHOAL_DECLARE_CELL_KERNEL(name, type)                                                                          \
    typedef SHOAL_CELL_SIGNATURE(name##_kernel, type);                                                                 \
    SHOAL_DECLARE_KERNEL(name##_kernel, name)
#define SHOAL_CELL_KERNEL(name, type)                                                                                  \
    SHOAL_DECLARE_CELL_KERNEL(name, type);                                                                             \
    SHOAL_CELL_SIGNATURE(SHOAL_KERNEL(name), type)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
