/* The 64-bit atomics that the kernels use, which clang and libclc lack for NVIDIA's GPUs. */
#define atom_add(to, value) __sync_fetch_and_add(to, value)
#define atom_max(to, value) __asm__ volatile("red.global.max.s64 [%0], %1;" : : "l"(to), "l"(value) : "memory")
