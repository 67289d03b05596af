#include "atlas.h"
#include "command/lib/result_names.h"

/* netCDF keeps what it has read until a file is closed. */
enum { MOST_CACHED = 16 << 20 };

static sheet *sheet_named(atlas *maps, const char *name)
{
    for (int k = 0; k < maps->count; k++) {
        if (strcmp(maps->sheets[k].name, name) == 0) {
            return maps->sheets + k;
        }
    }
    maps->sheets[maps->count].name = name;
    return maps->sheets + maps->count++;
}

static void add_file(atlas *maps, const shoal_result *file, const char *path)
{
    const shoal_result_layout *layout = shoal_result_describe(file);
    const char *pixels = shoal_result_attribute(file, NULL, "pixels");
    if (layout->dimensions != 2) {
        return;
    }
    if (layout->x.cells < 2 || layout->y.cells < 2) {
        shoal_warn(maps->self, NULL,
                   "%s is one cell wide, and does not tell how wide that is; the mosaic leaves it out", path);
        return;
    }
    sheet *grid = sheet_named(maps, layout->nest ? layout->nest : "root");
    const int kind = pixels ? ON_PIXELS : ON_CELLS;
    if (grid->paths[kind]) {
        shoal_warn(maps->self, NULL, "%s is of the same grid as %s; the mosaic leaves it out", path, grid->paths[kind]);
        return;
    }
    grid->paths[kind] = path;
    if (pixels || !grid->paths[ON_PIXELS]) {
        grid->x = layout->x;
        grid->y = layout->y;
        grid->pixel_size = cell_metres(file);
    }
    if (!pixels || !grid->paths[ON_CELLS]) {
        grid->width = layout->x.spacing;
        grid->cell_size = cell_metres(file);
    }
    maps->spherical = layout->spherical;
    maps->crs = layout->crs;
}

static int by_fineness(const void *one, const void *other)
{
    const sheet *a = one;
    const sheet *b = other;
    return a->width != b->width ? (a->width < b->width) - (a->width > b->width) : strcmp(a->name, b->name);
}

static void find_cover(const atlas *maps, int index)
{
    sheet *grid = maps->sheets + index;
    grid->covered =
        shoal_instance_allocate(maps->self, MOST_COVERS * (size_t)(maps->count - index), sizeof *grid->covered);
    for (int k = index + 1; k < maps->count; k++) {
        grid->covered_count += grid_cover((shoal_lattice){grid->x, grid->y, 2}, maps->spherical,
                                          sheet_box(maps->sheets + k), grid->covered + grid->covered_count);
    }
}

shoal_status atlas_open(shoal_instance *self, const char *folder, const char *stem, atlas *maps)
{
    const char **names = result_files(self, folder, stem);
    size_t count = 0;
    while (names[count]) {
        count++;
    }
    *maps = (atlas){self, .sheets = shoal_instance_allocate(self, count + 1, sizeof *maps->sheets)};
    for (; *names; names++) {
        const char *path = shoal_instance_format(self, "%s/%s", folder, *names);
        shoal_result *file = NULL;
        const shoal_status status = shoal_result_open(self, NULL, path, &file);
        if (status == SHOAL_OK) {
            add_file(maps, file, path);
        }
        shoal_result_close(file);
        SHOAL_TRY(status);
    }
    qsort(maps->sheets, (size_t)maps->count, sizeof *maps->sheets, by_fineness);
    for (int k = 0; k < maps->count; k++) {
        find_cover(maps, k);
    }
    return SHOAL_OK;
}

void atlas_close(atlas *maps)
{
    for (int k = 0; k < 2 * maps->count; k++) {
        shoal_result_close(maps->sheets[k / 2].files[k % 2]);
        maps->sheets[k / 2].files[k % 2] = NULL;
    }
    maps->values_read = 0;
}

shoal_status atlas_take(atlas *maps, sheet *grid, int64_t values, grid_maps *opened)
{
    if (values && maps->values_read > MOST_CACHED) {
        atlas_close(maps);
    }
    maps->values_read += values;
    for (int kind = ON_CELLS; kind <= ON_PIXELS; kind++) {
        if (grid->paths[kind] && !grid->files[kind]) {
            SHOAL_TRY(shoal_result_open(maps->self, NULL, grid->paths[kind], grid->files + kind));
        }
    }
    *opened = (grid_maps){grid->files[ON_CELLS], grid->files[ON_PIXELS], grid->covered, grid->covered_count};
    return SHOAL_OK;
}

shoal_status atlas_find(atlas *maps, sheet *grid, const char *field, const shoal_result **file)
{
    grid_maps opened;
    SHOAL_TRY(atlas_take(maps, grid, 0, &opened));
    *file = grid_holder(&opened, field);
    return SHOAL_OK;
}
