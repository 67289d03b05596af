/* Tests the component alone, on a rig: see shoal/test.h. */
#include <criterion/criterion.h>
#include <math.h>
#include <shoal/test.h>
#include <stdio.h>

static shoal_rig *open_rig(const char *settings)
{
    shoal_rig *rig = shoal_rig_new("NAME");
    shoal_model_add_components(shoal_rig_model(rig), ".");
    cr_assert_eq(shoal_rig_open(rig, "%s", settings), SHOAL_OK, "%s", shoal_rig_messages(rig));
    return rig;
}

static void call(shoal_rig *rig, const char *group, double dt)
{
    cr_assert_eq(shoal_rig_call(rig, group, dt), SHOAL_OK, "%s", shoal_rig_messages(rig));
}

Test(NAME_alone, a_snapshot_holds_each_cell_and_leaves_dry_ones_empty)
{
    shoal_rig *rig = open_rig("grid = { x = [0, 4]; cell_size = 2; }; NAME = { every = 10; };");
    shoal_rig_set(rig, "bed", 0, 0, -5);
    shoal_rig_set(rig, "bed", 1, 0, 5);
    call(rig, "output", 0);
    shoal_rig_set(rig, "eta", 0, 0, 0.25);
    call(rig, "output", 4);
    call(rig, "output", 6);

    char text[100] = "";
    FILE *file = fopen(shoal_rig_path(rig, "NAME/snapshot_00001.csv"), "r");
    cr_assert(file && fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    cr_assert_str_eq(text, "time,x,y,eta\n10,1,0,0.25\n10,3,0,\n");
    shoal_rig_close(rig);
}
