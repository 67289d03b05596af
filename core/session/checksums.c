#include "session/checksums.h"

#include "base/checksum.h"
#include "session/session.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char SECTION[] = "checksums";

static bool is_file(const shoal_value *value)
{
    struct stat about;
    return value->is_path && stat(value->text, &about) == 0 && S_ISREG(about.st_mode);
}

static void note_all(shoal_model *model, const shoal_value *value, json_t *checksums)
{
    arena *memory = &model->ctx.memory;
    if (value->incidental) {
        return;
    }
    if (!value->fingerprint && is_file(value)) {
        json_object_set_new(checksums, value_path(memory, value), json_string(checksum_of_file(memory, value->text)));
    }
    VALUE_EACH (item, value) {
        note_all(model, item, checksums);
    }
}

void checksums_note(shoal_model *model)
{
    json_t *checksums = json_object();
    note_all(model, model->config.settings, checksums);
    if (json_object_size(checksums)) {
        json_object_set(model->summary, SECTION, checksums);
    }
    json_decref(checksums);
}

/* The first path whose file no longer has its checksum, or NULL. */
static const shoal_value *find_changed(shoal_model *model, const shoal_value *value, const json_t *checksums)
{
    arena *memory = &model->ctx.memory;
    const char *was = value->is_path ? json_string_value(json_object_get(checksums, value_path(memory, value))) : NULL;
    const shoal_value *changed =
        was && is_file(value) && strcmp(was, checksum_of_file(memory, value->text)) != 0 ? value : NULL;
    for (int k = 0; !changed && k < value->count; k++) {
        changed = find_changed(model, value->items[k], checksums);
    }
    return changed;
}

void checksums_forget_written(shoal_model *model)
{
    json_t *checksums = json_object_get(model->summary, SECTION);
    for (const shoal_value *changed = NULL;
         checksums && (changed = find_changed(model, model->config.settings, checksums));) {
        json_object_del(checksums, value_path(&model->ctx.memory, changed));
    }
}

shoal_status checksums_compare(shoal_model *model, const json_t *earlier)
{
    const json_t *checksums = json_object_get(earlier, SECTION);
    const shoal_value *changed = checksums ? find_changed(model, model->config.settings, checksums) : NULL;
    model->ctx.folder_is_taken = changed != NULL;
    return changed
               ? REFUSE(&model->ctx, changed,
                        "%s holds another case, which read other data than %s holds now; put that file back, or "
                        "replace that run with --fresh. If the component writes the file, make its option incidental",
                        model->session->folder.name, changed->text)
               : SHOAL_OK;
}
