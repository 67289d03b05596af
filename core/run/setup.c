#include "run/setup.h"

#include "model.h"

#include <math.h>

enum { MOST_TILES = 1 << 24, SAMPLED_TILES = 509 };

/* The bytes of a tile that is awake, or of one that sleeps. */
static double tile_bytes(const shoal_model *model, const grid *mesh, bool awake)
{
    size_t bytes = sizeof(tile) + sizeof(void *) * (size_t)(2 * model->fields.count + 2);
    for (int k = 0; k < model->fields.count; k++) {
        const field *which = model->fields.items[k];
        const bool stored = field_has_ghosts(which) ? awake || isnan(which->shown.rest) : awake && which->changes;
        bytes += stored ? grid_plane_bytes(mesh, which) : 0;
    }
    return (double)bytes;
}

static double bytes_needed(const shoal_model *model, double share_awake)
{
    double bytes = 0;
    for (int k = 0; k < model->grids.count; k++) {
        const grid *mesh = model->grids.items[k];
        bytes += (double)mesh->columns * mesh->rows *
                 (share_awake * tile_bytes(model, mesh, true) + (1 - share_awake) * tile_bytes(model, mesh, false));
    }
    return bytes;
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
        "%lld x %lld cells%s need at least %.1f GB of memory (%.1f GB with every tile awake), and there are %.1f GB; "
        "use larger cells or a smaller grid",
        (long long)shown->x.cells, (long long)shown->y.cells, shown->nest_count ? " and their nests" : "",
        1e-9 * bytes_needed(model, share_awake), 1e-9 * bytes_needed(model, 1), 1e-9 * available);
}

static void tell_of_nest(shoal_model *model, const shoal_grid *nest)
{
    const char *parent = nest->parent->name;
    arena *memory = &model->ctx.memory;
    shoal_summary_add(&model->handle, "nests",
                      arena_format(memory, "%s, in %s: x = %.8g to %.8g%s, in %lld x %lld cells of %.6g %s", nest->name,
                                   parent, nest->x.origin, shoal_axis_end(nest->x),
                                   nest->dimensions == 2 ? arena_format(memory, ", y = %.8g to %.8g", nest->y.origin,
                                                                        shoal_axis_end(nest->y))
                                                         : "",
                                   (long long)nest->x.cells, (long long)nest->y.cells, nest->x.spacing,
                                   nest->spherical ? "degrees" : "m"),
                      (const shoal_fact[]){{"name", 0, nest->name},
                                           {"parent", 0, parent},
                                           {"ratio", nest->ratio, NULL},
                                           {"west", nest->x.origin, NULL},
                                           {"east", shoal_axis_end(nest->x), NULL},
                                           {"south", nest->y.origin, NULL},
                                           {"north", shoal_axis_end(nest->y), NULL},
                                           {0}});
}

shoal_status setup_tiles(shoal_model *model)
{
    const shoal_value *block = value_member(model->settings, "grid");
    for (int k = 0; k < model->grids.count; k++) {
        grid_shape_tiles(model->grids.items[k], value_member(block, "tile"), model->threads);
    }
    SHOAL_TRY(check_memory(model, model->schedule.may_sleep ? 0 : 1));
    for (int k = 0; k < model->grids.count; k++) {
        grid *mesh = model->grids.items[k];
        if ((double)mesh->columns * mesh->rows > MOST_TILES) {
            return REFUSE(&model->ctx, block, "makes more than %d tiles, which is the limit; use larger tiles",
                          MOST_TILES);
        }
        grid_measure(mesh);
        model->progress.cells += mesh->shown.x.cells * mesh->shown.y.cells;
        SHOAL_TRY(grid_cut(mesh, &model->fields, pool_machine_memory()));
        if (k > 0) {
            shoal_step *step = arena_allocate(&model->ctx.memory, 1, sizeof *step);
            step->grid = &mesh->shown;
            mesh->step = step;
            tell_of_nest(model, &mesh->shown);
        }
    }
    return SHOAL_OK;
}

/* Whether the grid fits depends on how much of it sleeps, and tiles can be set up in any order. */
static bool needs_sample(const shoal_model *model)
{
    bool independent = model->grids.count == 1;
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

/* Every grid is set up on its own, and the parents then take their nests' means. */
static shoal_status run_nested(shoal_model *model)
{
    const plan *schedule = &model->schedule;
    const grid_list grids = model->grids;
    for (int k = 0; k < grids.count; k++) {
        SHOAL_TRY(pass_run_on(model, (call_range){schedule->setup.first, schedule->survey.first}, grids.items[k]->tiles,
                              true));
    }
    for (int k = 0; k < grids.count; k++) {
        SHOAL_TRY(pass_run_on(model, schedule->survey, grids.items[k]->tiles, true));
    }
    for (int k = grids.count - 1; k >= 0; k--) {
        SHOAL_TRY(grids.items[k]->shown.nest_count ? pass_run_on(model, schedule->merge, grids.items[k]->tiles, true)
                                                   : SHOAL_OK);
    }
    for (int k = 0; k < grids.count; k++) {
        SHOAL_TRY(
            pass_run_on(model, (call_range){schedule->merge.stop, schedule->setup.stop}, grids.items[k]->tiles, true));
    }
    return SHOAL_OK;
}

shoal_status setup_fields(shoal_model *model)
{
    SHOAL_TRY(model->grids.count > 1 ? run_nested(model)
              : needs_sample(model)  ? run_with_sample(model)
                                     : pass_run_on(model, model->schedule.setup, model->root.tiles, true));
    return instances_call(model, HOOK_VERIFY);
}
