/* Tells Shoal's exports from a user's files, and removes them. */
#include "command/lib/result_names.h"
#include "export.h"

#include <errno.h>
#include <shoal/cleaner.h>
#include <shoal/command.h>
#include <sys/stat.h>
#include <unistd.h>

/* The band's description, and the value for no data. */
const char *const IMAGE_MARKS[] = {"role=\"description\"", "-99999", NULL};

const char *file_mark(shoal_instance *self, const char *path)
{
    return shoal_instance_format(self, "Written by shoal export as %s.", basename(path));
}

static const char *const *marks_of_map(shoal_instance *self, const char *path)
{
    const char **marks = shoal_instance_allocate(self, 2, sizeof *marks);
    marks[0] = fnmatch("*.kmz", path, 0) == 0 ? MAP_LEGEND : file_mark(self, path);
    return marks;
}

shoal_status file_claim(shoal_instance *self, const char *path, const char *const *marks)
{
    if (lstat(path, &(struct stat){0}) == 0 && !shoal_output_is_own(path, marks)) {
        return shoal_refuse(self, NULL, "%s is not a file that Shoal wrote; move it, or export elsewhere with --out",
                            path);
    }
    static const char *const companions[] = {".ovr", ".aux.xml"};
    for (size_t k = 0; k < sizeof companions / sizeof *companions; k++) {
        const char *companion = shoal_instance_format(self, "%s%s", path, companions[k]);
        if (access(companion, F_OK) == 0) {
            shoal_warn(self, NULL, "%s is of the last export; remove it, or a GIS shows old overviews or statistics",
                       companion);
        }
    }
    return SHOAL_OK;
}

shoal_status file_claim_map(shoal_instance *self, const char *path)
{
    const char *folder = shoal_instance_format(self, "%.*s", (int)(basename(path) - path), path);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        return shoal_fail(self, "cannot make %s: %s; check the folder's permissions", folder, strerror(errno));
    }
    return file_claim(self, path, marks_of_map(self, path));
}

const char *file_suffix(shoal_instance *self, const char *name, const char *stem)
{
    const char *tail = result_suffix(name, stem);
    return shoal_instance_format(self, "%.*s", (int)(strlen(tail) - strlen(".nc")), tail);
}

/* With the drafts that a killed export has left. */
static shoal_status remove_maps(shoal_instance *self, const char *folder, const char *pattern)
{
    for (const char **name = folder_list(self, folder, pattern); *name; name++) {
        const char *path = shoal_instance_format(self, "%s/%s", folder, *name);
        SHOAL_TRY(shoal_output_remove(self, path, marks_of_map(self, path)));
    }
    const char *drafts = shoal_instance_format(self, "%s*" SHOAL_DRAFT "*", pattern);
    for (const char **name = folder_list(self, folder, drafts); *name; name++) {
        unlink(shoal_instance_format(self, "%s/%s", folder, *name));
    }
    return SHOAL_OK;
}

static shoal_status remove_folder(shoal_instance *self, const char *folder, const char *name, const char *pattern)
{
    const char *path = shoal_instance_format(self, "%s/%s", folder, name);
    SHOAL_TRY(remove_maps(self, path, pattern));
    rmdir(path); /* fails unless it is empty */
    return SHOAL_OK;
}

shoal_status files_remove_maps(shoal_instance *self, const char *folder)
{
    SHOAL_TRY(remove_maps(self, folder, "flood.gpkg"));
    SHOAL_TRY(remove_maps(self, folder, "flood.kmz"));
    SHOAL_TRY(remove_folder(self, folder, MOSAIC, "*.tif"));
    return remove_folder(self, folder, GEOJSON, "*.geojson");
}

static shoal_status remove_image(shoal_instance *self, const char *folder, const char *field, const char *suffix)
{
    return shoal_output_remove(self, shoal_instance_format(self, "%s/%s%s.tif", folder, field, suffix), IMAGE_MARKS);
}

/* Any field of a component may have been exported, whichever the last run wrote. */
static shoal_status remove_images(shoal_instance *self, const char *folder, const char *component, const char *suffix)
{
    const shoal_value *manifest = NULL;
    SHOAL_TRY(shoal_component_read(self, component, false, &manifest));
    const shoal_value *fields = shoal_value_member(manifest, "fields");
    for (int k = 0; k < shoal_value_count(fields); k++) {
        SHOAL_TRY(remove_image(self, folder, shoal_value_key(shoal_value_item(fields, k)), suffix));
    }
    return SHOAL_OK;
}

/* Their names depend on the options that it had. */
static shoal_status remove_ensemble_images(shoal_instance *self, const char *folder)
{
    static const char *const marks[] = {"role=\"description\">" OF_ENSEMBLE, NULL};
    for (const char **name = folder_list(self, folder, "*.tif"); *name; name++) {
        SHOAL_TRY(shoal_output_remove(self, shoal_instance_format(self, "%s/%s", folder, *name), marks));
    }
    return SHOAL_OK;
}

static shoal_status clean(shoal_instance *self, const char *folder, const char *const *files)
{
    const char *images = shoal_instance_format(self, "%s/export", folder);
    if (access(images, F_OK) != 0) {
        return SHOAL_OK;
    }
    SHOAL_TRY(files_remove_maps(self, images));
    if (*files && result_suffix(*files, "ensemble")) {
        SHOAL_TRY(remove_ensemble_images(self, images));
    }
    for (; *files; files++) {
        if (result_suffix(*files, "maxima")) {
            SHOAL_TRY(remove_images(self, images, "maxima", file_suffix(self, *files, "maxima")));
            SHOAL_TRY(remove_images(self, images, "water", file_suffix(self, *files, "maxima")));
            SHOAL_TRY(remove_images(self, images, "focus", file_suffix(self, *files, "maxima")));
        } else if (result_suffix(*files, TRAVEL_TIMES)) {
            SHOAL_TRY(remove_image(self, images, TRAVEL_TIME, file_suffix(self, *files, TRAVEL_TIMES)));
        }
    }
    rmdir(images); /* fails unless it is empty */
    return SHOAL_OK;
}

SHOAL_EXPORT const shoal_cleaner_service export_cleaner = {sizeof export_cleaner, clean};
