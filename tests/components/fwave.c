#define SOLVER "fwave"
#include "solver.h"

/* Both sides of a standing shock have one flux, so there is no f-wave. */
Test(solver, a_standing_shock_stands)
{
    const double deep = 0.5 * (sqrt(1 + 8 * 1.2 * 1.2) - 1); /* Belanger's ratio at Froude number 1.2 */
    shoal_rig *rig = solver_on("grid = { x = [0, 2]; cells = [2]; };", "");
    shoal_rig_fill(rig, "bed", 0);
    shoal_rig_fill(rig, "hu", 1.2 * sqrt(G));
    shoal_rig_set(rig, "eta", 0, 0, 1);
    shoal_rig_set(rig, "eta", 1, 0, deep);
    advance(rig, 10);
    assert_near(shoal_rig_get(rig, "eta", 0, 0), 1, 1e-5);
    assert_near(shoal_rig_get(rig, "eta", 1, 0), deep, 1e-5);
    shoal_rig_close(rig);
}
