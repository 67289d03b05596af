/* The fields that a writer's option lists. */
#ifndef SHOAL_LIB_FIELD_CHOICE_H
#define SHOAL_LIB_FIELD_CHOICE_H

#include <shoal/component.h>

typedef struct {
    const shoal_field **items;
    int count;
} field_choice;

/* Refuses an unknown or repeated name. */
shoal_status field_choice_read(shoal_instance *self, const char *key, field_choice *choice);

bool field_choice_has(const field_choice *choice, const shoal_field *field);

#endif
