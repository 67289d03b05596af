/* Finds where a table's data begin, and the header above them. */
#include "lib/table.h"

#include <stdio.h>
#include <string.h>

enum { SURVEYED = 500, ABOVE = 3, BELOW = 3 }; /* lines: for the separator, and around the first row of data */

static const char SEPARATORS[] = ";\t, "; /* by preference */

static void choose_separator(table *from)
{
    int most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        int fitting = 0;
        from->file.place = (text_place){0};
        const char *line = NULL;
        for (int seen = 0; seen < SURVEYED && (line = text_line(&from->file)); seen += !row_is_comment(line)) {
            row_cut(&from->row, row_is_comment(line) ? "" : line, *separator);
            fitting += row_is_data(&from->row, from->least_numbers);
        }
        if (fitting > most) {
            most = fitting;
            from->separator = *separator;
        }
    }
    from->file.place = (text_place){0};
}

typedef struct {
    int fields, numbers, words;
    bool starts_with_number;
} row_shape;

static row_shape shape_of(table *from, const char *line)
{
    row_cut(&from->row, row_is_comment(line) ? "" : line, from->separator);
    const int fields = from->row.count;
    row_drop_empty(&from->row);
    const int numbers = row_count_numbers(&from->row);
    return (row_shape){fields, numbers, from->row.count - numbers,
                       fields && text_number(from->row.fields[0], &(double){0})};
}

/* A line with numbers is data, even if it is spoilt, unless it has words too and a header follows it; or it starts with
 * a word, has no header above it, and plain numbers follow. */
static bool starts_data(table *from, row_shape line, row_shape above)
{
    const bool beneath_header = above.numbers == 0 && above.words >= 2 &&
                                (from->separator == ' ' ? above.fields == line.fields : above.fields >= line.fields);
    if (!(beneath_header && line.numbers) && line.numbers < from->least_numbers &&
        !(line.starts_with_number && line.fields > 1)) {
        return false;
    }
    const text_place start = from->file.place;
    bool title = false;
    const char *text = NULL;
    for (int k = 0; line.words && k < BELOW && (text = text_line(&from->file)); k++) {
        const row_shape below = shape_of(from, text);
        title |=
            below.numbers == 0 ? below.words >= 2 : below.words == 0 && !beneath_header && !line.starts_with_number;
    }
    from->file.place = start;
    return !title;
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
        line += row_is_comment(line) ? strspn(line, "#% \t") : 0;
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
        known += table_is_unit(units[k].unit);
    }
    for (int k = 0; known >= 2 && k < from->row.count; k++) {
        memcpy(from->columns[k].unit, units[k].unit, sizeof units->unit);
    }
    return known >= 2;
}

/* The USGS's files have a row of widths and types, such as "5s" and "14n", under their header. */
static bool holds_formats(const table_row *row)
{
    bool all = true;
    for (int k = 0; k < row->count; k++) {
        const size_t digits = strspn(row->fields[k], "0123456789");
        all &= digits && text_is_among(row->fields[k] + digits, "s d n");
    }
    return all;
}

/* `above` holds the places of the lines before the data, the nearest first. Returns how many of them lie between the
 * header and the data and are no row of units, or -1 if there is no header. */
static int read_header(table *from, const text_place *above, int lines, int columns)
{
    int strays = 0;
    for (int k = 0; k < lines; k++) {
        const bool fits = cut_header(from, above[k], columns);
        if (fits && !holds_formats(&from->row) && !take_units(from)) {
            name_columns(from);
            return strays;
        }
        strays += !fits;
    }
    return -1;
}

static void begin_data(table *from, text_place start, const text_place *above, int lines)
{
    from->file.place = start;
    const row_shape first = shape_of(from, text_line(&from->file));
    const int filled = first.numbers + first.words;
    from->count = from->separator == '\t' ? filled : first.fields;
    from->count = from->count < 2 ? 2 : from->count;
    const int strays = read_header(from, above, lines, from->count);
    from->file.place = *above;
    if (strays < 0 && lines && !*from->columns->unit && strpbrk(text_line(&from->file), "([")) {
        shoal_warn(from->file.self, from->file.option,
                   "%s:%lld: this line does not name %d columns, so any units in it are not used; if it is the "
                   "header, separate its names as the rows are",
                   from->file.path, (long long)from->file.place.line, from->count);
    }
    from->file.place = strays > 0 && from->separator != ' ' ? above[strays - 1] : start;
}

shoal_status table_find_header(table *from)
{
    text_place above[ABOVE] = {{0}};
    row_shape last = {0};
    int lines = 0;
    choose_separator(from);
    text_place start = from->file.place;
    for (const char *line = NULL; from->separator && (line = text_line(&from->file)); start = from->file.place) {
        if (!line[strspn(line, "-=#%,; \t")]) {
            continue;
        }
        const row_shape shape = shape_of(from, line);
        if (starts_data(from, shape, last)) {
            begin_data(from, start, above, lines);
            return SHOAL_OK;
        }
        memmove(above + 1, above, sizeof above - sizeof *above);
        above[0] = start;
        lines += lines < ABOVE;
        last = shape.fields ? shape : last;
    }
    from->file.place.line = 0;
    return text_refuse(&from->file,
                       "no row has two plain numbers; save a table with commas, semicolons, tabs or blanks "
                       "between its columns, times in seconds or as dates, and angles in decimal degrees");
}
