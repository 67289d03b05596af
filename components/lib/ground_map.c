#include "ground_classes.h"

#include <stdlib.h>

static shoal_status refuse_without_file(const ground_map *map)
{
    const char *const keys[] = {"variable",
                                "columns",
                                "table",
                                "column",
                                "classes",
                                map->property->legends ? "legend" : NULL,
                                map->property->unit ? "unit" : NULL};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        if (keys[k]) {
            SHOAL_TRY(shoal_refuse_idle(map->self, shoal_value_member(map->options, keys[k]), "no file is given"));
        }
    }
    return SHOAL_OK;
}

static shoal_status check_range(const ground_map *map, const shoal_value *file)
{
    const ground_property *property = map->property;
    const shoal_coverage survey = shoal_resampler_coverage(map->source);
    if (map->count || !(survey.lowest * map->scale < property->least || survey.highest * map->scale > property->most)) {
        return SHOAL_OK;
    }
    return shoal_refuse(map->self, file,
                        "%s holds %g to %g, and %s lies from %g to %g; if those are classes of land cover, set %s"
                        "`table` or `classes`",
                        shoal_value_text(file, NULL), survey.lowest, survey.highest, property->name,
                        property->least / map->scale, property->most / map->scale,
                        property->legends ? "`legend`, " : "");
}

shoal_status ground_map_open(shoal_instance *self, const shoal_value *options, const ground_property *property,
                             ground_map *map)
{
    *map = (ground_map){.self = self, .property = property, .options = options, .scale = 1};
    const shoal_raster_request request = {.file = shoal_value_member(options, "file"),
                                          .variable = shoal_value_member(options, "variable"),
                                          .columns = shoal_value_member(options, "columns"),
                                          .plain = true};
    if (!request.file) {
        return refuse_without_file(map);
    }
    SHOAL_TRY(ground_classes_read(map));
    SHOAL_TRY(shoal_resampler_begin(self, &request, &map->source));
    if (map->count) {
        SHOAL_TRY(shoal_resampler_translate(map->source, (shoal_raster_lookup){ground_classes_look_up, map}));
    } else {
        SHOAL_TRY(ground_scale(map, request.file, shoal_resampler_raster(map->source)->unit, &map->scale));
    }
    if (map->count && property->unit && !shoal_value_member(options, "table")) {
        SHOAL_TRY(shoal_refuse_idle(self, shoal_value_member(options, "unit"), "each of `classes` has its own"));
    }
    SHOAL_TRY(shoal_resampler_survey(map->source, request.file, 0));
    SHOAL_TRY(check_range(map, request.file));
    const shoal_raster_use use = {sizeof use, .scale = map->scale,
                                  .suffix = shoal_instance_format(self, "%s%s%s", property->unit ? " " : "",
                                                                  property->unit ? property->unit : "",
                                                                  map->count ? " by its classes" : "")};
    shoal_resampler_report(map->source, &use);
    if (!shoal_resampler_coverage(map->source).valid) {
        shoal_warn(self, request.file, "is not used, since it has no value on the grid; check its coordinates");
    }
    return SHOAL_OK;
}

shoal_status ground_map_lay(const ground_map *map, shoal_lattice lattice, shoal_window cells, double *values)
{
    if (!map->source) {
        return SHOAL_OK;
    }
    shoal_sample *samples = malloc((size_t)(cells.nx * cells.ny + 1) * sizeof *samples);
    if (!samples) {
        return shoal_fail(map->self, "out of memory");
    }
    bool reached = false;
    const shoal_status status = shoal_resampler_sample(map->source, lattice, cells, 0, samples, &reached);
    for (int64_t k = 0; reached && k < cells.nx * cells.ny; k++) {
        values[k] = map->scale * samples[k].sum + (1 - samples[k].valid) * values[k];
    }
    free(samples);
    return status;
}

void ground_map_close(ground_map *map)
{
    shoal_resampler_close(map->source);
    free(map->classes);
    *map = (ground_map){0};
}
