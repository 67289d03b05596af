#include "lines.h"

#include <math.h>
#include <shoal/kit/array.h>

static const box NOWHERE = {INFINITY, -INFINITY, INFINITY, -INFINITY};

shoal_status lines_add(const shoal_instance *self, line_set *lines, vertex next)
{
    vertex *vertices = shoal_array_grow(lines->vertices, (size_t)lines->count, sizeof *vertices);
    if (!vertices) {
        return shoal_fail(self, "out of memory");
    }
    lines->vertices = vertices;
    vertices[lines->count++] = next;
    return SHOAL_OK;
}

shoal_status lines_end(const shoal_instance *self, line_set *lines)
{
    return lines_add(self, lines, (vertex){NAN, NAN, NAN});
}

static box box_of(const vertex *segment)
{
    return (box){fmin(segment[0].x, segment[1].x), fmax(segment[0].x, segment[1].x), fmin(segment[0].y, segment[1].y),
                 fmax(segment[0].y, segment[1].y)};
}

static box span(box a, box b)
{
    return (box){fmin(a.west, b.west), fmax(a.east, b.east), fmin(a.south, b.south), fmax(a.north, b.north)};
}

/* A segment's place on Morton's curve through a box, in the upper 32 bits. */
static int64_t morton_key(const vertex *segment, box all)
{
    const double size = fmax(all.east - all.west, all.north - all.south);
    const double scale = size > 0 ? 0x7FFF / size : 0;
    const int64_t i = (int64_t)(((segment[0].x + segment[1].x) / 2 - all.west) * scale);
    const int64_t j = (int64_t)(((segment[0].y + segment[1].y) / 2 - all.south) * scale);
    int64_t key = 0;
    for (int bit = 0; bit < 15; bit++) {
        key |= (i >> bit & 1) << (32 + 2 * bit) | (j >> bit & 1) << (33 + 2 * bit);
    }
    return key;
}

static int compare_keys(const void *one, const void *other)
{
    return (*(const int64_t *)one > *(const int64_t *)other) - (*(const int64_t *)one < *(const int64_t *)other);
}

/* Returns their number. */
static int64_t sort_segments(const line_set *lines)
{
    int64_t count = 0;
    box all = NOWHERE;
    for (int64_t k = 0; k + 1 < lines->count; k++) {
        if (!isnan(lines->vertices[k].x + lines->vertices[k + 1].x)) {
            lines->segments[count++] = k;
            all = span(all, box_of(&lines->vertices[k]));
        }
    }
    for (int64_t k = 0; k < count; k++) {
        lines->segments[k] |= morton_key(&lines->vertices[lines->segments[k]], all);
    }
    qsort(lines->segments, (size_t)count, sizeof *lines->segments, compare_keys);
    for (int64_t k = 0; k < count; k++) {
        lines->segments[k] &= UINT32_MAX;
    }
    return count;
}

shoal_status lines_index(const shoal_instance *self, line_set *lines)
{
    for (lines->leaves = 1; lines->leaves < lines->count;) {
        lines->leaves *= 2;
    }
    free(lines->segments);
    free(lines->boxes);
    lines->segments = malloc((size_t)lines->leaves * sizeof *lines->segments);
    lines->boxes = malloc(2 * (size_t)lines->leaves * sizeof *lines->boxes);
    if (!lines->segments || !lines->boxes) {
        return shoal_fail(self, "out of memory");
    }
    const int64_t count = sort_segments(lines);
    for (int64_t k = 0; k < lines->leaves; k++) {
        lines->boxes[lines->leaves + k] = k < count ? box_of(&lines->vertices[lines->segments[k]]) : NOWHERE;
    }
    for (int64_t node = lines->leaves - 1; node > 0; node--) {
        lines->boxes[node] = span(lines->boxes[2 * node], lines->boxes[2 * node + 1]);
    }
    return SHOAL_OK;
}

void lines_visit(const line_set *lines, box region, segment_visitor *visit, void *context)
{
    int64_t waiting[64] = {1};
    for (int count = lines->boxes != NULL; count > 0;) {
        const int64_t node = waiting[--count];
        const box *own = &lines->boxes[node];
        if (own->west > region.east || own->east < region.west || own->south > region.north ||
            own->north < region.south) {
            continue;
        }
        if (node >= lines->leaves) {
            visit(context, &lines->vertices[lines->segments[node - lines->leaves]]);
        } else {
            waiting[count++] = 2 * node + 1;
            waiting[count++] = 2 * node;
        }
    }
}

typedef struct {
    vertex place;
    metric scale;
    const vertex *skip[2];
    foot best;
} search;

static void try_segment(void *context, const vertex *segment)
{
    search *job = context;
    const double dx = (segment[1].x - segment[0].x) * job->scale.x;
    const double dy = (segment[1].y - segment[0].y) * job->scale.y;
    const double x = (job->place.x - segment[0].x) * job->scale.x;
    const double y = (job->place.y - segment[0].y) * job->scale.y;
    const double along = fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1);
    const double distance = hypot(x - along * dx, y - along * dy);
    if (distance < job->best.distance && !(segment >= job->skip[0] && segment < job->skip[1])) {
        job->best = (foot){segment, along, distance, vertex_between(segment[0], segment[1], along)};
    }
}

foot lines_nearest(const line_set *lines, const shoal_grid *grid, vertex place, double reach, const vertex *first,
                   const vertex *stop)
{
    search job = {place, metric_at(grid, place.y), {first, stop}, {.distance = reach}};
    lines_visit(lines, box_around(grid, place, reach), try_segment, &job);
    return job.best;
}

void lines_save(const line_set *lines, shoal_record *record)
{
    shoal_record_put(record, "vertex_count", &(double){(double)lines->count}, 1);
    shoal_record_put(record, "vertices", (const double *)lines->vertices, 3 * lines->count);
}

shoal_status lines_restore(const shoal_instance *self, line_set *lines, shoal_record *record)
{
    double count = 0;
    SHOAL_TRY(shoal_record_get(record, "vertex_count", &count, 1));
    for (lines->count = 0; (double)lines->count < count;) {
        SHOAL_TRY(lines_end(self, lines));
    }
    SHOAL_TRY(shoal_record_get(record, "vertices", (double *)lines->vertices, 3 * lines->count));
    return lines_index(self, lines);
}

void lines_free(line_set *lines)
{
    free(lines->vertices);
    free(lines->segments);
    free(lines->boxes);
}
