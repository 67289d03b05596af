/* An ensemble's page: its failures, its map, its stations, and the members that matter most. */
#include "ensemble.h"
#include "command/lib/result_names.h"
#include "survey.h"

enum { MOST_FAILURES = 100, MOST_MEMBERS = 10, MOST_NOTES = 6 };

typedef struct {
    const char *const *names, *const *statuses;
    const double *shares;
    int64_t count;
    double total;
} member_list;

static shoal_status read_members(const report *sheet, member_list *all)
{
    int64_t statuses = 0;
    all->names = shoal_result_texts(sheet->maxima, "member_name", &all->count);
    all->statuses = shoal_result_texts(sheet->maxima, "member_status", &statuses);
    all->shares = numbers_of(sheet, share_name(sheet, "member_"), all->count);
    if (!all->names || !all->shares || statuses != all->count) {
        return refuse_ensemble(sheet);
    }
    for (int64_t k = 0; k < all->count; k++) {
        all->total += all->shares[k];
    }
    return SHOAL_OK;
}

static json_t *load_json(const report *sheet, const char *name)
{
    const char *path = report_path(sheet, name);
    return path ? json_read_file(path) : NULL;
}

/* From ensemble.json, which is the sheet's run here. */
static void put_failures(const report *sheet)
{
    const json_t *failures = json_object_get(sheet->run, "failures");
    const char *sentence = shoal_result_attribute(sheet->maxima, NULL, "failures");
    if (!sentence && json_array_size(failures) == 0) {
        return;
    }
    fputs("<div class='warning'><b>", sheet->out);
    page_text(sheet->out, sentence ? sentence : "Members failed");
    fputs(".</b><details><summary>Which, and why</summary><ul>", sheet->out);
    for (size_t k = 0; k < json_array_size(failures) && k < MOST_FAILURES; k++) {
        fputs("<li>", sheet->out);
        page_text(sheet->out, text_in(json_array_get(failures, k), "name"));
        fputs(": ", sheet->out);
        page_text(sheet->out, text_in(json_array_get(failures, k), "text"));
        fputs("</li>\n", sheet->out);
    }
    if (json_array_size(failures) == 0) {
        page_text(sheet->out, shoal_result_attribute(sheet->maxima, NULL, "failed_members"));
    }
    fprintf(sheet->out, "%s</ul></details></div>\n",
            json_array_size(failures) > MOST_FAILURES ? "<li>… ensemble.json has more</li>" : "");
}

static void put_cut_short(const report *sheet)
{
    const char *sentence = shoal_result_attribute(sheet->maxima, NULL, "cut_short");
    if (sentence) {
        fputs("<p class='warning'><b>", sheet->out);
        page_text(sheet->out, sentence);
        fputs(".</b></p>\n", sheet->out);
    }
}

static void put_outcome(const report *sheet, const member_list *all)
{
    double rarest = all->total;
    for (int64_t k = 0; k < all->count; k++) {
        rarest = all->shares[k] > 0 ? fmin(rarest, all->shares[k]) : rarest;
    }
    fprintf(sheet->out, "<p class='note'>An ensemble of %lld member%s, by ", (long long)all->count,
            all->count == 1 ? "" : "s");
    page_text(sheet->out, shoal_result_attribute(sheet->maxima, NULL, "source"));
    if (has_rates(sheet->maxima)) {
        fprintf(sheet->out, ". Their rates add up to %.4g a year, and support return periods from %.0f to %.0f years",
                all->total, 1 / all->total, 1 / rarest);
    }
    fputs(". Levels are in the relief's datum.</p>\n", sheet->out);
}

/* A column of the table of members. */
typedef struct {
    const char *title;
    const double *numbers;
    const char *const *texts;
} note_column;

static int find_notes(const report *sheet, int64_t members, note_column *notes)
{
    int count = 0;
    const char *name = NULL;
    for (int k = 0; count < MOST_NOTES && (name = shoal_result_variable(sheet->maxima, k)); k++) {
        if (strncmp(name, "note_", strlen("note_")) == 0) {
            int64_t texts = 0;
            notes[count] = (note_column){name + strlen("note_"), numbers_of(sheet, name, members),
                                         shoal_result_texts(sheet->maxima, name, &texts)};
            count += notes[count].numbers || texts == members;
        }
    }
    return count;
}

/* Each member's part of the cells in which any is the worst. */
static shoal_status count_worst(const report *sheet, const char *field, int64_t members, double *parts)
{
    const shoal_result_layout *layout = shoal_result_describe(sheet->maxima);
    float *row = shoal_instance_allocate(sheet->self, (size_t)layout->x.cells + 1, sizeof *row);
    double cells = 0;
    for (int64_t j = 0; j < layout->y.cells; j++) {
        SHOAL_TRY(shoal_result_read(sheet->maxima, field, 0, (shoal_window){0, j, layout->x.cells, 1}, row));
        for (int64_t i = 0; i < layout->x.cells; i++) {
            if (row[i] >= 0 && row[i] < (float)members) {
                parts[(int64_t)row[i]]++;
                cells++;
            }
        }
    }
    for (int64_t k = 0; k < members; k++) {
        parts[k] /= fmax(cells, 1);
    }
    return SHOAL_OK;
}

/* The member with the greatest part after `before`, or -1. Equal ones keep their order. */
static int64_t next_greatest(const double *parts, int64_t count, int64_t before)
{
    int64_t best = -1;
    for (int64_t k = 0; k < count; k++) {
        const bool is_left = before < 0 || parts[k] < parts[before] || (parts[k] == parts[before] && k > before);
        best = is_left && parts[k] > (best < 0 ? 0 : parts[best]) ? k : best;
    }
    return best;
}

static void put_member(FILE *out, const member_list *all, int64_t at, const note_column *notes, int note_count)
{
    fputs("<tr><td>", out);
    page_text(out, all->names[at]);
    fprintf(out, "%s</td><td>%.3g</td>", strcmp(all->statuses[at], "failed") == 0 ? " <b>(failed)</b>" : "",
            all->shares[at]);
    for (const note_column *note = notes; note < notes + note_count; note++) {
        fputs("<td>", out);
        if (!note->numbers) {
            page_text(out, note->texts[at]);
        } else if (!isnan(note->numbers[at])) {
            fprintf(out, "%.6g", note->numbers[at]);
        }
        fputs("</td>", out);
    }
}

static void put_ranking(const report *sheet, const member_list *all, const double *parts, const char *sentence)
{
    note_column notes[MOST_NOTES];
    int64_t at = parts ? next_greatest(parts, all->count, -1) : -1;
    if (at < 0) {
        return;
    }
    const int note_count = find_notes(sheet, all->count, notes);
    fprintf(sheet->out, "<p>%s</p>\n<table><tr><th>Member</th><th>%s</th>", sentence, share_label(sheet));
    for (int k = 0; k < note_count; k++) {
        fputs("<th>", sheet->out);
        page_text(sheet->out, notes[k].title);
        fputs("</th>", sheet->out);
    }
    fputs("<th>part</th></tr>\n", sheet->out);
    for (int k = 0; k < MOST_MEMBERS && at >= 0; k++, at = next_greatest(parts, all->count, at)) {
        put_member(sheet->out, all, at, notes, note_count);
        fprintf(sheet->out, "<td>%.3g%%</td></tr>\n", 100 * parts[at]);
    }
    fputs("</table>\n", sheet->out);
}

static shoal_status put_rankings(const report *sheet, const member_list *all)
{
    put_ranking(sheet, all, numbers_of(sheet, "member_contribution", all->count),
                "At the stations, by their part in reaching the level of the rarest return period or percentile:");
    if (shoal_result_has(sheet->maxima, "worst_level_member")) {
        double *parts = shoal_instance_allocate(sheet->self, (size_t)all->count, sizeof *parts);
        SHOAL_TRY(count_worst(sheet, "worst_level_member", all->count, parts));
        put_ranking(sheet, all, parts, "By the part of the root grid in which they are the worst case:");
    }
    return SHOAL_OK;
}

/* The first finished member's run.json stands for the ensemble, but for its storm and its date. */
static shoal_status adopt_run(report *sheet, const member_list *all)
{
    int64_t first = 0;
    while (first + 1 < all->count && strcmp(all->statuses[first], "failed") == 0) {
        first++;
    }
    sheet->run = load_json(sheet, shoal_instance_format(sheet->self, "members/%s/run.json", all->names[first]));
    if (!json_is_object(sheet->run)) {
        json_decref(sheet->run);
        sheet->run = json_object();
    }
    json_t *files = json_array();
    for (const char **name = result_files(sheet->self, sheet->folder, "ensemble"); *name; name++) {
        json_array_append_new(files, json_string(*name));
    }
    json_object_set_new(sheet->run, "files", files);
    json_object_del(sheet->run, "sources");
    json_object_del(sheet->run, "start");
    const scene member = scene_of_run(sheet->run);
    sheet->flood = scene_of_ensemble(SCENE_WORST);
    sheet->flood.film = member.film;
    sheet->flood.sea_level = member.sea_level;
    return report_take_arrivals(sheet);
}

shoal_status report_open_ensemble(report *sheet)
{
    const char *path = report_path(sheet, "ensemble.nc");
    member_list all = {0};
    if (!path) {
        return SHOAL_OK;
    }
    SHOAL_TRY(shoal_result_open(sheet->self, NULL, path, &sheet->maxima));
    SHOAL_TRY(read_members(sheet, &all));
    return adopt_run(sheet, &all);
}

static void put_troubles(report sheet)
{
    sheet.run = load_json(&sheet, "ensemble.json");
    put_failures(&sheet);
    put_cut_short(&sheet);
    report_warnings(&sheet);
    json_decref(sheet.run);
}

/* Their members each have their own settings, so those are not compared. */
static shoal_status put_comparison(const report *sheet, const survey *found)
{
    report other = *sheet->other;
    other.out = sheet->out;
    member_list all = {0};
    SHOAL_TRY(read_members(&other, &all));
    report_against(sheet);
    put_outcome(&other, &all);
    put_troubles(other);
    return report_compare_figures(sheet, found);
}

shoal_status report_ensemble(const report *sheet)
{
    put_troubles(*sheet);
    if (!sheet->maxima) {
        fputs("<p class='warning'>This ensemble has no results yet. They are written once all its members have run; "
              "give the same command again to go on.</p>\n",
              sheet->out);
        return SHOAL_OK;
    }
    member_list all = {0};
    SHOAL_TRY(read_members(sheet, &all));
    put_outcome(sheet, &all);
    survey found;
    SHOAL_TRY(survey_take(sheet, &found));
    SHOAL_TRY(report_overview(sheet, &found, report_hazard_maps, report_hazard_levels));
    if (sheet->other) {
        SHOAL_TRY(put_comparison(sheet, &found));
    }
    SHOAL_TRY(report_hazard_curves(sheet));
    page_fold(sheet->out, "The members that matter most", false);
    SHOAL_TRY(put_rankings(sheet, &all));
    fputs("</details>\n", sheet->out);
    return SHOAL_OK;
}
