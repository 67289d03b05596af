/* The fuzzer's seeds, which must be read, and what it has found, which must be refused. */
#include "feed.h"
#include "support.h"

#include <glob.h>

SUITE(samples);

static void assert_each(const char *pattern, shoal_status wanted)
{
    glob_t found;
    cr_assert_eq(glob(format(SOURCE_DIR "/tests/fuzz/%s", pattern), 0, NULL, &found), 0);
    for (size_t k = 0; k < found.gl_pathc; k++) {
        const char *sample = read_file(found.gl_pathv[k]);
        const int parser = feed_write("sample.tt3", (const uint8_t *)sample, strlen(sample));
        cr_assert_geq(parser, 0);
        cr_expect_eq(feed(parser, "sample.tt3"), wanted, "%s", found.gl_pathv[k]);
    }
    globfree(&found);
}

Test(samples, the_seeds_are_read)
{
    assert_each("read/*", SHOAL_OK);
}

Test(samples, the_bad_ones_are_refused)
{
    assert_each("refused/*", SHOAL_BAD_INPUT);
}
