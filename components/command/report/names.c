/* Keeps the names in a figure apart. */
#include "map.h"

#include <string.h>

enum { LETTER_WIDTH = 9, LINE_HEIGHT = 17, DESCENT = 4, NAME_GAP = 5 };

bool map_has_room(const map *figure, name_box wanted)
{
    bool is_free = figure->name_count < MOST_NAMES && wanted.left >= 0 && wanted.right <= figure->plot.width &&
                   wanted.y >= LINE_HEIGHT - DESCENT && wanted.y + DESCENT <= figure->plot.height;
    for (const name_box *other = figure->names; other < figure->names + figure->name_count; other++) {
        is_free &= wanted.left > other->right || wanted.right < other->left || fabs(wanted.y - other->y) > LINE_HEIGHT;
    }
    return is_free;
}

void map_name(map *figure, double x, double y, const char *name)
{
    const double width = name ? LETTER_WIDTH * (double)strlen(name) : 0;
    for (int corner = 0; name && corner < 4; corner++) {
        const double left = corner % 2 ? x - NAME_GAP - width : x + NAME_GAP;
        const double line = corner / 2 ? y + LINE_HEIGHT : y - NAME_GAP;
        const name_box wanted = {left, left + width, line};
        if (map_has_room(figure, wanted)) {
            figure->names[figure->name_count++] = wanted;
            fprintf(figure->plot.out, "<text class='name' x='%.1f' y='%.1f' text-anchor='%s'>",
                    corner % 2 ? left + width : left, line, corner % 2 ? "end" : "start");
            page_text(figure->plot.out, name);
            fputs("</text>\n", figure->plot.out);
            return;
        }
    }
}
