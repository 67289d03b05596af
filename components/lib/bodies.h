/* Finds the bodies of water: the sets of cells that are joined through their edges, over any sills. With nests, each
 * place counts on its finest grid, and bodies join across the rims.
 *
 * Each tile is labelled on its own, by the rank that holds it. The lead then joins the tiles' pieces where their
 * borders meet, so memory and messages go with the number of pieces and not with the area. */
#ifndef SHOAL_LIB_BODIES_H
#define SHOAL_LIB_BODIES_H

#include <shoal/ranks.h>

typedef struct {
    int64_t cells;
    double area, volume;
    int64_t grid, i, j; /* its deepest cell */
    float depth;        /* there */
    unsigned marks;     /* all that its cells have */
} body;

/* The search gives this mark to a body that reaches a side of the root which is not periodic. So may a cell. */
enum { BODY_AT_SIDE = 1 << 7 };

/* Gives each cell in row j of a tile a depth, which is positive in the bodies, and marks of the caller's choosing. It
 * is a task of shoal_parallel_for. */
typedef void body_sounder(const void *job, const shoal_tile *tile, int j, float *depths, uint8_t *marks);

/* A list of fields on the x and the y edges, as for add_sills of shoal/water.h. Water joins over a sill that both its
 * cells are deeper than. */
typedef struct sill_fields {
    const shoal_field *along[2];
    const struct sill_fields *next;
} sill_fields;

typedef struct {
    /* The caller sets these. */
    shoal_instance *self;
    body_sounder *sound;
    const void *job;
    const sill_fields *sills;  /* or NULL */
    const shoal_field *detail; /* the bed's, for the volumes; or NULL */
    bool root_only;            /* as if there were no nests */

    struct {
        int64_t count;
        unsigned marks; /* all that any has */
        body largest;   /* by volume */
    } overall;
    body *all; /* from the largest; only on the lead */

    struct tile_pieces *tiles; /* of this rank */
    int64_t tile_count;
} bodies;

/* [main, on all ranks together] Call bodies_free whatever it returns. */
shoal_status bodies_find(bodies *search);

/* Takes a run of cells along a row, and the body that it is part of. It is a task of shoal_parallel_for, and may change
 * those cells. */
typedef shoal_status body_visitor(const void *job, const shoal_grid *grid, shoal_window run, const body *whole);

/* [main] Visits this rank's part of every body. The cells must sound as they did. */
shoal_status bodies_visit(bodies *search, body_visitor *visit);

void bodies_free(bodies *search);

static inline bool body_is_same(const body *one, const body *other)
{
    return one->grid == other->grid && one->i == other->i && one->j == other->j;
}

#endif
