/* The reader has no callback, so `bathymetry` copies what it reads onto cells that are the raster's own. */
#include "support.h"

#include <netcdf.h>

SUITE(netcdf_raster);

enum { NX = 4, NY = 3 };

#define SETTINGS                                                                                                       \
    "grid = { coordinates = \"spherical\"; x = [178, 182]; y = [10, 13]; cell_size = 1; tile = 2; };\n"                \
    "bathymetry = { files = ({ file = \"relief.nc\"; %s }); };"

typedef struct {
    int mode;
    const char *x, *y;   /* the axes' names */
    const char *x_units; /* tells them apart, if their names do not */
    bool transposed, descending, wrapped, sorted, packed, uneven, holed, second_grid;
    const char *units;
} layout;

static double elevation(int i, int j)
{
    return -1000 - 100 * j - 10 * i;
}

static void put_text(int file, int variable, const char *name, const char *text)
{
    cr_assert(!text || nc_put_att_text(file, variable, name, strlen(text), text) == NC_NOERR);
}

static void put_values(int file, layout form)
{
    for (int k = 0; k < NX * NY; k++) {
        const int i = k % NX;
        const int j = k / NX;
        const size_t row = (size_t)(form.descending ? NY - 1 - j : j);
        const size_t column = (size_t)(form.sorted ? (i + 2) % NX : i);
        const size_t place[] = {form.transposed ? column : row, form.transposed ? row : column};
        const double x = 178.5 + i - (form.wrapped && i >= 2 ? 360 : 0) + (form.uneven && i == 1 ? 1.4 : 0);
        const double z = form.holed && k == 5 ? -9999 : form.packed ? (elevation(i, j) + 1000) / 10 : elevation(i, j);
        nc_put_var1_double(file, 0, &column, &x);
        nc_put_var1_double(file, 1, &row, &(double){10.5 + j});
        cr_assert_eq(nc_put_var1_double(file, 2, place, &z), NC_NOERR);
    }
}

static void write_relief(layout form)
{
    int file = 0;
    int axes[2];
    int z = 0;
    cr_assert_eq(nc_create("relief.nc", form.mode, &file), NC_NOERR);
    nc_def_dim(file, form.x ? form.x : "lon", NX, &axes[0]);
    nc_def_dim(file, form.y ? form.y : "lat", NY, &axes[1]);
    nc_def_var(file, form.x ? form.x : "lon", NC_DOUBLE, 1, &axes[0], &z);
    put_text(file, z, "units", form.x_units);
    nc_def_var(file, form.y ? form.y : "lat", NC_FLOAT, 1, &axes[1], &z);
    const int order[] = {axes[!form.transposed], axes[form.transposed]};
    nc_def_var(file, "ROSE", form.packed ? NC_SHORT : NC_FLOAT, 2, order, &z);
    put_text(file, z, "units", form.units);
    nc_put_att_double(file, z, "missing_value", NC_FLOAT, 1, &(double){-9999});
    if (form.packed) {
        nc_put_att_double(file, z, "scale_factor", NC_DOUBLE, 1, &(double){0.01});
        nc_put_att_double(file, z, "add_offset", NC_DOUBLE, 1, &(double){-1});
    }
    if (form.second_grid) {
        nc_def_var(file, "quality", NC_FLOAT, 2, order, &z);
    }
    nc_enddef(file);
    put_values(file, form);
    cr_assert_eq(nc_close(file), NC_NOERR);
}

static void assert_reads_right(const char *options)
{
    shoal_rig *rig = rig_of("bathymetry", format(SETTINGS, options));
    call(rig, "setup", 0);
    for (int k = 0; k < NX * NY; k++) {
        assert_near(shoal_rig_get(rig, "bed", k % NX, k / NX), elevation(k % NX, k / NX), 1e-3);
    }
    shoal_rig_close(rig);
}

static const char *refusal(const char *options)
{
    const char *message = refusal_of("bathymetry", format(SETTINGS, options));
    assert_holds(message, "settings:2");
    assert_holds(message, "relief.nc");
    return message;
}

Test(netcdf_raster, every_layout_reads_alike)
{
    static const layout forms[] = {
        {.mode = NC_CLOBBER},
        {.mode = NC_64BIT_OFFSET, .units = "meters  "},
        {.mode = NC_64BIT_DATA, .descending = true},
        {.mode = NC_NETCDF4, .transposed = true},
        {.x = "first", .y = "second"},
        {.x = "first", .y = "second", .x_units = "degrees_east", .transposed = true, .descending = true},
        {.wrapped = true},
        {.wrapped = true, .sorted = true},
        {.wrapped = true, .sorted = true, .transposed = true, .descending = true},
        {.packed = true, .units = "km"},
    };
    for (size_t k = 0; k < COUNT(forms); k++) {
        write_relief(forms[k]);
        assert_reads_right("");
    }
}

static void write_old_gmt(int pixels)
{
    static const char *const names[] = {"x_range", "y_range", "dimension"};
    const double inset = pixels ? 0 : 0.5;
    const double pairs[][2] = {{178 + inset, 182 - inset}, {10 + inset, 13 - inset}, {NX, NY}};
    int file = 0;
    int side = 0;
    int size = 0;
    int z = 0;
    cr_assert_eq(nc_create("relief.nc", NC_CLOBBER, &file), NC_NOERR);
    nc_def_dim(file, "side", 2, &side);
    nc_def_dim(file, "xysize", (size_t)NX * NY, &size);
    for (int k = 0; k < 3; k++) {
        nc_def_var(file, names[k], NC_DOUBLE, 1, &side, &z);
    }
    nc_def_var(file, "z", NC_SHORT, 1, &size, &z);
    nc_put_att_int(file, z, "node_offset", NC_INT, 1, &pixels);
    put_text(file, z, "units", "user_z_unit");
    nc_enddef(file);
    for (int k = 0; k < 3; k++) {
        nc_put_var_double(file, k, pairs[k]);
    }
    for (int k = 0; k < NX * NY; k++) {
        nc_put_var1_double(file, z, &(size_t){(size_t)k}, &(double){elevation(k % NX, NY - 1 - k / NX)});
    }
    cr_assert_eq(nc_close(file), NC_NOERR);
}

Test(netcdf_raster, reads_gmts_old_layout_in_both_registrations)
{
    for (int pixels = 0; pixels < 2; pixels++) {
        write_old_gmt(pixels);
        assert_reads_right("");
    }
}

Test(netcdf_raster, a_unit_may_be_followed_by_words)
{
    write_relief((layout){.units = "Meters above MSL"});
    assert_reads_right("");
}

/* The classic formats have no unsigned types. These values are stored as 30000 to 41500, so some look negative. */
Test(netcdf_raster, integers_that_are_marked_unsigned_are_read_so)
{
    write_relief((layout){.packed = true});
    int file = 0;
    short stored[NX * NY];
    for (int k = 0; k < NX * NY; k++) {
        stored[k] = (short)(30000 - 50 * (int)(elevation(k % NX, k / NX) + 1000));
    }
    cr_assert_eq(nc_open("relief.nc", NC_WRITE, &file), NC_NOERR);
    nc_redef(file);
    put_text(file, 2, "_Unsigned", "true");
    nc_put_att_double(file, 2, "scale_factor", NC_DOUBLE, 1, &(double){-0.02});
    nc_put_att_double(file, 2, "add_offset", NC_DOUBLE, 1, &(double){-400});
    nc_put_att_short(file, 2, "valid_range", NC_SHORT, 2, (short[]){0, -2});
    nc_enddef(file);
    nc_put_var_short(file, 2, stored);
    cr_assert_eq(nc_close(file), NC_NOERR);
    assert_reads_right("");
}

/* 15 arcseconds: 3.7e9 cells, which were never written and would take a minute to read. */
Test(netcdf_raster, a_global_grid_is_read_only_where_the_model_is_even_across_its_seam)
{
    const size_t lengths[] = {43200, 86400};
    double *centres = test_memory(lengths[1] * sizeof *centres);
    int file = 0;
    int dimensions[2];
    int z = 0;
    cr_assert_eq(nc_create("relief.nc", NC_NETCDF4, &file), NC_NOERR);
    for (int axis = 0; axis < 2; axis++) {
        nc_def_dim(file, axis ? "lon" : "lat", lengths[axis], &dimensions[axis]);
        nc_def_var(file, axis ? "lon" : "lat", NC_DOUBLE, 1, &dimensions[axis], &z);
        for (size_t k = 0; k < lengths[axis]; k++) {
            centres[k] = ((double)k + 0.5 - (double)lengths[axis] / 2) / 240;
        }
        nc_put_var_double(file, z, centres);
    }
    nc_def_var(file, "elevation", NC_SHORT, 2, dimensions, &z);
    nc_def_var_chunking(file, z, NC_CHUNKED, (size_t[]){240, 240});
    short *degree = test_memory(sizeof *degree * 240 * 240);
    for (int k = 0; k < NX * NY; k++) {
        for (int cell = 0; cell < 240 * 240; cell++) {
            degree[cell] = (short)elevation(k % NX, k / NX);
        }
        nc_put_vara_short(file, z, (size_t[]){240 * (size_t)(100 + k / NX), 240 * (size_t)((358 + k % NX) % 360)},
                          (size_t[]){240, 240}, degree);
    }
    cr_assert_eq(nc_close(file), NC_NOERR);
    assert_reads_right("");
}

Test(netcdf_raster, of_several_grids_one_must_be_named)
{
    write_relief((layout){.second_grid = true});
    assert_holds(refusal(""), "ROSE, quality");
    assert_holds(refusal("variable = \"z\";"), "ROSE, quality");
    assert_reads_right("variable = \"ROSE\";");
}

Test(netcdf_raster, refuses_what_it_would_misread)
{
    assert_holds(refusal(""), "No such file");
    write_file("relief.nc", "CDF\001 and no more");
    assert_holds(refusal(""), "not netCDF");
    write_relief((layout){.uneven = true});
    assert_holds(refusal(""), "does not only rise or only fall");
    write_relief((layout){.units = "K"});
    assert_holds(refusal(""), "no length");
    write_relief((layout){.x_units = "degrees_east"});
    assert_holds(
        refusal_of("bathymetry", "grid = { x = [178, 182]; cells = [4]; }; bathymetry = { files = \"relief.nc\"; };"),
        "has its axes in degrees, but the grid is in metres");
    write_relief((layout){.holed = true});
    assert_holds(refusal(""), "the first at x = 179.5, y = 11.5");
}

/* netCDF itself reads the lost end of a classic file as zeros. */
Test(netcdf_raster, refuses_a_file_that_lacks_its_last_value)
{
    static const int modes[] = {NC_CLOBBER, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4};
    for (size_t k = 0; k < COUNT(modes); k++) {
        write_relief((layout){.mode = modes[k]});
        shell(0, "truncate -s -4 relief.nc");
        assert_holds(refusal(""), "truncated");
    }
}

/* Deflate and shuffle are undone directly, and all else by HDF5. */
Test(netcdf_raster, chunks_read_alike_through_any_filters)
{
    enum { SIDE = 90 };
    static const relief_form forms[] = {
        {SIDE, 40, .deflated = true},
        {SIDE, 40, .shuffled = true, .deflated = true, .shorts = true},
        {SIDE, 40, .shuffled = true, .deflated = true, .big_endian = true},
        {SIDE, 40, .shuffled = true, .deflated = true, .checksummed = true},
        {SIDE, 40, .shuffled = true},
        {SIDE, 40, .big_endian = true},
        {SIDE, 3, .deflated = true},
    };
    for (size_t k = 0; k < COUNT(forms); k++) {
        write_rough_relief("relief.nc", forms[k]);
        shoal_rig *rig = rig_of("bathymetry", "grid = { x = [0, 900]; y = [0, 900]; cell_size = 10; tile = 25; };"
                                              "bathymetry = { files = \"relief.nc\"; };");
        call(rig, "setup", 0);
        int wrong = 0;
        for (int at = 0; at < SIDE * SIDE; at++) {
            wrong += shoal_rig_get(rig, "bed", at % SIDE, at / SIDE) != rough_relief(at % SIDE, at / SIDE);
        }
        shoal_rig_close(rig);
        cr_assert_eq(wrong, 0, "form %zu", k);
    }
}

/* The header of a classic file with one dimension, whose name has 1024 bytes. */
Test(netcdf_raster, a_name_beyond_netcdfs_limit_is_refused)
{
    shell(0, "{ printf 'CDF\\1\\0\\0\\0\\0\\0\\0\\0\\12\\0\\0\\0\\1\\0\\0\\4\\0'; head -c 1024 /dev/zero | tr '\\0' x;"
             "  printf '\\0\\0\\0\\2'; head -c 16 /dev/zero; } >long.nc");
    write_file("case.cfg",
               "grid = { x = [0, 2]; cells = 2; }; time = { end = 1; }; groups = { setup = \"bathymetry\"; };"
               "bathymetry = { files = \"long.nc\"; };");
    assert_holds(shoal(2, "check case.cfg"), "a name of over 256 bytes");
}
