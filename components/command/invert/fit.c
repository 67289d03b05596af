/* The slips m >= 0 that minimise
 *
 *     s = |W (G m - d)|^2 + lambda m'Rm,
 *
 * with the records d, their weights W, the functions G at their times, and the roughness R. Of n unknowns and N
 * independent readings, lambda minimises Akaike's Bayesian information criterion,
 *
 *     ABIC = N log s + log det(G'W'WG + lambda R) - n log lambda.
 *
 * What a model leaves of a record is no white noise, so N is less than the readings by the residuals' correlation.
 * Where the model is poor N is so small that ABIC would smooth a plain wave away, so its choice is bounded. */
#include "invert.h"
#include "nnls.h"

#include <string.h>

enum { SMOOTHINGS = 25, ROUNDS = 4 };
enum { SMOOTHEST_CHOICE = 12 }; /* of the smoothings: 0.3 */

static const double MOST_SMOOTHING = 30, LEAST_SMOOTHING = 0.003;
static const double MODEL_ERROR = 0.2; /* of a record's RMS */
static const double SIGNIFICANT = 2;   /* standard errors */

/* ---- The equations ---- */

typedef struct {
    const inversion *job;
    ptrdiff_t count, rows;
    double *design;    /* WG, by unknown and row */
    double *data;      /* Wd */
    double *gram;      /* G'W'WG */
    double *right;     /* G'W'Wd */
    double *roughness; /* scaled to the trace of `gram` */
    bool *is_held;     /* at 0 */
    double *matrix, *room, *residuals;
} equations;

/* A buoy reads a pressure, which does not change as the bed lifts the water. */
static double unit_reading(const greens_functions *all, int function, int station, const time_stencil *at)
{
    const float *series = functions_series(all, function, station);
    return time_stencil_apply(at, series) - series[0];
}

/* The greater a wave, the greater a model's error. So a near buoy does not drown the others. */
static double error_of(const buoy *one)
{
    double squares = 0;
    double weights = 0;
    for (int k = 0; k < one->fitted; k++) {
        squares += one->weights[k] * one->readings[k].value * one->readings[k].value;
        weights += one->weights[k];
    }
    return hypot(one->noise, MODEL_ERROR * sqrt(squares / weights));
}

static void fill_rows(equations *system)
{
    const inversion *job = system->job;
    ptrdiff_t row = 0;
    for (int station = 0; station < job->functions.station_count; station++) {
        const buoy *one = &job->buoys[station];
        const double error = error_of(one);
        for (int k = 0; k < one->fitted; k++, row++) {
            const time_stencil at = time_stencil_at(&job->functions, reading_time(job, one, k));
            const double weight = sqrt(one->weights[k]) / error;
            system->data[row] = weight * one->readings[k].value;
            for (ptrdiff_t n = 0; n < system->count; n++) {
                system->design[n * system->rows + row] =
                    weight * unit_reading(&job->functions, job->heard[n], station, &at);
            }
        }
    }
}

static double product(const double *one, const double *other, ptrdiff_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (ptrdiff_t k = 0; k < count; k++) {
        sum += one[k] * other[k];
    }
    return sum;
}

static shoal_status multiply_row(void *context, int64_t n)
{
    const equations *system = context;
    const double *column = system->design + n * system->rows;
    system->right[n] = product(column, system->data, system->rows);
    for (ptrdiff_t k = 0; k <= n; k++) {
        system->gram[n * system->count + k] = system->gram[k * system->count + n] =
            product(column, system->design + k * system->rows, system->rows);
    }
    return SHOAL_OK;
}

static double trace(const double *matrix, ptrdiff_t count)
{
    double sum = 0;
    for (ptrdiff_t k = 0; k < count; k++) {
        sum += matrix[k * count + k];
    }
    return sum;
}

static double *numbers(const inversion *job, ptrdiff_t count)
{
    return shoal_instance_allocate(job->given.self, (size_t)count, sizeof(double));
}

static shoal_status set_up(const inversion *job, equations *system)
{
    const ptrdiff_t count = job->unknowns;
    const ptrdiff_t rows = job->fitted;
    *system = (equations){job,
                          count,
                          rows,
                          .design = numbers(job, count * rows),
                          .data = numbers(job, rows),
                          .gram = numbers(job, count * count),
                          .right = numbers(job, count),
                          .roughness = roughness_matrix(job),
                          .is_held = shoal_instance_allocate(job->given.self, (size_t)count, sizeof(bool)),
                          .matrix = numbers(job, count * count),
                          .room = numbers(job, count * (count + 2)),
                          .residuals = numbers(job, rows)};
    fill_rows(system);
    SHOAL_TRY(shoal_parallel_for(job->given.self, count, multiply_row, system));
    const double scale = trace(system->gram, count) / trace(system->roughness, count);
    for (ptrdiff_t k = 0; k < count * count; k++) {
        system->roughness[k] *= scale;
    }
    return SHOAL_OK;
}

/* ---- One smoothing ---- */

typedef struct {
    double smoothing; /* the root of lambda */
    double *slips;
    double misfit, objective; /* the first term of s, and all of it */
    double complexity;        /* the terms of ABIC without s */
    double independent;       /* N, as its residuals tell it */
} candidate;

static void find_residuals(const equations *system, const double *slips)
{
    memcpy(system->residuals, system->data, (size_t)system->rows * sizeof *system->residuals);
    for (ptrdiff_t n = 0; n < system->count; n++) {
        for (ptrdiff_t row = 0; slips[n] > 0 && row < system->rows; row++) {
            system->residuals[row] -= slips[n] * system->design[n * system->rows + row];
        }
    }
}

/* As for a first-order autoregression, of each record's residuals. */
static double count_independent(const equations *system)
{
    const double *residuals = system->residuals;
    double count = 0;
    for (const buoy *one = system->job->buoys; one < system->job->buoys + system->job->functions.station_count; one++) {
        if (one->fitted) {
            const double correlation = fmax(
                product(residuals, residuals + 1, one->fitted - 1) / product(residuals, residuals, one->fitted), 0);
            count += fmax(one->fitted * (1 - correlation) / (1 + correlation), 1);
        }
        residuals += one->fitted;
    }
    return count;
}

/* Its slips are the first guess. */
static bool try_smoothing(const equations *system, candidate *tried)
{
    const ptrdiff_t count = system->count;
    const double lambda = tried->smoothing * tried->smoothing;
    const nnls_problem problem = {(int)count, system->matrix, system->right, system->room, system->is_held};
    for (ptrdiff_t k = 0; k < count * count; k++) {
        system->matrix[k] = system->gram[k] + lambda * system->roughness[k];
    }
    tried->complexity = nnls_log_determinant(&problem) - (double)count * log(lambda);
    if (isnan(tried->complexity) || !nnls_solve(&problem, tried->slips)) {
        return false;
    }
    find_residuals(system, tried->slips);
    tried->objective = tried->misfit = product(system->residuals, system->residuals, system->rows);
    for (ptrdiff_t n = 0; n < count; n++) {
        tried->objective += lambda * tried->slips[n] * product(system->roughness + n * count, tried->slips, count);
    }
    tried->independent = count_independent(system);
    return true;
}

/* ---- The choice ---- */

static candidate *least_abic(candidate *all, int count, double independent)
{
    candidate *best = all;
    for (candidate *one = all + 1; one < all + count; one++) {
        const double gain = independent * log(best->objective / one->objective) + best->complexity - one->complexity;
        best = gain > 0 ? one : best;
    }
    return best;
}

/* From the smoothest down, each starting from the last. Returns how many could be solved. */
static int try_all(const equations *system, double given, candidate *all)
{
    const double least = isnan(given) ? LEAST_SMOOTHING : given;
    const double most = fmax(MOST_SMOOTHING, least);
    for (int k = 0; k < SMOOTHINGS; k++) {
        all[k] = (candidate){least * pow(most / least, 1 - k / (SMOOTHINGS - 1.0)),
                             .slips = numbers(system->job, system->count)};
        if (k > 0) {
            memcpy(all[k].slips, all[k - 1].slips, (size_t)system->count * sizeof(double));
        }
        if (!try_smoothing(system, &all[k])) {
            return k;
        }
    }
    return SMOOTHINGS;
}

/* The weighted squares of the waves that the slip around an unknown makes. */
static double patch_signal(const equations *system, const double *slips, ptrdiff_t middle)
{
    double *patch = system->room;
    double signal = 0;
    for (ptrdiff_t n = 0; n < system->count; n++) {
        patch[n] = slips[n] > 0 && roughness_in_patch(system->job, (int)middle, (int)n) ? slips[n] : 0;
    }
    for (ptrdiff_t n = 0; n < system->count; n++) {
        signal += patch[n] > 0 ? patch[n] * product(system->gram + n * system->count, patch, system->count) : 0;
    }
    return signal;
}

/* Noise can only add slip, and would raise the moment of a small earthquake. So slip is held at 0 where the waves of
 * its whole patch are within the noise. */
static bool drop_insignificant(const equations *system, candidate *fit)
{
    bool has_dropped = true;
    for (int round = 0; has_dropped && round < ROUNDS; round++) {
        const double least = SIGNIFICANT * SIGNIFICANT * fit->objective / (double)system->rows;
        has_dropped = false;
        for (ptrdiff_t n = 0; n < system->count; n++) {
            if (fit->slips[n] > 0 && patch_signal(system, fit->slips, n) < least) {
                system->is_held[n] = has_dropped = true;
            }
        }
        if (has_dropped && !try_smoothing(system, fit)) {
            return false;
        }
    }
    return true;
}

static void predict(const inversion *job, int station)
{
    buoy *one = &job->buoys[station];
    one->predicted = numbers(job, one->count + 1);
    double left = 0;
    double whole = 0;
    for (int k = 0; k < one->count; k++) {
        const time_stencil at = time_stencil_at(&job->functions, reading_time(job, one, k));
        for (int n = 0; n < job->unknowns; n++) {
            one->predicted[k] += job->slips[job->heard[n]] * unit_reading(&job->functions, job->heard[n], station, &at);
        }
        const double weight = k < one->compared ? one->weights[k] : 0;
        left += weight * pow(one->predicted[k] - one->readings[k].value, 2);
        whole += weight * pow(one->readings[k].value, 2);
    }
    one->misfit = sqrt(left / whole);
}

shoal_status fit_slips(inversion *job)
{
    const shoal_value *given = shoal_value_member(shoal_instance_options(job->given.self), "smoothing");
    equations system;
    candidate all[SMOOTHINGS];
    SHOAL_TRY(set_up(job, &system));
    const int solved = try_all(&system, shoal_value_number(given, NULL), all);
    const bool is_solved = given ? solved == SMOOTHINGS : solved > SMOOTHEST_CHOICE;
    candidate *best = all + (is_solved ? solved - 1 : 0);
    for (int round = 0; is_solved && !given && round < ROUNDS; round++) {
        best = least_abic(all + SMOOTHEST_CHOICE, solved - SMOOTHEST_CHOICE, best->independent);
    }
    if (!is_solved || !drop_insignificant(&system, best)) {
        return shoal_refuse(job->given.self, given,
                            "the fit is singular; raise invert.smoothing, or lower invert.length");
    }
    job->smoothing = best->smoothing;
    job->is_at_limit = !given && best == all + solved - 1;
    job->explained = fmax(1 - best->misfit / product(system.data, system.data, system.rows), 0);
    job->slips = numbers(job, functions_count(&job->functions));
    for (int n = 0; n < job->unknowns; n++) {
        job->slips[job->heard[n]] = best->slips[n];
    }
    for (int station = 0; station < job->functions.station_count; station++) {
        predict(job, station);
    }
    return SHOAL_OK;
}
