/* The fields that manifests register. */
#include "config/suggest.h"
#include "plugin/loader.h"
#include "plugin/model.h"

#include <math.h>
#include <string.h>

enum { MOST_LEVELS = 10000 };

static int choice(const shoal_value *declared, const char *key, const char *const *words)
{
    int index = 0;
    while (words[index + 1] && !shoal_value_is(declared, key, words[index])) {
        index++;
    }
    return index;
}

/* NULL if there are too many. */
static field *add_field(shoal_instance *owner)
{
    shoal_model *model = owner->model;
    if (!model->domain.field_room) {
        model->domain.field_room = arena_allocate(&model->ctx.memory, MOST_FIELDS, sizeof(field));
    }
    field *added =
        model->domain.fields.count < MOST_FIELDS ? &model->domain.field_room[model->domain.fields.count] : NULL;
    if (added) {
        *added = (field){.index = model->domain.fields.count, .owner = owner};
        ARENA_APPEND(&model->ctx.memory, model->domain.fields.items, model->domain.fields.count, added);
    }
    return added;
}

static shoal_status refuse_view(shoal_instance *owner, const shoal_value *declared)
{
    return REFUSE(&owner->model->ctx, declared,
                  "a derived field needs a view, and a view has one level; correct the manifest");
}

shoal_status fields_register(shoal_instance *owner, bool yielding)
{
    static const char *const kinds[] = {"evolving", "fixed", "record", "derived", "remainder", NULL};
    static const char *const locations[] = {"centres", "x_edges", "y_edges", NULL};
    shoal_model *model = owner->model;
    VALUE_EACH (declared, value_member(owner->type->manifest, "fields")) {
        const shoal_field *taken = shoal_field_find(owner, declared->key);
        if (shoal_value_flag(declared, "yields") != yielding || (taken && yielding)) {
            continue;
        }
        if (taken) {
            return REFUSE(&model->ctx, owner->listed, "%s and %s both register the field %s; keep one of them",
                          field_of(taken)->owner->name, owner->name, declared->key);
        }
        field *added = add_field(owner);
        if (!added) {
            return REFUSE(&model->ctx, declared, "a run has at most %d fields; use fewer, with levels", MOST_FIELDS);
        }
        added->shown =
            (shoal_field){.name = declared->key,
                          .unit = shoal_value_text(declared, "unit"),
                          .long_name = shoal_value_text(declared, "help"),
                          .standard_name = shoal_value_text(declared, "standard_name"),
                          .kind = (shoal_field_kind)choice(declared, "kind", kinds),
                          .element_size = shoal_value_is(declared, "type", "double") ? sizeof(double) : sizeof(float),
                          .levels = (int)shoal_value_number(declared, "levels"),
                          .rest = shoal_value_number(declared, "rest"),
                          .follows_clock = shoal_value_flag(declared, "follows_clock"),
                          .location = (shoal_location)choice(declared, "on", locations)};
        added->shown.sparse = added->shown.kind == SHOAL_REMAINDER || shoal_value_flag(declared, "sparse");
        added->watched = added->shown.kind == SHOAL_REMAINDER; /* it is finite if its field is */
        if (shoal_value_flag(declared, "sparse") && (!field_has_ghosts(added) || isnan(added->shown.rest))) {
            return REFUSE(&model->ctx, declared,
                          "only a fixed or evolving field with a value at rest can be sparse; correct the manifest");
        }
        if (added->shown.location != SHOAL_CENTRES && added->shown.kind > SHOAL_RECORD) {
            return REFUSE(&model->ctx, declared,
                          "only an evolving or fixed field, or a record, can be on edges; correct the manifest");
        }
        model->domain.has_edges |= added->shown.location != SHOAL_CENTRES;
        loader_bind(owner->type, value_member(declared, "view"), &added->view);
        loader_bind(owner->type, value_member(declared, "launch_view"), &added->launch_view);
        if ((added->view || added->shown.kind == SHOAL_DERIVED) && added->shown.levels > 1) {
            return refuse_view(owner, declared);
        }
    }
    return SHOAL_OK;
}

shoal_status fields_check_views(shoal_instance *owner)
{
    VALUE_EACH (declared, value_member(owner->type->manifest, "fields")) {
        const field *which = field_of(shoal_field_find(owner, declared->key));
        if (which->owner == owner && which->shown.kind == SHOAL_DERIVED && !which->view && !which->window_view) {
            return refuse_view(owner, declared);
        }
    }
    return SHOAL_OK;
}

void shoal_field_set_window_view(shoal_instance *self, const char *name, shoal_window_view *view)
{
    field *which = field_of(shoal_field_find(self, name));
    if (!which || (which->owner == self && which->shown.kind != SHOAL_DERIVED)) {
        self->overreached = true;
        shoal_fail(self, "%s is no derived field of its own, so it cannot have a window view; correct the manifest",
                   name);
    } else if (which->owner == self) {
        which->window_view = view;
        which->shown.follows_clock = true;
    }
}

const shoal_field *shoal_field_term(shoal_instance *self, const shoal_field *shown)
{
    field *added =
        shown && field_has_ghosts(field_of(shown)) && shown->location == SHOAL_CENTRES ? add_field(self) : NULL;
    if (!added) {
        self->overreached = true;
        shoal_fail(self,
                   "a term needs a field that has ghosts and is not on edges, and counts among the run's %d fields; "
                   "correct that",
                   MOST_FIELDS);
        return NULL;
    }
    self->model->domain.private_count++;
    added->target = field_of(shown);
    added->shown = *shown;
    added->shown.name = shoal_instance_format(self, "%s's term for %s", self->name, shown->name);
    added->shown.kind = SHOAL_RECORD;
    added->shown.rest = 0;
    added->shown.sparse = false;
    added->shown.remainder = (shoal_remainder){NULL, 0};
    added->shown.detail = NULL;
    return &added->shown;
}

const shoal_field *shoal_field_scratch(shoal_instance *self, size_t element_size, int levels, shoal_location location)
{
    const bool sound = self->stage == BEING_CREATED &&
                       (element_size == sizeof(float) || element_size == sizeof(double)) && levels >= 1 &&
                       levels <= MOST_LEVELS && location <= SHOAL_Y_EDGES;
    field *added = sound ? add_field(self) : NULL;
    if (!added) {
        self->overreached = true;
        shoal_fail(self,
                   "a scratch field is made in `create`, has floats or doubles on 1 to %d levels, and counts among the "
                   "run's %d fields; correct that",
                   MOST_LEVELS, MOST_FIELDS);
        return NULL;
    }
    self->model->domain.private_count++;
    added->shown = (shoal_field){.name = shoal_instance_format(self, "%s's scratch", self->name),
                                 .unit = "1",
                                 .long_name = "scratch",
                                 .kind = SHOAL_SCRATCH,
                                 .element_size = element_size,
                                 .levels = levels,
                                 .location = location};
    return &added->shown;
}

int shoal_field_count(const shoal_instance *self)
{
    return self->model->domain.fields.count - self->model->domain.private_count;
}

const shoal_field *shoal_field_at(const shoal_instance *self, int index)
{
    return &self->model->domain.fields.items[index]->shown;
}

const shoal_field *shoal_field_find(const shoal_instance *self, const char *name)
{
    for (int k = 0; k < shoal_field_count(self); k++) {
        if (strcmp(shoal_field_at(self, k)->name, name) == 0) {
            return shoal_field_at(self, k);
        }
    }
    return NULL;
}

shoal_status shoal_field_lookup(shoal_instance *self, const shoal_value *option, const char *name,
                                const shoal_field **found)
{
    *found = shoal_field_find(self, name);
    if (*found) {
        return SHOAL_OK;
    }
    const int count = shoal_field_count(self);
    const char **names = shoal_instance_allocate(self, (size_t)count, sizeof *names);
    for (int k = 0; k < count; k++) {
        names[k] = shoal_field_at(self, k)->name;
    }
    return shoal_refuse(self, option, "no component of this run has a field \"%s\"; %s", name,
                        suggest(&self->model->ctx.memory, name, names, count));
}

void shoal_field_set_rest(const shoal_field *shown, double rest)
{
    field_of(shown)->shown.rest = rest;
}

void shoal_field_set_levels(const shoal_field *shown, int levels)
{
    field_of(shown)->shown.levels = levels;
}

void shoal_field_set_heights(const shoal_field *shown, shoal_axis heights)
{
    field_of(shown)->shown.heights = heights;
    shoal_field_set_levels(shown, (int)heights.cells);
}

void shoal_field_set_remainder(const shoal_field *shown, shoal_remainder remainder)
{
    field_of(shown)->shown.remainder = remainder;
}

void shoal_field_set_detail(const shoal_field *shown, const shoal_field *detail)
{
    field_of(shown)->shown.detail = detail;
}

void shoal_field_declare_read(shoal_instance *self, const shoal_field *shown)
{
    ARENA_APPEND(&self->model->ctx.memory, self->reads.items, self->reads.count, field_of(shown));
}

void shoal_field_declare_write(shoal_instance *self, const shoal_field *shown)
{
    ARENA_APPEND(&self->model->ctx.memory, self->writes.items, self->writes.count, field_of(shown));
}

bool shoal_field_changes(const shoal_field *shown)
{
    return field_of(shown)->changes;
}

void fields_add_remainders(arena *memory, field_list *list)
{
    for (int k = 0; k < list->count; k++) {
        field *remainder = field_of(list->items[k]->shown.remainder.field);
        if (remainder && !field_list_has(*list, remainder)) {
            ARENA_APPEND(memory, list->items, list->count, remainder);
        }
    }
}
