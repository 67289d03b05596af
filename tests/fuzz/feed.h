/* Hands a file to one of Shoal's parsers. The first line of a sample names which, and the rest is the file. */
#ifndef TESTS_FUZZ_FEED_H
#define TESTS_FUZZ_FEED_H

#include <shoal/base.h>

/* Writes the file at `path`. A sample that names no parser is bad input. */
shoal_status feed(const char *path, const uint8_t *sample, size_t size);

#endif
