/* The backend of a run on one process, where all cells are at hand. */
#include "step/backend.h"

static bool enter(shoal_instance *self)
{
    (void)self;
    return true;
}

static shoal_status leave(shoal_instance *self, const call *entry, shoal_status status)
{
    (void)self, (void)entry;
    return status;
}

static bool separates(const pass *trip, const call *next)
{
    (void)trip, (void)next;
    return false;
}

static shoal_status prepare(const pass *trip)
{
    (void)trip;
    return SHOAL_OK;
}

static shoal_status await(grid *mesh, bool by_tile)
{
    (void)mesh, (void)by_tile;
    return SHOAL_OK;
}

static shoal_status borrow_rim(grid *nest)
{
    (void)nest;
    return SHOAL_OK;
}

static void return_rim(grid *nest)
{
    (void)nest;
}

static shoal_status update_halo(grid *mesh, halo_kind kind)
{
    (void)mesh, (void)kind;
    return SHOAL_OK;
}

static shoal_status keep_tallies(shoal_model *model, const shoal_grid *parent)
{
    (void)model, (void)parent;
    return SHOAL_OK;
}

static shoal_status agree(grid *mesh, step_limits *limits)
{
    (void)limits;
    mesh->awake_total = (grid_totals){mesh->awake.count, grid_cells_awake(mesh)};
    return SHOAL_OK;
}

static shoal_status reduce(shoal_model *model, void *values, size_t size, combiner *combine)
{
    (void)model, (void)values, (void)size, (void)combine;
    return SHOAL_OK;
}

static shoal_status broadcast(shoal_model *model, arena *memory, const char **text)
{
    (void)model, (void)memory, (void)text;
    return SHOAL_OK;
}

static int count_ranks(const shoal_model *model)
{
    (void)model;
    return 1;
}

static shoal_status fetch_status(const shoal_model *model)
{
    (void)model;
    return SHOAL_OK;
}

static void place(shoal_model *model, call *made, const call *entry)
{
    (void)model, (void)made, (void)entry;
}

static void replan(shoal_model *model)
{
    (void)model;
}

const backend ONE_PROCESS = {.enter = enter,
                             .leave = leave,
                             .separates = separates,
                             .prepare = prepare,
                             .run = pass_execute,
                             .await = await,
                             .await_tallies = keep_tallies,
                             .borrow_rim = borrow_rim,
                             .return_rim = return_rim,
                             .update_halo = update_halo,
                             .pool_tallies = keep_tallies,
                             .agree = agree,
                             .reduce = reduce,
                             .broadcast = broadcast,
                             .count_ranks = count_ranks,
                             .fetch_status = fetch_status,
                             .place = place,
                             .replan = replan};
