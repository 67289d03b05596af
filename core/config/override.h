/* --set and --unset. */
#ifndef SHOAL_CONFIG_OVERRIDE_H
#define SHOAL_CONFIG_OVERRIDE_H

#include "config/value.h"
#include "context.h"

shoal_status override_set(context *ctx, shoal_value *root, const char *assignment);
shoal_status override_unset(context *ctx, shoal_value *root, const char *key);

#endif
