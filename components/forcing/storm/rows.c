/* The lines of a track in text. A spreadsheet may have put semicolons or tabs for its commas. */
#include "catalogue.h"

#include <string.h>

/* Quotes keep the blanks that pad a field. */
static void trim(table_row *row)
{
    for (int k = 0; k < row->count; k++) {
        row->fields[k] += strspn(row->fields[k], " ");
    }
}

bool rows_next(text_file *file, table_row *row, shoal_status *status)
{
    for (const char *line = NULL; *status == SHOAL_OK && (line = text_line(file));) {
        const char *mark = strchr(line, ';')                                        ? ";"
                           : strchr(line, ',') && line[strcspn(line, ",\t")] == ',' ? ","
                                                                                    : "\t";
        row_cut(row, row_is_comment(line) ? "" : line, *mark);
        if (row->fault) {
            *status = text_refuse(file, "this row %s", row->fault);
        } else if (row->count) {
            trim(row);
            return true;
        }
    }
    return false;
}

const char *row_text(const table_row *row, int column)
{
    return column >= 0 && column < row->count ? row->fields[column] : "";
}

shoal_status row_number(const text_file *file, const table_row *row, int column, double *value)
{
    const char *text = row_text(row, column);
    return text_number(text, value) || !*text
               ? SHOAL_OK
               : text_refuse(file, "\"%.40s\" in column %d is no number; correct it, or leave it empty", text,
                             column + 1);
}
