/* Reads a table a line at a time, and keeps the cells of one. */
#include "table.h"

#include <string.h>

/* The quote that closes a cell which opens with one, or NULL if none does so in good form. */
static const char *closing_quote(const char *opening) {
    const char *at = opening + 1;
    while (at - opening <= MTN_LONGEST_LINE && *at && (*at != '"' || at[1] == '"'))
        at += 1 + (*at == '"');
    return *at == '"' && strchr(MTN_SEPARATORS "\r\n", at[1]) ? at : NULL;
}

/* A row goes on past a line break inside a quoted cell. */
static size_t row_length(const char *row) {
    const char *at = row;
    for (; *(at += strcspn(at, "\"#\n")) == '"' && at - row <= MTN_LONGEST_LINE; at++) {
        const bool opens = at == row || strchr(MTN_SEPARATORS, at[-1]);
        const char *closing = opens ? closing_quote(at) : NULL;
        at = closing ? closing : at;
    }
    return (size_t)(at - row) + strcspn(at, "\n");
}

static void join_lines(mtn_table *table) {
    for (char *at = table->line; (at = strchr(at, '\n')); table->source->line++) {
        *at = ' ';
        if (at > table->line && at[-1] == '\r')
            at[-1] = ' ';
    }
}

static bool read_line(mtn_table *table) {
    mtn_source *source = table->source;
    if (table->in_line)
        mtn_source_end_line(source);
    table->in_line = mtn_source_remaining(source) > 0;
    if (!table->in_line)
        return false;
    table->line_place = mtn_source_place(source);
    if (source->end - source->next <= MTN_LONGEST_LINE)
        mtn_source_refill(source, MTN_LONGEST_LINE + 1);
    /* Outer tabs stand for empty cells, so mtn_source_text would not do. */
    size_t length =
        mtn_table_comment(source->next) ? strcspn(source->next, "\n") : row_length(source->next);
    if (length > MTN_LONGEST_LINE)
        mtn_source_fail(source, "the line is longer than %d bytes", MTN_LONGEST_LINE);
    else if (!source->next[length] && source->next + length < source->end)
        mtn_source_fail(source, "this is neither text nor HDF5; save the table as UTF-8 text");
    if (source->failed)
        return false;
    memcpy(table->line, source->next, length);
    source->next += length;
    while (length > 0 && strchr("\r\x1a", table->line[length - 1]))
        length--;
    table->line[length] = '\0';
    join_lines(table);
    if (strchr(table->line, '\r'))
        mtn_source_fail(source, "the lines end in mixed ways, here with CR alone; use one way");
    return !source->failed;
}

void mtn_table_seek(mtn_table *table, mtn_place place) {
    mtn_source_seek(table->source, place);
    table->in_line = false;
}

bool mtn_table_next_line(mtn_table *table) {
    while (read_line(table))
        if (table->line[strspn(table->line, MTN_SEPARATORS "\"")])
            return true;
    return false;
}

/* "1.5 # Sun" ends in a comment, but "Body #1" is a name and "#N/A" a spreadsheet's error. */
static size_t length_before_comment(const mtn_table_cells *cells, const char *cell, size_t length) {
    const char *mark = memchr(cell, '#', length);
    if (!mark || (mark == cell && cells->separator != ' ' && mark[1] != ' ') ||
        cell + strspn(cell, "0123456789+-.,eEdD \t") != mark)
        return length;
    while (mark > cell && strchr(" \t", mark[-1]))
        mark--;
    return (size_t)(mark - cell);
}

static void take_cell(void *content, size_t length, void *user) {
    mtn_table_cells *cells = user;
    const char *cell = length ? content : "";
    const size_t kept = length_before_comment(cells, cell, length);
    if (cells->in_comment || (length == 0 && cells->separator == ' '))
        return;
    cells->in_comment = kept < length;
    if (cells->listed == MTN_MOST_CELLS) {
        cells->malformed |= kept > 0;
        return;
    }
    cells->cell[cells->listed++] = cells->next;
    cells->next = mempcpy(cells->next, cell, kept);
    *cells->next++ = '\0';
    if (kept)
        cells->count = cells->listed;
}

void mtn_table_cut(const char *line, char separator, mtn_table_cells *cells) {
    cells->count = cells->listed = 0;
    cells->malformed = cells->in_comment = false;
    cells->separator = separator;
    cells->next = cells->text;
    const bool whole = mtn_csv_cut(line, strlen(line), separator, take_cell, cells);
    cells->malformed |= !whole && !cells->in_comment;
}
