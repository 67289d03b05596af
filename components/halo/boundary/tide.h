#ifndef BOUNDARY_TIDE_H
#define BOUNDARY_TIDE_H

#include "lib/tidal_constants.h"
#include "sides.h"

#include <shoal/handover.h>
#include <shoal/kit/series.h>
#include <shoal/sea.h>

enum { SPECIES = SHOAL_SEA_SPECIES };

typedef struct {
    int64_t cells;
    double origin;
    double clock; /* the time of a fort.15's own run at this one's 0 */
    shoal_onset onset;
    double offset;
    constituent *constituents;
    int count;
    tidal_currents currents; /* whose parts are outward, and along the side */
    double *depths;          /* the atlas's, by cell. It is NULL unless the constituents come from files */
    tidal_constants read;    /* on the lead, in a run that has read those */
    double range;            /* the most that the level departs from its mean */
    bool holds;              /* it is the whole level, and not only the incoming wave */
    bool clamped;            /* and it is imposed exactly */
    bool is_quick;           /* a record that is too quick for the corrections, and so is clamped */
    bool is_event;           /* a record that is taken in full from the start: the ramp only takes up its first level */
    /* By species, of which 0 is the mean: the speed at which the level is held; and by cell, what that adds to the
     * wave, or NULL. */
    double speeds[SPECIES];
    double complex *corrections[SPECIES];
    double time; /* of the last correction */
    /* For a run that goes on from a frame, at the time `sampled` and by cell: the level without its ramp, and by
     * species the incoming wave that the current amounts to, or NULL. Constituents give these as analytic signals. */
    double sampled;
    double complex *levels, *current_waves[SPECIES];
    bool is_offered;
} tide;

shoal_status tide_create(shoal_instance *self, const shoal_value *options, shoal_axis along, tide *side);

/* The option that names the files of a side's constituents, or NULL. */
const shoal_value *tide_source(const shoal_value *options);

/* About how many times a day it rises. */
int tide_species_of(const constituent *one);

/* Once the constituents are known. */
void tide_choose_speeds(shoal_instance *self, tide *side);

/* For a tide whose levels a component supplies, and that tide_hold is to hold. */
void tide_create_supplied(shoal_instance *self, int64_t cells, const shoal_sea_traits *traits, tide *side);

/* Lists the constituents among the run's inputs. */
void tide_tell(shoal_instance *self, const char *name, const tide *side);

/* What the cells inside a side hold. */
typedef struct {
    const double *eta, *bed;
    double sea_level;
    double wind; /* the strongest along it */
} inner_sea;

/* Adds the tide to the sea outside, without its corrections. The time may be a step before 0. */
void tide_add_levels(tide *side, const shoal_series *record, double time, outer_sea *outside);

/* The same with them. */
void tide_advance(tide *side, const shoal_series *record, double time, inner_sea inside, outer_sea *outside);

/* The velocity of the sea outside, whose levels are known by now. */
void tide_set_currents(const tide *side, double time, const shoal_water *water, const double *bed,
                       const outer_sea *outside, outer_current *currents);

/* Adds only the corrections, which hold the level inside at that of the still sea outside. */
void tide_hold(tide *side, double time, inner_sea inside, outer_sea *outside);

void tide_save(tide *side, shoal_record *record, const char *name);
shoal_status tide_restore(tide *side, shoal_record *record, const char *name);

/* ---- tide_record.c ---- */

/* Refuses a record that does not cover the run. */
shoal_status tide_take_record(shoal_instance *self, const shoal_value *options, const shoal_series *record, tide *side);

/* ---- tide_files.c ---- */

/* [open, on all ranks] */
shoal_status tide_read(shoal_instance *self, const shoal_value *options, shoal_side which, tide *side);

shoal_status tide_save_constants(shoal_instance *self, tide *side, shoal_record *record, const char *name);
shoal_status tide_restore_constants(shoal_instance *self, tide *side, shoal_record *record, const char *name);

/* ---- tide_cover.c ---- */

/* [verify, on the rank that has read] Refuses files that miss the side's water, and lists them among the inputs. */
shoal_status tide_check_cover(shoal_instance *self, const shoal_value *options, shoal_side which, const tide *side,
                              inner_sea inside);

#endif
