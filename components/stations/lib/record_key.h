/* The key of a numbered entry in a checkpoint's record. */
#ifndef STATIONS_RECORD_KEY_H
#define STATIONS_RECORD_KEY_H

#include <stdio.h>

typedef struct {
    char text[32];
} record_key;

static inline record_key key_of(const char *what, int index)
{
    record_key key;
    snprintf(key.text, sizeof key.text, "%s_%d", what, index);
    return key;
}

#endif
