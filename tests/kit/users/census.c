/* A user's reader of tables and text. It says what it finds. */
#include <shoal/kit/features.h>
#include <shoal/kit/table.h>

SHOAL_EXPORT shoal_hook census_open;

static shoal_status say_place(shoal_instance *self, shoal_table *table, int height, double scale)
{
    double at[3];
    SHOAL_TRY(shoal_table_angle(table, 0, &at[0]));
    SHOAL_TRY(shoal_table_angle(table, 1, &at[1]));
    SHOAL_TRY(shoal_table_number(table, height, &at[2]));
    shoal_say(self, "%s at %g %g is %g m", shoal_table_field(table, 0), at[0], at[1], scale * at[2]);
    return SHOAL_OK;
}

static shoal_status read_marks(shoal_instance *self, shoal_table *table)
{
    int height = shoal_table_find(table, "height elevation");
    double scale = 1;
    const shoal_value *chosen = shoal_value_member(shoal_instance_options(self), "column");
    if (chosen) {
        SHOAL_TRY(shoal_table_choose(table, chosen, &height));
    }
    SHOAL_TRY(shoal_table_scale(table, height, NULL, "m", &scale));
    SHOAL_TRY(shoal_table_use_angle(table, 0, shoal_table_find_angle(table, 0), 0, NULL));
    shoal_status status = shoal_table_use_angle(table, 1, shoal_table_find_angle(table, 1), 0, NULL);
    while (shoal_table_next(table, &status)) {
        status = say_place(self, table, height, scale);
    }
    return status;
}

static shoal_status read_members(shoal_instance *self, shoal_table *table)
{
    shoal_status status = SHOAL_OK;
    while (shoal_table_next(table, &status)) {
        for (int k = 1; k < shoal_table_width(table); k++) {
            shoal_say(self, "%s: %s = %s.", shoal_table_field(table, 0), shoal_table_heading(table, k),
                      shoal_table_field(table, k));
        }
    }
    return status;
}

static shoal_status sum_crests(shoal_instance *self, shoal_table *table)
{
    double sum = 0;
    shoal_status status = SHOAL_OK;
    while (shoal_table_next(table, &status)) {
        double crest = 0;
        status = shoal_table_need(table, shoal_table_find(table, "crest"), &crest);
        sum += crest;
    }
    shoal_say(self, "the crests add up to %g", sum);
    return status;
}

static shoal_status read_cards(shoal_instance *self, const shoal_value *file)
{
    shoal_text *text = NULL;
    shoal_row *row = shoal_row_new(self);
    shoal_status status = shoal_text_open(self, file, NULL, 1, &text);
    for (const char *line = NULL; status == SHOAL_OK && (line = shoal_text_line(text));) {
        double value = 0;
        shoal_row_split(row, line, '=');
        if (shoal_row_fault(row)) {
            status = shoal_text_refuse(text, "this row %s", shoal_row_fault(row));
        } else if (shoal_row_count(row) && shoal_word_number(shoal_row_field(row, 1), &value)) {
            shoal_say(self, "line %d sets %s to %g", (int)shoal_text_tell(text).line, shoal_row_field(row, 0), value);
        }
    }
    shoal_text_close(text);
    return status;
}

static shoal_status read_shapes(shoal_instance *self, const shoal_value *file)
{
    shoal_features features;
    SHOAL_TRY(shoal_features_read(self, file, NULL, &features));
    for (const shoal_feature *one = features.items; one < features.items + features.count; one++) {
        const shoal_path *last = &one->paths[one->path_count - 1];
        const shoal_fact *height = shoal_feature_property(one, "height");
        shoal_say(self, "%s: shape %d, %d paths, %d vertices from %g %g %g, height %g", one->label, (int)one->shape,
                  one->path_count, (int)last->count, last->x[0], last->y[0], last->z[0], height ? height->number : -1);
    }
    return SHOAL_OK;
}

shoal_status census_open(shoal_instance *self)
{
    const shoal_value *options = shoal_instance_options(self);
    const bool marks = shoal_value_is(options, "of", "marks");
    const bool members = shoal_value_is(options, "of", "members");
    const shoal_table_request request = {sizeof request, .option = shoal_value_member(options, "file"),
                                         .layout = marks     ? SHOAL_TABLE_OF_PLACES
                                                   : members ? SHOAL_TABLE_HEADER_FIRST
                                                             : SHOAL_TABLE_OF_NUMBERS};
    if (shoal_value_is(options, "of", "cards")) {
        return read_cards(self, request.option);
    }
    if (shoal_value_is(options, "of", "shapes")) {
        return read_shapes(self, request.option);
    }
    shoal_table *table = NULL;
    shoal_status status = shoal_table_open(self, &request, &table);
    if (status == SHOAL_OK) {
        status = (marks ? read_marks : members ? read_members : sum_crests)(self, table);
    }
    shoal_table_close(table);
    return status;
}
