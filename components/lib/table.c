#include "lib/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SURVEYED = 500, ABOVE = 3, BELOW = 3 }; /* lines: for the separator, and around the first row of data */

static const char SEPARATORS[] = ";\t, "; /* by preference */

/* A spreadsheet's errors start with # too. */
static bool is_comment(const char *line)
{
    line += strspn(line, " \t");
    const size_t capitals = *line == '#' ? strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    return *line == '%' || (*line == '#' && strncmp(line, "#N/A", 4) != 0 && !(capitals && line[capitals + 1] == '!'));
}

static void choose_separator(table *from)
{
    int most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        int fitting = 0;
        from->file.place = (text_place){0};
        const char *line = NULL;
        for (int seen = 0; seen < SURVEYED && (line = text_line(&from->file)); seen += !is_comment(line)) {
            row_cut(&from->row, is_comment(line) ? "" : line, *separator);
            fitting += row_is_data(&from->row, from->least_numbers);
        }
        if (fitting > most) {
            most = fitting;
            from->separator = *separator;
        }
    }
    from->file.place = (text_place){0};
}

/* A line with words and numbers is a title if a header follows, or rows of another shape with no word in them. */
static bool is_title(table *from)
{
    const text_place start = from->file.place;
    const int count = from->row.count;
    bool title = false;
    const char *line = NULL;
    for (int k = 0; k < BELOW && !title && (line = text_line(&from->file)); k++) {
        row_cut(&from->row, line, from->separator);
        const int numbers = row_count_numbers(&from->row);
        title = !is_comment(line) && from->row.count >= 2 &&
                (numbers == 0 || (numbers == from->row.count && numbers != count));
    }
    from->file.place = start;
    return title;
}

/* `names` is the count of fields in the line before, if none was a number. A row beneath such a header is data even if
 * it is spoilt, so that it is refused and not passed over. */
static bool starts_data(table *from, const char *line, int *names)
{
    double ignored = 0;
    row_cut(&from->row, is_comment(line) ? "" : line, from->separator);
    const int numbers = row_count_numbers(&from->row);
    const bool beneath_header = numbers > 0 && from->row.count == *names;
    *names = numbers ? 0 : from->row.count;
    row_drop_empty(&from->row);
    if (beneath_header) {
        return !is_title(from);
    }
    if (from->row.count < 2 || (numbers < from->least_numbers && !text_number(from->row.fields[0], &ignored))) {
        return false;
    }
    return numbers == from->row.count || !is_title(from);
}

/* Between blanks, a name may be several words: those in brackets join the one before, or wide gaps part them. */
static void mark_gaps(char *line, size_t least_gap)
{
    int depth = 0;
    for (char *at = line; *at; at++) {
        const size_t gap = strspn(at, " \t");
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (gap && depth <= 0 && at[gap] != '(' && at[gap] != '[' && (gap >= least_gap || memchr(at, '\t', gap))) {
            memset(at, '\t', gap);
        }
        at += gap ? gap - 1 : 0;
    }
}

/* Cuts the line at a place so that it has a field for each column, if it can be. */
static bool cut_header(table *from, text_place place, int columns)
{
    const char ways[] = {from->separator, 1, 2, ',', ';'}; /* a small number is the least gap between names */
    for (size_t k = from->separator == ' '; k < sizeof ways; k++) {
        from->file.place = place;
        char *line = text_line(&from->file);
        line += is_comment(line) ? strspn(line, "#% \t") : 0;
        if (ways[k] <= 2) {
            mark_gaps(line, (size_t)ways[k]);
        }
        row_cut(&from->row, line, (char)(ways[k] <= 2 ? '\t' : ways[k]));
        if (ways[k] <= 2 || (ways[k] == '\t' && *line != '\t')) {
            row_drop_empty(&from->row);
        }
        if (from->row.count == columns || (k == 0 && from->row.count > columns)) {
            return row_count_numbers(&from->row) < from->row.count;
        }
    }
    return false;
}

static void name_columns(table *from)
{
    from->named = true;
    from->count = from->row.count;
    for (int k = 0; k < from->count; k++) {
        char unit[sizeof from->columns->unit];
        memcpy(unit, from->columns[k].unit, sizeof unit);
        table_column_name(&from->columns[k], from->row.fields[k]);
        if (*unit) {
            memcpy(from->columns[k].unit, unit, sizeof unit);
        }
    }
}

/* Takes the row's fields as units, if they look like them. */
static bool take_units(table *from)
{
    int known = 0;
    table_column units[MOST_COLUMNS];
    for (int k = 0; k < from->row.count; k++) {
        char bracketed[sizeof units->typed];
        snprintf(bracketed, sizeof bracketed, "(%s", from->row.fields[k] + strspn(from->row.fields[k], "(["));
        table_column_name(&units[k], bracketed);
        known += text_is_among(units[k].unit, "s sec seconds min minutes hr hours m meters metres cm mm km ft deg");
    }
    for (int k = 0; known >= 2 && k < from->row.count; k++) {
        memcpy(from->columns[k].unit, units[k].unit, sizeof units->unit);
    }
    return known >= 2;
}

/* `above` holds the places of the lines before the data, the nearest first. */
static void read_header(table *from, const text_place *above, int lines)
{
    const int columns = from->count;
    for (int k = 0; k < lines; k++) {
        if (cut_header(from, above[k], columns) && !take_units(from)) {
            name_columns(from);
            return;
        }
    }
    from->file.place = *above;
    if (lines && !*from->columns->unit && strpbrk(text_line(&from->file), "([")) {
        shoal_warn(from->file.self, from->file.option,
                   "%s:%lld: this line does not name %d columns, so any units in it are not used; if it is the "
                   "header, separate its names as the rows are",
                   from->file.path, (long long)from->file.place.line, columns);
    }
}

static shoal_status find_data(table *from)
{
    text_place above[ABOVE] = {{0}};
    int lines = 0;
    int names = 0;
    choose_separator(from);
    text_place start = from->file.place;
    for (const char *line = NULL; from->separator && (line = text_line(&from->file)); start = from->file.place) {
        if (!line[strspn(line, "-=#%,; \t")]) {
            continue;
        }
        if (starts_data(from, line, &names)) {
            from->file.place = start;
            row_cut(&from->row, text_line(&from->file), from->separator);
            if (from->separator == '\t') {
                row_drop_empty(&from->row);
            }
            from->count = from->row.count;
            read_header(from, above, lines);
            from->file.place = start;
            return SHOAL_OK;
        }
        memmove(above + 1, above, sizeof above - sizeof *above);
        above[0] = start;
        lines += lines < ABOVE;
    }
    from->file.place.line = 0;
    return text_refuse(&from->file,
                       "no row has two plain numbers; save a table with commas, semicolons, tabs or blanks "
                       "between its columns, times in seconds, and angles in decimal degrees");
}

shoal_status table_read(shoal_instance *self, table_request request, table_reader *use, void *context)
{
    table *from = calloc(1, sizeof *from);
    if (!from) {
        return shoal_fail(self, "out of memory");
    }
    from->least_numbers = request.least_numbers;
    shoal_status status = text_open(self, request.option, request.path, request.most_mebibytes, &from->file);
    status = status == SHOAL_OK ? find_data(from) : status;
    status = status == SHOAL_OK ? use(from, context) : status;
    text_close(&from->file);
    free(from);
    return status;
}

bool table_next(table *from, shoal_status *status)
{
    for (const char *line = NULL; *status == SHOAL_OK && (line = text_line(&from->file));) {
        table_row *row = &from->row;
        row_cut(row, is_comment(line) ? "" : line, from->separator);
        if (from->separator == '\t' && row->count > from->count) { /* tabs that only align */
            row_drop_empty(row);
        }
        if (row->fault) {
            *status = text_refuse(&from->file, "this row %s", row->fault);
        } else if (row->count > from->count) {
            *status = text_refuse(&from->file,
                                  "this row has %d fields, and the table %d columns; quote a field that holds the "
                                  "separator, and write numbers without any",
                                  row->count, from->count);
        } else if (row->count) {
            return true;
        }
    }
    return false;
}

const char *table_text(const table *from, int column)
{
    return column >= 0 && column < from->row.count ? from->row.fields[column] : "";
}

shoal_status table_number(table *from, int column, double *value)
{
    const char *text = table_text(from, column);
    if (!text_number(text, value)) {
        *value = NAN;
        return !*text || text_is_among(text, "- -- na n/a #n/a null")
                   ? SHOAL_OK
                   : text_refuse(&from->file, "\"%.40s\" in column %d is no number; write a plain one, as in -1234.5",
                                 text, column + 1);
    }
    from->has_points |= strchr(text, '.') != NULL;
    from->has_commas |= strchr(text, ',') != NULL;
    return from->has_points && from->has_commas
               ? text_refuse(&from->file,
                             "with \"%.40s\", the numbers have both points and commas; use one for decimals, and no "
                             "separator of thousands",
                             text)
               : SHOAL_OK;
}

shoal_status table_need(table *from, int column, double *value)
{
    SHOAL_TRY(table_number(from, column, value));
    return isnan(*value) ? text_refuse(&from->file, "column %d has no value; fill it in, or remove the row", column + 1)
                         : SHOAL_OK;
}
