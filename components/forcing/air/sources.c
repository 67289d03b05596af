#include "sources.h"

#include <shoal/nesting.h>

void sources_add(shoal_instance *self, air_sources *all, air_source added)
{
    air_source **end = &all->first;
    while (*end) {
        end = &(*end)->next;
    }
    *end = shoal_instance_allocate(self, 1, sizeof added);
    **end = added;
}

int sources_count(const air_sources *all, source_role role)
{
    int count = 0;
    for (const air_source *one = all->first; one; one = one->next) {
        count += one->role == role;
    }
    return count;
}

bool sources_blend(const air_sources *all)
{
    const int backgrounds = sources_count(all, BACKGROUND);
    return backgrounds && backgrounds + sources_count(all, VORTEX) > 1;
}

bool source_acts(const air_source *one, source_role role, const shoal_grid *grid)
{
    return one->role == role && (role == APART || shoal_instance_runs_on(one->source, grid));
}

air_source *sources_find(const air_sources *all, const shoal_instance *source)
{
    air_source *one = all->first;
    while (one && one->source != source) {
        one = one->next;
    }
    return one;
}

bool sources_blend_in(const air_sources *all, const shoal_instance *source)
{
    const air_source *own = sources_find(all, source);
    return own && own->role != APART && sources_blend(all);
}

bool sources_defer(const air_sources *all, const shoal_instance *source, const shoal_grid *grid)
{
    const air_source *last = NULL;
    for (const air_source *one = all->first; one; one = one->next) {
        last = source_acts(one, VORTEX, grid) || source_acts(one, BACKGROUND, grid) ? one : last;
    }
    return last && last->source != source && sources_blend_in(all, source);
}

static bool is_sheltered(const air_sources *all, const air_source *one, air_query where)
{
    return where.tile && (one->role == VORTEX || (one->role == BACKGROUND && all->shelters_background));
}

/* A source with no kernel is passed over: it has only what is not wanted. */
static bool add_kernel(const air_sources *all, const air_source *one, air_query where, air_mixing how)
{
    air_batch *batch = where.batch;
    air_given *given = &batch->given[batch->count];
    given->size = 0;
    how.parts &= batch->parts;
    if (one->give && how.parts && batch->status == SHOAL_OK) {
        batch->status = one->give(one->giver, where.grid, where.time, how.operation == AIR_INSET, given);
    }
    if (!given->size) {
        return false;
    }
    given->task = (air_task){all->shared.stress, all->shared.stress.water.bed->detail,
                             is_sheltered(all, one, where) ? all->shelter : (shoal_shelter){NULL}, .how = how};
    batch->authors[batch->count] = one->source;
    batch->launches[batch->count++] = (shoal_launch){"give_air", given->bytes, given->size, 0, 0, NULL};
    return true;
}

/* Brings one source into the sum, unless it is calm. */
static bool add_source(const air_sources *all, const air_source *one, air_query where, air_mixing how,
                       shoal_air_block *sum)
{
    if (where.batch) {
        return add_kernel(all, one, where, how);
    }
    _Alignas(64) shoal_air_block term;
    _Alignas(64) shoal_air_cover cover;
    shoal_air_block *own = how.operation == AIR_SET && how.parts == AIR_BOTH ? sum : &term;
    if (how.operation == AIR_INSET ? !one->inset(one->source, where.grid, where.cells, where.time, own, &cover)
                                   : !one->sample(one->source, where.grid, where.cells, where.time, own)) {
        return false;
    }
    if (is_sheltered(all, one, where)) {
        all->slow_wind(all->shelter, &all->shared.stress.water, where.tile, where.cells, where.on_land_too, own);
    }
    if (own != sum) {
        all->mix(sum, own, &cover, how, where.cells);
    }
    return true;
}

bool sources_sample_one(const air_sources *all, const air_source *one, air_query where, shoal_air_block *block)
{
    return add_source(all, one, where, (air_mixing){AIR_SET, AIR_BOTH}, block);
}

/* The same for all of one role. If the first sets the sum, the others add to it. Returns whether any stirs. */
static bool add_role(const air_sources *all, source_role role, air_query where, air_mixing how, shoal_air_block *sum)
{
    bool stirs = false;
    for (const air_source *one = all->first; one; one = one->next) {
        if (source_acts(one, role, where.grid) && add_source(all, one, where, how, sum)) {
            how.operation = how.operation == AIR_SET ? AIR_ADD : how.operation;
            stirs = true;
        }
    }
    return stirs;
}

/* A vortex cannot give way to a wind or a pressure that no background has. */
static int unmatched_parts(const air_sources *all, const shoal_grid *grid)
{
    int parts = AIR_BOTH;
    for (const air_source *one = all->first; one; one = one->next) {
        if (source_acts(one, BACKGROUND, grid)) {
            parts &= (one->lacks_wind ? AIR_WIND : 0) | (one->lacks_pressure ? AIR_PRESSURE : 0);
        }
    }
    return parts;
}

bool sources_sample_blend(const air_sources *all, air_query where, shoal_air_block *block)
{
    if (!add_role(all, BACKGROUND, where, (air_mixing){AIR_SET, AIR_BOTH}, block)) {
        return add_role(all, VORTEX, where, (air_mixing){AIR_SET, AIR_BOTH}, block);
    }
    const int unmatched = unmatched_parts(all, where.grid);
    add_role(all, VORTEX, where, (air_mixing){AIR_INSET, AIR_BOTH}, block);
    if (unmatched) {
        add_role(all, VORTEX, where, (air_mixing){AIR_SET, unmatched}, block);
    }
    return true;
}

bool sources_sample_all(const air_sources *all, air_query where, shoal_air_block *block)
{
    const bool stirs = sources_sample_blend(all, where, block);
    return add_role(all, APART, where, (air_mixing){stirs ? AIR_ADD : AIR_SET, AIR_BOTH}, block) || stirs;
}
