/* A source term that keeps the contract, unless FAULT names a way to break it. */
#include <shoal/water.h>
#include <stdlib.h>
#include <string.h>

#ifndef FAULT
#define FAULT ""
#endif

SHOAL_EXPORT shoal_hook faulty_create;
SHOAL_EXPORT shoal_record_hook faulty_save, faulty_restore;
SHOAL_EXPORT shoal_once_callback faulty_count;
SHOAL_EXPORT shoal_tile_callback faulty_damp;

#ifdef WITH_GLOBAL
static int calls;
#endif
#ifdef WITH_EXPORT
SHOAL_EXPORT const int forgotten = 1;
#endif

static bool has(const char *fault)
{
    return strcmp(FAULT, fault) == 0;
}

shoal_status faulty_create(shoal_instance *self)
{
    shoal_instance_new_state(self, sizeof(double));
    return SHOAL_OK;
}

shoal_status faulty_count(shoal_instance *self, const shoal_step *step)
{
    double *steps = shoal_instance_state(self);
#ifdef WITH_GLOBAL
    calls++;
#endif
    if (has("crash") && step->index == 5) {
        abort();
    }
    if (has("exit")) {
        exit(0);
    }
    if (has("option")) {
        shoal_value_number(shoal_instance_options(self), "dept");
    }
    if (has("service")) {
        shoal_service_find(self, "checkpoint");
    }
    if (has("shared")) { /* state that is the process's, though it is no global of this module */
        const char *last = getenv("FAULTY_STEP");
        *steps += last && step->index > 1 && strtol(last, NULL, 10) > step->index;
        setenv("FAULTY_STEP", shoal_instance_format(self, "%d", (int)step->index), 1);
    }
    ++*steps;
    return SHOAL_OK;
}

shoal_status faulty_damp(shoal_instance *self, const shoal_tile *tile, const shoal_step *step)
{
    (void)step;
    const shoal_water *water = shoal_water_find(self);
    const float kept = (float)(1 - 1e-4 * *(const double *)shoal_instance_state(self));
    float *hu = shoal_tile_write(tile, water->hu);
    if (has("field")) {
        ((float *)shoal_tile_write(tile, shoal_field_find(self, "etta")))[0] = 1;
    }
    if (has("read")) {
        shoal_tile_read(tile, water->bed);
    }
    float *hv = (float *)shoal_tile_read(tile, water->hv);
    for (int j = 0; j < tile->ny; j++) {
        for (int i = has("tiles"); i < tile->nx; i++) {
            hu[j * tile->stride + i] = hu[j * tile->stride + i] * kept + (has("restless") ? 1e-4F : 0);
            if (has("cast")) {
                hv[j * tile->stride + i] *= kept;
            }
        }
    }
    return SHOAL_OK;
}

shoal_status faulty_save(shoal_instance *self, shoal_record *record)
{
    shoal_record_put(record, "steps", shoal_instance_state(self), 1);
    return SHOAL_OK;
}

shoal_status faulty_restore(shoal_instance *self, shoal_record *record)
{
    return has("forgetful") ? SHOAL_OK : shoal_record_get(record, "steps", shoal_instance_state(self), 1);
}
