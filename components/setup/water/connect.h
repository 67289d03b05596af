/* The bodies of water, and which of them are the sea. */
#ifndef WATER_CONNECT_H
#define WATER_CONNECT_H

#include "lib/bodies.h"

#include <shoal/water.h>

/* A body's marks: it has ground that lay below the sea level before any earthquake; it holds a place of `sea`. */
enum { BODY_SUNKEN = 1, BODY_NAMED = 2 };

/* A body_sounder of the wet cells, whose job is the instance. It marks BODY_SUNKEN, and a mask's sea as a side. */
body_sounder connect_sound;

#endif
