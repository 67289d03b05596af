#include "config/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 64 };

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Levenshtein's, ignoring case. */
static int distance(const char *a, const char *b)
{
    const int length = (int)strnlen(b, LONGEST);
    int row[LONGEST + 1];
    for (int j = 0; j <= LONGEST; j++) {
        row[j] = j;
    }
    for (int i = 0; a[i] && i < LONGEST; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            const int changed = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = least(changed, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *suggest(arena *memory, const char *typed, const char *const *names, int count)
{
    if (count == 0) {
        return "remove it";
    }
    const char *nearest = names[0];
    const char *all = names[0];
    for (int k = 1; k < count; k++) {
        nearest = distance(typed, names[k]) < distance(typed, nearest) ? names[k] : nearest;
        all = arena_format(memory, "%s, %s", all, names[k]);
    }
    if (2 * (size_t)distance(typed, nearest) <= strlen(typed)) {
        return arena_format(memory, "did you mean \"%s\"?", nearest);
    }
    return arena_format(memory, "choose from %s", all);
}

const char *suggest_from(arena *memory, const char *typed, const shoal_value *names)
{
    const char **words = NULL;
    int count = 0;
    VALUE_EACH (name, names) {
        const char *word = name->key ? name->key : name->text;
        if (strcmp(word, typed) != 0) {
            ARENA_APPEND(memory, words, count, word);
        }
    }
    return suggest(memory, typed, words, count);
}
