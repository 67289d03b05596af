/* The folder of results that a command is given. */
#include <limits.h>
#include <shoal/kit/result.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool holds(shoal_instance *self, const char *folder, const char *name)
{
    return access(shoal_instance_format(self, "%s/%s", folder, name), R_OK) == 0;
}

bool shoal_result_is_ensemble(shoal_instance *self, const char *folder)
{
    return !holds(self, folder, "run.json") &&
           (holds(self, folder, "ensemble.json") || holds(self, folder, "ensemble.nc"));
}

shoal_status shoal_result_folder(shoal_instance *self, const char *given, const char **path)
{
    char absolute[PATH_MAX];
    if (!realpath(given, absolute) ||
        !(holds(self, absolute, "run.json") || shoal_result_is_ensemble(self, absolute))) {
        return shoal_refuse(self, NULL,
                            "%s holds no run.json; name the folder that a run wrote, such as out/tohoku, or that of an "
                            "ensemble which has been gathered",
                            given);
    }
    *path = shoal_instance_format(self, "%s", absolute);
    return SHOAL_OK;
}
