/* Finds a table's header, and which of its names stands for the temperature or the time.
 * mtn_dense_file_open reads the numbers but gives no names, so the file is opened a second time. */
#include "heading.h"

#include "paths.h"

#include <csv.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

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

typedef struct {
    const char *variable;
    char separator, first[LOOKED_AT + 1];
    int64_t count, named; /* the first cell that names the variable, from 1; or 0 */
} heading;

static void take_cell(void *content, size_t length, void *user) {
    heading *cells = user;
    const char *cell = content;
    if (length == 0 || (cells->separator == ' ' && strchr("#([", *cell)))
        return; /* a comment's mark, or a unit */
    if (cells->count++ == 0)
        snprintf(cells->first, sizeof cells->first, "%s", cell);
    if (!cells->named && names_variable(cell, cells->variable))
        cells->named = cells->count;
}

/* At the first separator that gives several cells. */
static heading cut_line(const char *line, const char *variable) {
    heading cells = {0};
    for (const char *separator = ";\t,| "; *separator && cells.count < 2; separator++) {
        cells = (heading){.variable = variable, .separator = *separator};
        struct csv_parser parser;
        csv_init(&parser, CSV_APPEND_NULL);
        csv_set_delim(&parser, (unsigned char)*separator);
        csv_parse(&parser, line, strlen(line), take_cell, NULL, &cells);
        csv_fini(&parser, take_cell, NULL, &cells);
        csv_free(&parser);
    }
    return cells;
}

/* Says whether the line is a header that names the variable. A title has too few or many cells. */
static bool check_line(mtn_context *ctx, const mtn_yaml *rows, const char *name, const char *line,
                       int64_t columns) {
    const heading cells = cut_line(line, rows->key);
    if (cells.count != columns)
        return false;
    if (cells.named ? cells.named > 1 : opens_with(cells.first, name, true))
        mtn_yaml_refuse(ctx, rows,
                        "the first column of %s must have %s, but its header calls it \"%.40s\"; "
                        "put the column of %s first",
                        rows->text, rows->key, cells.first, rows->key);
    return cells.named > 0;
}

static bool is_row(const char *line) {
    line += strspn(line, " \t\"+-.");
    return isdigit((unsigned char)*line);
}

/* The names that matter are ASCII in any encoding, so all other bytes are passed over. */
void fem_check_heading(mtn_context *ctx, const mtn_yaml *rows, const char *name, int64_t columns) {
    gzFile file = mtn_ok(ctx) ? gzopen(fem_path_of(ctx, rows), "rbe") : NULL;
    if (!file)
        return;
    char text[LOOKED_AT + 1];
    size_t length = 0;
    for (int byte, read = 0; read < LOOKED_AT && (byte = gzgetc(file)) != EOF; read++)
        if (byte > 0 && isascii(byte))
            text[length++] = (char)byte;
    text[length] = '\0';
    gzclose(file);
    char *rest, *line = strtok_r(text, "\r\n", &rest);
    while (line && !is_row(line) && !check_line(ctx, rows, name, line, columns))
        line = strtok_r(NULL, "\r\n", &rest);
}
