/* Gives each link its pairs of cells, and tells of them. */
#include "links.h"

#include <string.h>

enum { MOST_TOLD = 20 }; /* links that `shoal check` lists */

static shoal_status place_ends(shoal_instance *self, link_set *links, const link_origin *origin)
{
    cell_pair pair = {0};
    for (int end = 0; end < 2; end++) {
        const vertex place = origin->places[end];
        SHOAL_TRY(cell_seen_from(self, place, place, &pair.cells[end]));
        if (pair.cells[end].grid < 0 || cell_bed(self, pair.cells[end]) >= SHOAL_WALL_CREST) {
            return shoal_refuse(
                self, origin->option,
                "%s ends at (%.10g, %.10g), where lines or inactive cells leave no cell for it; move that "
                "end, or use smaller cells",
                origin->label, place.x, place.y);
        }
    }
    if (memcmp(&pair.cells[0], &pair.cells[1], sizeof pair.cells[0]) == 0) {
        return shoal_refuse(self, origin->option,
                            "%s has both ends in one cell's water, so it would do nothing; draw the levee that it "
                            "passes, move its ends apart, or use smaller cells",
                            origin->label);
    }
    return links_add_pair(self, links, pair);
}

static void tell(shoal_instance *self, const link_set *links, const link_state *one, const link_origin *origin)
{
    const cell_pair *middle = &links->pairs[one->first_pair + one->pair_count / 2];
    const char *where =
        shoal_instance_format(self, "%s: %s %s", shoal_instance_name(self), link_kind_name(one->kind), origin->name);
    const double beds[] = {cell_bed(self, middle->cells[0]), cell_bed(self, middle->cells[1])};
    shoal_summary_add(self, "links",
                      one - links->items >= MOST_TOLD
                          ? NULL
                          : shoal_instance_format(self, "%s joins %lld pair%s of cells, with beds at %.6g and %.6g m",
                                                  where, (long long)one->pair_count, one->pair_count == 1 ? "" : "s",
                                                  beds[0], beds[1]),
                      (const shoal_fact[]){{"name", 0, origin->name},
                                           {"structure", 0, link_kind_name(one->kind)},
                                           {"x", origin->places[0].x, NULL},
                                           {"y", origin->places[0].y, NULL},
                                           {0}});
}

shoal_status links_place(shoal_instance *self, link_set *links)
{
    for (int64_t k = 0; k < links->count; k++) {
        link_state *one = &links->items[k];
        one->first_pair = links->pair_count;
        SHOAL_TRY(one->kind == BREACH ? breach_place(self, links, one, &links->origins[k])
                                      : place_ends(self, links, &links->origins[k]));
        one->pair_count = links->pair_count - one->first_pair;
        for (int64_t end = 0; end < 2 * one->pair_count; end++) {
            const int64_t grid = links->pairs[one->first_pair + end / 2].cells[end % 2].grid;
            one->grid = grid > one->grid ? grid : one->grid;
        }
        tell(self, links, one, &links->origins[k]);
    }
    return SHOAL_OK;
}
