/* The few things that a kernel can do with a double on a device that has none.
 *
 * There SHOAL_NO_DOUBLES is defined, and `double` is eight bytes that can be stored and passed, but take no operator.
 * These calls give the host's bits on any device, and use only its integers. Those with two operands cost some tens of
 * instructions, so they are for sums over many steps, and not for a scheme's arithmetic. All are for [any]. */
#ifndef SHOAL_DOUBLES_H
#define SHOAL_DOUBLES_H

#include <shoal/base.h>

#ifdef SHOAL_DEVICE

#include <shoal/detail/binary64.h>

typedef union {
    double number;
    uint64_t bits;
} shoal_double_bits;

#define SHOAL_BITS_OF(value) ((shoal_double_bits){.number = (value)}.bits)
#define SHOAL_DOUBLE_OF(value) ((shoal_double_bits){.bits = (value)}.number)
#define SHOAL_EITHER(on_host, on_device) on_device
#else
#define SHOAL_EITHER(on_host, on_device) on_host
#endif

SHOAL_INLINE float shoal_narrow(double a)
{
    return SHOAL_EITHER((float)a, as_float(binary64_to_float(SHOAL_BITS_OF(a))));
}

SHOAL_INLINE double shoal_widen(float a)
{
    return SHOAL_EITHER(a, SHOAL_DOUBLE_OF(binary64_from_float(as_uint(a))));
}

SHOAL_INLINE double shoal_reciprocal(float a)
{
    return SHOAL_EITHER(1.0 / a, SHOAL_DOUBLE_OF(binary64_reciprocal(as_uint(a))));
}

SHOAL_INLINE double shoal_plus(double a, double b)
{
    return SHOAL_EITHER(a + b, SHOAL_DOUBLE_OF(binary64_add(SHOAL_BITS_OF(a), SHOAL_BITS_OF(b))));
}

SHOAL_INLINE double shoal_times(double a, double b)
{
    return SHOAL_EITHER(a * b, SHOAL_DOUBLE_OF(binary64_multiply(SHOAL_BITS_OF(a), SHOAL_BITS_OF(b))));
}

/* a times a float. */
SHOAL_INLINE double shoal_scaled(double a, float factor)
{
    return shoal_times(a, shoal_widen(factor));
}

#undef SHOAL_EITHER

#endif
