#include "supply.h"

#include "lib/schedule.h"

shoal_status supply_create(shoal_instance *self, const shoal_value *options, const char *key, supply *one)
{
    *one = (supply){shoal_value_number(options, "from"), fmin(shoal_value_number(options, "until"), INFINITY),
                    shoal_value_number(options, key), .peak = shoal_value_number(options, key)};
    if (isnan(one->steady) == !shoal_value_member(options, "file")) {
        return shoal_refuse(self, options, "this needs either %s or file; set one of the two", key);
    }
    SHOAL_TRY(record_check_keys(self, options));
    return schedule_check(self, shoal_value_member(options, "from"), shoal_value_member(options, "until"));
}

void supply_prepare(shoal_instance *self, supply *one)
{
    const reading *all = one->record.readings;
    one->totals = shoal_instance_allocate(self, (size_t)one->record.count + 1, sizeof *one->totals);
    for (int64_t k = 1; k < one->record.count; k++) {
        one->totals[k] = one->totals[k - 1] + (all[k].time - all[k - 1].time) * (all[k].level + all[k - 1].level) / 2;
    }
    one->peak = fmax(one->peak, record_range(&one->record).highest);
}

static double recorded_by(const supply *one, double time)
{
    const level_record *record = &one->record;
    time = fmax(fmin(time, record->readings[record->count - 1].time), record->readings->time);
    const int64_t k = record_find(record, time);
    return one->totals[k] +
           (time - record->readings[k].time) * (record->readings[k].level + record_level(record, time)) / 2;
}

double supply_total(const supply *one, double time)
{
    time = fmax(fmin(time, one->until), one->from);
    return one->record.count ? recorded_by(one, time) - recorded_by(one, one->from) : one->steady * (time - one->from);
}
