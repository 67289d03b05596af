#ifndef STORMS_STORMS_H
#define STORMS_STORMS_H

#include <shoal/generator.h>

/* Adds a row for each chosen model of the option `deck`. */
shoal_status deck_generate(shoal_instance *self, shoal_members *table);

/* A Latin hypercube of standard normal variables: `count` values of one column after another. The model owns it. */
const double *hypercube_draw(shoal_instance *self, shoal_random stream, int count, int columns);

/* The column for a key of the storm. */
static inline const char *storm_key(shoal_instance *self, const char *key)
{
    return shoal_instance_format(self, "%s.%s", shoal_value_text(shoal_instance_options(self), "storm"), key);
}

#endif
