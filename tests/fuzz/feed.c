#include "feed.h"

#include <shoal/test.h>
#include <string.h>

#define SPHERE "grid = { coordinates = \"spherical\"; x = [0, 2]; y = [0, 2]; cell_size = 1; }; time = { end = 9; };"
#define LINE "grid = { x = [0, 2]; cell_size = 1; }; time = { end = 9; };"

/* The file's path goes between the two parts of the settings. */
static const struct {
    const char *name, *component, *before, *after;
} PARSERS[] = {
    {"relief\n", "bathymetry", SPHERE "bathymetry = { files = ", "; };"},
    {"profile\n", "bathymetry", LINE "bathymetry = { files = ", "; };"},
    {"dtopo\n", "displacement", SPHERE "displacement = { file = ", "; };"},
    {"faults\n", "okada", SPHERE "okada = { rupture = \"timed\"; file = ", "; };"},
    {"table\n", "okada", SPHERE "okada = { reference = \"sift\"; units = { depth = \"km\"; }; file = ", "; };"},
    {"sift\n", "okada", SPHERE "okada = { sift = { sources = { name = \"kiszb2\"; slip = 1; }; table = ", "; }; };"},
    {"record\n", "boundary", LINE "boundary = { west = { type = \"wave\"; file = ", "; }; };"},
    {"stations\n", "stations", SPHERE "stations = { every = 1; file = ", "; };"},
    {"settings\n", "friction", NULL, NULL},
};

static shoal_status use(size_t parser, const char *path)
{
    shoal_rig *rig = shoal_rig_new(PARSERS[parser].component);
    shoal_model_set_threads(shoal_rig_model(rig), 1);
    shoal_status status = SHOAL_OK;
    if (PARSERS[parser].before) {
        status = shoal_rig_open(rig, "%s\"%s\"%s", PARSERS[parser].before, path, PARSERS[parser].after);
        status = status == SHOAL_OK ? shoal_rig_fill(rig, "bed", -10) : status;
        status = status == SHOAL_OK ? shoal_rig_call(rig, "setup", 0) : status;
    } else {
        status = shoal_model_add_file(shoal_rig_model(rig), path);
        status = status == SHOAL_OK ? shoal_rig_open(rig, LINE) : status;
    }
    shoal_rig_close(rig);
    return status;
}

shoal_status feed(const char *path, const uint8_t *sample, size_t size)
{
    for (size_t k = 0; k < sizeof PARSERS / sizeof *PARSERS; k++) {
        const size_t length = strlen(PARSERS[k].name);
        FILE *file = size >= length && memcmp(sample, PARSERS[k].name, length) == 0 ? fopen(path, "wb") : NULL;
        if (file) {
            fwrite(sample + length, 1, size - length, file);
            fclose(file);
            return use(k, path);
        }
    }
    return SHOAL_BAD_INPUT;
}
