/* A tide whose constituents come from an atlas, or from ADCIRC's files. Checkpoints keep them, since `shoal resume`
 * reads no input. */
#include "supply.h"
#include "tide.h"

#include <shoal/kit/crs.h>
#include <shoal/ranks.h>
#include <stdio.h>
#include <string.h>

enum { KEY_SIZE = 48 };
static const double HIGHEST_TIDE = 20; /* m */

static size_t values_of(const tide *side)
{
    return (size_t)side->cells * (side->currents ? TIDAL_PARTS : 1);
}

static double *copy_of(shoal_instance *self, const double *values, int64_t count)
{
    return memcpy(shoal_instance_allocate(self, (size_t)count, sizeof *values), values, (size_t)count * sizeof *values);
}

/* Finds the longitudes and latitudes, if the grid has any, and the angles from east to the grid's x. */
static shoal_status locate(shoal_instance *self, tidal_request *request, double *angles)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    if (grid->spherical || !grid->crs) {
        request->longitudes = grid->spherical ? request->x : NULL;
        request->latitudes = grid->spherical ? request->y : NULL;
        return SHOAL_OK;
    }
    shoal_projector way;
    SHOAL_TRY(shoal_projector_to_degrees(self, &way));
    double *longitudes = copy_of(self, request->x, request->cells);
    double *latitudes = copy_of(self, request->y, request->cells);
    for (int64_t k = 0; k < request->cells; k++) {
        double x[] = {request->x[k], request->x[k] + 1};
        double y[] = {request->y[k], request->y[k]};
        shoal_projector_apply(way, 2, x, y);
        if (!isfinite(x[0] + x[1] + y[0] + y[1])) {
            return shoal_refuse(self, grid->crs, "(%.10g, %.10g) has no longitude in this system; shrink the grid",
                                request->x[k], request->y[k]);
        }
        longitudes[k] = x[0];
        latitudes[k] = y[0];
        angles[k] = atan2(y[1] - y[0], remainder(x[1] - x[0], 360) * cos(y[0] * M_PI / 180));
    }
    request->longitudes = longitudes;
    request->latitudes = latitudes;
    return SHOAL_OK;
}

/* From east and north, to outward and along the side. */
static void turn_currents(const tidal_request *request, const double *angles, const constituent *one)
{
    double complex *first = one->amplitudes + TIDAL_EAST * request->cells;
    double complex *second = one->amplitudes + TIDAL_NORTH * request->cells;
    const double outward = request->side % 2 ? 1 : -1;
    for (int64_t k = 0; k < request->cells; k++) {
        const double complex x = first[k] * cos(angles[k]) + second[k] * sin(angles[k]);
        const double complex y = second[k] * cos(angles[k]) - first[k] * sin(angles[k]);
        first[k] = outward * (request->side < SHOAL_SOUTH ? x : y);
        second[k] = request->side < SHOAL_SOUTH ? y : x;
    }
}

static shoal_status check_listed(shoal_instance *self, const shoal_value *listed, const tidal_constants *read)
{
    for (int k = 0; k < shoal_value_count(listed); k++) {
        const char *name = shoal_value_text(shoal_value_item(listed, k), "name");
        char *rest = shoal_instance_format(self, "%s", read->held);
        bool is_held = false;
        for (const char *word = NULL; (word = strsep(&rest, " "));) {
            is_held |= *word && is_same_constituent(name, word);
        }
        if (!is_held) {
            return shoal_refuse(self, shoal_value_item(listed, k),
                                "%s has no %s, only%s; add a file that has it, or take it off this list", read->source,
                                name, read->held);
        }
    }
    return SHOAL_OK;
}

static shoal_status check_constituent(shoal_instance *self, const shoal_value *source, const tide *side,
                                      const constituent *one)
{
    for (size_t k = 0; k < values_of(side); k++) {
        const double amplitude = cabs(one->amplitudes[k]);
        if (!(amplitude <= (k < (size_t)side->cells ? HIGHEST_TIDE : 1e6))) {
            return shoal_refuse(self, source,
                                "%s gives an amplitude of %g in SI units, which no tide has; correct its unit, or "
                                "declare the value that marks its land",
                                side->read.source, amplitude);
        }
    }
    return side->holds && !side->clamped && tide_species_of(one) >= SPECIES
               ? shoal_refuse(self, source,
                              "%s has a period of %.4g s, too short for a level that is held slowly; set `level` to "
                              "\"imposed\" or \"incoming\"",
                              side->read.source, 2 * M_PI / one->speed)
               : SHOAL_OK;
}

static shoal_status read_on_lead(shoal_instance *self, shoal_service reader, const tidal_request *request,
                                 const double *angles, tide *side)
{
    tidal_constants *read = &side->read;
    *read = (tidal_constants){
        .constituents = side->constituents, .depths = side->depths, .remark = "", .held = "", .found = ""};
    read->distances = shoal_instance_allocate(self, (size_t)side->cells, sizeof *read->distances);
    SHOAL_TRY(((const tidal_constants_service *)reader.table)->read(reader.provider, request, read));
    SHOAL_TRY(check_listed(self, shoal_value_member(request->options, "constituents"), read));
    side->count = read->count;
    side->currents = read->currents;
    if (side->currents && (!side->holds || side->clamped)) {
        return shoal_refuse(self, shoal_value_member(request->options, "level"),
                            "an atlas's currents go with the total level; remove this, or name only files of levels");
    }
    for (const constituent *one = side->constituents; one < side->constituents + side->count; one++) {
        SHOAL_TRY(check_constituent(self, tide_source(request->options), side, one));
        if (side->currents) {
            turn_currents(request, angles, one);
        }
    }
    return SHOAL_OK;
}

/* Carries numbers between a tide and a checkpoint, or from the lead to the other ranks. */
typedef struct {
    shoal_instance *self;
    enum { TO_RANKS, TO_RECORD, FROM_RECORD } way;
    shoal_record *record;
    const char *name;
    int entries; /* so far */
} carrier;

static shoal_status carry(carrier *by, double *values, size_t count)
{
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s_constants_%d", by->name, by->entries++);
    if (by->way == TO_RECORD) {
        shoal_record_put(by->record, key, values, (int64_t)count);
        return SHOAL_OK;
    }
    return by->way == TO_RANKS ? shoal_ranks_broadcast(by->self, values, count * sizeof *values)
                               : shoal_record_get(by->record, key, values, (int64_t)count);
}

static shoal_status carry_constants(carrier *by, tide *side)
{
    double head[] = {side->count, side->currents, side->clock};
    SHOAL_TRY(carry(by, head, 3));
    side->clock = head[2];
    side->count = (int)fmin(head[0], MOST_CONSTITUENTS);
    side->currents = (tidal_currents)head[1];
    for (constituent *one = side->constituents; one < side->constituents + side->count; one++) {
        double kind[] = {one->index, one->speed};
        SHOAL_TRY(carry(by, kind, 2));
        *one = (constituent){(int)kind[0], kind[1], one->amplitudes};
        if (!one->amplitudes) {
            one->amplitudes = shoal_instance_allocate(by->self, values_of(side), sizeof *one->amplitudes);
        }
        SHOAL_TRY(carry(by, (double *)one->amplitudes, 2 * values_of(side)));
    }
    return side->currents == TRANSPORTS ? carry(by, side->depths, (size_t)side->cells) : SHOAL_OK;
}

/* What the side took stands for files that may be of gigabytes. */
static void fingerprint(const shoal_value *path, shoal_side which, const tide *side)
{
    const int64_t first = (int64_t)which * (MOST_CONSTITUENTS + 1);
    for (int k = 0; path && k < side->count; k++) {
        const constituent *one = &side->constituents[k];
        shoal_input_fingerprint(path, -1 - first - k, &one->speed, sizeof one->speed, 1);
        shoal_input_fingerprint(path, first + k, one->amplitudes, values_of(side) * sizeof *one->amplitudes, 1);
    }
    if (path) {
        shoal_input_fingerprint(path, first + MOST_CONSTITUENTS, side->depths, (size_t)side->cells * sizeof(double), 1);
    }
}

shoal_status tide_read(shoal_instance *self, const shoal_value *options, shoal_side which, tide *side)
{
    const shoal_value *atlas = shoal_value_member(options, "atlas");
    const shoal_sea_side places = supply_places(self, which, options);
    tidal_request request = {.options = options, .side = which, .cells = side->cells, .x = places.x, .y = places.y};
    double *angles = shoal_instance_allocate(self, (size_t)side->cells, sizeof *angles);
    shoal_service reader;
    SHOAL_TRY(shoal_service_demand(self, atlas ? "tidal_atlas" : "adcirc_tide", 0, &reader));
    if (!reader.table) {
        return shoal_refuse(self, tide_source(options), "no component reads this; install Shoal again");
    }
    SHOAL_TRY(locate(self, &request, angles));
    if (atlas) {
        SHOAL_TRY(files_list_of(self, atlas, &request.atlas));
    }
    if (shoal_ranks_own(self) == 0 || !shoal_ranks_together(self)) {
        SHOAL_TRY(read_on_lead(self, reader, &request, angles, side));
    }
    SHOAL_TRY(carry_constants(&(carrier){.self = self, .way = TO_RANKS, .name = ""}, side));
    for (int k = 0; k < shoal_value_count(atlas); k++) {
        fingerprint(shoal_value_item(atlas, k), which, side);
    }
    fingerprint(shoal_value_member(options, "fort15"), which, side);
    fingerprint(shoal_value_member(options, "fort14"), which, side);
    tide_choose_speeds(self, side);
    return SHOAL_OK;
}

shoal_status tide_save_constants(shoal_instance *self, tide *side, shoal_record *record, const char *name)
{
    return carry_constants(&(carrier){self, TO_RECORD, record, name, 0}, side);
}

shoal_status tide_restore_constants(shoal_instance *self, tide *side, shoal_record *record, const char *name)
{
    const bool was_read = side->count > 0;
    SHOAL_TRY(carry_constants(&(carrier){self, FROM_RECORD, record, name, 0}, side));
    if (!was_read) {
        tide_choose_speeds(self, side);
    }
    return SHOAL_OK;
}
