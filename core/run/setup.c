#include "run/setup.h"

#include "model.h"

#include <math.h>

enum { MOST_TILES = 1 << 24, SAMPLED_TILES = 509 };

/* The bytes of a tile that is awake, or of one that sleeps. */
static double tile_bytes(const shoal_model *model, bool awake)
{
    size_t bytes = sizeof(tile) + sizeof(void *) * (size_t)(2 * model->fields.count + 2);
    for (int k = 0; k < model->fields.count; k++) {
        const field *which = model->fields.items[k];
        const bool stored = field_has_ghosts(which) ? awake || isnan(which->shown.rest) : awake && which->changes;
        bytes += stored ? grid_plane_bytes(&model->root, which) : 0;
    }
    return (double)bytes;
}

static double bytes_needed(const shoal_model *model, double share_awake)
{
    const double tiles = (double)model->root.columns * model->root.rows;
    return tiles * (share_awake * tile_bytes(model, true) + (1 - share_awake) * tile_bytes(model, false));
}

static shoal_status check_memory(shoal_model *model, double share_awake)
{
    const shoal_grid *shown = &model->root.shown;
    const double available = (double)pool_machine_memory();
    if (bytes_needed(model, share_awake) <= available) {
        return SHOAL_OK;
    }
    return REFUSE(
        &model->ctx, value_member(model->settings, "grid"),
        "%lld x %lld cells need at least %.1f GB of memory (%.1f GB with every tile awake), and there are %.1f GB; "
        "use larger cells or a smaller grid",
        (long long)shown->x.cells, (long long)shown->y.cells, 1e-9 * bytes_needed(model, share_awake),
        1e-9 * bytes_needed(model, 1), 1e-9 * available);
}

shoal_status setup_tiles(shoal_model *model)
{
    grid *root = &model->root;
    const shoal_value *block = value_member(model->settings, "grid");
    grid_shape_tiles(root, value_member(block, "tile"), model->threads);
    SHOAL_TRY(check_memory(model, model->schedule.may_sleep ? 0 : 1));
    if ((double)root->columns * root->rows > MOST_TILES) {
        return REFUSE(&model->ctx, block, "makes more than %d tiles, which is the limit; use larger tiles", MOST_TILES);
    }
    grid_measure(root);
    model->progress.cells = root->shown.x.cells * root->shown.y.cells;
    return grid_cut(root, &model->fields, pool_machine_memory());
}

/* Whether the grid fits depends on how much of it sleeps, and tiles can be set up in any order. */
static bool needs_sample(const shoal_model *model)
{
    bool independent = true;
    for (int k = model->schedule.setup.first; k < model->schedule.setup.stop; k++) {
        independent &= model->schedule.calls[k].per_tile && !model->schedule.calls[k].neighbours;
    }
    return independent && bytes_needed(model, 1) > (double)pool_machine_memory();
}

/* Sets up a scattered sample first, to learn in seconds what would otherwise show after minutes. */
static shoal_status run_with_sample(shoal_model *model)
{
    grid *root = &model->root;
    tile_list sample = {0};
    tile_list others = {0};
    const double share = (double)SAMPLED_TILES / root->tiles.count;
    for (int k = 0; k < root->tiles.count; k++) {
        /* Multiples of the golden ratio fall into step with no row length. */
        tile_list *list = fmod(k * 0.6180339887498949, 1) < share ? &sample : &others;
        ARENA_APPEND(&model->ctx.memory, list->items, list->count, root->tiles.items[k]);
    }
    SHOAL_TRY(pass_run_on(model, model->schedule.setup, sample, true));
    grid_settle(root, true);
    SHOAL_TRY(check_memory(model, (double)root->awake.count / sample.count));
    return pass_run_on(model, model->schedule.setup, others, true);
}

shoal_status setup_fields(shoal_model *model)
{
    SHOAL_TRY(needs_sample(model) ? run_with_sample(model)
                                  : pass_run_on(model, model->schedule.setup, model->root.tiles, true));
    return instances_call(model, HOOK_VERIFY);
}
