/* Writing HTML. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include <shoal/component.h>
#include <stdio.h>

/* Text that is not Shoal's own goes through here, and so stays text. NULL is empty. */
void page_text(FILE *out, const char *text);

void page_base64(FILE *out, const unsigned char *bytes, size_t size);

/* Enough to show the millimetres of a lake in the mountains. */
int level_digits(double level);

/* A unit of time in which a span is a handy number. */
typedef struct {
    const char *name;
    double seconds;
} time_unit;

time_unit time_unit_for(double span);

#endif
