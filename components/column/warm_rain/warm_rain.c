/* The columns of lib/columns.c, with the scheme in microphysics.c. */
#include "column/lib/columns.h"

SHOAL_EXPORT shoal_hook warm_rain_create;

shoal_status warm_rain_create(shoal_instance *self)
{
    return columns_create(self, WARM_FIELDS);
}
