/* What an ensemble's members come to: a file for each of their files of maxima, and the stations in the root's. */
#include "command/lib/result_names.h"
#include "curves.h"
#include "maps.h"
#include "stations.h"

#include <shoal/cleaner.h>

static const char ROOT_MAXIMA[] = "maxima.nc";

shoal_status products_check(shoal_instance *self, const study *planned)
{
    plan asked;
    SHOAL_TRY(plan_make(self, planned, 0, &asked));
    plan_tell_unsupported(&asked);
    return SHOAL_OK;
}

/* The members may have maxima only for their nests. */
static bool is_expected(const survey *found, const char *maxima)
{
    const char **name = found->maxima;
    while (*name && strcmp(*name, maxima) != 0) {
        name++;
    }
    return *name || !*found->maxima;
}

static shoal_status fill_file(const layout *file, const survey *found, const char *maxima)
{
    const bool is_root = strcmp(maxima, ROOT_MAXIMA) == 0;
    dataset_text(&file->out, NC_GLOBAL, "cut_short", found->cut_short);
    layout_members(file);
    grid_maps maps;
    SHOAL_TRY(maps_define(file, found, maxima, &maps));
    if (maps.model < 0 && is_expected(found, maxima)) {
        shoal_warn(file->asked->self, NULL,
                   "no member has eta_max in %s, so there are no maps of it; list maxima in groups.output, and eta_max "
                   "in maxima.fields",
                   maxima);
    }
    if (is_root) {
        SHOAL_TRY(stations_define(file, found));
        SHOAL_TRY(stations_write(file, found));
    }
    return maps_write(&maps);
}

static shoal_status write_file(const plan *asked, const survey *found, const char *maxima)
{
    const layout file =
        layout_begin(asked, shoal_instance_format(asked->self, "ensemble%s", result_suffix(maxima, "maxima")));
    return shoal_draft_finish(file.out.draft, fill_file(&file, found, maxima));
}

/* ensemble.nc comes last, so that where it is, the rest are too. */
shoal_status products_write(shoal_instance *self, const study *done)
{
    const double began = shoal_clock_wall();
    plan asked;
    survey found;
    SHOAL_TRY(plan_make(self, done, survey_sea_level(done), &asked));
    SHOAL_TRY(products_remove(self, done->folder));
    shoal_status status = survey_take(&asked, &found);
    for (const char **name = found.maxima; status == SHOAL_OK && *name; name++) {
        status = strcmp(*name, ROOT_MAXIMA) == 0 ? SHOAL_OK : write_file(&asked, &found, *name);
    }
    status = status == SHOAL_OK ? write_file(&asked, &found, ROOT_MAXIMA) : status;
    spool_close(&found.stations);
    if (status == SHOAL_OK && found.cut_short) {
        shoal_warn(self, NULL, "%s", found.cut_short);
    }
    if (status == SHOAL_OK) {
        shoal_say(self, "its maps and curves took %.2f s", shoal_clock_wall() - began);
    }
    return status;
}

shoal_status products_remove(shoal_instance *self, const char *folder)
{
    const char *const *files = result_files(self, folder, "ensemble");
    shoal_service cleaner = {0};
    for (int k = 0; *files && (k == 0 || cleaner.table); k++) {
        SHOAL_TRY(shoal_service_demand(self, "cleaner", k, &cleaner));
        if (cleaner.table) {
            SHOAL_TRY(((const shoal_cleaner_service *)cleaner.table)->clean(cleaner.provider, folder, files));
        }
    }
    for (; *files; files++) {
        SHOAL_TRY(shoal_output_remove(self, shoal_instance_format(self, "%s/%s", folder, *files),
                                      (const char *[]){PRODUCTS_TITLE, *files, NULL}));
    }
    return shoal_output_remove(self, shoal_instance_format(self, "%s/" CURVES_FILE, folder),
                               (const char *[]){CURVES_MARK, NULL});
}
