/* A CSV file that grows by rows. They gather in memory, so any number of stations holds no descriptor open. */
#ifndef STATIONS_SERIES_H
#define STATIONS_SERIES_H

#include <shoal/component.h>
#include <stdio.h>

enum { COLUMNS = 8 };          /* in a file, at most */
enum { SERIES_BUFFER = 4096 }; /* bytes, at least */
enum { SERIES_LAG = 2 };       /* seconds by which the files may lag behind the run */

/* Those after the time. */
typedef struct {
    int count;
    const char *names[COLUMNS];
    bool is_double[COLUMNS]; /* or else it has a float's digits */
} series_columns;

typedef struct {
    const char *path;
    const series_columns *columns;
    double bytes; /* in the file */
    uint32_t crc; /* of those */
    bool is_synced;
    size_t pending, room;
    char *buffer;
} series;

/* The start and the end of a row, which all stations share. */
typedef struct {
    double time;
    char start[32], end[32];
} series_stamp;

void series_stamp_set(const shoal_instance *self, series_stamp *stamp, double time);

/* Refuses the option `every` if it makes too many rows. */
shoal_status series_check_every(const shoal_instance *self, double every);

/* [estimate] Of a file for each of so many. */
void series_estimate(shoal_instance *self, int count, double every);

/* NAME.csv, with what a file's name cannot hold written as %XX. */
const char *series_name(shoal_instance *self, const char *name);

/* Refuses a file that no longer starts with those bytes. */
shoal_status series_check(shoal_instance *self, const series *file);

/* Cuts the file back to `bytes`, which drops the rows after a checkpoint; if that is 0, writes the header. */
shoal_status series_begin(shoal_instance *self, series *file, size_t room);
shoal_status series_add(shoal_instance *self, series *file, const series_stamp *stamp, const double values[COLUMNS]);
shoal_status series_flush(shoal_instance *self, series *file);

/* The first only asks the disk to begin. Both skip a file that has not changed. */
void series_begin_sync(const series *file);
shoal_status series_sync(shoal_instance *self, series *file);

/* Goes through the rows in a file's first `bytes`. */
typedef struct {
    FILE *file;
    double left;
    double time, values[COLUMNS]; /* of the last row read; NaN where it is empty */
} series_reader;

shoal_status series_read_begin(shoal_instance *self, const series *file, series_reader *rows);
bool series_read(series_reader *rows); /* false past the last */
void series_read_end(series_reader *rows);

#endif
