/* Lays out the tiles and fills them, refusing early a grid that the machine cannot hold. */
#ifndef SHOAL_SETUP_H
#define SHOAL_SETUP_H

#include <shoal/model.h>

shoal_status setup_tiles(shoal_model *model);

/* Runs the groups `setup` and `prepare`, and the hooks `verify`. The inputs are open. */
shoal_status setup_fields(shoal_model *model);

#endif
