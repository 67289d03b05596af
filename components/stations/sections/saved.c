/* The sections in a checkpoint. Their lines are saved too, since `shoal resume` reads no input. */
#include "sections.h"
#include "stations/lib/record_key.h"

#include <math.h>
#include <shoal/ranks.h>

SHOAL_EXPORT shoal_record_hook sections_save, sections_restore;

/* Saves or restores numbers that lie apart. */
static shoal_status keep(shoal_record *record, bool saving, const char *key, double *const *numbers, int count)
{
    double values[3 + 3 * MOST_SECTIONS];
    for (int k = 0; k < count; k++) {
        values[k] = *numbers[k];
    }
    if (saving) {
        shoal_record_put(record, key, values, count);
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_record_get(record, key, values, count));
    for (int k = 0; k < count; k++) {
        *numbers[k] = values[k];
    }
    return SHOAL_OK;
}

static shoal_status keep_grid(shoal_record *record, bool saving, int index, grid_parts *on)
{
    double *numbers[3 + 3 * MOST_SECTIONS] = {&on->reached, &on->span, &on->span_end};
    int count = 3;
    for (int k = 0; k < on->count; k++) {
        numbers[count++] = &on->parts[k].volume;
        numbers[count++] = &on->parts[k].recent;
        numbers[count++] = &on->parts[k].discharge;
    }
    return keep(record, saving, key_of("grid", index).text, numbers, count);
}

static shoal_status keep_progress(const shoal_instance *self, shoal_record *record, bool saving)
{
    sections *state = shoal_instance_state(self);
    for (int k = 0; k < state->count; k++) {
        section *line = &state->items[k];
        double crc = line->file.crc;
        double *const numbers[] = {&crc, &line->file.bytes, &line->volume, &line->peak, &line->peak_time};
        SHOAL_TRY(keep(record, saving, key_of("section", k).text, numbers, sizeof numbers / sizeof *numbers));
        line->file.crc = (uint32_t)crc;
    }
    for (int g = 0; g < shoal_grid_count(self); g++) {
        SHOAL_TRY(keep_grid(record, saving, g, &state->grids[g]));
    }
    return keep(record, saving, "rows", (double *[]){&state->rows}, 1);
}

shoal_status sections_save(shoal_instance *self, shoal_record *record)
{
    sections *state = shoal_instance_state(self);
    if (state->grids->reached < shoal_clock_now(self)) {
        shoal_warn(self, NULL,
                   "the checkpoint is taken before the step is measured, so a run that resumes may lack that step's "
                   "volume; put \"output\" before \"checkpoint\" in groups.order");
    }
    SHOAL_TRY(sections_flush(self, state, true));
    shoal_record_put(record, "count", &(double){state->count}, 1);
    for (int k = 0; k < state->count; k++) {
        const section *line = &state->items[k];
        shoal_record_put_text(record, key_of("name", k).text, line->name);
        shoal_record_put(record, key_of("vertices", k).text, &(double){(double)line->count}, 1);
        shoal_record_put(record, key_of("line", k).text, line->x, 2 * line->count);
    }
    return keep_progress(self, record, true);
}

static shoal_status restore_lines(shoal_instance *self, sections *state, shoal_record *record)
{
    double count = 0;
    SHOAL_TRY(shoal_record_get(record, "count", &count, 1));
    state->count = (int)fmin(count, MOST_SECTIONS);
    state->items = shoal_instance_allocate(self, (size_t)state->count, sizeof *state->items);
    for (int k = 0; k < state->count; k++) {
        section *line = &state->items[k];
        SHOAL_TRY(shoal_record_get_text(record, key_of("name", k).text, &line->name));
        SHOAL_TRY(shoal_record_get(record, key_of("vertices", k).text, &count, 1));
        line_allocate(self, line, (int64_t)count);
        SHOAL_TRY(shoal_record_get(record, key_of("line", k).text, line->x, 2 * line->count));
    }
    return sections_place(self, state);
}

shoal_status sections_restore(shoal_instance *self, shoal_record *record)
{
    sections *state = shoal_instance_state(self);
    SHOAL_TRY(state->items ? SHOAL_OK : restore_lines(self, state, record));
    SHOAL_TRY(keep_progress(self, record, false));
    for (int k = 0; shoal_ranks_own(self) == 0 && k < state->count; k++) {
        SHOAL_TRY(series_check(self, &state->items[k].file));
    }
    return SHOAL_OK;
}
