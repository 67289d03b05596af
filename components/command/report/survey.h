/* The extremes and the flooded area of all grids together. Each place counts once, on its finest grid. */
#ifndef REPORT_SURVEY_H
#define REPORT_SURVEY_H

#include "report.h"

typedef struct {
    double value; /* or NaN */
    double x, y;
    double cell; /* m */
    bool is_coarse;
    const char *nest; /* NULL for the root */
} extreme;

/* Of one grid, or of all. */
typedef struct {
    double area; /* m2, or m in 1D */
    extreme depth, arrival;
} flooding;

typedef struct {
    bool has_maxima, has_levels, has_speeds, has_pixels, spherical, is_line;
    bool is_incomplete;            /* a focus, or members that failed or had a wall, left some place unknown */
    bool has_floods;               /* some grid recorded them on cells fine enough */
    double finest;                 /* m: the cells of the finest grid that recorded them; or NaN */
    double coarse_cell;            /* m: the finest cells that flooded but are too wide to count; or NaN */
    double dry_area, unknown_area; /* of the grids that are fine enough */
    bool has_coarse_land;          /* or what may be land, outside those grids */
    extreme height, speed;
    extreme last_peak;    /* the latest time of the highest water on flooded land */
    flooding all, *grids; /* those that flooded */
    int flooded_grids;
} survey;

/* It also gives each station's entry in run.json `is_coarse`. */
shoal_status survey_take(const report *sheet, survey *found);

/* In findings.c. The first screen has the findings, the map, and the places beside it. */
shoal_status report_overview(const report *sheet, const survey *found, grid_visitor add_layers,
                             shoal_status (*put_places)(const report *sheet));
page_label label_area(const survey *found, double area);

/* In comparison.c, of the sheet against its `other`: the heading; the table of figures; and for runs all of it. */
void report_against(const report *sheet);
shoal_status report_compare_figures(const report *sheet, const survey *found);
shoal_status report_compare_runs(const report *sheet, const survey *found);

#endif
