/* Vectors of floats, as wide as the instruction set that the file is compiled for.
 *
 * A vreal takes + - * / with another or with a float. There is no `if` on lanes: compare to get a vmask,
 * compute both sides, and vselect. Every operation is exactly rounded, so a lane's result depends on no other
 * lane, and a cell gets the same bits wherever a tile's edge puts it. Compile with -ffp-contract=off, and
 * fuse by name, with vfma. On a device, or with SHOAL_SCALAR defined, a vector has one lane.
 */
#ifndef SHOAL_VECTOR_H
#define SHOAL_VECTOR_H

#include <math.h>
#include <shoal/base.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#if defined(SHOAL_SCALAR)
#include <shoal/scalar.h>
#else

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

SHOAL_INLINE float vlane(vreal all, int lane)
{
    return all[lane];
}

/* The same bits in the other type; and the same number, rounded towards zero. */
SHOAL_INLINE vint vas_int(vreal a)
{
    return (vint)a;
}

SHOAL_INLINE vreal vas_real(vint a)
{
    return (vreal)a;
}

SHOAL_INLINE vint vto_int(vreal a)
{
    return __builtin_convertvector(a, vint);
}

SHOAL_INLINE vreal vto_real(vint a)
{
    return __builtin_convertvector(a, vreal);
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

/* ---- For any number of lanes ---- */

#ifdef SHOAL_DEVICE
#define SHOAL_UNROLL _Pragma("unroll")
#else
#define SHOAL_UNROLL _Pragma("GCC unroll 8")
#endif

/* For a loop over a tile's cells. A device has one, and so can keep in registers the arrays that the loop indexes. */
#ifdef SHOAL_DEVICE
#define SHOAL_UNROLL_CELLS SHOAL_UNROLL
#else
#define SHOAL_UNROLL_CELLS
#endif

/* 0 in the other lanes. */
SHOAL_INLINE vreal vwhere(vmask which, vreal values)
{
    return vselect(which, values, vsplat(0));
}

SHOAL_INLINE vreal vabs(vreal a)
{
#ifdef SHOAL_DEVICE
    return fabs(a); /* which costs a GPU no instruction */
#else
    return vas_real(vas_int(a) & INT32_MAX);
#endif
}

/* x^(-1/3) within 2e-7. Dividing the float's bits by -3 gives it within 4%, and then two steps of a third-order
 * iteration follow. */
SHOAL_INLINE vreal vinverse_cube_root(vreal x)
{
    const vint third = vto_int(vto_real(vas_int(x) & INT32_MAX) * (1.0F / 3));
    vreal root = vas_real(0x54A2FA8C - third);
    for (int k = 0; k < 2; k++) {
        const vreal error = vfma(-(x * root), root * root, vsplat(1));
        root = vfma(root * error, vfma(error, vsplat(2.0F / 9), vsplat(1.0F / 3)), root);
    }
    return root;
}

/* Within 2e-6: the float's exponent, and a polynomial for the rest, which is from 0.71 to 1.41. */
SHOAL_INLINE vreal vlog2(vreal x)
{
    const float terms[] = {0.17002796F, -0.26628138F, 0.29511248F, -0.35965515F,
                           0.48067594F, -0.72135816F, 1.44269605F};
    const vint exponent = (vas_int(x) - 0x3F3504F3) >> 23;
    const vreal rest = vas_real(vas_int(x) - exponent * (1 << 23)) - 1;
    vreal sum = vsplat(terms[0]);
    SHOAL_UNROLL
    for (int k = 1; k < 7; k++) {
        sum = vfma(sum, rest, vsplat(terms[k]));
    }
    return vfma(sum, rest, vto_real(exponent));
}

/* Within 1e-6 of itself, from -100 to 100. Adding 1.5 * 2^23 leaves the nearest whole number in the low bits. */
SHOAL_INLINE vreal vexp2(vreal x)
{
    const float terms[] = {0.0013385676F, 0.0096610259F, 0.055503674F, 0.24022421F, 0.69314719F, 1};
    const vreal rounded = x + 0x1.8p23F;
    const vreal rest = x - (rounded - 0x1.8p23F);
    vreal sum = vsplat(terms[0]);
    SHOAL_UNROLL
    for (int k = 1; k < 6; k++) {
        sum = vfma(sum, rest, vsplat(terms[k]));
    }
    return vas_real(vas_int(sum) + (vas_int(rounded) - 0x4B400000) * (1 << 23));
}

#endif
