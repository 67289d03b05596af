/* One source for every instruction set, chosen when the component is created.
 *
 * On x86-64, compile a kernel's file three times and link all three objects: as it is; with
 * -DSHOAL_FOR_AVX2 -mavx2 -mfma; and with -DSHOAL_FOR_AVX512 -mavx512f -mavx512dq -mfma. Elsewhere, once.
 * The file defines SHOAL_KERNEL(name), and keeps all else that is not static under `#if SHOAL_FOR_BASELINE`.
 */
#ifndef SHOAL_KERNEL_H
#define SHOAL_KERNEL_H

#include <shoal/component.h>

#if defined(SHOAL_FOR_AVX512)
#define SHOAL_KERNEL(name) name##_avx512
#elif defined(SHOAL_FOR_AVX2)
#define SHOAL_KERNEL(name) name##_avx2
#else
#define SHOAL_KERNEL(name) name##_baseline
#define SHOAL_FOR_BASELINE 1
#endif

/* Declares the versions of a kernel of this function type, and picks the one that the model runs. */
#if defined(__x86_64__)
#define SHOAL_DECLARE_KERNEL(type, name) type name##_baseline, name##_avx2, name##_avx512
#define SHOAL_PICK_KERNEL(self, name)                                                                                  \
    (shoal_instance_isa(self) == SHOAL_AVX512 ? name##_avx512                                                          \
     : shoal_instance_isa(self) == SHOAL_AVX2 ? name##_avx2                                                            \
                                              : name##_baseline)
#else
#define SHOAL_DECLARE_KERNEL(type, name) type name##_baseline
#define SHOAL_PICK_KERNEL(self, name) name##_baseline
#endif

#endif
