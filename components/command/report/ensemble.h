/* The sections of an ensemble's page. Their sheet has the first finished member's run.json, for the nests and the
 * stations, and one of the ensemble's files in place of the maxima. */
#ifndef REPORT_ENSEMBLE_H
#define REPORT_ENSEMBLE_H

#include "report.h"

static inline bool has_rates(const shoal_result *file)
{
    return shoal_result_attribute(file, "member_rate", "units");
}

/* With "rate" or "probability" after the stem. */
static inline const char *share_name(const report *sheet, const char *stem)
{
    return shoal_instance_format(sheet->self, "%s%s", stem, has_rates(sheet->maxima) ? "rate" : "probability");
}

static inline const char *share_label(const report *sheet)
{
    return has_rates(sheet->maxima) ? "rate (a year)" : "probability";
}

/* A variable that must have so many values, or else is NULL. */
static inline const double *numbers_of(const report *sheet, const char *name, int64_t count)
{
    int64_t found = 0;
    const double *values = shoal_result_numbers(sheet->maxima, name, &found);
    return found == count ? values : NULL;
}

static inline shoal_status refuse_ensemble(const report *sheet)
{
    return shoal_refuse(sheet->self, NULL, "%s is damaged, or not as Shoal wrote it; run `shoal ensemble` again",
                        shoal_result_describe(sheet->maxima)->path);
}

shoal_status report_hazard_maps(const report *sheet, void *unused);

/* Gives each station in the sheet's run.json the earliest arrival of any member, or none if a member is unknown there.
 */
shoal_status report_take_arrivals(const report *sheet);

shoal_status report_hazard_levels(const report *sheet);
shoal_status report_compare_levels(const report *sheet);
shoal_status report_hazard_curves(const report *sheet);

#endif
