/* The model's time, and how long each step is. */
#include "step/loop.h"
#include "step/pace.h"
#include "step/stepper.h"

#include <math.h>
#include <shoal/date.h>
#include <shoal/pass.h>

void shoal_clock_land_on(shoal_instance *self, double time)
{
    self->landing = time;
}

void shoal_clock_keep_even(shoal_instance *self)
{
    self->model->stepper->keeps_even = true;
}

double shoal_clock_stable(const shoal_grid *shown)
{
    return grid_of(shown)->stable;
}

double shoal_clock_now(const shoal_instance *self)
{
    return self->model->stepper->step.end;
}

double shoal_clock_end(const shoal_instance *self)
{
    return self->model->stepper->end;
}

double shoal_clock_cfl(const shoal_instance *self)
{
    return self->model->stepper->cfl;
}

double shoal_clock_origin(const shoal_instance *self)
{
    double seconds = NAN;
    return shoal_clock_date(self) && shoal_date_read(shoal_clock_date(self), &seconds) ? seconds : NAN;
}

const char *shoal_clock_date(const shoal_instance *self)
{
    return shoal_value_text(value_member(self->model->config.settings, "time"), "start");
}

/* Even steps lead to the next frame though that is past the end, so that they do not depend on the end. */
double clock_next_landing(const shoal_model *model)
{
    double landing = model->stepper->keeps_even ? INFINITY : model->stepper->end;
    for (int k = 0; k <= model->plugins.instances.count; k++) {
        const double wanted =
            (k < model->plugins.instances.count ? model->plugins.instances.items[k] : &model->handle)->landing;
        if (!shoal_clock_reached(model->stepper->step.end, wanted) && !shoal_clock_reached(wanted, landing)) {
            landing = wanted;
        }
    }
    return landing;
}

step_limits clock_even_out(const shoal_model *model, double start, step_limits limits)
{
    if (model->stepper->keeps_even) {
        const double steps = ceil((limits.until - start) / limits.stable);
        limits.stable = steps > 1 && isfinite(steps) ? (limits.until - start) / steps : limits.stable;
        limits.until = shoal_clock_reached(limits.until, model->stepper->end) ? model->stepper->end : limits.until;
    }
    return limits;
}

shoal_status clock_agree(shoal_model *model, grid *mesh, step_limits *limits)
{
    limits->stop = model->stepper->stopping ||
                   (!mesh->shown.parent && (context_interrupted(&model->ctx) || deadline_is_near(model)));
    SHOAL_TRY(model->stepper->backend.agree(mesh, limits));
    model->stepper->stopping = limits->stop;
    return SHOAL_OK;
}

shoal_status clock_limit(shoal_model *model, grid *mesh, step_limits *limits)
{
    limits->stable = fmin(limits->stable, model->stepper->cfl * grid_limit(mesh));
    SHOAL_TRY(clock_agree(model, mesh, limits));
    mesh->stable = limits->stable;
    model->stepper->cell_updates += mesh->awake_total.cells;
    SHOAL_TRY(pace_note(model, mesh, limits->stable));
    if (limits->stable < 1e-12 * model->stepper->end) {
        const char *place = model->progress.limiting;
        return FAIL(&model->ctx,
                    "at %.8g s, the stable step has shrunk to %.3g s%s%s, so the run would never end; check the "
                    "inputs there, or shorten time.end",
                    mesh->step->start, limits->stable, place ? " at " : "", place ? place : "");
    }
    return SHOAL_OK;
}

void clock_set_step(shoal_model *model, double start, double end)
{
    shoal_step *step = &model->stepper->step;
    step->start = start;
    step->dt = end - start;
    step->end = end;
    step->final = end >= model->stepper->end;
    step->last = step->final || model->stepper->stopping;
}

double clock_end_of_step(double start, double stable, double until)
{
    return shoal_clock_reached(start + stable, until) ? until : start + stable;
}
