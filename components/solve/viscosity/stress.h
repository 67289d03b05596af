#ifndef VISCOSITY_STRESS_H
#define VISCOSITY_STRESS_H

#include <shoal/crests.h>
#include <shoal/pass.h>
#include <shoal/remainder.h>
#include <shoal/water.h>

/* A substep is stable while its length times the viscosity times (1/dx^2 + 1/dy^2) is at most this. */
#define STABLE_MIXING 0.25F

typedef struct {
    shoal_water water;
    shoal_remainder low; /* of eta; only its field is used */
    shoal_crests crests;
    const shoal_field *gains[2]; /* scratch: what the substep adds to hu and hv */
    float base;                  /* nu0, m2/s */
    float smagorinsky;           /* C^2 */
    float dt;                    /* of the substep */
    bool is_root;                /* no stress crosses its sides; a nest takes its parent's current */
} mixing;

#ifndef SHOAL_DEVICE
SHOAL_DECLARE_PASS_KERNEL(find_gains);
SHOAL_DECLARE_PASS_KERNEL(add_gains);
#endif

#endif
