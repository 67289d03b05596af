/* run.json. */
#ifndef SHOAL_SUMMARY_H
#define SHOAL_SUMMARY_H

#include <jansson.h>
#include <shoal/model.h>

shoal_status summary_write(shoal_model *model, const char *status);

/* That of the folder's earlier run, or NULL if it has none. The caller releases it. */
shoal_status summary_read(shoal_model *model, json_t **earlier);

#endif
