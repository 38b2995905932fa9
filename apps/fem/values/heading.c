/* Finds a table's header, and which of its names stands for the temperature or the time. */
#include "heading.h"

#include "paths.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LOOKED_AT = 8192 }; /* bytes at the start of the file */

/* Whether a cell's first word is this one, as in "Time [s]" or "temp_C". */
static bool opens_with(const char *cell, const char *word, bool any_case) {
    const size_t length = strlen(word);
    while (*cell && !isalnum((unsigned char)*cell))
        cell++;
    return (any_case ? strncasecmp : strncmp)(cell, word, length) == 0 &&
           !isalpha((unsigned char)cell[length]);
}

static bool names_variable(const char *cell, const char *variable) {
    if (*variable == 't')
        return opens_with(cell, "t", false) || opens_with(cell, "time", true);
    return opens_with(cell, "T", false) || opens_with(cell, "temp", true) ||
           opens_with(cell, "temperature", true);
}

/* Says whether the line is a header that names the variable. A title has too few or many cells. */
static bool check_line(mtn_context *ctx, const mtn_yaml *rows, const char *name, char *line,
                       int64_t columns) {
    const char *separators = ";\t,| ";
    while (separators[1] && !strchr(line, *separators))
        separators++;
    const char cut[] = {*separators, '\0'};
    const char *first = NULL, *named = NULL;
    int64_t count = 0;
    for (char *rest, *cell = strtok_r(line, cut, &rest); cell; cell = strtok_r(NULL, cut, &rest)) {
        if (*cut == ' ' && strchr("#([", *cell)) /* a comment's mark, or a unit */
            continue;
        first = first ? first : cell;
        named = !named && names_variable(cell, rows->key) ? cell : named;
        count++;
    }
    if (!first || count != columns)
        return false;
    if (named ? named != first : opens_with(first, name, true))
        mtn_yaml_refuse(ctx, rows,
                        "the first column of %s must have %s, but its header calls it \"%.40s\"; "
                        "put the column of %s first",
                        rows->text, rows->key, first, rows->key);
    return named != NULL;
}

static bool is_row(const char *line) {
    line += strspn(line, " \t\"+-.");
    return isdigit((unsigned char)*line);
}

/* The names that matter are ASCII in any encoding, so all other bytes are passed over. */
void fem_check_heading(mtn_context *ctx, const mtn_yaml *rows, const char *name, int64_t columns) {
    FILE *file = mtn_ok(ctx) ? fopen(fem_path_of(ctx, rows), "rb") : NULL;
    if (!file)
        return;
    char text[LOOKED_AT + 1];
    size_t length = 0;
    for (int byte, read = 0; read < LOOKED_AT && (byte = getc(file)) != EOF; read++)
        if (byte > 0 && isascii(byte))
            text[length++] = (char)byte;
    text[length] = '\0';
    fclose(file);
    char *rest, *line = strtok_r(text, "\r\n", &rest);
    while (line && !is_row(line) && !check_line(ctx, rows, name, line, columns))
        line = strtok_r(NULL, "\r\n", &rest);
}
