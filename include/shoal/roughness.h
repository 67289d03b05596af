/* The service "roughness": Manning's n on any cells, such as the pixels within the model's. */
#ifndef SHOAL_ROUGHNESS_H
#define SHOAL_ROUGHNESS_H

#include <shoal/component.h>

typedef struct {
    size_t size;
    /* [after every `create`] False if one n holds everywhere, which is then the field `manning` at rest. */
    bool (*varies)(const shoal_instance *provider);
    /* [any, in set-up] Fills a window within the lattice, row by row. `ground` has those cells' elevations, which tell
     * land from sea. */
    shoal_status (*sample)(shoal_instance *provider, shoal_lattice lattice, shoal_window cells, const float *ground,
                           float *manning);
} shoal_roughness_service;

#endif
