#include "support.h"

SUITE(netcdf_out);

#define GRID "grid = { coordinates = \"spherical\"; x = [140, 143]; y = [30, 32]; cell_size = 1; }; water = {};"

Test(netcdf_out, writes_frames_at_zero_the_multiples_and_the_end)
{
    shoal_rig *rig = rig_of("netcdf_out", GRID "time = { end = 25; }; netcdf_out = { every = 10; };");
    shoal_rig_fill(rig, "bed", -5);
    shoal_rig_set(rig, "bed", 2, 1, 50);
    for (int k = 0; k <= 5; k++) {
        shoal_rig_fill(rig, "eta", k);
        call(rig, "output", k ? 5 : 0);
    }
    call(rig, "finish", 0);
    const char *path = shoal_rig_path(rig, "fields.nc");
    const values times = read_variable(path, "time");
    cr_assert_eq(times.count, 4);
    for (int frame = 0; frame < 4; frame++) {
        assert_near(times.at[frame], fmin(10 * frame, 25), 0);
        assert_near(read_frame(path, "h", frame).at[0], 5 + times.at[frame] / 5, 0);
        cr_assert(isnan(read_frame(path, "eta", frame).at[5]));
    }
    cr_assert_eq(read_variable(path, "bed").count, 6);
    shoal_rig_close(rig);
}

Test(netcdf_out, follows_cf)
{
    shoal_rig *rig = rig_of("netcdf_out", GRID "time = { start = \"2011-03-11T05:46:24Z\"; };");
    shoal_rig_fill(rig, "bed", -5);
    call(rig, "finish", 0);
    const char *path = shoal_rig_path(rig, "fields.nc");
    assert_holds(read_attribute(path, NULL, "Conventions"), "CF-");
    cr_assert_str_eq(read_attribute(path, "time", "units"), "seconds since 2011-03-11 05:46:24");
    cr_assert_str_eq(read_attribute(path, "lon", "units"), "degrees_east");
    cr_assert_str_eq(read_attribute(path, "hu", "units"), "m2 s-1");
    assert_near(read_variable(path, "lat").at[1], 31.5, 0);
    shoal_rig_close(rig);
}

Test(netcdf_out, refuses_unknown_fields_sources_and_names_outside_the_folder)
{
    static const char *const mistakes[][2] = {
        {"fields = [\"etta\"];", "eta"},
        {"source = \"coarse_avg\";", "provides the service \"frames\""},
        {"file = \"../fields.nc\";", "no name for a file in the output folder"},
        {"file = \"run.json\";", "written twice"},
    };
    for (size_t k = 0; k < COUNT(mistakes); k++) {
        assert_holds(refusal_of("netcdf_out", format(GRID "netcdf_out = { %s };", mistakes[k][0])), mistakes[k][1]);
    }
}
