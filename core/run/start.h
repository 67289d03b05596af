/* Decides what running a case into a folder means: to start, to resume, to refuse, or that all is done.
 * Nothing in the folder changes until the whole input has been found good. */
#ifndef SHOAL_START_H
#define SHOAL_START_H

#include <shoal/model.h>

shoal_status start_run(shoal_model *model, bool fresh);

#endif
