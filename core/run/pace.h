/* Where the step is limited. */
#ifndef SHOAL_CORE_PACE_H
#define SHOAL_CORE_PACE_H

#include <shoal/model.h>

/* Keeps the shortest stable step in run.json's `time_step`, with the cell that set it. */
void pace_note(shoal_model *model, double stable);

#endif
