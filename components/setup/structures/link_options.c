/* A link's settings, from its group in the run file or from a feature's properties, which have the same names. */
#include "links.h"

#include <math.h>
#include <shoal/date.h>
#include <shoal/kit/array.h>
#include <shoal/kit/crs.h>
#include <shoal/kit/text.h>
#include <stdio.h>
#include <string.h>

enum { MOST_TIMES = 1000, DBF_NAME = 10 /* the letters that a Shapefile keeps of a property's name */ };

typedef enum { LEVEL, LENGTH, NUMBER, FLAG, DISCHARGE, DURATION, MOMENT } measure;

typedef struct {
    shoal_instance *self;
    link_set *links;
    link_kind kind;
    link_origin origin;
    const shoal_feature *feature; /* NULL if it is typed */
    const file_units *units;
    shoal_status status; /* of the first setting that was refused */
} describing;

const char *link_kind_name(int64_t kind)
{
    static const char *const names[] = {"breach", "culvert", "gate", "pump"};
    return names[kind];
}

link_kind link_kind_named(const char *name)
{
    link_kind kind = BREACH;
    while (kind < LINK_KINDS && !shoal_word_is_among(name, link_kind_name(kind))) {
        kind++;
    }
    return kind;
}

/* `fault` follows the link's label. */
static void refuse(describing *job, const char *fault)
{
    if (job->status == SHOAL_OK) {
        job->status = shoal_refuse(job->self, job->origin.option, "%s %s", job->origin.label, fault);
    }
}

static const shoal_fact *property_of(const describing *job, const char *key)
{
    char cut[DBF_NAME + 1];
    snprintf(cut, sizeof cut, "%.*s", DBF_NAME, key);
    const shoal_fact *found = shoal_feature_property(job->feature, key);
    return found ? found : shoal_feature_property(job->feature, cut);
}

static double scaled(const describing *job, measure what, double number)
{
    return what == LEVEL ? number * job->units->scale + job->units->offset
                         : number * (what == LENGTH ? fabs(job->units->scale) : 1);
}

/* A number with or without a unit, a date, or yes or no. NaN if it is none of those. */
static double parse(const describing *job, measure what, const char *text)
{
    static const char *const units[] = {"m", "m", "1", "1", "m3/s", "s", "s"};
    double value = NAN;
    if (shoal_word_number(text, &value)) {
        return scaled(job, what, value);
    }
    if (what == FLAG) {
        return shoal_word_is_among(text, "yes y true t") ? 1 : shoal_word_is_among(text, "no n false f") ? 0 : NAN;
    }
    if (what == MOMENT && shoal_date_read(text, &value)) {
        return value - shoal_clock_origin(job->self);
    }
    char *unit = NULL;
    value = strtod(text, &unit);
    if (unit == text || !shoal_unit_convert(job->self, unit + strspn(unit, " "), units[what], &value)) {
        return NAN;
    }
    return what == LEVEL ? value + job->units->offset : value;
}

/* `text` is NULL for the number. */
static double convert(describing *job, const char *key, measure what, double number, const char *text)
{
    const double value = text ? parse(job, what, text) : scaled(job, what, number);
    const char *given = text ? text : shoal_instance_format(job->self, "%g", number);
    if (!isfinite(value)) {
        refuse(job, shoal_instance_format(job->self, "has %s = \"%.40s\"; give %s", key, given,
                                          what == FLAG     ? "true or false"
                                          : what == MOMENT ? "seconds, a time such as \"2 h\", or a date and time.start"
                                                           : "a number, with any unit after it"));
    } else if (what == LEVEL ? is_missing_level(value) : value < 0 || (value == 0 && what != FLAG && what < DURATION)) {
        refuse(job, shoal_instance_format(job->self, "has %s = %.40s, which is %s; correct it, or leave it empty", key,
                                          given, what == MOMENT ? "before the run's start" : "out of range"));
    }
    return value;
}

/* NaN if it is not set. */
static double setting(describing *job, const char *key, measure what)
{
    if (!job->feature) {
        return what == FLAG ? shoal_value_flag(job->origin.option, key) : shoal_value_number(job->origin.option, key);
    }
    const shoal_fact *fact = property_of(job, key);
    return fact ? convert(job, key, what, fact->number, fact->text) : NAN;
}

static double setting_or(describing *job, const char *key, measure what, double otherwise)
{
    const double value = setting(job, key, what);
    return isnan(value) ? otherwise : value;
}

static void need(describing *job, const char *key, double value)
{
    if (isnan(value)) {
        refuse(job, shoal_instance_format(job->self, "has no %s; give it one", key));
    }
}

/* A property may be a list, or a text with commas or semicolons. Returns their number. */
static int read_times(describing *job, const char *key, double *times)
{
    int count = 0;
    const shoal_fact *fact = job->feature ? property_of(job, key) : NULL;
    if (job->feature && !(fact && fact->text)) {
        *times = setting(job, key, MOMENT);
        return fact != NULL;
    }
    const shoal_value *list = fact ? NULL : shoal_value_member(job->origin.option, key);
    for (; count < shoal_value_count(list); count++) {
        times[count] = shoal_value_number(shoal_value_item(list, count), NULL);
    }
    for (const char *next = fact ? fact->text : ""; *(next += strspn(next, "[]\",; ")); count++) {
        if (count == MOST_TIMES) {
            refuse(job, shoal_instance_format(job->self, "has over %d times in %s, the limit; give fewer", count, key));
            break;
        }
        const int length = (int)strcspn(next, "]\",;");
        times[count] = convert(job, key, MOMENT, NAN, shoal_instance_format(job->self, "%.*s", length, next));
        next += length;
    }
    return count;
}

static void add_time(describing *job, link_state *one, double time)
{
    link_set *links = job->links;
    double *times = shoal_array_grow(links->times, (size_t)links->time_count, sizeof *times);
    if (!times) {
        job->status = shoal_fail(job->self, "out of memory");
        return;
    }
    links->times = times;
    times[links->time_count++] = time;
    if (one->time_count++ == 0 && time >= shoal_clock_end(job->self)) {
        shoal_warn(job->self, job->origin.option,
                   "the run ends before %s is first switched; lower its times, or raise time.end", job->origin.label);
    }
}

static void read_schedule(describing *job, link_state *one, const char *on_key, const char *off_key)
{
    double times[2][MOST_TIMES];
    const int counts[] = {read_times(job, off_key, times[0]), read_times(job, on_key, times[1])};
    one->starts_on = counts[1] == 0 || (counts[0] > 0 && times[0][0] < times[1][0]);
    for (int k = 0; k < counts[0] + counts[1]; k++) {
        const int on = (int)(one->starts_on + k + 1) % 2;
        if (k / 2 >= counts[on] || (k > 0 && times[on][k / 2] <= times[!on][(k - 1) / 2])) {
            refuse(job, shoal_instance_format(
                            job->self, "has times in %s and %s that do not take turns; make them ascend, and alternate",
                            on_key, off_key));
            return;
        }
        add_time(job, one, times[on][k / 2]);
    }
}

/* One level alone serves for both. */
static void read_levels(describing *job, link_state *one, const char *high_key, const char *low_key, bool on_when_high)
{
    const double high = setting(job, high_key, LEVEL);
    const double low = setting(job, low_key, LEVEL);
    if (isnan(high) && isnan(low)) {
        return;
    }
    if (!isnan(one->high)) {
        refuse(job,
               "has levels for both ways of working; give close_above and open_below, or open_above and close_below");
    }
    if (low > high) {
        refuse(job, shoal_instance_format(job->self, "has %s above %s; exchange them", low_key, high_key));
    }
    one->high = fmax(high, low);
    one->low = fmin(high, low);
    one->on_when_high = on_when_high;
}

static void read_breach(describing *job, link_state *one, double drawn_width)
{
    one->width = setting_or(job, "width", LENGTH, drawn_width);
    one->sill = setting_or(job, "bottom", LEVEL, one->sill);
    one->loss = setting_or(job, "loss", NUMBER, 1);
    one->high = setting(job, "open_above", LEVEL);
    one->on_when_high = true;
    need(job, "width", one->width);
    need(job, "bottom", one->sill);
    const double time = setting(job, "opens", MOMENT);
    one->starts_on = isnan(time);
    if (!isnan(time)) {
        add_time(job, one, time);
    }
}

static void read_barrel(describing *job, link_state *one)
{
    one->sill = setting_or(job, "invert", LEVEL, one->sill);
    one->width = setting(job, "width", LENGTH);
    one->height = setting(job, "height", LENGTH);
    one->diameter = setting(job, "diameter", LENGTH);
    one->barrels = setting_or(job, "barrels", NUMBER, 1);
    one->loss = setting_or(job, "loss", NUMBER, 1.5);
    one->one_way = setting_or(job, "one_way", FLAG, 0);
    need(job, "invert", one->sill);
    if (isnan(one->diameter) ? isnan(one->width) : !isnan(one->width) || !isnan(one->height)) {
        refuse(job, "has no size, or two; give it either a diameter, or a width and any height");
    }
}

static void read_gate(describing *job, link_state *one)
{
    read_schedule(job, one, "opens", "closes");
    read_levels(job, one, "close_above", "open_below", false);
    read_levels(job, one, "open_above", "close_below", true);
    if (one->time_count == 0 && isnan(one->high)) {
        refuse(job,
               "never moves; give it times in opens and closes, or a level such as close_above, or make it a culvert");
    }
}

static void read_pump(describing *job, link_state *one)
{
    one->capacity = setting(job, "capacity", DISCHARGE);
    need(job, "capacity", one->capacity);
    read_schedule(job, one, "starts", "stops");
    read_levels(job, one, "start_above", "stop_below", true);
}

/* `sill` and `drawn_width` come from a feature's geometry, or are NaN. */
static shoal_status add_link(describing *job, double sill, double drawn_width)
{
    link_set *links = job->links;
    link_state one = {
        job->kind,    .first_time = links->time_count, .starts_on = true, .sill = sill, .high = NAN, .low = NAN,
        .opened = NAN};
    one.duration = job->kind == BREACH || job->kind == GATE ? setting_or(job, "duration", DURATION, 0) : 0;
    if (job->kind == BREACH) {
        read_breach(job, &one, drawn_width);
    } else {
        (job->kind == PUMP ? read_pump : read_barrel)(job, &one);
    }
    if (job->kind == GATE) {
        read_gate(job, &one);
    }
    SHOAL_TRY(job->status);
    link_state *items = shoal_array_grow(links->items, (size_t)links->count, sizeof *items);
    links->items = items ? items : links->items;
    link_origin *origins = shoal_array_grow(links->origins, (size_t)links->count, sizeof *origins);
    links->origins = origins ? origins : links->origins;
    if (!items || !origins) {
        return shoal_fail(job->self, "out of memory");
    }
    items[links->count] = one;
    origins[links->count++] = job->origin;
    return SHOAL_OK;
}

static shoal_status place_typed(describing *job)
{
    const shoal_grid *grid = shoal_grid_at(job->self, 0);
    const shoal_value *x = shoal_value_member(job->origin.option, "x");
    const shoal_value *y = shoal_value_member(job->origin.option, "y");
    if (!y != (grid->dimensions == 1)) {
        return shoal_refuse(job->self, job->origin.option, "%s",
                            y ? "the grid is 1D; take out y" : "y is missing; set it, since the grid is 2D");
    }
    for (int end = 0; end < 2; end++) {
        vertex *place = &job->origin.places[end];
        place->x = shoal_value_number(job->kind == BREACH ? x : shoal_value_item(x, end), NULL);
        place->y = y ? shoal_value_number(job->kind == BREACH ? y : shoal_value_item(y, end), NULL) : 0;
        place->x -= shoal_longitude_shift(grid, place->x);
        if (!is_within(grid, *place)) {
            return shoal_refuse(job->self, job->origin.option, "%s; move it",
                                describe_outside(job->self, job->origin.label, *place));
        }
    }
    return SHOAL_OK;
}

shoal_status links_read_typed(shoal_instance *self, link_set *links)
{
    static const char *const keys[] = {"breaches", "culverts", "gates", "pumps"};
    for (link_kind kind = BREACH; kind < LINK_KINDS; kind++) {
        const shoal_value *list = shoal_value_member(shoal_instance_options(self), keys[kind]);
        for (int k = 0; k < shoal_value_count(list); k++) {
            const shoal_value *option = shoal_value_item(list, k);
            const char *name = shoal_value_text(option, "name");
            describing job = {self, links, kind,
                              .origin = {option, name ? name : shoal_instance_format(self, "%d", k + 1),
                                         .label = shoal_instance_format(self, "this %s", link_kind_name(kind))}};
            SHOAL_TRY(place_typed(&job));
            SHOAL_TRY(add_link(&job, NAN, NAN));
        }
    }
    return SHOAL_OK;
}

/* Such a property would seem to act, and not do so. */
static void refuse_foreign_controls(describing *job)
{
    static const char *const own[] = {"opens open_above", "",
                                      "opens closes open_above open_below close_above close_below",
                                      "starts stops start_above stop_below"};
    static const char *const keys[] = {"opens",       "closes", "open_above", "open_below",  "close_above",
                                       "close_below", "starts", "stops",      "start_above", "stop_below"};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        if (property_of(job, keys[k]) && !shoal_word_is_among(keys[k], own[job->kind])) {
            refuse(job, shoal_instance_format(job->self,
                                              "has %s, which a %s does not heed; leave it empty, or make this a %s",
                                              keys[k], link_kind_name(job->kind), keys[k][0] == 's' ? "pump" : "gate"));
        }
    }
}

/* Returns the path's length. */
static double find_middle(const shoal_grid *grid, const shoal_path *path, vertex *middle)
{
    double length = 0;
    for (int64_t k = 0; k + 1 < path->count; k++) {
        length += metres_between(grid, vertex_of(path, k), vertex_of(path, k + 1));
    }
    double left = length / 2;
    for (int64_t k = 0; k + 1 < path->count && left > 0; k++) {
        const double part = metres_between(grid, vertex_of(path, k), vertex_of(path, k + 1));
        *middle = vertex_between(vertex_of(path, k), vertex_of(path, k + 1), fmin(left / part, 1));
        left -= part;
    }
    return length;
}

shoal_status links_read_feature(shoal_instance *self, link_set *links, link_kind kind, const shoal_feature *feature,
                                const file_units *units, bool *inside)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const shoal_path *path = feature->paths;
    const shoal_fact *name = shoal_feature_property(feature, "name");
    describing job = {self,
                      links,
                      kind,
                      {units->option,
                       name && name->text ? name->text : feature->label,
                       feature->label,
                       {vertex_of(path, 0), vertex_of(path, path->count - 1)}},
                      feature,
                      units,
                      SHOAL_OK};
    vertex *places = job.origin.places;
    if (feature->path_count > 1 || feature->shape == SHOAL_POLYGON ||
        (feature->shape == SHOAL_POINT && kind != BREACH)) {
        refuse(&job, kind == BREACH ? "is a breach; draw it as one point, or one line along the levee"
                                    : "needs two ends; draw it as one line, from the inlet to the outlet");
        return job.status;
    }
    const double z = has_heights(path) ? fmax(places[0].crest, places[1].crest) : NAN;
    const double length = kind == BREACH ? find_middle(grid, path, &places[0]) : 0;
    places[1] = kind == BREACH ? places[0] : places[1];
    *inside = is_within(grid, places[0]) && is_within(grid, places[1]);
    if (!*inside) {
        return SHOAL_OK;
    }
    refuse_foreign_controls(&job);
    return add_link(&job, z * units->z_scale + units->offset, length > 0 ? length : NAN);
}
