/* Axes that are uneven, rounded, or about a rotated pole. */
#include "support.h"

#include <netcdf.h>

SUITE(raster_axes);

#define SETTINGS                                                                                                       \
    "grid = { coordinates = \"spherical\"; x = [%g, %g]; y = [%g, %g]; cell_size = %g; };"                             \
    "bathymetry = { files = \"relief.nc\"; };"

static void write_relief(const double *x, size_t nx, const double *y, size_t ny, double (*bed)(double x, double y))
{
    int file = 0;
    int dimensions[2];
    int variable = 0;
    cr_assert_eq(nc_create("relief.nc", NC_CLOBBER, &file), NC_NOERR);
    for (int k = 0; k < 2; k++) {
        nc_def_dim(file, k ? "x" : "y", k ? nx : ny, &dimensions[k]);
        nc_def_var(file, k ? "x" : "y", NC_DOUBLE, 1, &dimensions[k], &variable);
        nc_put_att_text(file, variable, "units", strlen("degrees"), "degrees");
    }
    nc_def_var(file, "z", NC_DOUBLE, 2, dimensions, &variable);
    nc_enddef(file);
    nc_put_var_double(file, 0, y);
    nc_put_var_double(file, 1, x);
    for (size_t k = 0; k < nx * ny; k++) {
        nc_put_var1_double(file, variable, (size_t[]){k / nx, k % nx}, &(double){bed(x[k % nx], y[k / nx])});
    }
    cr_assert_eq(nc_close(file), NC_NOERR);
}

static shoal_rig *rig_over(double west, double south, double width, double height, double cell)
{
    shoal_rig *rig = rig_of("bathymetry", format(SETTINGS, west, west + width, south, south + height, cell));
    call(rig, "setup", 0);
    return rig;
}

static double slope(double x, double y)
{
    return -1000 + 30 * x - 50 * y;
}

static double slope_from_greenwich(double x, double y)
{
    return slope(fmod(x + 360, 360), y) - 9000;
}

Test(raster_axes, sorted_longitudes_join_at_the_date_line_and_leave_their_gap_uncovered)
{
    static const double x[][6] = {{-180, -140, -100, 100, 140, 180}, {180, 140, 100, -100, -140, -180}};
    for (size_t k = 0; k < COUNT(x); k++) {
        write_relief(x[k], 6, (double[]){0, 40}, 2, slope_from_greenwich);
        shoal_rig *rig = rig_over(100, 0, 160, 40, 10);
        for (int i = 0; i < 16; i++) {
            assert_near(shoal_rig_get(rig, "bed", i, 1), slope_from_greenwich(105 + 10 * i, 15), 1e-2);
        }
        shoal_rig_close(rig);
        assert_holds(refusal_of("bathymetry", format(SETTINGS, -20.0, 20.0, 0.0, 40.0, 10.0)), "does not cover");
    }
}

Test(raster_axes, uneven_axes_place_each_value_where_they_say)
{
    write_relief((double[]){0, 0.3, 1, 1.25, 3, 6}, 6, (double[]){5, 3, 2.1, 1.5, 0}, 5, slope);
    shoal_rig *rig = rig_over(0.5, 0.5, 4, 4, 0.1);
    for (int i = 0; i < 40; i++) {
        assert_near(shoal_rig_get(rig, "bed", i, 39 - i), slope(0.55 + 0.1 * i, 4.45 - 0.1 * i), 1e-3);
    }
    shoal_rig_close(rig);
}

static double ridges(double x, double y)
{
    return -4000 + 2000 * sin(4 * x) + y;
}

/* As in ETOPO5, whose columns span 360.003 degrees. */
Test(raster_axes, no_convention_of_longitude_moves_the_bed)
{
    enum { COLUMNS = 4320 };
    double x[COLUMNS];
    for (int k = 0; k < COLUMNS; k++) {
        x[k] = 359.92 * k / (COLUMNS - 1);
    }
    write_relief(x, COLUMNS, (double[]){-1, 0, 1}, 3, ridges);
    shoal_rig *east = rig_over(0, -0.1, 360, 0.2, 0.05);
    shoal_rig *west = rig_over(-180, -0.1, 360, 0.2, 0.05);
    for (int i = 0; i < 7200; i++) {
        assert_near(shoal_rig_get(west, "bed", (i + 3600) % 7200, 1), shoal_rig_get(east, "bed", i, 1), 0.01);
    }
    shoal_rig_close(east);
    shoal_rig_close(west);
}

/* With EURO-CORDEX's pole, at 39.25 N and 162 W, the origin is at 50.75 N and 18 E. A degree east of it lies
 * 0.6327 degrees along the rotated equator, and 0.0043 north of that. */
Test(raster_axes, axes_about_a_rotated_pole_are_no_longitudes_and_latitudes)
{
    const double axis[] = {-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2};
    write_relief(axis, COUNT(axis), axis, COUNT(axis), slope);
    set_text("relief.nc", "x", "standard_name", "grid_longitude");
    assert_holds(refusal_of("bathymetry", format(SETTINGS, -1.0, 1.0, -1.0, 1.0, 0.5)), "rotated pole");
    set_text("relief.nc", "z", "grid_mapping", "pole");
    set_number("relief.nc", "pole", "grid_north_pole_latitude", 39.25);
    set_number("relief.nc", "pole", "grid_north_pole_longitude", -162);
    shoal_rig *rig = rig_over(17.95, 50.7, 1.2, 1.2, 0.1);
    assert_near(shoal_rig_get(rig, "bed", 0, 0), slope(0, 0), 0.05);
    assert_near(shoal_rig_get(rig, "bed", 0, 10), slope(0, 1), 0.05);
    assert_near(shoal_rig_get(rig, "bed", 10, 0), slope(0.6327, 0.0043), 0.05);
    shoal_rig_close(rig);
}
