/* Resuming from a checkpoint is tested on whole runs, in tests/runs/restart.c. */
#include "support.h"

SUITE(checkpoint);

static shoal_rig *after_five_steps(const char *options)
{
    shoal_rig *rig = rig_of(
        "checkpoint",
        format("grid = { x = [0, 3]; cells = [3]; }; time = { end = 5; }; water = {}; checkpoint = { %s };", options));
    shoal_rig_fill(rig, "bed", -1);
    for (int k = 1; k <= 5; k++) {
        shoal_rig_fill(rig, "hu", 0.1 * k);
        call(rig, "checkpoint", 1);
    }
    return rig;
}

static const char *listing(shoal_rig *rig)
{
    return shell(0, "ls '%s'", shoal_rig_path(rig, "checkpoints"));
}

Test(checkpoint, the_end_is_saved_with_every_bit)
{
    shoal_rig *rig = after_five_steps("");
    cr_assert_str_eq(listing(rig), "checkpoint_000000000005.nc\n");
    assert_near(read_variable(shoal_rig_path(rig, "checkpoints/checkpoint_000000000005.nc"), "hu").at[2], 0.5F, 0);
    shoal_rig_close(rig);
}

Test(checkpoint, the_newest_two_are_kept_and_no_draft)
{
    shoal_rig *rig = after_five_steps("every = 1e-9;");
    cr_assert_str_eq(listing(rig), "checkpoint_000000000004.nc\ncheckpoint_000000000005.nc\n");
    shoal_rig_close(rig);
}
