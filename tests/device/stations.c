/* Many stations, in one file, and a cross-section, on a device. */
#include "device.h"

DEVICE_SUITE(stations);

#define MANY ISLAND "--set stations.format=netcdf --unset stations.points --set stations.file=many.csv "
#define SECTION                                                                                                        \
    "--set 'groups.output=[\"maxima\", \"sections\"]' "                                                                \
    "--set 'sections={ every = 7; lines = { name = \"a\"; x = [500, 3100]; y = [4000, 100]; }; }' "

Test(stations, the_file_is_that_of_the_host_wherever_they_are_read)
{
    shell(0, "seq 150 | awk 'BEGIN { print \"name,x,y\" } { print \"s\" $1 \",\" $1 * 40 \",\" $1 * 937 %% 4150 }' "
             ">many.csv");
    assert_same_on_device(MANY "--set stations.every=7 " SECTION);
    cr_assert_neq(summary_number("device", "sections.0.volume"), 0);
    assert_same_with(MANY, "--device opencl --set stations.device=false");
}
