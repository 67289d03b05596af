/* The arithmetic of IEEE 754 doubles on their bits, in integers. It rounds to nearest, and takes denormals for zero, as
 * the host does within a step. */
#ifndef SHOAL_DETAIL_BINARY64_H
#define SHOAL_DETAIL_BINARY64_H

#include <shoal/base.h>

#define BINARY64_SIGN ((uint64_t)1 << 63)
#define BINARY64_UNIT ((uint64_t)1 << 52) /* the significand's hidden bit */
#define BINARY64_INFINITY ((uint64_t)0x7FF << 52)
#define BINARY64_NAN ((uint64_t)0xFFF << 51)

#ifdef SHOAL_DEVICE
#define binary64_leading_zeros(bits) ((int)clz(bits))
#define binary64_high_product mul_hi
#else
#define binary64_leading_zeros __builtin_clzll
#define binary64_high_product(a, b) ((uint64_t)(__extension__(unsigned __int128)(a) * (b) >> 64))
#endif

SHOAL_INLINE int binary64_exponent(uint64_t a)
{
    return (int)(a >> 52 & 0x7FF);
}

SHOAL_INLINE uint64_t binary64_significand(uint64_t a)
{
    return binary64_exponent(a) ? (a & (BINARY64_UNIT - 1)) | BINARY64_UNIT : 0;
}

SHOAL_INLINE bool binary64_is_nan(uint64_t a)
{
    return (a & ~BINARY64_SIGN) > BINARY64_INFINITY;
}

/* Drops so many low bits, with ties to even. */
SHOAL_INLINE uint64_t binary64_round_off(uint64_t digits, int count)
{
    return (digits + ((uint64_t)1 << (count - 1)) - 1 + (digits >> count & 1)) >> count;
}

/* `exponent` is the biased one of bit 62 of the digits, which are not 0. Bit 0 is set if any beyond it were. */
SHOAL_INLINE uint64_t binary64_pack(uint64_t sign, int exponent, uint64_t digits)
{
    const int shift = binary64_leading_zeros(digits) - 1;
    const uint64_t rounded = binary64_round_off(digits << shift, 10);
    const int biased = exponent - shift + (int)(rounded >> 53);
    return sign | (biased <= 0       ? 0
                   : biased >= 0x7FF ? BINARY64_INFINITY
                                     : (uint64_t)biased << 52 | (rounded & (BINARY64_UNIT - 1)));
}

SHOAL_INLINE uint64_t binary64_from_float(uint32_t a)
{
    const uint32_t exponent = a >> 23 & 0xFF;
    const uint64_t size = (uint64_t)(a & 0x7FFFFFFF) << 29;
    return (uint64_t)(a >> 31) << 63 | (exponent == 0      ? 0
                                        : exponent == 0xFF ? size | BINARY64_INFINITY
                                                           : size + (1023 - 127) * BINARY64_UNIT);
}

SHOAL_INLINE uint32_t binary64_to_float(uint64_t a)
{
    const int64_t size = (int64_t)binary64_round_off(a & ~BINARY64_SIGN, 29) - ((int64_t)(1023 - 127) << 23);
    return (uint32_t)(a >> 63) << 31 | (binary64_is_nan(a)  ? 0x7FC00000
                                        : size < 1 << 23    ? 0
                                        : size > 0x7F800000 ? 0x7F800000
                                                            : (uint32_t)size);
}

static inline uint64_t binary64_add(uint64_t a, uint64_t b)
{
    const uint64_t large = a << 1 < b << 1 ? b : a;
    const uint64_t small = a ^ b ^ large;
    const int exponent = binary64_exponent(large);
    if (exponent == 0x7FF) {
        return (a ^ b) == BINARY64_SIGN ? BINARY64_NAN : large;
    }
    const int apart = exponent - binary64_exponent(small) < 62 ? exponent - binary64_exponent(small) : 62;
    const uint64_t first = binary64_significand(large) << 9;
    const uint64_t whole = binary64_significand(small) << 9;
    const uint64_t second = whole >> apart | (whole >> apart << apart != whole);
    const uint64_t sum = (a ^ b) & BINARY64_SIGN ? first - second : first + second;
    return sum ? binary64_pack(large & BINARY64_SIGN, exponent + 1, sum) : a & b & BINARY64_SIGN;
}

static inline uint64_t binary64_multiply(uint64_t a, uint64_t b)
{
    const uint64_t sign = (a ^ b) & BINARY64_SIGN;
    const uint64_t first = binary64_significand(a) << 11;
    const uint64_t second = binary64_significand(b) << 10;
    if (binary64_exponent(a) == 0x7FF || binary64_exponent(b) == 0x7FF) {
        return binary64_is_nan(a) || binary64_is_nan(b) || !first || !second ? BINARY64_NAN : sign | BINARY64_INFINITY;
    }
    const uint64_t product = binary64_high_product(first, second) | (first * second != 0);
    return product ? binary64_pack(sign, binary64_exponent(a) + binary64_exponent(b) - 1022, product) : sign;
}

/* Of a float's bits. The long division takes two turns. */
static inline uint64_t binary64_reciprocal(uint32_t a)
{
    const uint64_t sign = (uint64_t)(a >> 31) << 63;
    const int exponent = (int)(a >> 23 & 0xFF);
    const uint64_t divisor = (a & 0x7FFFFF) | 0x800000;
    if (exponent == 0 || exponent == 0xFF) {
        return exponent == 0 ? sign | BINARY64_INFINITY : a & 0x7FFFFF ? BINARY64_NAN : sign;
    }
    const uint64_t high = ((uint64_t)1 << 62) / divisor;
    const uint64_t rest = (((uint64_t)1 << 62) - high * divisor) << 23;
    const uint64_t low = rest / divisor;
    return binary64_pack(sign, 1023 + 127 - exponent, high << 23 | low | (low * divisor != rest));
}

#endif
