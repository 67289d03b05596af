/* Writes gridded weather from a formula, in the forms that its publishers use. */
#include "support.h"

#include <netcdf.h>

enum { TIME, LAYER, Y, X, AXES, QUANTITIES = 3 };

static void put_text(int file, int variable, const char *name, const char *text)
{
    cr_assert(!text || nc_put_att_text(file, variable, name, strlen(text), text) == NC_NOERR);
}

static double point_of(weather_axis axis, size_t index)
{
    return axis.first + axis.step * (double)index;
}

static int define_quantity(int file, const weather_form *form, int kind, const int dimensions[AXES])
{
    const int flat[] = {dimensions[TIME], dimensions[Y], dimensions[X]};
    int variable = -1;
    cr_assert_eq(nc_def_var(file, form->names[kind], form->packed ? NC_SHORT : NC_FLOAT,
                            form->layers.name ? AXES : AXES - 1, form->layers.name ? dimensions : flat, &variable),
                 NC_NOERR);
    put_text(file, variable, "units", kind < 2 ? "m s**-1" : form->hectopascals ? "hPa" : "Pa");
    if (form->packed) {
        nc_put_att_double(file, variable, "scale_factor", NC_DOUBLE, 1, &(double){kind < 2 ? 0.002 : 0.25});
        nc_put_att_double(file, variable, "add_offset", NC_DOUBLE, 1, &(double){kind < 2 ? 1 : 1e5});
    }
    return variable;
}

static void put_quantity(int file, int variable, const weather_form *form, int kind)
{
    const size_t plane = form->y.count * form->x.count;
    double *all = test_memory(form->time.count * plane * sizeof *all);
    for (size_t k = 0; k < form->time.count * plane; k++) {
        const air_values air = form->air(point_of(form->x, k % form->x.count),
                                         point_of(form->y, k % plane / form->x.count), point_of(form->time, k / plane));
        const double value = (const double[]){air.u, air.v, air.pressure / (form->hectopascals ? 100 : 1)}[kind];
        all[k] = !form->packed ? value : round(kind < 2 ? (value - 1) / 0.002 : (value - 1e5) / 0.25);
    }
    cr_assert_eq(nc_put_vara_double(file, variable, (size_t[]){0, form->layers.count > 1, 0, 0},
                                    (size_t[]){form->time.count, form->layers.name ? 1 : form->y.count,
                                               form->layers.name ? form->y.count : form->x.count, form->x.count},
                                    all),
                 NC_NOERR);
}

void write_weather(const char *path, weather_form form)
{
    const weather_axis axes[AXES] = {form.time, form.layers, form.y, form.x};
    int file = 0;
    int dimensions[AXES] = {0};
    cr_assert_eq(nc_create(path, NC_NETCDF4, &file), NC_NOERR);
    for (int k = 0; k < AXES; k++) {
        int variable = 0;
        if (!axes[k].name) {
            continue;
        }
        nc_def_dim(file, axes[k].name, axes[k].count, &dimensions[k]);
        nc_def_var(file, axes[k].name, NC_DOUBLE, 1, &dimensions[k], &variable);
        put_text(file, variable, "units", axes[k].unit);
        for (size_t at = 0; at < axes[k].count; at++) {
            nc_put_var1_double(file, variable, &at, &(double){point_of(axes[k], at)});
        }
    }
    for (int kind = 0; kind < QUANTITIES; kind++) {
        if (form.names[kind]) {
            put_quantity(file, define_quantity(file, &form, kind, dimensions), &form, kind);
        }
    }
    cr_assert_eq(nc_close(file), NC_NOERR);
}
