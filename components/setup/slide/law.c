/* The laws of Grilli and Watts (2005), for a body of length b and specific density gamma on a slope theta.
 *
 * A slide speeds up from a0 to the terminal speed ut, against added mass Cm, drag Cd and the angle of friction psi:
 *
 *     s = s0 ln cosh(t / t0),   s0 = ut^2 / a0,   t0 = ut / a0,   f = sin(theta) - tan(psi) cos(theta)
 *     a0 = g f (gamma - 1) / (gamma + Cm),   ut^2 = g b f pi (gamma - 1) / (2 Cd)
 *
 * A slump swings once, as a pendulum, along an arc of radius R:
 *
 *     s = s0 (1 - cos(t / t0)),   t0^2 = R (gamma + Cm) / (g (gamma - 1))
 *
 * A jump in speed would strike the water, so a table is interpolated smoothly, and a slide brakes before it stops.
 */
#include "law.h"

#include "curve.h"
#include "track.h"

#include <shoal/water.h>

static const double JITTER = 1e-3; /* of a table's furthest distance: its first may be so far from 0 */

static law_kind kind_of(const shoal_value *options)
{
    if (shoal_value_member(options, "file")) {
        return TABLE;
    }
    return shoal_value_is(options, "law", "slump") ? SLUMP : SLIDE;
}

static shoal_status refuse_idle_options(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const bool table = kind_of(options) == TABLE;
    const bool slump = kind_of(options) == SLUMP;
    const bool accelerated = shoal_value_member(options, "acceleration");
    const bool limited = shoal_value_member(options, "terminal_speed");
    const struct {
        bool applies;
        const char *keys[10];
        const char *reason;
    } rules[] = {
        {table,
         {"law", "specific_density", "added_mass", "drag", "friction_angle", "radius", "acceleration",
          "terminal_speed"},
         "the file gives the motion"},
        {!table, {"offset"}, "no file is set"},
        {table, {"onset"}, "the file gives the times, which `shift` moves"},
        {!shoal_value_member(options, "distance"), {"braking"}, "no distance is set"},
        {slump, {"drag", "friction_angle", "terminal_speed", "braking"}, "a slump's law does not have it"},
        {!slump, {"radius"}, "only a slump has one"},
        {accelerated, {"added_mass", "radius"}, "acceleration is set"},
        {limited, {"drag"}, "terminal_speed is set"},
        {accelerated && (slump || limited), {"specific_density", "friction_angle"}, "the motion is set directly"},
    };
    for (size_t k = 0; k < sizeof rules / sizeof *rules; k++) {
        for (const char *const *key = rules[k].keys; rules[k].applies && *key; key++) {
            SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, *key), rules[k].reason));
        }
    }
    return SHOAL_OK;
}

shoal_status law_check_options(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    SHOAL_TRY(shoal_series_check_options(self, options));
    if (kind_of(options) != TABLE && !shoal_value_member(options, "distance")) {
        return shoal_refuse(self, NULL,
                            "distance is missing; set it to how far the slide runs along its slope, or set file to a "
                            "table of its motion");
    }
    return refuse_idle_options(self);
}

shoal_status law_read(shoal_instance *self, law *motion)
{
    static const shoal_series_quantity distances = {
        "distance", "m", "distance s displacement position", "speed velocity acceleration", -5e6, 5e6};
    const shoal_series_request request = {sizeof request, SHOAL_SERIES_OTHER, shoal_instance_options(self),
                                          .quantity = &distances};
    SHOAL_TRY(shoal_series_read(self, &request, &motion->table));
    shoal_series_report(self, motion->table);
    return SHOAL_OK;
}

/* Before any braking. */
static double free_distance(const law *motion, double time)
{
    if (motion->kind == TABLE) {
        return curve_at(motion->table, time) - shoal_series_readings(motion->table)->value;
    }
    const double phase = (time - motion->onset) / motion->t0;
    if (motion->kind == SLUMP) {
        return motion->s0 * (1 - cos(phase));
    }
    return motion->s0 * (phase > 20 ? phase - M_LN2 : log1p(2 * pow(sinh(phase / 2), 2)));
}

double law_distance(const law *motion, double time)
{
    if (time <= motion->onset) {
        return 0;
    }
    if (time >= motion->end) {
        return motion->distance;
    }
    if (time <= motion->brake_time) {
        return free_distance(motion, time);
    }
    const double left = motion->end - time;
    return motion->distance - motion->brake_speed * left * left / (2 * (motion->end - motion->brake_time));
}

static void brake(law *motion, double time, double speed, double share)
{
    motion->brake_time = time;
    motion->brake_speed = speed;
    motion->end = time + (speed > 0 ? 2 * share * motion->distance / speed : 0);
}

static double number_or(const shoal_value *options, const char *key, double otherwise)
{
    return shoal_value_member(options, key) ? shoal_value_number(options, key) : otherwise;
}

static shoal_status plan_slide(shoal_instance *self, law *motion)
{
    const shoal_value *options = shoal_instance_options(self);
    const double theta = RADIANS * shoal_value_number(options, "slope_angle");
    const double psi = RADIANS * shoal_value_number(options, "friction_angle");
    const double gamma = shoal_value_number(options, "specific_density");
    const double pull = shoal_water_find(self)->gravity * (gamma - 1) * sin(theta - psi) / cos(psi);
    const double a0 = number_or(options, "acceleration", pull / (gamma + shoal_value_number(options, "added_mass")));
    const double ut = number_or(
        options, "terminal_speed",
        sqrt(pull * shoal_value_number(options, "length") * M_PI / (2 * shoal_value_number(options, "drag"))));
    if (!(a0 > 0 && ut > 0)) {
        return shoal_refuse(self, shoal_value_member(options, "slope_angle"),
                            "is no steeper than friction_angle, %g degrees, so the slide would not move; correct one "
                            "of them, or set acceleration and terminal_speed",
                            psi / RADIANS);
    }
    motion->s0 = ut * ut / a0;
    motion->t0 = ut / a0;
    const double share = shoal_value_number(options, "braking");
    const double run = (1 - share) * motion->distance / motion->s0;
    const double tanh_phase = sqrt(-expm1(-2 * run));
    brake(motion, motion->onset + motion->t0 * (run + log1p(tanh_phase)), ut * tanh_phase, share);
    return SHOAL_OK;
}

static shoal_status plan_slump(shoal_instance *self, law *motion)
{
    const shoal_value *options = shoal_instance_options(self);
    const double length = shoal_value_number(options, "length");
    const double radius =
        number_or(options, "radius", length * length / (8 * shoal_value_number(options, "thickness")));
    const double gamma = shoal_value_number(options, "specific_density");
    const double reduced_gravity =
        shoal_water_find(self)->gravity * (gamma - 1) / (gamma + shoal_value_number(options, "added_mass"));
    if (motion->distance > radius && !shoal_value_member(options, "acceleration")) {
        return shoal_refuse(self, shoal_value_member(options, "distance"),
                            "is more than the radius of the slump's arc, %.4g m, and its law holds only for small "
                            "turns; shorten this, set radius, or set law = \"slide\"",
                            radius);
    }
    motion->s0 = motion->distance / 2;
    motion->t0 = sqrt(motion->s0 / number_or(options, "acceleration", motion->s0 * reduced_gravity / radius));
    motion->end = motion->onset + M_PI * motion->t0;
    motion->brake_time = motion->end;
    return SHOAL_OK;
}

static shoal_status plan_table(shoal_instance *self, law *motion)
{
    const shoal_value *options = shoal_instance_options(self);
    const shoal_value *file = shoal_value_member(options, "file");
    const double origin = shoal_series_readings(motion->table)->value;
    const double furthest = shoal_series_range(motion->table).highest - origin;
    const shoal_range moving = curve_changes(motion->table);
    if (!(furthest > 0)) {
        return shoal_refuse(self, file, "the distances in %s never grow; set `column` to those along the heading",
                            shoal_value_text(file, NULL));
    }
    if (fabs(origin) > JITTER * furthest) {
        return shoal_refuse(self, file,
                            "the first distance in %s is %g m, and they count from the start; add a row with 0, or set "
                            "offset = %.8g",
                            shoal_value_text(file, NULL), origin, shoal_value_number(options, "offset") - origin);
    }
    if (moving.lowest < 0) {
        return shoal_refuse(self, file, "by %s the slide moves from %g s, before the run starts; set shift = %g",
                            shoal_value_text(file, NULL), moving.lowest,
                            shoal_value_number(options, "shift") - moving.lowest);
    }
    motion->onset = moving.lowest;
    if (isnan(motion->distance)) {
        motion->distance = free_distance(motion, moving.highest);
        motion->end = moving.highest;
        motion->brake_time = moving.highest;
        return SHOAL_OK;
    }
    const double share = shoal_value_number(options, "braking");
    const double time = curve_reaches(motion->table, origin + (1 - share) * motion->distance);
    if (isnan(time) || (share > 0 && !(curve_rate(motion->table, time) > 0))) {
        return shoal_refuse(self, shoal_value_member(options, "distance"),
                            "the slide would brake from %g m, where by %s it does not move on; shorten this, or leave "
                            "it out to follow the file to %g m",
                            (1 - share) * motion->distance, shoal_value_text(file, NULL), furthest);
    }
    brake(motion, time, curve_rate(motion->table, time), share);
    return SHOAL_OK;
}

shoal_status law_plan(shoal_instance *self, law *motion)
{
    const shoal_value *options = shoal_instance_options(self);
    motion->kind = kind_of(options);
    motion->onset = shoal_value_number(options, "onset");
    motion->distance = shoal_value_number(options, "distance");
    if (motion->kind == SLUMP) {
        return plan_slump(self, motion);
    }
    return motion->kind == TABLE ? plan_table(self, motion) : plan_slide(self, motion);
}

shoal_range law_range(const law *motion)
{
    shoal_range range = {fmin(motion->distance, 0), fmax(motion->distance, 0)};
    for (int64_t k = 0; k < shoal_series_count(motion->table); k++) {
        const double distance = law_distance(motion, shoal_series_readings(motion->table)[k].time);
        range = (shoal_range){fmin(range.lowest, distance), fmax(range.highest, distance)};
    }
    return range;
}

double law_top_speed(const law *motion)
{
    double top = motion->kind == SLUMP ? motion->s0 / motion->t0 : motion->brake_speed;
    for (int64_t k = 1; k < shoal_series_count(motion->table); k++) {
        const shoal_reading *next = shoal_series_readings(motion->table) + k;
        const double run = law_distance(motion, next->time) - law_distance(motion, next[-1].time);
        top = fmax(top, fabs(run) / (next->time - next[-1].time));
    }
    return top;
}
