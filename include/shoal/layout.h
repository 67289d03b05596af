/* The service "layout" turns grid.targets into nests, before the run has any instance. Its provider is made only for
 * this, on one rank, with its default options and no grid. All calls are [main]. */
#ifndef SHOAL_LAYOUT_H
#define SHOAL_LAYOUT_H

#include <shoal/component.h>

/* A part of the run to set up on its own. */
typedef struct {
    size_t size;
    shoal_axis x, y;           /* its cells; y is not looked at in 1D */
    const char *service;       /* whose provider takes part, as the run file sets it */
    const char *const *unless; /* a member of groups.setup is left out if it writes one of these; ending with NULL */
} shoal_layout_sample;

typedef struct {
    size_t size;
    const char *name, *parent;
    int ratio;
    double edges[SHOAL_SIDES];
    uint64_t targets; /* bit k is set if it serves target k */
    /* Only of a chain's outermost nest: the group `solve` that it needs if its targets name none, ending with NULL. */
    const char *const *solve;
} shoal_layout_nest;

typedef struct {
    size_t size;
    const shoal_value *targets; /* grid.targets, of which there are at most 64 */
    const shoal_grid *root;     /* with the nests that the run file types; they have no metric and no tiles */
    const bool *staggered;      /* by such a grid's index: whether its solver provides "staggered" */
    void *context;
    /* Runs groups.setup on a model of these cells. Its handle serves grid.h, field.h and shoal_service_find until the
     * next call. */
    shoal_status (*set_up)(void *context, const shoal_layout_sample *sample, shoal_instance **handle);
    /* Takes a nest, and copies it. Parents come first. */
    void (*add)(void *context, const shoal_layout_nest *nest);
} shoal_layout_request;

typedef struct {
    size_t size;
    shoal_status (*lay_out)(shoal_instance *provider, const shoal_layout_request *request);
} shoal_layout_service;

/* The service "relief_detail", by which a component that sets the bed from data tells how fine those are. */
typedef struct {
    size_t size;
    /* [after set-up] The least spacing along x of the data that the root's bed draws on, or NaN if there are none. */
    shoal_status (*finest)(shoal_instance *provider, double *spacing);
} shoal_relief_detail_service;

#endif
