/* The marks' vertical datums. Heights on two of them are mixed only if each has been given its offset. */
#include "marks.h"

#include <ctype.h>

static const char *next_letter(const char *text)
{
    while (*text && isascii((unsigned char)*text) && !isalnum((unsigned char)*text)) {
        text++;
    }
    return text;
}

static bool is_same(const char *one, const char *other)
{
    for (;; one++, other++) {
        one = next_letter(one);
        other = next_letter(other);
        if (tolower((unsigned char)*one) != tolower((unsigned char)*other) || !*one) {
            return *one == *other;
        }
    }
}

int datums_find(const marks *state, const char *name)
{
    int k = 0;
    while (k < state->datum_count && !is_same(state->datums[k], name)) {
        k++;
    }
    return k;
}

/* The USGS lists these among its datums, though each mark has a zero of its own. */
static bool is_local(const char *name)
{
    return is_same(name, "above ground level") || is_same(name, "local control point");
}

static const char *spell(const char *name)
{
    return *name ? name : "an unnamed datum";
}

/* "3 on NGVD29, 1 on an unnamed datum", of those without an offset. */
static const char *list_others(shoal_instance *self, const marks *state, const int64_t *counts, const double *offsets)
{
    const char *words = "";
    for (int k = 0; k < state->datum_count; k++) {
        if (counts[k] && isnan(offsets[k])) {
            words = shoal_instance_format(self, "%s%s%lld on %s", words, *words ? ", " : "", (long long)counts[k],
                                          spell(state->datums[k]));
        }
    }
    return words;
}

static shoal_status take_listed(shoal_instance *self, const marks *state, const int64_t *counts, double *offsets)
{
    const shoal_value *listed = shoal_value_member(shoal_instance_options(self), "datums");
    for (int k = 0; k < shoal_value_count(listed); k++) {
        const shoal_value *item = shoal_value_item(listed, k);
        const int datum = datums_find(state, shoal_value_text(item, "name"));
        const double offset = shoal_value_number(item, "offset");
        if (datum == state->datum_count) {
            const char *others = list_others(self, state, counts, offsets);
            return *others ? shoal_refuse(self, item, "no mark is on this datum; name one of the others: %s", others)
                           : shoal_refuse(self, item, "no mark is on this datum; take it out of the list");
        }
        if (!isnan(offsets[datum])) {
            return shoal_refuse(self, item, "this datum is listed twice; list it once");
        }
        if (isnan(offset) && shoal_value_count(listed) > 1) {
            return shoal_refuse(self, item,
                                "marks on several datums are mixed; give each datum its `offset`, which is its "
                                "height above the bed's");
        }
        offsets[datum] = isnan(offset) ? 0 : offset;
    }
    return SHOAL_OK;
}

static void take_commonest(shoal_instance *self, const marks *state, const int64_t *counts, double *offsets)
{
    int commonest = -1;
    for (int k = 0; k < state->datum_count; k++) {
        if (counts[k] && !is_local(state->datums[k]) && (commonest < 0 || counts[k] > counts[commonest])) {
            commonest = k;
        }
    }
    if (commonest >= 0) {
        offsets[commonest] = 0;
    }
    const char *others = list_others(self, state, counts, offsets);
    if (*others) {
        shoal_warn(self, shoal_value_member(shoal_instance_options(self), "file"),
                   "marks are left out for their datum: %s; to take them, list each datum and its offset in `datums`",
                   others);
    }
}

static void describe(shoal_instance *self, marks *state, const double *offsets)
{
    state->datum_name = state->datum_words = "";
    for (int k = 0, taken = 0; k < state->datum_count; k++) {
        if (!isnan(offsets[k])) {
            const char *name = spell(state->datums[k]);
            state->datum_name = shoal_instance_format(self, "%s%s%s", state->datum_name, taken ? ", " : "", name);
            state->datum_words = shoal_instance_format(self, "%s%s%s with an offset of %+g m", state->datum_words,
                                                       taken ? ", and " : "", name, offsets[k]);
            state->offset = taken++ ? NAN : offsets[k];
        }
    }
}

shoal_status datums_settle(shoal_instance *self, marks *state)
{
    const shoal_value *options = shoal_instance_options(self);
    int64_t counts[MOST_DATUMS] = {0};
    double offsets[MOST_DATUMS];
    for (int k = 0; k < MOST_DATUMS; k++) {
        offsets[k] = NAN;
    }
    for (const mark *one = state->items; one < state->items + state->count; one++) {
        counts[one->datum] += one->fate == MARK_COMPARED;
    }
    SHOAL_TRY(take_listed(self, state, counts, offsets));
    if (!shoal_value_member(options, "datums")) {
        take_commonest(self, state, counts, offsets);
    }
    for (int k = 0; k < state->datum_count; k++) {
        offsets[k] += shoal_value_number(options, "offset");
    }
    for (mark *one = state->items; one < state->items + state->count; one++) {
        one->height += offsets[one->datum];
        one->fate = one->fate == MARK_COMPARED && isnan(one->height) ? MARK_DATUM : one->fate;
    }
    describe(self, state, offsets);
    return SHOAL_OK;
}
