/* The service "water": the constants and fields that shallow-water components share.
 *
 * The surface `eta` is stored, not the depth, so that single precision resolves a millimetre wave over
 * 4 km of water. A cell is wet where eta - bed exceeds dry_depth. Land that water has never reached has
 * eta below its bed, and at the sea level if it can, so that land and calm sea are both at rest.
 *
 * Far from the datum a float would round a step's change away. There eta has a remainder: see remainder.h.
 */
#ifndef SHOAL_WATER_H
#define SHOAL_WATER_H

#include <shoal/component.h>

typedef struct {
    float gravity, sea_level, dry_depth;
    bool shore_is_wall; /* cells with eta below the bed reflect, and never flood */
    const shoal_field *bed, *eta, *hu, *hv;
    const shoal_field *bed_initial; /* the bed before it first moved; NaN where it has not */
} shoal_water;

/* Of the level from which eta has a remainder: on a device, water that passes this gets room for one. */
#define SHOAL_NEARLY_HIGH 0.5F

/* Metres. Whole numbers of it add up alike in any order. */
#define SHOAL_DEPTH_UNIT 0x1p-26

#ifndef SHOAL_DEVICE

/* The flux registers of one side of a grid: the m3 that have come in, by cell along the side. `own` is from the grid's
 * steps, and for a nest `parents` is from its parent's. */
typedef struct {
    double *own, *parents;
} shoal_rim_flows;

typedef struct {
    size_t size;
    /* [any] */
    const shoal_water *(*describe)(const shoal_instance *provider);
    /* [the tile's callback] Enters in the volume balance the m3 that came in through a side of the grid,
     * at the tile's row or column `index`. */
    void (*add_inflow)(shoal_instance *provider, const shoal_tile *tile, shoal_side side, int index, double volume);
    /* [the tile's callback] Lifts row j's bed and the water on it; dry land stays dry. The callback must
     * write bed, bed_initial and eta. */
    void (*lift_row)(const shoal_instance *provider, const shoal_tile *tile, int j, const double *uplift);
    /* [the tile's callback] Adds depth[i] metres of water to each cell of row j, on land too unless that is a wall, and
     * enters it in the volume balance. A negative depth takes no more than is there. Near the datum the level is
     * a float, and moves in steps of up to a micrometre. The callback must read bed, and write eta, hu and hv.
     */
    void (*pour_row)(shoal_instance *provider, const shoal_tile *tile, int j, const double *depth);
    /* [the tile's callback] As lift_row, for a bed that moves over many steps: from one uplift since the start to the
     * next. Small moves of a deep bed are not lost to rounding. */
    void (*move_row)(const shoal_instance *provider, const shoal_tile *tile, int j, const float *before,
                     const float *after);
    /* [any] A side's flux registers. The tile that holds a cell may add to its entry in `own`, and the parent's tile
     * that holds the cell outside to its entry in `parents`. */
    shoal_rim_flows (*rim_flows)(shoal_instance *provider, const shoal_grid *nest, shoal_side side);

    /* ---- From ABI 2 on ---- */

    /* [any] A grid's meters, as in meters.h. */
    struct shoal_meters *(*meters)(shoal_instance *provider, const shoal_grid *grid);

    /* [create] A solver says that it holds up friction's head, by this field of Manning's n. [any] `roughness` then
     * gives the field, and otherwise NULL. */
    void (*use_roughness)(shoal_instance *provider, const shoal_field *manning);
    const shoal_field *(*roughness)(const shoal_instance *provider);
    /* [create] A river enters at this cell of the root, so an open side upstream of it must not let it out. [any]
     * `inlet_at` gives those cells from 0; past the last, NULL. */
    void (*add_inlet)(shoal_instance *provider, int64_t i, int64_t j);
    const shoal_window *(*inlet_at)(const shoal_instance *provider, int index);

    /* [up to `restore`] A source will pour water over many steps. A step's share is so thin that levels then keep their
     * remainder from nearer to the datum. */
    void (*will_pour)(shoal_instance *provider);

    /* The run warns of a level or a speed that no source could give, and of a volume that is off. These tell it: */

    /* [main, up to `start`] that a source may raise or lower the level by so many metres; */
    void (*expect)(shoal_instance *provider, double metres);
    /* [create] of a tally of m3 that are counted twice until refluxing takes them back: a flux mismatch; */
    void (*add_debts)(shoal_instance *provider, const double *tally, int64_t count);
    /* [the tile's callback] that the solver is about to move the tile's water, or has. */
    void (*note_solve)(shoal_instance *provider, const shoal_tile *tile, bool done);

    /* [up to `verify`] An earthquake says that its far field, which is no wave, stays below this height. [from `start`
     * on] `quiet_height` gives the least of those, or 0 if there is none, or if the run has sources of other kinds. */
    void (*note_far_field)(shoal_instance *provider, double metres);
    double (*quiet_height)(const shoal_instance *provider);
    /* [any] A grid's tally, by row, of the depth that its cells have gained by interpolation from another grid, in
     * SHOAL_DEPTH_UNITs. The volume balance allows for it. */
    int64_t *(*interpolated)(shoal_instance *provider, const shoal_grid *grid);
    /* [main] Tells the watch that a source has brought water in at this level. */
    void (*note_inflow_level)(shoal_instance *provider, double level);

    /* `shoal check` says if the waves call for dispersion. It sees the initial state, and these tell it: */

    /* [the tile's callback, in set-up] how far the bed will yet rise in each cell, in rows `stride` apart; */
    void (*note_rise)(shoal_instance *provider, const shoal_tile *tile, const float *rise, ptrdiff_t stride);
    /* [main, up to `verify`] the angular frequency of a wave that will come in. */
    void (*note_frequency)(shoal_instance *provider, double frequency);

    /* [create] Names fields on the x and the y edges whose level 0 is the height of a sill above the higher of the two
     * beds. No water passes below it, so water.fill = "connected" stops there. Set them by the end of `refine`. */
    void (*add_sills)(shoal_instance *provider, const shoal_field *along_x, const shoal_field *along_y);

    /* [create] Enters a source in the volume balance by a field: the depth that it has added to each cell, or taken for
     * a sign of -1. Its kernel may then change eta itself. run.json has its total under `key`. */
    void (*add_gauge)(shoal_instance *provider, const shoal_field *depth, int sign, const char *key);

    /* [the tile's callback] As pour_row, for `count` cells from (i, j) eastward. */
    void (*pour_cells)(shoal_instance *provider, const shoal_tile *tile, int i, int j, int count, const double *depth);

    /* [any] The law of friction, as in friction.h. The component that applies it sets it in its `create`. */
    struct shoal_friction *(*friction)(shoal_instance *provider);

    /* [any] As `interpolated`, the depth that sources have poured. A kernel that adds to it may change eta itself. */
    int64_t *(*poured)(shoal_instance *provider, const shoal_grid *grid);
} shoal_water_service;

/* [any] For a component whose manifest requires "water". */
static inline const shoal_water *shoal_water_find(const shoal_instance *self)
{
    const shoal_service water = shoal_service_find(self, "water");
    return water.table ? ((const shoal_water_service *)water.table)->describe(water.provider) : NULL;
}

#endif

#endif
