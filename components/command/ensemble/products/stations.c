#include "stations.h"

#include "catalogue.h"
#include "curves.h"
#include "lib/whole_file.h"

enum { TABLE_CHUNK = 1 << 12 }; /* values, at least */

static const char *const TABLES[STATION_SHEETS][3] = {
    {"peak", "highest water of the member, or the greatest of what else the station records", "m"},
    {"peak_time", "time of the peak since the start", "s"},
    {"arrival_time", "time of the wave's arrival since the start", "s"}};

static const product AS_NUMBERS = {.form = AS_HEIGHT};

typedef struct {
    const layout *file;
    const survey *found;
    int64_t count; /* of stations */
    figure_set set;
    strata drawn;
    float *figures;  /* by figure, and then station */
    double *reached; /* by station: the share of the members that reach its rarest figure */
    double (*curves)[MOST_POINTS][POINT_COLUMNS];
    int *lengths; /* of the curves */
    dataset_variable places;
} station_work;

static float figure_at(const station_work *work, int figure, int64_t station)
{
    return work->figures[figure * work->count + station];
}

/* Whether a value is among those that make the station's rarest return period or percentile. */
static bool reaches_rarest(const station_work *work, int64_t station, float value)
{
    return work->lengths[station] && value > DRY && value >= figure_at(work, work->set.targets->figure, station);
}

static void find_station(void *job, int64_t station, const float *values, uint64_t *room)
{
    const station_work *work = job;
    const plan *asked = work->file->asked;
    float figures[MOST_FIGURES];
    figures_find(&work->set, values, room, figures);
    for (int k = 0; k < work->set.first[FIGURE_KINDS]; k++) {
        work->figures[k * work->count + station] = figures[k];
    }
    work->lengths[station] = curve_find(&work->drawn, values, work->curves[station]);
    for (int k = 0; k < asked->members; k++) {
        work->reached[station] += reaches_rarest(work, station, values[k]) ? asked->shares[k] : 0;
    }
}

static void *room_for(const station_work *work, int64_t each, size_t size)
{
    return shoal_instance_allocate(work->file->asked->self, (size_t)(each * work->count), size);
}

static void define_column(const station_work *work, dataset_variable column, const void *values)
{
    column.dimensions[0] = "station";
    dataset_add(&work->file->out, column, values);
}

static void define_sites(const station_work *work)
{
    const int64_t count = work->count;
    const bool is_spherical = dataset_has_dimension(&work->file->out, "lon");
    const bool is_flat = dataset_has_dimension(&work->file->out, "x");
    const char *plain = is_flat ? "m" : NULL;
    const char **texts = room_for(work, 3, sizeof *texts);
    double *numbers = room_for(work, 4, sizeof *numbers);
    for (int64_t k = 0; k < count; k++) {
        const station_site *site = &work->found->sites[k];
        texts[k] = site->name;
        texts[count + k] = site->grid;
        texts[2 * count + k] = site->quantity;
        numbers[k] = site->x;
        numbers[count + k] = site->y;
        numbers[2 * count + k] = site->moved_by;
        numbers[3 * count + k] = site->cut_short_share;
    }
    const dataset_variable columns[] = {
        {"station_name", "name of the station", .type = NC_STRING},
        {"station_grid", "grid that it reads", .type = NC_STRING},
        {"station_quantity", "what its peak is of", .type = NC_STRING},
        {"station_x", "its x or longitude", is_spherical ? "degrees_east" : plain, .type = NC_DOUBLE},
        {"station_y", "its y or latitude", is_spherical ? "degrees_north" : plain, .type = NC_DOUBLE},
        {"station_moved_by", "farthest that any member moved it, to reach its water", "m", .type = NC_DOUBLE}};
    for (int k = 0; k < 3; k++) {
        define_column(work, columns[k], texts + k * count);
        define_column(work, columns[3 + k], numbers + k * count);
    }
    const plan *asked = work->file->asked;
    define_column(work,
                  (dataset_variable){shoal_instance_format(asked->self, "station_cut_short_%s", plan_measure(asked)),
                                     "members that ended before a crest had clearly passed", plan_unit(asked),
                                     .type = NC_DOUBLE},
                  numbers + 3 * count);
}

static void define_figures(const station_work *work)
{
    void *elements = room_for(work, LONGEST_AXIS, sizeof(float));
    const product *one = NULL;
    for (int k = 0; (one = catalogue_at(k)); k++) {
        const int count = one->quantity == LEVELS ? catalogue_count(one, &work->set) : 0;
        int id = 0;
        if (count) {
            const char *name = catalogue_define(work->file, one, "station_", work->places).name;
            catalogue_encode(one, work->figures + work->set.first[one->kind] * work->count, count * work->count,
                             elements);
            shoal_draft_check(work->file->out.draft, nc_inq_varid(work->file->out.id, name, &id));
            shoal_draft_check(work->file->out.draft, nc_put_var(work->file->out.id, id, elements));
        }
    }
}

static void define_curves(const station_work *work)
{
    const plan *asked = work->file->asked;
    const char *measure = plan_measure(asked);
    const char *unit = plan_unit(asked);
    const char *const words[POINT_COLUMNS][3] = {
        {"curve_level", "level of a point of the hazard curve", "m"},
        {shoal_instance_format(asked->self, "curve_%s", measure),
         shoal_instance_format(asked->self, "%s of a peak above that level", measure), unit},
        {"curve_standard_error", "its standard error, from the sampling of members", unit},
        {"curve_lower", "lower end of its 95% confidence interval", unit},
        {"curve_upper", "upper end of its 95% confidence interval", unit},
        {"curve_members", "number of members that pass the level", "1"}};
    int longest = 1;
    for (int64_t k = 0; k < work->count; k++) {
        longest = work->lengths[k] > longest ? work->lengths[k] : longest;
    }
    dataset_variable table = work->places;
    table.type = NC_DOUBLE;
    table.dimensions[1] = "point";
    dataset_dimension(&work->file->out, "point", (size_t)longest);
    double *values = room_for(work, longest, sizeof *values);
    for (int column = 0; column < POINT_COLUMNS; column++) {
        for (int64_t k = 0; k < work->count * longest; k++) {
            const int64_t station = k / longest;
            values[k] =
                k % longest < work->lengths[station] ? work->curves[station][k % longest][column] : NC_FILL_DOUBLE;
        }
        table.name = words[column][0];
        table.long_name = words[column][1];
        table.unit = words[column][2];
        dataset_add(&work->file->out, table, values);
    }
}

static shoal_status print_curves(FILE *out, void *context)
{
    const station_work *work = context;
    curve_print_heading(out, work->file->asked);
    for (int64_t station = 0; station < work->count; station++) {
        for (int k = 0; k < work->lengths[station]; k++) {
            curve_print_point(out, work->found->sites[station].name, work->curves[station][k],
                              figure_at(work, work->set.first[UNKNOWN_SHARE], station));
        }
    }
    return SHOAL_OK;
}

/* The hazard disaggregated by member. */
static shoal_status define_contributions(const station_work *work)
{
    const plan *asked = work->file->asked;
    float *peaks = room_for(work, 1, sizeof *peaks);
    double *parts = shoal_instance_allocate(asked->self, (size_t)asked->members, sizeof *parts);
    double counted = 0;
    for (int64_t station = 0; station < work->count; station++) {
        counted += work->reached[station] > 0;
    }
    for (int k = 0; k < asked->members; k++) {
        SHOAL_TRY(spool_get(&work->found->stations, PEAKS, k, 0, work->count, peaks));
        for (int64_t station = 0; station < work->count; station++) {
            if (work->reached[station] > 0 && reaches_rarest(work, station, peaks[station])) {
                parts[k] += asked->shares[k] / work->reached[station] / counted;
            }
        }
    }
    dataset_add(
        &work->file->out,
        (dataset_variable){"member_contribution",
                           "its part in reaching the rarest return period or percentile, as a mean over the stations",
                           "1", NC_DOUBLE, .dimensions = {"member"}, .coordinates = "member_name"},
        parts);
    return SHOAL_OK;
}

static int members_in_chunk(const plan *asked, const survey *found)
{
    const int members = (TABLE_CHUNK + found->site_count - 1) / found->site_count;
    return members < asked->members ? members : asked->members;
}

static void define_tables(const station_work *work)
{
    for (int sheet = 0; sheet < STATION_SHEETS; sheet++) {
        const dataset_variable table = {
            TABLES[sheet][0],
            TABLES[sheet][1],
            TABLES[sheet][2],
            NC_FLOAT,
            .dimensions = {"member", "station"},
            .chunk = {(size_t)members_in_chunk(work->file->asked, work->found), (size_t)work->count},
            .coordinates = "member_name station_name"};
        dataset_add(&work->file->out, table, NULL);
    }
}

shoal_status stations_define(const layout *file, const survey *found)
{
    const plan *asked = file->asked;
    if (found->site_count == 0) {
        return SHOAL_OK;
    }
    station_work work = {file, found, found->site_count, figures_for(asked, LEVELS), .drawn = strata_of(asked)};
    work.places = (dataset_variable){.dimensions = {"station"}, .coordinates = "station_name"};
    dataset_dimension(&file->out, "station", (size_t)work.count);
    work.figures = room_for(&work, work.set.first[FIGURE_KINDS], sizeof *work.figures);
    work.reached = room_for(&work, 1, sizeof *work.reached);
    work.curves = room_for(&work, 1, sizeof *work.curves);
    work.lengths = room_for(&work, 1, sizeof *work.lengths);
    SHOAL_TRY(spool_visit(&found->stations, PEAKS, find_station, &work));
    define_sites(&work);
    define_tables(&work);
    define_figures(&work);
    define_curves(&work);
    SHOAL_TRY(define_contributions(&work));
    return whole_file_print(asked->self, shoal_instance_format(asked->self, "%s/" CURVES_FILE, asked->asked->folder),
                            print_curves, &work);
}

shoal_status stations_write(const layout *file, const survey *found)
{
    const plan *asked = file->asked;
    const int64_t count = found->site_count;
    const int rows = count ? members_in_chunk(asked, found) : 0;
    float *values = shoal_instance_allocate(asked->self, (size_t)(rows * count) + 1, sizeof *values);
    for (int sheet = 0; count && sheet < STATION_SHEETS; sheet++) {
        for (int first = 0; first < asked->members; first += rows) {
            for (int k = 0; k < rows && first + k < asked->members; k++) {
                SHOAL_TRY(spool_get(&found->stations, sheet, first + k, 0, count, values + k * count));
            }
            catalogue_encode(&AS_NUMBERS, values, rows * count, values);
            shoal_draft_put(file->out.draft, TABLES[sheet][0], (uint64_t[]){(uint64_t)first, 0},
                            shoal_chunk_pack(values, (size_t)(rows * count), sizeof *values));
        }
    }
    return SHOAL_OK;
}
