#include "support.h"

SUITE(halo_swap);

static double label(double x, double y)
{
    return 100 * floor(y) + floor(x);
}

static void check_tile(const shoal_tile *tile, const shoal_field *field, bool periodic)
{
    const int64_t nx = tile->grid->x.cells;
    const int64_t ny = tile->grid->y.cells;
    for (int j = -SHOAL_GHOSTS; j < tile->ny + SHOAL_GHOSTS; j++) {
        for (int i = -SHOAL_GHOSTS; i < tile->nx + SHOAL_GHOSTS; i++) {
            const int64_t x = (tile->i + i + 2 * nx) % nx;
            const int64_t y = (tile->j + j + 2 * ny) % ny;
            if (periodic || (x == tile->i + i && y == tile->j + j)) {
                assert_near(shoal_field_element(field, shoal_tile_read(tile, field), j * tile->stride + i),
                            label((double)x, (double)y), 0);
            }
        }
    }
}

Test(halo_swap, every_ghost_cell_is_its_neighbours_cell_for_any_tiling)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        const int nx = (int)draw(&seed, 1, 12);
        const int ny = (int)draw(&seed, 1, 12);
        const int width = (int)draw(&seed, 1, 6);
        const int height = (int)draw(&seed, 1, 6);
        shoal_rig *rig =
            rig_of("halo_swap", format("grid = { x = [0, %d]; y = [0, %d]; cell_size = 1; tile = [%d, %d]; };"
                                       "boundary = { all = \"%s\"; };",
                                       nx, ny, width, height, trial % 2 ? "periodic" : "wall"));
        shoal_rig_shape(rig, "bed", label);
        call(rig, "halo", 0);
        shoal_instance *handle = shoal_model_handle(shoal_rig_model(rig));
        for (int k = 0; k < nx * ny; k++) {
            check_tile(shoal_grid_tile_at(shoal_grid_at(handle, 0), k % nx, k / nx), shoal_field_find(handle, "bed"),
                       trial % 2);
        }
        shoal_rig_close(rig);
    }
}
