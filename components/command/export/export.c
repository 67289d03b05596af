/* `shoal export DIR`: a run's maxima, or an ensemble's maps, for a GIS. */
#include "export.h"
#include "command/lib/case_words.h"
#include "command/lib/locked_folder.h"

#include <limits.h>
#include <shoal/kit/crs.h>
#include <stdlib.h>

static const char USAGE[] =
    "  shoal export DIR [OPTION]...   write a run's maxima, or an ensemble's maps, as GeoTIFF, GeoPackage, GeoJSON and "
    "KMZ\n"
    "\n"
    "  --out DIR           where to write (default: DIR/export)\n"
    "  --box W,E,S,N       the mosaic's edges, in the grid's coordinates\n"
    "  --cell-size SIZE    its pixels, such as \"10 m\" or \"1 arcsec\" (default: those of the finest grid)\n"
    "  --depths LIST       up to 7 flood depths that part the classes, and get contours (default: 0.3,1,2,3,5,10)\n"
    "  --levels LIST       the contours of the highest water, in m (default: round steps)\n"
    "  --arrivals LIST     those of the arrival time, such as \"10 min,20 min\" (default: round steps)";

static shoal_status read_levels(shoal_instance *self, const char *flag, const char *text, const char *unit, int most,
                                level_list *list)
{
    int count = 0;
    if (text) {
        SHOAL_TRY(measures_list(self, flag, text, unit, most, list->values + list->count, &count));
    }
    list->count += count;
    for (int k = 1; k < list->count; k++) {
        if (list->values[k] <= list->values[k - 1]) {
            return shoal_refuse(self, NULL, "%s has %g, which is not above %g; give its numbers in rising order", flag,
                                list->values[k], list->values[k - 1]);
        }
    }
    return SHOAL_OK;
}

typedef struct {
    const char *depths, *levels, *arrivals;
} level_flags;

/* A flag for a map that these results do not have would do nothing. */
static shoal_status take_levels(job *work, level_flags asked)
{
    shoal_instance *self = work->self;
    const scene last = work->scenes[work->scene_count ? work->scene_count - 1 : 0];
    const char *idle = asked.depths && !last.depth       ? "--depths needs flood_depth among the maxima"
                       : asked.levels && !last.level     ? "--levels needs eta_max among the maxima"
                       : asked.arrivals && !last.arrival ? "--arrivals needs arrival_time among the maxima"
                       : asked.arrivals && last.film > 0 ? "--arrivals needs a run without rain, which wets all land"
                                                         : NULL;
    if (idle) {
        return shoal_refuse(self, NULL, "%s; leave it out", idle);
    }
    if (work->scene_count && !last.depth) {
        shoal_warn(self, NULL, "the maxima lack flood_depth, so there is no flooded area; list it in maxima.fields");
    }
    work->depths.count = 1; /* the first class starts at 0 */
    SHOAL_TRY(read_levels(self, "--depths", asked.depths ? asked.depths : "0.3,1,2,3,5,10", "m", MAP_MOST_CLASSES - 1,
                          &work->depths));
    SHOAL_TRY(read_levels(self, "--levels", asked.levels, "m", MAP_MOST_LEVELS, &work->levels));
    return read_levels(self, "--arrivals", asked.arrivals, "s", MAP_MOST_LEVELS, &work->arrivals);
}

static shoal_status survey(job *work, const char *stem)
{
    bool has_maps = false;
    SHOAL_TRY(survey_results(work, stem, &has_maps));
    if (!has_maps) {
        SHOAL_TRY(survey_results(work, TRAVEL_TIMES, &has_maps));
    }
    if (has_maps) {
        return SHOAL_OK;
    }
    return work->is_ensemble ? shoal_refuse(work->self, NULL,
                                            "%s has no maps yet; `shoal ensemble` writes them once all members have "
                                            "run, if those list maxima in groups.output",
                                            work->results)
                             : shoal_refuse(work->self, NULL,
                                            "there is no %s/maxima.nc yet; a run that lists maxima in "
                                            "groups.output writes it when it ends or is stopped",
                                            work->results);
}

/* The last export's maps go first, since other options or a resumed run would leave some of them out of date. */
static shoal_status write_all(job work, const char *stem, atlas *maxima, atlas *travel)
{
    shoal_lattice frame = {0};
    SHOAL_TRY(atlas_open(work.self, work.results, stem, maxima));
    SHOAL_TRY(atlas_open(work.self, work.results, TRAVEL_TIMES, travel));
    if (maxima->count || travel->count) {
        SHOAL_TRY(frame_choose(&work, maxima->count ? maxima : travel, &frame));
    }
    SHOAL_TRY(images_write(&work, stem));
    SHOAL_TRY(images_write(&work, TRAVEL_TIMES));
    SHOAL_TRY(files_remove_maps(work.self, work.out));
    if (travel->count) {
        job plain = work;
        plain.scene_count = 0;
        SHOAL_TRY(mosaics_write(&plain, travel, frame));
    }
    if (!maxima->count) {
        return SHOAL_OK;
    }
    if (work.scenes->film > 0) {
        work.caveats =
            shoal_instance_format(work.self, "%s. Water no deeper than %.3g m (water.film_depth) counts as dry",
                                  work.caveats, work.scenes->film);
    }
    SHOAL_TRY(mosaics_write(&work, maxima, frame));
    return work.scene_count ? shapes_write(&work, maxima) : SHOAL_OK;
}

static shoal_status write_into(job work, const char *stem, const char *folder)
{
    char absolute[PATH_MAX];
    int lock = -1;
    SHOAL_TRY(locked_folder_open(work.self, folder, false, &lock));
    work.out = realpath(folder, absolute);
    atlas maxima = {0};
    atlas travel = {0};
    const shoal_status status =
        work.out && strncmp(work.out, "/vsi", strlen("/vsi")) != 0 /* GDAL would take it for a virtual file system */
            ? write_all(work, stem, &maxima, &travel)
            : shoal_refuse(work.self, NULL, "GDAL cannot write to the folder %s; choose another with --out", folder);
    atlas_close(&maxima);
    atlas_close(&travel);
    close(lock);
    return status;
}

static shoal_status run(shoal_instance *self, int count, char *const *words)
{
    job work = {self, .caveats = ""};
    level_flags lists = {0};
    const command_flag flags[] = {
        {"box", &work.box, false},        {"cell-size", &work.cell_size, false}, {"depths", &lists.depths, false},
        {"levels", &lists.levels, false}, {"arrivals", &lists.arrivals, false},  {0}};
    case_words asked;
    SHOAL_TRY(case_words_read(self, &(command_form){"export", "one folder of results", USAGE, "out", flags}, count,
                              words, &asked));
    if (asked.helped) {
        return SHOAL_OK;
    }
    if (asked.file_count != 1) {
        return shoal_refuse(self, NULL, "name one folder of results:\n%s", USAGE);
    }
    SHOAL_TRY(shoal_result_folder(self, *asked.files, &work.results));
    work.is_ensemble = shoal_result_is_ensemble(self, work.results);
    const char *stem = work.is_ensemble ? "ensemble" : "maxima";
    SHOAL_TRY(survey(&work, stem));
    SHOAL_TRY(take_levels(&work, lists));
    SHOAL_TRY(shoal_crs_demand(self, NULL, "write GeoTIFF", &work.gis));
    SHOAL_TRY(shoal_service_demand(self, "map_writer", 0, &work.writer));
    if (!work.writer.table) {
        return shoal_refuse(self, NULL, "no component provides map_writer; use the component gdal of this release");
    }
    return write_into(work, stem, asked.out ? asked.out : shoal_instance_format(self, "%s/export", work.results));
}

SHOAL_EXPORT const shoal_command_service export_command = {sizeof export_command, run};
