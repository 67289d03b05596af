/* For libFuzzer: whatever a file holds, it is read or refused as bad input. */
#include "feed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

SHOAL_EXPORT int LLVMFuzzerTestOneInput(const uint8_t *sample, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *sample, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "sample-%d.tt3", (int)getpid());
    if (memchr(sample, 0, size)) {
        return 0; /* it would only reach netCDF and GDAL */
    }
    const shoal_status status = feed(path, sample, size);
    unlink(path);
    if (status != SHOAL_OK && status != SHOAL_BAD_INPUT) {
        abort();
    }
    return 0;
}
