/* The column of a record that tells the time: in seconds or the like, or as dates, perhaps with the clock apart. */
#ifndef SHOAL_LIB_RECORD_TIME_H
#define SHOAL_LIB_RECORD_TIME_H

#include "lib/table.h"

typedef struct {
    int column;
    int clock;      /* the time of day's column, or -1 */
    double origin;  /* the date of the run's time 0, or NaN if it holds no dates */
    double seconds; /* in its unit */
    int zone;       /* the column that names each row's, or -1 */
} time_column;

/* `shifted` says that the user has moved the times, as from a local zone. */
shoal_status time_column_find(table *from, bool shifted, time_column *times);

/* Of the table's row, in the run's seconds. */
shoal_status time_column_read(table *from, const time_column *times, double *time);

#endif
