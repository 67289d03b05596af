/* The calls of shoal/host.h: fields on any grid, among any number of ranks. */
#include "distributed/parallel.h"
#include "session/host_fields.h"
#include "step/loop.h"

#include <shoal/host.h>

const shoal_value *shoal_field_declaration(const shoal_field *which)
{
    const shoal_instance *owner = field_of(which)->owner;
    return owner && owner->type ? value_member(value_member(owner->type->manifest, "fields"), which->name) : NULL;
}

shoal_status shoal_model_barrier(shoal_model *model)
{
    if (!model->parallel->comm || !model->session->ready || model->session->launch.idle) {
        return SHOAL_OK;
    }
    const shoal_status status = parallel_barrier(model);
    remote_forget(model);
    return status;
}

static shoal_status check_takes_part(shoal_model *model)
{
    return model->session->launch.idle
               ? FAIL(&model->ctx, "this rank has left the run, and holds no fields; use one that takes part")
               : SHOAL_OK;
}

shoal_status shoal_model_read_grid(shoal_model *model, int index, const char *name, int level,
                                   const shoal_window *window, double *values)
{
    host_window where;
    SHOAL_TRY(check_takes_part(model));
    SHOAL_TRY(host_window_find(model, index, name, level, window, &where));
    SHOAL_TRY(shoal_model_barrier(model));
    shoal_field_get(where.grid, where.field, level, where.cells, values);
    SHOAL_TRY(model->stepper->backend.fetch_status(model));
    return shoal_model_barrier(model);
}

/* A nest that follows its parent would lose what is written. */
static shoal_status check_is_computed(shoal_model *model, host_window where)
{
    const nest_clock *clock = &grid_of(where.grid)->clock;
    const double now = model->stepper->step.end;
    if (where.grid->parent && field_evolves(field_of(where.field)) && !clock->always &&
        (now < clock->from || now >= clock->until)) {
        return REFUSE(&model->ctx, NULL,
                      "at %.8g s the nest %s is not computed, and takes %s from %s; write that grid's, or change the "
                      "nest's `from` or `until`",
                      now, where.grid->name, where.field->name, where.grid->parent->name);
    }
    return SHOAL_OK;
}

/* Rank 0's values decide for all. */
static shoal_status check_values(shoal_model *model, host_window where, const double *values)
{
    if (where.field->kind == SHOAL_DERIVED) {
        return REFUSE(&model->ctx, NULL, "%s is derived, and cannot be set; set those that it comes from",
                      where.field->name);
    }
    const shoal_status status = model_leads(model) ? host_window_check_values(model, where, values) : SHOAL_OK;
    double refusals = status != SHOAL_OK;
    SHOAL_TRY(model->stepper->backend.reduce(model, &refusals, sizeof refusals, combine_sums));
    return refusals > 0 && status == SHOAL_OK
               ? REFUSE(&model->ctx, NULL, "rank 0's values for %s are not all finite, so none was written; mend them",
                        where.field->name)
               : status;
}

/* From a nest outward, each parent takes the means as it does after set-up. */
static shoal_status restrict_outward(shoal_model *model, const shoal_grid *nest)
{
    for (; nest->parent; nest = nest->parent) {
        grid *parent = grid_of(nest->parent);
        for (int k = 0; k < parent->shown.nest_count; k++) {
            SHOAL_TRY(model->stepper->backend.update_halo(grid_of(parent->shown.nests[k]), HALO_OVER_PARENT));
        }
        SHOAL_TRY(pass_run_on(model, parent, model->stepper->schedule.merge, parent->held, false));
        parent->unsettled = true;
    }
    return SHOAL_OK;
}

static shoal_status write_window(shoal_model *model, host_window where, const double *values)
{
    SHOAL_TRY(session_reach(model, STAGE_FLUSH));
    SHOAL_TRY(shoal_model_barrier(model));
    initial_state_note_write(model, field_of(where.field));
    if (model_leads(model)) {
        SHOAL_TRY(host_window_store(model, where, values, shoal_service_find(&model->handle, "ledger")));
    }
    SHOAL_TRY(shoal_model_barrier(model));
    if (!field_has_ghosts(field_of(where.field))) {
        return SHOAL_OK;
    }
    grid_of(where.grid)->clock.waiting = false;
    return restrict_outward(model, where.grid);
}

shoal_status shoal_model_write_grid(shoal_model *model, int index, const char *name, int level,
                                    const shoal_window *window, const double *values)
{
    host_window where;
    SHOAL_TRY(check_takes_part(model));
    SHOAL_TRY(host_window_find(model, index, name, level, window, &where));
    SHOAL_TRY(check_is_computed(model, where));
    SHOAL_TRY(check_values(model, where, values));
    context_enter(&model->ctx);
    return context_leave(&model->ctx, write_window(model, where, values));
}

bool shoal_model_folder_is_taken(const shoal_model *model)
{
    return model->ctx.folder_is_taken;
}

void shoal_instance_mark_folder_taken(const shoal_instance *self)
{
    self->model->ctx.folder_is_taken = true;
}
