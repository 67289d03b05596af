/* The vortex in a block of cells. */
#include "vortex.h"

#include <shoal/vector.h>

/* Within 2e-6: the float's exponent, and a polynomial for the rest, which is from 0.71 to 1.41. */
SHOAL_INLINE vreal vlog2(vreal x)
{
    static const float terms[] = {0.17002796F, -0.26628138F, 0.29511248F, -0.35965515F,
                                  0.48067594F, -0.72135816F, 1.44269605F};
    const vint exponent = ((vint)x - 0x3F3504F3) >> 23;
    const vreal rest = (vreal)((vint)x - exponent * (1 << 23)) - 1;
    vreal sum = vsplat(terms[0]);
#pragma GCC unroll 6
    for (int k = 1; k < 7; k++) {
        sum = vfma(sum, rest, vsplat(terms[k]));
    }
    return vfma(sum, rest, __builtin_convertvector(exponent, vreal));
}

/* Within 1e-6 of itself, from -100 to 100. Adding 1.5 * 2^23 leaves the nearest whole number in the low bits. */
SHOAL_INLINE vreal vexp2(vreal x)
{
    static const float terms[] = {0.0013385676F, 0.0096610259F, 0.055503674F, 0.24022421F, 0.69314719F, 1};
    const vreal rounded = x + 0x1.8p23F;
    const vreal rest = x - (rounded - 0x1.8p23F);
    vreal sum = vsplat(terms[0]);
#pragma GCC unroll 5
    for (int k = 1; k < 6; k++) {
        sum = vfma(sum, rest, vsplat(terms[k]));
    }
    return (vreal)((vint)sum + ((vint)rounded - 0x4B400000) * (1 << 23));
}

typedef struct {
    float shape, log_power;                 /* B, and B log2 R */
    float mean, by_east, by_north, by_both; /* the same for the wind, which goes with the direction */
    float wind_square, half_f, deficit;
    float around, inward, east, north; /* the ten-minute wind for each m/s aloft */
    float per_fade;
} profile;

static profile profile_of(const vortex *now, const vortex_rules *rules, double strength)
{
    const double *logs = now->log_radii;
    const double gain = sqrt(strength) * rules->ten_minute;
    return (profile){.shape = (float)now->shape,
                     .log_power = (float)(now->shape * now->log_radius),
                     .mean = (float)(now->shape * ((logs[0] + logs[1]) + (logs[2] + logs[3])) / 4),
                     .by_east = (float)(now->shape * ((logs[0] + logs[1]) - (logs[2] + logs[3])) * M_SQRT2 / 4),
                     .by_north = (float)(now->shape * ((logs[0] - logs[1]) + (logs[3] - logs[2])) * M_SQRT2 / 4),
                     .by_both = (float)(now->shape * ((logs[0] - logs[1]) + (logs[2] - logs[3])) / 2),
                     .wind_square = (float)(M_E * now->wind * now->wind),
                     .half_f = (float)(fabs(now->coriolis) / 2),
                     .deficit = (float)(strength * now->deficit),
                     .around = (float)(gain * rules->boundary_layer * copysign(rules->inflow_cosine, now->coriolis)),
                     .inward = (float)(gain * rules->boundary_layer * rules->inflow_sine),
                     .east = (float)(gain * now->east / now->wind),
                     .north = (float)(gain * now->north / now->wind),
                     .per_fade = (float)(3 / rules->reach)};
}

/* One loop for it all would be a chain too long for the processor to overlap. So a row goes through short ones. */
typedef struct {
    vreal r, per_r, east, north; /* the distance, and the direction away from the centre */
    vreal log_power;             /* B log2 r */
    vreal x, decay;              /* (R / r)^B, and exp(-x) */
    vreal taper;
} place;

SHOAL_INLINE void locate(profile storm, const bearings *cells, int j, place *row)
{
    for (int i = 0; i < cells->nx; i += VLANES, row++) {
        const vreal bend = vload(cells->bend + i);
        const vreal square = vmax(cells->rows[j].square + cells->rows[j].stretch * bend, vsplat(1));
        row->r = vsqrt(square);
        row->per_r = 1 / row->r;
        const vreal to_unit = vfma(cells->curvature * square, row->per_r, row->per_r);
        row->east = vload(cells->across + i) * to_unit;
        row->north = (cells->rows[j].up - cells->rows[j].lean * bend) * to_unit;
        row->log_power = (0.5F * storm.shape) * vlog2(square);
    }
}

/* Beyond an x of 64, the decay is as good as 0. */
SHOAL_INLINE void find_terms(profile storm, bool by_direction, int count, place *row)
{
    for (place *at = row; at < row + count; at++) {
        const vreal log_radius = by_direction ? storm.mean + storm.by_east * at->east +
                                                    (storm.by_north + storm.by_both * at->east) * at->north
                                              : vsplat(storm.log_power);
        at->x = vexp2(vmax(vmin(log_radius - at->log_power, vsplat(6)), vsplat(-100)));
    }
    for (place *at = row; at < row + count; at++) {
        at->decay = vexp2(-(float)M_LOG2E * at->x);
    }
}

SHOAL_INLINE void put_pressure(profile storm, int nx, int j, place *row, shoal_air_block *block)
{
    for (int i = 0; i < nx; i += VLANES, row++) {
        const vreal inside = vmin(vmax(3 - storm.per_fade * row->r, vsplat(0)), vsplat(1));
        const vreal drop = storm.deficit * (1 - row->decay);
        row->taper = inside * inside * (3 - 2 * inside);
        const vreal slope = (storm.deficit * storm.shape) * row->x * row->decay * row->per_r * row->taper +
                            (6 * storm.per_fade) * drop * inside * (1 - inside);
        vstore(block->pressure[j] + i, -drop * row->taper);
        vstore(block->slope_x[j] + i, slope * row->east);
        vstore(block->slope_y[j] + i, slope * row->north);
    }
}

SHOAL_INLINE void put_wind(profile storm, int nx, int j, const place *row, shoal_air_block *block)
{
    for (int i = 0; i < nx; i += VLANES, row++) {
        const vreal spin = storm.half_f * row->r;
        const vreal aloft = (vsqrt(vfma(storm.wind_square * row->x, row->decay, spin * spin)) - spin) * row->taper;
        vstore(block->u[j] + i, aloft * (storm.east - storm.around * row->north - storm.inward * row->east));
        vstore(block->v[j] + i, aloft * (storm.north + storm.around * row->east - storm.inward * row->north));
    }
}

void SHOAL_KERNEL(blow)(const vortex *now, const vortex_rules *rules, double strength, const bearings *cells,
                        shoal_air_block *block)
{
    const profile storm = profile_of(now, rules, strength);
    const bool round = storm.by_east == 0 && storm.by_north == 0 && storm.by_both == 0 && storm.mean == storm.log_power;
    const int count = (cells->nx + VLANES - 1) / VLANES;
    place row[SHOAL_AIR_WIDTH / VLANES];
    for (int j = 0; j < cells->ny; j++) {
        locate(storm, cells, j, row);
        find_terms(storm, false, count, row);
        put_pressure(storm, cells->nx, j, row, block);
        if (!round) {
            find_terms(storm, true, count, row);
        }
        put_wind(storm, cells->nx, j, row, block);
    }
}
