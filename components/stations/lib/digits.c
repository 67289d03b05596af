#include "digits.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { DIGITS = 9, EXACT = 22 };

static double times_ten_to(double value, int power)
{
    static const double powers[EXACT + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                             1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (; power > EXACT; power -= EXACT) {
        value *= powers[EXACT];
    }
    return value * powers[power];
}

/* The leading digits as a whole number, and the first one's power of ten; or 0, where doubles cannot tell them. */
static uint32_t leading_digits(double size, int *power)
{
    if (!(size > 1e-60 && size < 1e8)) {
        return 0;
    }
    int binary = 0;
    frexp(size, &binary);
    *power = (int)((binary - 1) * 0.30102999566398 + 100) - 100; /* or one more */
    *power += times_ten_to(size, DIGITS - 1 - *power) >= 1e9;
    const double scaled = times_ten_to(size, DIGITS - 1 - *power);
    const uint32_t nearest = (uint32_t)(scaled + 0.5);
    return nearest >= 100000000 && nearest < 1000000000 && fabs(scaled - nearest) < 0.49999 ? nearest : 0;
}

char *digits_nine(char *out, double value)
{
    int power = 0;
    const uint32_t whole = leading_digits(fabs(value), &power);
    if (!whole && value != 0) {
        return out + snprintf(out, LONGEST_NUMBER, "%.9g", value);
    }
    char digits[2 * DIGITS] = "";
    int count = DIGITS;
#pragma GCC unroll 9
    for (int k = 0; k < DIGITS; k++) {
        static const uint32_t places[DIGITS] = {100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1};
        digits[k] = (char)('0' + whole / places[k] % 10);
    }
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    *out = '-';
    out += signbit(value) != 0;
    if (power < 0 && power >= -4) {
        memcpy(out, "0.000", sizeof "0.000");
        memcpy(out + 1 - power, digits, DIGITS);
        return out + 1 - power + count;
    }
    const int before = power < 0 ? 1 : power + 1; /* the point */
    memcpy(out, digits, DIGITS);
    out[before] = '.';
    memcpy(out + before + 1, digits + before, DIGITS);
    out += count > before ? count + 1 : before;
    if (power < 0) {
        memcpy(out, (char[]){'e', '-', (char)('0' - power / 10), (char)('0' - power % 10)}, 4);
        out += 4;
    }
    return out;
}
