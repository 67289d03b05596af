/* The service "driver": the component that time.driver names takes over how time advances. */
#ifndef SHOAL_DRIVER_H
#define SHOAL_DRIVER_H

#include <shoal/component.h>

typedef struct {
    size_t size;
    /* [main, once a step] Brings the fields from `start` to a later time, no later than `until`, and sets *end to it.
     * This replaces the groups up to `solve`; the core then runs the other groups on the result. */
    shoal_status (*advance)(shoal_instance *provider, double start, double until, double *end);
} shoal_driver_service;

/* [advance] Takes one plain step of the groups up to `solve`: as long as is stable, but not past `until`. */
SHOAL_EXPORT shoal_status shoal_driver_step(shoal_instance *self, double start, double until, double *end);

#endif
