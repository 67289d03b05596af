#include <shoal/kit/crs.h>

const char *shoal_crs_degrees(void)
{
    return "GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,298.257223563]],"
           "PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433],"
           "AXIS[\"Latitude\",NORTH],AXIS[\"Longitude\",EAST],AUTHORITY[\"EPSG\",\"4326\"]]";
}

shoal_status shoal_crs_demand(shoal_instance *self, const shoal_value *option, const char *task, shoal_service *gis)
{
    SHOAL_TRY(shoal_service_demand(self, "gis", 0, gis));
    return gis->table ? SHOAL_OK
                      : shoal_refuse(self, option,
                                     "GDAL is needed to %s, and this Shoal was built without it; install libgdal-dev, "
                                     "and configure and build again",
                                     task);
}

shoal_status shoal_crs_of_grid(shoal_instance *self, const char **wkt)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    *wkt = grid->spherical ? shoal_crs_degrees() : NULL;
    if (!grid->crs) {
        return SHOAL_OK;
    }
    shoal_service gis;
    shoal_crs found;
    SHOAL_TRY(shoal_crs_demand(self, grid->crs, "use a coordinate system", &gis));
    SHOAL_TRY(((const shoal_gis_service *)gis.table)
                  ->describe(gis.provider, grid->crs, shoal_value_text(grid->crs, NULL), &found));
    if (found.degrees != grid->spherical || (!found.degrees && found.metres != 1)) {
        return shoal_refuse(self, grid->crs, "this system is not in %s, as the grid is; %s",
                            grid->spherical ? "degrees" : "metres",
                            found.degrees || grid->spherical ? "choose another, or change grid.coordinates"
                                                             : "choose one that is, such as the UTM zone");
    }
    *wkt = found.wkt;
    return SHOAL_OK;
}

shoal_status shoal_projector_new(shoal_instance *self, const shoal_value *option, const char *from, const char *to,
                                 shoal_projector *projector)
{
    SHOAL_TRY(shoal_crs_demand(self, option, "project this file", &projector->gis));
    return ((const shoal_gis_service *)projector->gis.table)
        ->connect(projector->gis.provider, option, from, to, &projector->projection);
}

shoal_status shoal_projector_from_degrees(shoal_instance *self, const shoal_value *file, shoal_projector *projector)
{
    const char *wkt = NULL;
    *projector = (shoal_projector){0};
    if (shoal_grid_at(self, 0)->spherical) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_crs_of_grid(self, &wkt));
    return wkt ? shoal_projector_new(self, file, shoal_crs_degrees(), wkt, projector)
               : shoal_refuse(self, file,
                              "%s gives longitudes and latitudes, but the grid is in metres; set grid.crs to its "
                              "projection, as in \"EPSG:32654\", or make grid.coordinates \"spherical\"",
                              shoal_value_text(file, NULL));
}

shoal_status shoal_projector_to_degrees(shoal_instance *self, shoal_projector *projector)
{
    const shoal_grid *grid = shoal_grid_at(self, 0);
    const char *wkt = NULL;
    *projector = (shoal_projector){0};
    if (grid->spherical) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_crs_of_grid(self, &wkt));
    return wkt ? shoal_projector_new(self, grid->crs, wkt, shoal_crs_degrees(), projector)
               : shoal_refuse(self, NULL,
                              "needs the grid's place on the Earth; set grid.crs, or grid.coordinates = \"spherical\"");
}

void shoal_projector_apply(shoal_projector projector, int count, double *x, double *y)
{
    if (projector.projection) {
        ((const shoal_gis_service *)projector.gis.table)
            ->project(projector.gis.provider, projector.projection, count, x, y);
    }
}
