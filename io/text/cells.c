/* Cuts a line into cells with libcsv, and tells comments, numbers and decimal marks apart. */
#include "cells.h"

#include <csv.h>
#include <string.h>

/* Such as #N/A, #DIV/0! and #NAME? */
static bool is_spreadsheet_error(const char *text) {
    const size_t word = *text == '#' ? strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    return word > 2 && (strncmp(text, "#N/A", 4) == 0 || strspn(text + 1 + word, "!?") > 0);
}

const char *mtn_table_comment(const char *line) {
    line += strspn(line, " \t\"");
    const size_t mark = strncmp(line, "//", 2) == 0 ? 2 : strspn(line, "#%!");
    return mark && !is_spreadsheet_error(line) ? line + mark : NULL;
}

char mtn_table_separator(const char *line) {
    const char *separator = MTN_SEPARATORS;
    while (separator[1] && !strchr(line, *separator))
        separator++;
    return *separator;
}

bool mtn_csv_cut(const char *line, size_t length, char separator,
                 void (*take)(void *cell, size_t length, void *user), void *user) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)separator);
    bool whole = true;
    for (size_t at = 0, run; whole && at < length; at += run + 1) { /* a tab is a blank too */
        run = (size_t)mtn_min((int64_t)strcspn(line + at, separator == ' ' ? "\t" : ""),
                              (int64_t)(length - at));
        whole = csv_parse(&parser, line + at, run, take, NULL, user) == run &&
                (at + run == length || csv_parse(&parser, " ", 1, take, NULL, user) == 1);
    }
    whole = whole && csv_fini(&parser, take, NULL, user) == 0;
    csv_free(&parser);
    return whole;
}

bool mtn_table_number(const char *cell, double *value) {
    const char *end = mtn_scan_real(cell + strspn(cell, " \t"), MTN_IN_CELL, value);
    return end && !end[strspn(end, " ")];
}

bool mtn_table_may_be_value(const char *cell) {
    return strspn(cell + strspn(cell, "+-.,$<>~"), "0123456789") > 0 ||
           is_spreadsheet_error(cell) || mtn_find_word(cell, "na|n/a|null|none|missing|?") >= 0;
}

static bool could_mark_thousands(const char *cell, const char *mark) {
    cell += strspn(cell, " +-");
    return *cell != '0' && mark > cell && mark - cell <= 3 && strspn(mark + 1, "0123456789") == 3 &&
           !mark[4];
}

void mtn_table_watch_mark(mtn_source *source, mtn_place place, char separator, const char *cell,
                          mtn_decimal_mark *seen) {
    const char *mark = strpbrk(cell, ".,");
    if (!mark)
        return;
    if (!seen->mark) {
        *seen = (mtn_decimal_mark){.mark = *mark, .first_use = place};
        strncat(seen->example, cell, sizeof seen->example - 1);
    }
    if (*mark != seen->mark)
        mtn_source_fail(source,
                        "\"%.40s\" has a '%c', but line %lld has a '%c'; use one decimal mark, and "
                        "none for thousands",
                        cell, *mark, (long long)seen->first_use.line, seen->mark);
    /* Semicolons go with decimal commas, and the other separators with decimal points. */
    seen->marks_decimals |=
        (*mark == ',') == (separator == ';') || !could_mark_thousands(cell, mark);
}

void mtn_table_check_mark(mtn_source *source, const mtn_decimal_mark *seen) {
    if (!seen->mark || seen->marks_decimals)
        return;
    mtn_source_seek(source, seen->first_use);
    mtn_source_fail(source,
                    "the '%c' in \"%s\" may mark decimals or thousands; save the table with "
                    "commas between cells, decimal points, and no mark for thousands",
                    seen->mark, seen->example);
}
