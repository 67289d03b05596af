#include "lib/field_choice.h"

bool field_choice_has(const field_choice *choice, const shoal_field *field)
{
    for (int k = 0; k < choice->count; k++) {
        if (choice->items[k] == field) {
            return true;
        }
    }
    return false;
}

shoal_status field_choice_read(shoal_instance *self, const char *key, field_choice *choice)
{
    const shoal_value *names = shoal_value_member(shoal_instance_options(self), key);
    *choice = (field_choice){shoal_instance_allocate(self, (size_t)shoal_value_count(names), sizeof(void *)), 0};
    for (int k = 0; k < shoal_value_count(names); k++) {
        const shoal_value *name = shoal_value_item(names, k);
        const shoal_field *field = NULL;
        SHOAL_TRY(shoal_field_lookup(self, name, shoal_value_text(name, NULL), &field));
        if (field_choice_has(choice, field)) {
            return shoal_refuse(self, name, "%s is listed twice; list it once", field->name);
        }
        choice->items[choice->count++] = field;
    }
    return SHOAL_OK;
}
