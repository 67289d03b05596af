/* Vectors of floats, as wide as the instruction set that the file is compiled for.
 *
 * A vreal takes + - * / with another or with a float. There is no `if` on lanes: compare to get a vmask,
 * compute both sides, and vselect. Every operation is exactly rounded, so a lane's result depends on no other
 * lane, and a cell gets the same bits wherever a tile's edge puts it. Compile with -ffp-contract=off, and
 * fuse by name, with vfma.
 */
#ifndef SHOAL_VECTOR_H
#define SHOAL_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define SHOAL_INLINE static inline __attribute__((always_inline))

#if defined(__AVX512F__)
#define VLANES 16
#define VX86(name) _mm512_##name
#elif defined(__AVX2__)
#define VLANES 8
#define VX86(name) _mm256_##name
#elif defined(__x86_64__)
#define VLANES 4
#define VX86(name) _mm_##name
#else
#define VLANES 4
#endif

typedef float vreal __attribute__((vector_size(4 * VLANES)));
typedef int32_t vint __attribute__((vector_size(4 * VLANES)));

SHOAL_INLINE vreal vsplat(float value)
{
    return value - (vreal){0};
}

SHOAL_INLINE vreal vload(const float *from)
{
    vreal value;
    memcpy(&value, from, sizeof value);
    return value;
}

SHOAL_INLINE void vstore(float *to, vreal value)
{
    memcpy(to, &value, sizeof value);
}

/* ---- Masks ---- */

#if VLANES == 16
typedef __mmask16 vmask;

SHOAL_INLINE vmask vless(vreal a, vreal b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

SHOAL_INLINE vmask vequal(vreal a, vreal b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

SHOAL_INLINE vreal vselect(vmask which, vreal yes, vreal no)
{
    return _mm512_mask_blend_ps(which, no, yes);
}

/* Bit k is lane k. */
SHOAL_INLINE unsigned vbits(vmask which)
{
    return which;
}
#else
typedef vint vmask;

SHOAL_INLINE vmask vless(vreal a, vreal b)
{
    return a < b;
}

SHOAL_INLINE vmask vequal(vreal a, vreal b)
{
    return a == b;
}

SHOAL_INLINE vreal vselect(vmask which, vreal yes, vreal no)
{
    return (vreal)((which & (vint)yes) | (~which & (vint)no));
}

SHOAL_INLINE unsigned vbits(vmask which)
{
#ifdef VX86
    return (unsigned)VX86(movemask_ps)((vreal)which);
#else
    return (unsigned)((which[0] & 1) | (which[1] & 2) | (which[2] & 4) | (which[3] & 8));
#endif
}
#endif

SHOAL_INLINE vmask vand(vmask a, vmask b)
{
    return a & b;
}

SHOAL_INLINE vmask vor(vmask a, vmask b)
{
    return a | b;
}

SHOAL_INLINE vmask vnot(vmask a)
{
    return (vmask)~a;
}

SHOAL_INLINE vmask vnone(void)
{
    return (vmask){0};
}

/* The first `count` lanes. */
SHOAL_INLINE vmask vfirst(int count)
{
    static const float lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vless(vload(lanes), vsplat((float)count));
}

/* Stores the first `count` lanes, or all if there are fewer. */
SHOAL_INLINE void vstore_first(float *to, vreal value, int count)
{
    vstore(to, __builtin_expect(count >= VLANES, 1) ? value : vselect(vfirst(count), value, vload(to)));
}

/* ---- Arithmetic ---- */

/* Both give b if either is NaN. */
SHOAL_INLINE vreal vmin(vreal a, vreal b)
{
#ifdef VX86
    return VX86(min_ps)(a, b);
#else
    return vselect(vless(a, b), a, b);
#endif
}

SHOAL_INLINE vreal vmax(vreal a, vreal b)
{
#ifdef VX86
    return VX86(max_ps)(a, b);
#else
    return vselect(vless(b, a), a, b);
#endif
}

SHOAL_INLINE vreal vabs(vreal a)
{
    return (vreal)((vint)a & INT32_MAX);
}

/* A positive `size` with the sign of `sign`. */
SHOAL_INLINE vreal vsigned(float size, vreal sign)
{
    return (vreal)((vint)vsplat(size) | ((vint)sign & INT32_MIN));
}

SHOAL_INLINE vreal vsqrt(vreal a)
{
#ifdef VX86
    return VX86(sqrt_ps)(a);
#else
    return (vreal){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

/* a * b + c, rounded once where the instruction set can. */
SHOAL_INLINE vreal vfma(vreal a, vreal b, vreal c)
{
#if VLANES > 4
    return VX86(fmadd_ps)(a, b, c);
#else
    return a * b + c;
#endif
}

/* The last lane of `before`, then all but the last of `now`. */
SHOAL_INLINE vreal vshift(vreal before, vreal now)
{
#if VLANES == 16
    return (vreal)_mm512_alignr_epi32((__m512i)now, (__m512i)before, 15);
#elif VLANES == 8
    return (vreal)_mm256_alignr_epi8((__m256i)now, (__m256i)_mm256_permute2f128_ps(before, now, 0x21), 12);
#elif defined(__clang__)
    return __builtin_shufflevector(before, now, 3, 4, 5, 6);
#else
    return __builtin_shuffle(before, now, (vint){3, 4, 5, 6});
#endif
}

#endif
