/* The run file's text. */
#include "init.h"

#include <shoal/date.h>
#include <string.h>

enum { MOST_FRAMES = 60 };

const char *quoted(shoal_instance *self, const char *text)
{
    char *written = shoal_instance_allocate(self, strlen(text) + 1, sizeof "\\x00");
    char *end = written;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        end += snprintf(end, sizeof "\\x00", *at < ' ' ? "\\x%02x" : strchr("\"\\", *at) ? "\\%c" : "%c", *at);
    }
    return shoal_instance_format(self, "\"%s\"", written);
}

const char *run_file_grid(const plan *made)
{
    const char *system = made->spherical ? "coordinates = \"spherical\"; "
                         : made->crs     ? shoal_instance_format(made->self, "crs = %s; ", made->crs)
                                         : "";
    return shoal_instance_format(made->self, "%sx = [%.13g, %.13g]; y = [%.13g, %.13g];", system, made->edges.west,
                                 made->edges.east, made->edges.south, made->edges.north);
}

static const char *spell_size(const plan *made, double size, int digits)
{
    const bool in_minutes = size >= 0.9999 / 60;
    return made->spherical ? shoal_instance_format(made->self, "%.*g %s", digits, size * (in_minutes ? 60 : 3600),
                                                   in_minutes ? "arcmin" : "arcsec")
                           : shoal_instance_format(made->self, "%.*g m", digits, size);
}

static const char *spell_time(const plan *made, double seconds)
{
    const double unit = fmod(seconds, 3600) == 0 ? 3600 : fmod(seconds, 60) == 0 ? 60 : 1;
    return shoal_instance_format(made->self, "\"%.13g %s\"", seconds / unit, unit > 60 ? "h" : unit > 1 ? "min" : "s");
}

static void put_grid(FILE *out, const plan *made)
{
    const box edges = made->edges;
    fprintf(
        out,
        "# The west, east, south and north edges, in %s. That is %.0f x %.0f cells, each %.4g m from south to north.\n",
        made->spherical ? "degrees" : "metres", (edges.east - edges.west) / made->cell_size,
        (edges.north - edges.south) / made->cell_size, made->cell_size * plan_metres(made));
    if (!isnan(made->spacing)) {
        fprintf(out, "# The relief's spacing is %s.\n", spell_size(made, made->spacing, 3));
    }
    fprintf(out, "# Halve the cells until the answer holds still.\ngrid = {\n  %s\n  cell_size = \"%s\";\n",
            run_file_grid(made), spell_size(made, made->cell_size, 13));
    if (made->kind != FLOOD) {
        fprintf(
            out,
            "  # Flooding needs cells of tens of metres, and relief to match. Name a box, and Shoal lays out nests.\n"
            "  # targets = ( { name = \"town\"; x = [WEST, EAST]; y = [SOUTH, NORTH]; cell_size = \"%s\"; } );\n",
            made->spherical ? "1 arcsec" : "30 m");
    }
    fputs("};\n\n", out);
}

static void put_time(FILE *out, const plan *made)
{
    static const char *const advice[KINDS] = {
        [TSUNAMI] = "Let the wave cross the box, and ring for an hour or more: later crests can be the highest.",
        [SURGE] = "Start two or three days before landfall, since the storm ramps up and the shelf is slow to answer.",
        [FLOOD] = "End after the water has stopped rising everywhere. Files with dates need `start`."};
    fprintf(out, "# %s\ntime = { ", advice[made->kind]);
    if (!isnan(made->start)) {
        fprintf(out, "start = \"%s\"; end = \"%s\"; };\n\n", shoal_date_write(made->start).text,
                shoal_date_write(made->start + made->duration).text);
    } else if (made->kind == SURGE) {
        fprintf(out, "start = \"YYYY-MM-DDT00:00Z\"; end = %s; };\n\n", spell_time(made, made->duration));
    } else {
        fprintf(out, "end = %s; };\n\n", spell_time(made, made->duration));
    }
}

static bool has_design_rain(const plan *made)
{
    return made->kind == FLOOD && !made->rain && !made->level;
}

static void put_groups(FILE *out, const plan *made)
{
    const char *source = made->kind == SURGE     ? "\"storm\", "
                         : made->rain            ? "\"precipitation\", "
                         : has_design_rain(made) ? "\"inflow\", "
                                                 : "";
    if (made->on_subgrid) {
        fputs("# subgrid keeps the channels and crests of the relief's pixels within each cell.\n", out);
    }
    if (made->kind == TSUNAMI && made->spherical) {
        fputs("# For waves that cross an ocean, add \"dispersion\", \"loading\" and \"coriolis\" after fwave.\n", out);
    }
    fprintf(out,
            "groups = {\n  setup  = [\"bathymetry\"%s];\n  solve  = [\"%s\", %s\"friction\"];\n"
            "  output = [\"maxima\", \"netcdf_out\"];\n  # stations = [\"stations\"];\n};\n\n",
            made->kind == TSUNAMI ? ", \"okada\"" : "", made->on_subgrid ? "subgrid" : "fwave", source);
}

static void put_relief(FILE *out, const plan *made)
{
    if (!made->relief) {
        fputs(made->kind == FLOOD ? "# TO DO: download bare-earth lidar for the box as GeoTIFF, from your mapping "
                                    "agency, such as the USGS or\n"
                                    "# NOAA's Digital Coast; and a survey of the bed for its holes over water.\n"
                                  : "# TO DO: download relief for the box as netCDF or GeoTIFF, from GEBCO "
                                    "(download.gebco.net) or NOAA's ETOPO.\n",
              out);
    }
    fprintf(
        out,
        "# The coarsest file first, since later ones lie on top. For another vertical datum or unit, write a file as\n"
        "# { file = \"survey.tif\"; offset = -0.9; unit = \"ft\"; }.\n"
        "bathymetry = { files = ( %s ); };\n\n"
        "# %s. Low land that it does not reach starts dry.\n"
        "water = { sea_level = %.6g; fill = \"connected\"; };\n\n"
        "# Manning's n. A grid of land cover serves too: manning = { file = \"nlcd.tif\"; legend = \"nlcd\"; };\n"
        "friction = { manning = { land = %g; sea = %g; }; };\n\n",
        made->relief          ? made->relief
        : made->kind == FLOOD ? "\"lidar.tif\""
                              : "\"gebco.nc\"",
        made->sea_level != 0 ? "The record's level at the start. Land that it covers then counts as sea, so start at "
                               "low water.\n# It must be in the relief's datum"
                             : "The still sea in the relief's datum: raise it for high tide",
        made->sea_level, made->kind == TSUNAMI ? 0.025 : 0.05, made->kind == SURGE ? 0.022 : 0.025);
}

static void put_earthquake(FILE *out, const plan *made)
{
    if (!made->fault) {
        fputs("# TO DO: download the earthquake's .fsp or .param file, from Finite Fault on its page at the USGS\n"
              "# (earthquake.usgs.gov), or from SRCMOD.\n",
              out);
    }
    fprintf(out,
            "# With only a moment tensor, put this in place of `file`, with the event's own figures:\n"
            "# quake = { magnitude = 8.3; x = %.7g; y = %.7g; strike = 0; dip = 15; rake = 90; };\n"
            "okada = { file = %s; };\n\n",
            (made->edges.west + made->edges.east) / 2, (made->edges.south + made->edges.north) / 2,
            made->fault ? made->fault : "\"earthquake.fsp\"");
}

static void put_storm(FILE *out, const plan *made)
{
    if (!made->track) {
        fputs("# TO DO: download the storm's track, from the National Hurricane Center's ATCF archive or HURDAT2, or "
              "from\n"
              "# NOAA's IBTrACS for other oceans; unpack it; and set time.start to a date that it covers.\n",
              out);
    }
    fprintf(out,
            "# The storm brings coriolis. `name` picks one from a file of several.\nstorm = { track = %s; };\n\n"
            "# There is no tide yet. For one, download an atlas such as EOT20, start two days earlier, and set "
            "storm.from.\n"
            "# boundary = { all = { type = \"tide\"; atlas = \"EOT20/ocean_tides/*.nc\"; ramp = \"2 days\"; }; };\n\n",
            made->track ? made->track : "\"track.dat\"");
}

static void put_rain(FILE *out, const plan *made)
{
    if (made->rain) {
        fprintf(out,
                "# `shoal check` says how the rain is read; `unit` and `kind` overrule that.\nprecipitation = { file = "
                "%s; };\n",
                made->rain);
    } else {
        fputs("# For real rain, download ERA5's total precipitation from the Copernicus Climate Data Store, or a GFS "
              "or HRRR\n"
              "# forecast from NOAA, and list \"precipitation\" in groups.solve.\n"
              "# precipitation = { file = \"era5.nc\"; };\n",
              out);
    }
    if (has_design_rain(made)) {
        fprintf(out,
                "# TO DO: this storm is made up. Put in your own design storm.\n"
                "inflow = { rain = { rate = \"30 mm/h\"; until = %s; }; };\n",
                spell_time(made, fmin(3 * 3600, made->duration)));
    }
    fputs(
        "# No rain soaks in, unless groups.solve lists \"infiltration\".\n# infiltration = { curve_number = 75; };\n\n",
        out);
}

static void put_sides(FILE *out, const plan *made)
{
    static const char *const names[SIDES] = {"west", "east", "south", "north"};
    fputs(made->level ? "# The record holds the sides that have sea. Keep water.sea_level at its level at the start.\n"
                      : "# For a surge or a tide, download a gauge's levels as CSV, as from NOAA's Tides and Currents, "
                        "in the relief's\n"
                        "# datum. Make each side that has sea { type = \"level\"; file = \"gauge.csv\"; }.\n",
          out);
    if (made->level && !made->relief) {
        fputs("# TO DO: remove the sides that are land.\n", out);
    }
    fprintf(out,
            "# Over land, water ponds against a \"wall\", and drains across an \"outflow\".\nboundary = {\n  all = "
            "\"%s\";\n",
            made->rain || !made->level ? "outflow" : "wall");
    for (int side = 0; side < SIDES; side++) {
        if (made->level && (made->is_sea[side] || !made->relief)) {
            fprintf(out, "  %s = { type = \"level\"; file = %s; };\n", names[side], made->level);
        } else if (made->is_sea[side]) {
            fprintf(out, "  %s = \"open\";\n", names[side]);
        }
    }
    fputs("};\n\n# Levees and walls that the relief would lower go in as lines, with \"structures\" in groups.setup.\n"
          "# structures = { file = \"levees.geojson\"; };\n\n",
          out);
}

static void put_outputs(FILE *out, const plan *made)
{
    static const char *const maxima[KINDS] = {[TSUNAMI] = "\"speed_max\", \"arrival_time\", \"time_of_max\"",
                                              [SURGE] = "\"speed_max\", \"time_of_max\", \"wind_max\"",
                                              [FLOOD] = "\"speed_max\", \"arrival_time\", \"depth_speed_max\""};
    const double unit = made->duration > 20 * 3600 ? 3600 : made->duration > 20 * 60 ? 60 : 1;
    fprintf(out,
            "maxima     = { fields = [\"eta_max\", \"flood_depth\", %s]; };\n"
            "netcdf_out = { every = %s; fields = [\"eta\"]; };\n\n"
            "# For the level at your places, name them here, and take the # off `stations` in `groups`.\n"
            "# stations = { every = \"%s\"; points = ( { name = \"harbour\"; x = %.7g; y = %.7g; } ); };\n",
            maxima[made->kind],
            spell_time(made, unit * measures_round_up(made->duration / unit / MOST_FRAMES > 1
                                                          ? made->duration / unit / MOST_FRAMES
                                                          : 1)),
            made->kind == TSUNAMI ? "15 s" : "6 min", (made->edges.west + made->edges.east) / 2,
            (made->edges.south + made->edges.north) / 2);
}

void run_file_print(FILE *out, const plan *made)
{
    static const char *const heads[KINDS][2] = {[TSUNAMI] = {"An earthquake's tsunami", "walk-through"},
                                                [SURGE] = {"A storm surge", "surge"},
                                                [FLOOD] = {"A flood", "flood-map"}};
    fprintf(out,
            "# %s. `shoal check` shows how each file is read, and what the run will cost.\n"
            "# The manual's %s.md goes through the steps, and `shoal components NAME` lists a block's keys.\n\n",
            heads[made->kind][0], heads[made->kind][1]);
    put_grid(out, made);
    put_time(out, made);
    put_groups(out, made);
    put_relief(out, made);
    if (made->kind == TSUNAMI) {
        put_earthquake(out, made);
    } else if (made->kind == SURGE) {
        put_storm(out, made);
    } else {
        put_rain(out, made);
        put_sides(out, made);
    }
    put_outputs(out, made);
}
