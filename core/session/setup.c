#include "session/setup.h"

#include "base/memory.h"
#include "config/print.h"
#include "session/session.h"

#include <math.h>

enum { MOST_TILES = 1 << 24, SAMPLED_TILES = 509 };

/* The levels that a field with a detail counts for in shaping tiles: it is no column to work through. */
enum { TABLE_LEVELS = 4 };

/* What the core and the components keep for each row and each column of a plane grid, apart from its fields. */
static const double LINE_BYTES = 256;

static shoal_status check_tile_count(shoal_model *model, const grid *mesh)
{
    if ((double)mesh->columns * mesh->rows <= MOST_TILES) {
        return SHOAL_OK;
    }
    const shoal_value *block = value_member(model->config.settings, "grid");
    return REFUSE(&model->ctx, block, "the %lld x %lld cells of %s make more than %d tiles, which is the limit; %s",
                  (long long)mesh->shown.x.cells, (long long)mesh->shown.y.cells, mesh->shown.name, MOST_TILES,
                  value_member(block, "tile") ? "use larger tiles" : "use larger cells or a smaller grid");
}

static double line_bytes(const shoal_grid *shown)
{
    return shown->dimensions == 2 ? LINE_BYTES * (double)(shown->x.cells + shown->y.cells) : 0;
}

shoal_status setup_check_size(shoal_model *model)
{
    const shoal_value *block = value_member(model->config.settings, "grid");
    const double available = (double)memory_allowed();
    double bytes = 0;
    for (int k = 0; k < model->domain.grids.count; k++) {
        grid *mesh = model->domain.grids.items[k];
        const shoal_grid *shown = &mesh->shown;
        grid_shape_tiles(mesh, value_member(block, "tile"), 1, 1, false);
        bytes += line_bytes(shown) + (double)mesh->columns * mesh->rows * sizeof(tile);
        if (bytes > available) {
            return REFUSE(&model->ctx, block,
                          "the %lld x %lld cells of %s need more than the %.1f GB of memory that there are, before any "
                          "field is stored; use larger cells%s or a smaller grid",
                          (long long)shown->x.cells, (long long)shown->y.cells, shown->name, 1e-9 * available,
                          value_member(block, "tile") ? ", larger tiles" : "");
        }
        SHOAL_TRY(check_tile_count(model, mesh));
    }
    return SHOAL_OK;
}

double setup_tile_bytes(const shoal_model *model, const grid *mesh, bool awake)
{
    size_t bytes = sizeof(tile) + sizeof(void *) * (size_t)(2 * model->domain.fields.count + 2);
    for (int k = 0; k < model->domain.fields.count; k++) {
        const field *which = model->domain.fields.items[k];
        const bool stored = field_has_ghosts(which) ? awake || isnan(which->shown.rest) : awake && which->changes;
        bytes += stored && !which->target && !grid_lacks(mesh, which) ? grid_plane_bytes(mesh, which) : 0;
    }
    return (double)bytes;
}

/* What a grid takes whatever is awake: its lines, and a plane at rest for each field. */
static double fixed_bytes(const shoal_model *model, const grid *mesh)
{
    double bytes = line_bytes(&mesh->shown) + (double)mesh->level_stride * sizeof *mesh->nowhere;
    for (int k = 0; k < model->domain.fields.count; k++) {
        bytes += (double)grid_plane_bytes(mesh, model->domain.fields.items[k]);
    }
    return bytes;
}

static double bytes_needed(const shoal_model *model, double share_awake)
{
    double bytes = 0;
    for (int k = 0; k < model->domain.grids.count; k++) {
        const grid *mesh = model->domain.grids.items[k];
        bytes += fixed_bytes(model, mesh);
        bytes += (double)mesh->columns * mesh->rows *
                 (share_awake * setup_tile_bytes(model, mesh, true) +
                  (1 - share_awake) * setup_tile_bytes(model, mesh, false));
    }
    return bytes;
}

static shoal_status check_memory(shoal_model *model, double share_awake)
{
    const shoal_grid *shown = &model->domain.root.shown;
    const launch_facts *launch = &model->session->launch;
    const double available = (double)memory_allowed() * launch->nodes;
    if (bytes_needed(model, share_awake) <= available || launch->joined) {
        return SHOAL_OK;
    }
    return REFUSE(
        &model->ctx, value_member(model->config.settings, "grid"),
        "%lld x %lld cells%s need at least %.1f GB of memory (%.1f GB with every tile awake), and there are %.1f GB; "
        "use larger cells or a smaller grid",
        (long long)shown->x.cells, (long long)shown->y.cells, shown->nest_count ? " and their nests" : "",
        1e-9 * bytes_needed(model, share_awake), 1e-9 * bytes_needed(model, 1), 1e-9 * available);
}

/* What the nest has of its own, beside its cells. */
static const char *describe_particulars(arena *memory, const grid *nest)
{
    const shoal_value *solve = value_member(nest->settings, "solve");
    const char *text = solve ? arena_format(memory, "; solved by %s", print_value(memory, solve)) : "";
    text = nest->clock.from > 0 ? arena_format(memory, "%s; from %.10g s", text, nest->clock.from) : text;
    return isfinite(nest->clock.until) ? arena_format(memory, "%s; until %.10g s", text, nest->clock.until) : text;
}

static void tell_of_nest(shoal_model *model, const shoal_grid *nest)
{
    const char *parent = nest->parent->name;
    arena *memory = &model->ctx.memory;
    shoal_summary_add(
        &model->handle, "nests",
        arena_format(memory, "%s, in %s: x = %.8g to %.8g%s, in %lld x %lld cells of %.6g %s%s", nest->name, parent,
                     nest->x.origin, shoal_axis_end(nest->x),
                     nest->dimensions == 2
                         ? arena_format(memory, ", y = %.8g to %.8g", nest->y.origin, shoal_axis_end(nest->y))
                         : "",
                     (long long)nest->x.cells, (long long)nest->y.cells, nest->x.spacing,
                     nest->spherical ? "degrees" : "m", describe_particulars(memory, grid_of(nest))),
        (const shoal_fact[]){{"name", 0, nest->name},
                             {"parent", 0, parent},
                             {"ratio", nest->ratio, NULL},
                             {"west", nest->x.origin, NULL},
                             {"east", shoal_axis_end(nest->x), NULL},
                             {"south", nest->y.origin, NULL},
                             {"north", shoal_axis_end(nest->y), NULL},
                             {"until", isfinite(grid_of(nest)->clock.until) ? grid_of(nest)->clock.until : NAN, NULL},
                             {0}});
}

shoal_status setup_tiles(shoal_model *model)
{
    const shoal_value *block = value_member(model->config.settings, "grid");
    const launch_facts *launch = &model->session->launch;
    int levels = 1;
    for (int k = 0; k < model->domain.fields.count; k++) {
        const shoal_field *which = &model->domain.fields.items[k]->shown;
        const int own = which->sparse || which->kind == SHOAL_RECORD ? 1 : which->levels;
        const int counted = which->detail && own < TABLE_LEVELS ? TABLE_LEVELS : own;
        levels = counted > levels ? counted : levels;
    }
    const int threads = model->domain.will_stop ? 0 : launch->transport ? launch->threads : model->workers.count;
    for (int k = 0; k < model->domain.grids.count; k++) {
        grid_shape_tiles(model->domain.grids.items[k], value_member(block, "tile"), levels, threads, launch->transport);
    }
    SHOAL_TRY(check_memory(model, model->stepper->schedule.may_sleep ? 0 : 1));
    const size_t budget = memory_allowed();
    for (int k = 0; k < model->domain.grids.count; k++) {
        grid *mesh = model->domain.grids.items[k];
        SHOAL_TRY(check_tile_count(model, mesh));
        mesh->domain = &model->domain;
        mesh->model = model;
        mesh->rank = model->progress.rank;
        grid_measure(mesh);
        model->progress.cells += mesh->shown.x.cells * mesh->shown.y.cells;
        SHOAL_TRY(grid_cut(mesh, &model->domain.fields, budget));
        if (k > 0) {
            shoal_step *step = arena_allocate(&model->ctx.memory, 1, sizeof *step);
            step->grid = &mesh->shown;
            mesh->step = step;
            mesh->has_woken = shoal_tally_new(&model->handle, &mesh->shown, 1);
            tell_of_nest(model, &mesh->shown);
        }
    }
    return SHOAL_OK;
}

/* Whether the grid fits depends on how much of it sleeps, and tiles can be set up in any order. */
static bool needs_sample(const shoal_model *model)
{
    bool independent = model->domain.grids.count == 1 && !model->session->launch.transport;
    for (int k = model->stepper->schedule.setup.first; k < model->stepper->schedule.setup.stop; k++) {
        const call *entry = &model->stepper->schedule.calls[k];
        independent &= entry->per_tile && !entry->neighbours && !entry->ghosts.count;
    }
    return independent && bytes_needed(model, 1) > (double)memory_allowed();
}

/* Sets up a scattered sample first, to learn in seconds what would otherwise show after minutes. */
static shoal_status run_with_sample(shoal_model *model)
{
    grid *root = &model->domain.root;
    tile_list sample = {0};
    tile_list others = {0};
    const double share = (double)SAMPLED_TILES / root->tiles.count;
    for (int k = 0; k < root->tiles.count; k++) {
        /* Multiples of the golden ratio fall into step with no row length. */
        tile_list *list = fmod(k * 0.6180339887498949, 1) < share ? &sample : &others;
        ARENA_APPEND(&model->ctx.memory, list->items, list->count, root->tiles.items[k]);
    }
    SHOAL_TRY(pass_run_on(model, root, model->stepper->schedule.setup, sample, true));
    grid_settle(root, true);
    SHOAL_TRY(check_memory(model, (double)root->awake.count / sample.count));
    return pass_run_on(model, root, model->stepper->schedule.setup, others, true);
}

static shoal_status run_on_all(shoal_model *model, int index, call_range range)
{
    grid *mesh = model->domain.grids.items[index];
    return pass_run_on(model, mesh, range, mesh->held, true);
}

/* Every grid is set up on its own, and the parents then take their nests' means. */
static shoal_status run_nested(shoal_model *model)
{
    const plan *schedule = &model->stepper->schedule;
    const grid_list grids = model->domain.grids;
    for (int k = 0; k < grids.count; k++) {
        SHOAL_TRY(run_on_all(model, k, (call_range){schedule->setup.first, schedule->survey.first}));
    }
    for (int k = 0; k < grids.count; k++) {
        SHOAL_TRY(run_on_all(model, k, schedule->survey));
    }
    for (int k = grids.count - 1; k >= 0; k--) {
        const shoal_grid *shown = &grids.items[k]->shown;
        for (int n = 0; n < shown->nest_count; n++) {
            SHOAL_TRY(model->stepper->backend.update_halo(grid_of(shown->nests[n]), HALO_OVER_PARENT));
        }
        SHOAL_TRY(shown->nest_count ? run_on_all(model, k, schedule->merge) : SHOAL_OK);
    }
    for (int k = 0; k < grids.count; k++) {
        SHOAL_TRY(run_on_all(model, k, (call_range){schedule->merge.stop, schedule->setup.stop}));
    }
    return SHOAL_OK;
}

shoal_status setup_fields(shoal_model *model)
{
    context_tell_warnings(&model->ctx, false); /* before the long wait */
    SHOAL_TRY(model->domain.grids.count > 1 ? run_nested(model)
              : needs_sample(model)         ? run_with_sample(model)
                                            : run_on_all(model, 0, model->stepper->schedule.setup));
    SHOAL_TRY(model->stepper->backend.await_tallies(model, NULL));
    SHOAL_TRY(model->stepper->backend.pool_tallies(model, NULL));
    return hook_call_all(model, HOOK_VERIFY);
}
