/* The component's hooks. */
#include "structures.h"

#include <stdlib.h>

SHOAL_EXPORT shoal_hook structures_create, structures_open, structures_destroy;
SHOAL_EXPORT shoal_record_hook structures_save, structures_restore;

shoal_status structures_create(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    shoal_instance_new_state(self, sizeof(structures));
    if (!shoal_value_member(options, "file") && !shoal_value_count(shoal_value_member(options, "levees"))) {
        return shoal_refuse(self, NULL, "there is no structure; set file or levees");
    }
    return SHOAL_OK;
}

static shoal_status read_lines(shoal_instance *self, line_set *lines, origin_list *origins)
{
    SHOAL_TRY(structures_read(self, origins));
    SHOAL_TRY(lines_index(self, lines));
    return gaps_close(self, lines, origins);
}

shoal_status structures_open(shoal_instance *self)
{
    structures *state = shoal_instance_state(self);
    origin_list origins = {0};
    const shoal_status status = read_lines(self, &state->lines, &origins);
    free(origins.items);
    return status;
}

shoal_status structures_save(shoal_instance *self, shoal_record *record)
{
    const structures *state = shoal_instance_state(self);
    lines_save(&state->lines, record);
    return SHOAL_OK;
}

shoal_status structures_restore(shoal_instance *self, shoal_record *record)
{
    structures *state = shoal_instance_state(self);
    return lines_restore(self, &state->lines, record);
}

shoal_status structures_destroy(shoal_instance *self)
{
    structures *state = shoal_instance_state(self);
    lines_free(&state->lines);
    return SHOAL_OK;
}
