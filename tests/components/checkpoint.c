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

Test(checkpoint, what_it_copies_from_the_one_before_is_checked_and_what_changed_is_not_copied)
{
    shoal_rig *rig = rig_of(
        "checkpoint",
        "grid = { x = [0, 600]; y = [0, 3]; cell_size = 1; tile = 16; }; water = {}; checkpoint = { every = 1e-9; };");
    shoal_model *model = shoal_rig_model(rig);
    uint64_t seed = 3;
    double bed[1800];
    for (int k = 0; k < 1800; k++) {
        bed[k] = (float)draw(&seed, -100, -1);
    }
    shoal_model_write(model, "bed", 0, NULL, bed);
    for (int step = 1; step <= 3; step++) {
        const char *path = shoal_rig_path(rig, format("checkpoints/checkpoint_%012d.nc", step));
        cr_assert_eq(shoal_model_call(model, "checkpoint", 1), SHOAL_OK, "%s", shoal_rig_messages(rig));
        cr_assert_arr_eq(read_variable(path, "bed").at, bed, sizeof bed);
        shoal_rig_set(rig, "bed", 599, 2, bed[1799] = -step);
        if (step == 2) {
            shell(0, "dd if=/dev/zero of='%s' bs=1 count=3000 seek=$(($(wc -c <'%s') - 6000)) conv=notrunc", path,
                  path);
        }
    }
    shoal_rig_close(rig);
}
