/* The service "relief": a component that sets the bed gives it on any cells too, such as the pixels within the model's.
 * A run may have several providers. To use it, require it as optional and late. */
#ifndef SHOAL_RELIEF_H
#define SHOAL_RELIEF_H

#include <shoal/component.h>

typedef struct {
    size_t size;
    /* [any, perhaps before its `create`] Whether it does in this run. */
    bool (*sets_bed)(const shoal_instance *provider);
    /* [any, from the group `setup` up to `survey`; and later if it is kept] Fills a window within the lattice,
     * row by row, with the elevations before any earthquake. They are NaN where it has none. */
    shoal_status (*sample)(shoal_instance *provider, shoal_lattice lattice, shoal_window cells, float *heights);

    /* The rest may be NULL, as for a formula. */

    /* [as `sample`] How many of its finest data under a grid lie along one of the cells. */
    shoal_status (*detail)(shoal_instance *provider, const shoal_grid *grid, double *samples);
    /* [open] Keeps its files open for the whole run. `shoal resume` then needs them too. */
    void (*keep)(shoal_instance *provider);
    /* [estimate] Opens them again, for `sample` and `detail`. */
    shoal_status (*reopen)(shoal_instance *provider);
} shoal_relief_service;

/* [any] The provider that sets the bed last. Its table is NULL if there is none. */
static inline shoal_service shoal_relief_find(const shoal_instance *self)
{
    shoal_service last = {NULL, NULL};
    shoal_service one;
    for (int k = 0; (one = shoal_service_at(self, "relief", k)).table; k++) {
        last = ((const shoal_relief_service *)one.table)->sets_bed(one.provider) ? one : last;
    }
    return last;
}

#endif
