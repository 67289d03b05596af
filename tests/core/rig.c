/* The rig's own answers to a test's mistakes. Its ordinary use is all over tests/components. */
#include "support.h"

SUITE(rig);

#define GRID "grid = { x = [0, 4]; cells = [4]; };"

Test(rig, a_wrong_name_or_cell_gives_a_message)
{
    static const struct {
        const char *field;
        int i, j;
        const char *words;
    } mistakes[] = {
        {"etta", 0, 0, "eta"}, {"eta", 6, 0, "no cell (6, 0)"}, {"eta", 0, 1, "no cell"}, {"h", -1, 0, "no cell"}};
    for (size_t k = 0; k < COUNT(mistakes); k++) {
        shoal_rig *rig = rig_of("friction", GRID);
        cr_assert(isnan(shoal_rig_get(rig, mistakes[k].field, mistakes[k].i, mistakes[k].j)));
        assert_holds(shoal_rig_messages(rig), mistakes[k].words);
        shoal_rig_close(rig);
    }
}

Test(rig, a_group_without_a_callback_fails)
{
    shoal_rig *rig = rig_of("friction", GRID);
    cr_assert_eq(shoal_rig_call(rig, "output", 1), SHOAL_FAILED);
    assert_holds(shoal_rig_messages(rig), "friction has no callback in the group \"output\"");
    shoal_rig_close(rig);
}

Test(rig, one_that_did_not_open_fails_every_call)
{
    shoal_rig *rig = shoal_rig_new("frictoin");
    cr_assert_eq(shoal_rig_open(rig, GRID), SHOAL_BAD_INPUT);
    cr_assert_eq(shoal_rig_fill(rig, "bed", 0), SHOAL_FAILED);
    cr_assert_eq(shoal_rig_call(rig, "solve", 1), SHOAL_FAILED);
    cr_assert(isnan(shoal_rig_limit(rig)) && isnan(shoal_rig_integral(rig, "h")));
    assert_holds(shoal_rig_messages(rig), "friction");
    shoal_rig_close(rig);
}

Test(rig, leaves_no_file_behind)
{
    shoal_rig *rig = rig_of("maxima", GRID);
    call(rig, "finish", 0);
    cr_assert(exists(shoal_rig_path(rig, "maxima.nc")));
    shoal_rig_close(rig);
    cr_assert_str_empty(shell(0, "ls"));
}
