/* A writer's files on the pixels within its cells. */
#ifndef KIT_PIXELS_H
#define KIT_PIXELS_H

#include "writer/region.h"

#include <shoal/kit/writer.h>

enum { MOST_PIXEL_FIELDS = 8 };

typedef struct {
    shoal_pixel_request asked;
    const shoal_field *fields[MOST_PIXEL_FIELDS + 1]; /* those asked for, and with a focus complete_until */
    int viewed, field_count;                          /* the number of the first, and of all */
    region_part *parts;
    int count;
} pixel_files;

/* These three do nothing for a writer that has no such files. */
shoal_status pixels_write(shoal_writer *writer);
void pixels_estimate(const shoal_writer *writer);
void pixels_reserve(const shoal_writer *writer);

bool pixels_have_sent(const shoal_errand *errand);
shoal_status pixels_errand(const shoal_writer *writer, shoal_errand *errand);

#endif
