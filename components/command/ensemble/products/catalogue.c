#include "catalogue.h"

static const product PRODUCTS[] = {
    {"exceedance_", "highest water above the level: ", LEVELS, EXCEEDANCE, AS_SHARE},
    {"unknown_", "members that failed, or did not compute the place: ", LEVELS, UNKNOWN_SHARE, AS_SHARE},
    {"return_level", "water level at the return period", LEVELS, AT_RETURN_PERIOD, AS_HEIGHT},
    {"return_level_status", "why the level at the return period is empty", LEVELS, AT_RETURN_PERIOD, AS_STATUS},
    {"percentile_level", "percentile of the members' highest water", LEVELS, AT_PERCENTILE, AS_HEIGHT},
    {"percentile_level_status", "why the percentile of the level is empty", LEVELS, AT_PERCENTILE, AS_STATUS},
    {"worst_level", "highest water of any member", LEVELS, WORST, AS_HEIGHT},
    {"worst_level_status", "why the worst level is empty", LEVELS, WORST, AS_STATUS},
    {"worst_level_member", "member with the highest water, from 0", LEVELS, WORST_MEMBER, AS_MEMBER},
    {"flood_exceedance_", "flooding beyond the depth: ", DEPTHS, EXCEEDANCE, AS_SHARE},
    {"return_flood_depth", "flood depth at the return period", DEPTHS, AT_RETURN_PERIOD, AS_HEIGHT},
    {"percentile_flood_depth", "percentile of the members' flood depth", DEPTHS, AT_PERCENTILE, AS_HEIGHT},
    {"worst_flood_depth", "greatest flood depth of any member", DEPTHS, WORST, AS_HEIGHT},
    {"worst_flood_member", "member with the greatest flood depth, from 0", DEPTHS, WORST_MEMBER, AS_MEMBER},
};

enum { IS_WET, IS_DRY, IS_UNKNOWN, IS_UNSUPPORTED, STATUSES };

const product *catalogue_at(int index)
{
    return index < (int)(sizeof PRODUCTS / sizeof *PRODUCTS) ? &PRODUCTS[index] : NULL;
}

int catalogue_count(const product *one, const figure_set *set)
{
    return set->first[one->kind + 1] - set->first[one->kind];
}

bool catalogue_has_axis(const product *one)
{
    return one->kind < WORST;
}

dataset_variable catalogue_define(const layout *file, const product *one, const char *prefix, dataset_variable places)
{
    const plan *asked = file->asked;
    const axis_kind axes[] = {one->quantity, RETURN_PERIODS, PERCENTILES};
    const char *measure = one->form == AS_SHARE ? plan_measure(asked) : "";
    const char *const units[] = {[AS_SHARE] = plan_unit(asked), [AS_HEIGHT] = "m", [AS_MEMBER] = NULL};
    dataset_variable made = places;
    made.name = shoal_instance_format(asked->self, "%s%s%s", prefix, one->name, measure);
    made.long_name = shoal_instance_format(asked->self, "%s%s", one->long_name, measure);
    made.unit = units[one->form];
    made.type = one->form == AS_STATUS || one->form == AS_MEMBER ? NC_INT : NC_FLOAT;
    if (catalogue_has_axis(one)) {
        made.dimensions[0] = layout_axis(file, axes[one->kind]);
        made.chunk[0] = *places.chunk ? 1 : 0;
        for (int k = 0; k < dataset_rank(&places); k++) {
            made.dimensions[k + 1] = places.dimensions[k];
            made.chunk[k + 1] = places.chunk[k];
        }
    }
    const int id = dataset_add(&file->out, made, NULL);
    if (one->form == AS_STATUS) {
        const int values[STATUSES] = {IS_WET, IS_DRY, IS_UNKNOWN, IS_UNSUPPORTED};
        shoal_draft_check(file->out.draft, nc_put_att_int(file->out.id, id, "flag_values", NC_INT, STATUSES, values));
        dataset_text(&file->out, id, "flag_meanings", "wet dry unknown unsupported");
    }
    return made;
}

static int32_t status_of(float figure)
{
    if (isinf(figure)) {
        return figure > 0 ? IS_UNKNOWN : IS_DRY;
    }
    return isnan(figure) ? IS_UNSUPPORTED : IS_WET;
}

bool catalogue_encode(const product *one, const float *figures, int64_t count, void *elements)
{
    bool has_any = one->form == AS_STATUS;
    for (int64_t k = 0; k < count; k++) {
        const bool is_number = isfinite(figures[k]);
        has_any |= is_number;
        if (one->form == AS_STATUS) {
            ((int32_t *)elements)[k] = status_of(figures[k]);
        } else if (one->form == AS_MEMBER) {
            ((int32_t *)elements)[k] = is_number ? (int32_t)figures[k] : NC_FILL_INT;
        } else {
            ((float *)elements)[k] = is_number ? figures[k] : NC_FILL_FLOAT;
        }
    }
    return has_any;
}
