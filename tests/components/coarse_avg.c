#include "support.h"

#include <shoal/frames.h>

SUITE(coarse_avg);

#define GRID "grid = { x = [0, 5]; y = [0, 4]; cell_size = 1; tile = 2; }; water = {};"

static double ramp(double x, double y)
{
    return x + 10 * y;
}

static values means_of(shoal_rig *rig, const char *field)
{
    shoal_instance *handle = shoal_model_handle(shoal_rig_model(rig));
    const shoal_service service = shoal_service_find(handle, "frames");
    const shoal_frames_service *frames = service.table;
    shoal_axis x;
    shoal_axis y;
    frames->axes(service.provider, shoal_grid_at(handle, 0), &x, &y);
    const values means = {test_memory(20 * sizeof(double)), (size_t)(x.cells * y.cells), (size_t)x.cells};
    cr_assert_eq(frames->view(service.provider, shoal_grid_at(handle, 0), shoal_field_find(handle, field), 0,
                              (shoal_window){0, 0, x.cells, y.cells}, means.at),
                 SHOAL_OK);
    return means;
}

Test(coarse_avg, the_last_blocks_average_the_cells_that_they_have)
{
    shoal_rig *rig = rig_of("coarse_avg", GRID "coarse_avg = { k = 3; };");
    shoal_rig_shape(rig, "hu", ramp);
    const values means = means_of(rig, "hu");
    cr_assert_eq(means.count, 4);
    assert_near(means.at[0], ramp(1.5, 1.5), 1e-12);
    assert_near(means.at[1], ramp(4, 1.5), 1e-12);
    assert_near(means.at[3], ramp(4, 3.5), 1e-12);
    shoal_rig_close(rig);
}

Test(coarse_avg, the_remainder_can_be_dropped)
{
    shoal_rig *rig = rig_of("coarse_avg", GRID "coarse_avg = { k = 3; remainder = \"drop\"; };");
    cr_assert_eq(means_of(rig, "hu").count, 1);
    shoal_rig_close(rig);
    assert_holds(refusal_of("coarse_avg", GRID "coarse_avg = { k = 5; remainder = \"drop\"; };"), "no whole block");
}

Test(coarse_avg, eta_averages_wet_cells_and_depth_all)
{
    shoal_rig *rig = rig_of("coarse_avg", GRID "coarse_avg = { k = 2; };");
    shoal_rig_fill(rig, "bed", 10);
    shoal_rig_set(rig, "eta", 1, 1, 12);
    assert_near(means_of(rig, "eta").at[0], 12, 0);
    assert_near(means_of(rig, "h").at[0], 0.5, 0);
    cr_assert(isnan(means_of(rig, "eta").at[1]));
    shoal_rig_close(rig);
}
