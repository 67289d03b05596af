/* The members of a table. Resolving a case costs more than a sum, so rows that differ only in their fault file share
 * one model. */
#include "command/lib/greens/functions_write.h"
#include "lib/whole_file.h"
#include "sum.h"

#include <shoal/water.h>

#define FILE_KEY "okada.file"

enum { ROWS_A_MODEL = 2000 }; /* whose memory grows with each file that it reads */
enum { NEAR_DATUM = 16 };     /* m, within which a float holds a level to a micrometre */
enum { PEAK, PEAK_TIME, ARRIVAL, AT_COAST, FIGURES };

static const char *const FIGURE_NAMES[FIGURES] = {"peak", "peak_time", "arrival_time", "coast_amplitude"};
static const double MANY_GROWING = 0.1; /* of the members */

typedef struct {
    waveforms *waves;
    const member_table *table;
    int file_key; /* or -1 */

    shoal_model *model;
    shoal_instance *quake;
    const member *modelled; /* the row that it was made of */

    dataset file;
    float *narrowed; /* a member's levels, where floats hold them; or NULL */
    double *peaks;   /* by member and station */
    double *figure;  /* by station */
    int *growing;    /* by station: the members whose wave still grows at the end */
    bool *has_crest; /* by station: in any member */
} members_job;

shoal_status many_check(const linear_case *given, const member_table *table)
{
    const char *block = shoal_instance_format(given->self, "%s.", shoal_instance_name(given->quake));
    for (int k = 0; k < table->key_count; k++) {
        if (strncmp(table->keys[k], block, strlen(block)) != 0) {
            return shoal_refuse(given->self, NULL,
                                "%s has the column %s, and the members of a sum differ only in their earthquake; leave "
                                "it out, or run `shoal ensemble`",
                                table->path, table->keys[k]);
        }
    }
    return SHOAL_OK;
}

/* A path that is in quotes, or the like, is left to the core. */
static bool names_plain_file(const members_job *job, const member *row)
{
    const char *path = job->file_key < 0 ? NULL : row->settings[job->file_key];
    return path && strcmp(path, MEMBER_UNSETS) != 0 && !strpbrk(path, "\"'[({~\\");
}

static bool shares_model(const members_job *job, const member *row)
{
    bool shares = job->modelled && row - job->modelled < ROWS_A_MODEL && names_plain_file(job, row) &&
                  names_plain_file(job, job->modelled);
    for (int k = 0; shares && k < job->table->key_count; k++) {
        const char *own = row->settings[k];
        const char *other = job->modelled->settings[k];
        shares = k == job->file_key || (own && other ? strcmp(own, other) == 0 : own == other);
    }
    return shares;
}

static const shoal_value *file_of(const members_job *job, const member *row)
{
    const char *table = job->table->path;
    const char *path = row->settings[job->file_key];
    const int folder = *path == '/' ? 0 : (int)(basename(table) - table);
    return shoal_input_variant(job->quake, shoal_value_member(shoal_instance_options(job->quake), "file"),
                               shoal_instance_format(job->quake, "%.*s%s", folder, table, path));
}

static shoal_status sum_alone(members_job *job, const member *row)
{
    shoal_model_close(job->model);
    job->model = shoal_model_new_like(job->waves->given->self, NULL);
    job->modelled = row;
    SHOAL_TRY(case_words_apply(job->waves->given->asked, job->model));
    SHOAL_TRY(members_apply(job->table, row, job->model));
    SHOAL_TRY(linear_case_find_quake(job->model, &job->quake, NULL));
    return scenario_sum(job->waves, job->quake, NULL);
}

/* A row that is refused is tried again on its own, for a message that points to its line. */
static shoal_status sum_row(members_job *job, const member *row)
{
    const shoal_status status =
        shares_model(job, row) ? scenario_sum(job->waves, job->quake, file_of(job, row)) : SHOAL_BAD_INPUT;
    return status == SHOAL_BAD_INPUT ? sum_alone(job, row) : status;
}

static void put_levels(members_job *job, size_t index)
{
    const size_t count = (size_t)job->waves->functions->station_count * (size_t)job->waves->rows;
    if (!job->narrowed) {
        dataset_put_slab(&job->file, "eta", index, job->waves->levels, count, sizeof(double));
        return;
    }
    for (size_t k = 0; k < count; k++) {
        job->narrowed[k] = (float)job->waves->levels[k];
    }
    dataset_put_slab(&job->file, "eta", index, job->narrowed, count, sizeof(float));
}

static void put_figures(members_job *job, size_t index)
{
    const size_t stations = (size_t)job->waves->functions->station_count;
    for (size_t kind = 0; kind < FIGURES; kind++) {
        double *values = kind == PEAK ? job->peaks + index * stations : job->figure;
        for (size_t k = 0; k < stations; k++) {
            const wave_figures *own = &job->waves->figures[k];
            values[k] = (double[]){own->peak, own->peak_time, own->arrival, results_at_coast(job->waves, (int)k)}[kind];
        }
        dataset_put_slab(&job->file, FIGURE_NAMES[kind], index, values, stations, sizeof *values);
    }
}

static void note_crests(members_job *job)
{
    for (int k = 0; k < job->waves->functions->station_count; k++) {
        job->growing[k] += job->waves->figures[k].is_growing;
        job->has_crest[k] |= !results_lack_crest(job->waves, k);
    }
}

static void warn_if_cut_short(const members_job *job)
{
    int count = 0;
    int first = 0;
    for (int k = job->waves->functions->station_count - 1; k >= 0; k--) {
        if (!job->has_crest[k] || job->growing[k] > MANY_GROWING * job->table->count) {
            count++;
            first = k;
        }
    }
    if (count) {
        shoal_warn(job->waves->given->self, NULL, "%s",
                   results_describe_lack(job->waves, count, first, "in over a tenth of the members "));
    }
}

static shoal_status sum_rows(FILE *peaks, void *context)
{
    members_job *job = context;
    results_print_heading(peaks, job->waves, true);
    for (int k = 0; k < job->table->count; k++) {
        const member *row = &job->table->rows[k];
        const shoal_status status = sum_row(job, row);
        if (status != SHOAL_OK) {
            shoal_refuse(job->waves->given->self, NULL, "%s\n%s:%d: that is the member %s",
                         shoal_model_error(job->model), job->table->path, row->line, row->name);
            return status;
        }
        results_print_peaks(peaks, job->waves, row->name);
        put_levels(job, (size_t)k);
        put_figures(job, (size_t)k);
        note_crests(job);
    }
    return SHOAL_OK;
}

static void add_members(dataset *file, const member_table *table)
{
    const char **names = shoal_instance_allocate(file->self, (size_t)table->count, sizeof *names);
    double *shares = shoal_instance_allocate(file->self, (size_t)table->count, sizeof *shares);
    for (int k = 0; k < table->count; k++) {
        names[k] = table->rows[k].name;
        shares[k] = table->rows[k].share;
    }
    dataset_dimension(file, "member", (size_t)table->count);
    dataset_add(file,
                (dataset_variable){"member_name", "name of the member", NULL, NC_STRING, .dimensions = {"member"}},
                names);
    dataset_add(
        file,
        table->has_rates
            ? (dataset_variable){"member_rate", "rate of the member", "year-1", NC_DOUBLE, .dimensions = {"member"}}
            : (dataset_variable){"member_weight", "weight of the member", "1", NC_DOUBLE, .dimensions = {"member"}},
        shares);
}

static void add_figures(members_job *job, const char *time_unit)
{
    const dataset_variable kinds[FIGURES] = {
        {FIGURE_NAMES[PEAK], "highest level", "m", NC_DOUBLE, .dimensions = {"member", "station"}},
        {FIGURE_NAMES[PEAK_TIME], "time of the highest level", time_unit, NC_DOUBLE,
         .dimensions = {"member", "station"}},
        {FIGURE_NAMES[ARRIVAL], "time of the wave's arrival", time_unit, NC_DOUBLE,
         .dimensions = {"member", "station"}},
        {FIGURE_NAMES[AT_COAST], "amplitude of a forecast point at the coast", "m", NC_DOUBLE,
         .dimensions = {"member", "station"}}};
    for (size_t k = 0; k < FIGURES; k++) {
        dataset_text(&job->file, dataset_add_slabs(&job->file, kinds[k]), "coordinates",
                     "member_name " STATION_COORDINATES);
    }
}

static shoal_status write_all(members_job *job, const char *folder)
{
    const waveforms *waves = job->waves;
    shoal_instance *self = waves->given->self;
    add_members(&job->file, job->table);
    functions_add_stations(&job->file, waves->functions);
    const char *time_unit =
        dataset_add_time(&job->file, waves->rows, waves->every, shoal_clock_date(waves->given->handle));
    const nc_type type = fabsf(shoal_water_find(waves->given->handle)->sea_level) < NEAR_DATUM ? NC_FLOAT : NC_DOUBLE;
    job->narrowed = type == NC_FLOAT
                        ? shoal_instance_allocate(self, (size_t)waves->functions->station_count * (size_t)waves->rows,
                                                  sizeof(float))
                        : NULL;
    const int levels = dataset_add_slabs(&job->file, (dataset_variable){"eta", "water surface elevation", "m", type,
                                                                        .dimensions = {"member", "station", "time"}});
    dataset_text(&job->file, levels, "standard_name", "water_surface_height_above_reference_datum");
    dataset_text(&job->file, levels, "coordinates", "member_name " STATION_COORDINATES);
    add_figures(job, time_unit);
    SHOAL_TRY(whole_file_print(self, shoal_instance_format(self, "%s/" PEAKS_FILE, folder), sum_rows, job));
    warn_if_cut_short(job);
    return hazard_write(waves, job->table, job->peaks, folder);
}

shoal_status many_sum(waveforms *waves, const member_table *table, const char *folder)
{
    shoal_instance *self = waves->given->self;
    members_job job = {waves, table, .file_key = -1};
    for (int k = 0; k < table->key_count; k++) {
        job.file_key = strcmp(table->keys[k], FILE_KEY) == 0 ? k : job.file_key;
    }
    const size_t stations = (size_t)waves->functions->station_count;
    job.figure = shoal_instance_allocate(self, stations, sizeof *job.figure);
    job.growing = shoal_instance_allocate(self, stations, sizeof *job.growing);
    job.has_crest = shoal_instance_allocate(self, stations, sizeof *job.has_crest);
    job.peaks = calloc((size_t)table->count * stations, sizeof *job.peaks);
    if (!job.peaks) {
        return shoal_fail(self, "out of memory");
    }
    job.file = dataset_begin(self, shoal_instance_format(self, "%s/" MEMBERS_FILE, folder), "Sums of Green's functions",
                             GAPS_ARE_NAN);
    const shoal_status status = shoal_draft_finish(job.file.draft, write_all(&job, folder));
    shoal_model_close(job.model);
    free(job.peaks);
    return status;
}
