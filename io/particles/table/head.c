/* Finds a table's header among its titles and comments, and the separator of its rows. */
#include "table.h"

#include <string.h>

enum { MOST_TITLES = 1000 };

static void cut_heading(const char *line, char separator, mtn_heading *heading) {
    char bare[MTN_LONGEST_LINE + 1], *to = bare;
    heading->has_units = false;
    for (int depth = 0; *line; line++) {
        depth += strchr("([{", *line) != NULL;
        if (depth == 0)
            *to++ = *line;
        heading->has_units |= depth > 0;
        depth -= depth > 0 && strchr(")]}", *line);
    }
    *to = '\0';
    mtn_table_cut(bare, separator, &heading->names);
    for (int k = 0; k < heading->names.count; k++)
        heading->holds[k] = mtn_column_named(heading->names.cell[k]);
}

/* Says whether the line names an x and a y under any separator. If not, it is cut at the first
 * separator that it has. */
static bool read_heading(const char *line, mtn_heading *heading) {
    for (const char *separator = MTN_SEPARATORS; *separator; separator++) {
        cut_heading(line, *separator, heading);
        if (mtn_heading_find(heading, MTN_COLUMN_X, 0) >= 0 &&
            mtn_heading_find(heading, MTN_COLUMN_Y, 0) >= 0)
            return true;
    }
    cut_heading(line, mtn_table_separator(line), heading);
    return false;
}

typedef struct {
    char separator;
    int numbers, words;
    bool fits; /* the heading, if there is one */
} cutting;

/* The cutting that fits the heading, or else the one that finds the most numbers. */
static cutting best_cutting(mtn_table *table) {
    const mtn_heading *heading = &table->heading;
    mtn_table_cells *cells = &table->cells;
    cutting best = {.numbers = -1};
    for (const char *separator = MTN_SEPARATORS; *separator && !best.fits; separator++) {
        mtn_table_cut(table->line, *separator, cells);
        const int wanted = heading->names.count;
        cutting next = {*separator, 0, 0,
                        wanted && cells->count <= wanted && cells->listed >= wanted};
        for (int k = 0; k < cells->listed; k++) {
            double value;
            const bool is_number = mtn_table_number(cells->cell[k], &value);
            next.numbers += is_number;
            next.words += !is_number && *cells->cell[k];
            next.fits &= is_number || k >= wanted || heading->holds[k] >= MTN_COLUMN_ID;
        }
        next.fits &= next.numbers > 0;
        if (next.fits || next.numbers > best.numbers)
            best = next;
    }
    mtn_table_cut(table->line, best.separator, cells);
    return best;
}

/* A header may be lined up with several tabs between two names. */
static cutting fitting_cutting(mtn_table *table) {
    mtn_heading *heading = &table->heading;
    const cutting row = best_cutting(table);
    if (row.fits || table->given || !strstr(table->header_line, "\t\t"))
        return row;
    const mtn_heading padded = *heading;
    heading->names.count = 0;
    for (int k = 0; k < padded.names.count; k++)
        if (*padded.names.cell[k]) {
            heading->holds[heading->names.count] = padded.holds[k];
            heading->names.cell[heading->names.count++] = padded.names.cell[k];
        }
    if (!best_cutting(table).fits)
        *heading = padded;
    return best_cutting(table);
}

static void check_agreement(const mtn_table *table, const mtn_heading *header) {
    for (int k = 0; k < header->names.count && k < table->heading.names.count; k++) {
        const mtn_column given = table->heading.holds[k], named = header->holds[k];
        if (given < MTN_COLUMN_IGNORED && named < MTN_COLUMN_IGNORED && given != named)
            mtn_source_fail(
                table->source,
                "column %d is %s here, but %s in --columns; correct that or leave it out", k + 1,
                mtn_column_name(named), mtn_column_name(given));
    }
}

/* Prose may mention x and y too, but among other words. */
static int likeness_to_header(const mtn_heading *heading) {
    int likeness = 0;
    for (int k = 0; k < heading->names.count; k++)
        likeness += heading->holds[k] == MTN_COLUMN_UNKNOWN ? -1 : 1;
    return likeness;
}

/* As in "# Columns: m x y z". */
static const char *after_label(const char *comment) {
    const char *word = comment + strspn(comment, " \t"), *end = word + strcspn(word, ": \t,;");
    return end > word && strncmp(end, ": ", 2) == 0 && !strpbrk(end + 1, ":") ? end + 1 : comment;
}

/* The last header before the rows counts. If all are in comments, the likeliest does. Sets where
 * the lines begin that might be rows. */
static bool find_first_row(mtn_table *table, mtn_place *below_header, bool *has_header) {
    mtn_heading header;
    int likeness = -MTN_MOST_CELLS;
    for (int titles = 0; titles <= MOST_TITLES && mtn_table_next_line(table);) {
        const char *comment = mtn_table_comment(table->line);
        const char *text = comment ? after_label(comment) : table->line;
        if (!(comment && *has_header) && read_heading(text, &header) &&
            (!comment || likeness_to_header(&header) >= likeness)) {
            likeness = likeness_to_header(&header);
            if (!table->given)
                read_heading(text, &table->heading);
            else if (!comment || header.names.count == table->heading.names.count)
                check_agreement(table, &header);
            memcpy(table->header_line, table->line, sizeof table->line);
            *has_header = !comment;
            *below_header = comment ? *below_header : mtn_source_place(table->source);
        } else if (!comment) {
            const cutting row = fitting_cutting(table);
            table->separator = row.separator;
            if (row.fits || (*has_header ? row.numbers > 0 : row.numbers > mtn_max(2, row.words)))
                return true;
            titles++;
        }
    }
    return false;
}

/* Where no line names x and y, the header is the line of words just above a row of its length. */
static bool find_other_header(mtn_table *table, mtn_place *below_header) {
    for (int lines = 0; lines <= MOST_TITLES && mtn_table_next_line(table); lines++) {
        const char *comment = mtn_table_comment(table->line);
        const cutting row = best_cutting(table);
        table->separator = row.separator;
        if (!comment && row.fits)
            return true;
        if (!comment && row.numbers > row.words)
            break;
        if (comment || row.numbers == 0 || row.words > 1) {
            read_heading(comment ? after_label(comment) : table->line, &table->heading);
            memcpy(table->header_line, table->line, sizeof table->line);
            *below_header = mtn_source_place(table->source);
        }
    }
    return false;
}

/* A title or a row of units has no number where the rows have one, nor anything like one for x. */
static bool may_be_data(mtn_table *table, bool has_header) {
    const cutting best = best_cutting(table);
    const mtn_table_cells *cells = &table->cells;
    mtn_table_cut(table->line, table->separator, &table->cells);
    const int x = mtn_heading_find(&table->heading, MTN_COLUMN_X, 0);
    bool doubtful = best.numbers > best.words;
    double value;
    for (int k = 0; k < cells->listed; k++)
        doubtful |= (table->starts_with_number[k] && mtn_table_number(cells->cell[k], &value)) ||
                    (k == x && cells->listed > 1 &&
                     (*cells->cell[k] ? mtn_table_may_be_value(cells->cell[k]) : has_header));
    return doubtful;
}

void mtn_table_read_head(mtn_table *table, const char *columns) {
    mtn_source *source = table->source;
    const mtn_place start = mtn_source_place(source);
    mtn_place below_header = start;
    bool has_header = false;
    table->given = columns != NULL;
    if (columns && (!*columns || strlen(columns) > MTN_LONGEST_LINE))
        mtn_fail(source->ctx, MTN_BAD_INPUT, "--columns must be a list, as in mass,x,y,z,vx,vy,vz");
    else if (columns)
        read_heading(columns, &table->heading);
    bool found = mtn_ok(source->ctx) && find_first_row(table, &below_header, &has_header);
    const bool more = mtn_source_remaining(source) > 0;
    if (table->heading.names.count == 0) {
        const mtn_place row = table->line_place;
        mtn_table_seek(table, start);
        has_header = find_other_header(table, &below_header);
        if (found && !has_header) {
            mtn_table_seek(table, row);
            mtn_source_fail(source, MTN_NO_HEADER);
        }
        found = has_header;
    }
    if (!found) {
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s has no row of numbers%s", source->path,
                 more ? " among its first 1000 lines" : "");
        return;
    }
    table->first_row = table->line_place;
    double value;
    for (int k = 0; k < table->cells.count; k++)
        table->starts_with_number[k] = mtn_table_number(table->cells.cell[k], &value);
    mtn_table_seek(table, below_header);
    while (mtn_table_next_line(table) && table->line_place.offset < table->first_row.offset)
        if (!mtn_table_comment(table->line) && may_be_data(table, has_header))
            mtn_source_fail(source, MTN_MAY_BE_DATA, mtn_quote(table->line).text);
}
