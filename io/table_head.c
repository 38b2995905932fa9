/* Finds a table's header among its titles and comments, and the separator of its rows. */
#include "table.h"

#include "words.h"
#include <stdio.h>
#include <string.h>

/* Names are compared by their letters and digits alone. */
#define POSITION(a, k)                                                                             \
#a "|r" #a "|pos" #a "|" #a "pos|position" #a "|" #a "position|coord" #a "|" #a                \
       "coord|coordinates" #a "|coordinates" #k "|points" #k
#define VELOCITY(a, k)                                                                             \
    "v" #a "|" #a "v|vel" #a "|" #a "vel|velocity" #a "|" #a "velocity|" #a "dot|velocities" #a    \
    "|velocities" #k
static const struct {
    const char *name, *aliases;
} known[] = {
    [MTN_COLUMN_X] = {"x", POSITION(x, 0)},
    [MTN_COLUMN_Y] = {"y", POSITION(y, 1)},
    [MTN_COLUMN_Z] = {"z", POSITION(z, 2)},
    [MTN_COLUMN_VX] = {"vx", VELOCITY(x, 0)},
    [MTN_COLUMN_VY] = {"vy", VELOCITY(y, 1)},
    [MTN_COLUMN_VZ] = {"vz", VELOCITY(z, 2)},
    [MTN_COLUMN_MASS] = {"mass", "mass|m|masses"},
    [MTN_COLUMN_ID] = {"id", "id|ids|pid|particleid|particleids|bodyid"},
    [MTN_COLUMN_IGNORED] = {"-", "name|label|index|type|radius|time|t"},
};

const char *mtn_column_name(mtn_column column) {
    return known[column].name;
}

static mtn_column column_named(const char *name) {
    if (!name[strspn(name, "-_")])
        return MTN_COLUMN_IGNORED;
    char bare[MTN_LONGEST_LINE + 1], *to = bare;
    for (name += strspn(name, "0123456789"); *name; name++) /* as in "2:x" */
        if (!strchr(" _-.:'#", *name))
            *to++ = *name;
    *to = '\0';
    mtn_column column = 0;
    while (column < MTN_COLUMN_UNKNOWN && mtn_find_word(bare, known[column].aliases) < 0)
        column++;
    return column;
}

static int cell_holding(const mtn_heading *heading, mtn_column column, int from) {
    for (int k = from; k < heading->names.count; k++)
        if (heading->holds[k] == column)
            return k;
    return -1;
}

/* Says whether the line names an x and a y, under any separator. */
static bool read_heading(const char *line, mtn_heading *heading) {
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
    for (const char *separator = MTN_SEPARATORS; *separator; separator++) {
        mtn_table_cut(bare, *separator, &heading->names);
        for (int k = 0; k < heading->names.count; k++)
            heading->holds[k] = column_named(heading->names.cell[k]);
        if (cell_holding(heading, MTN_COLUMN_X, 0) >= 0 &&
            cell_holding(heading, MTN_COLUMN_Y, 0) >= 0)
            return true;
    }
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
    mtn_cells *cells = &table->cells;
    cutting best = {.numbers = -1};
    for (const char *separator = MTN_SEPARATORS; *separator && !best.fits; separator++) {
        mtn_table_cut(table->line, *separator, cells);
        const int wanted = heading->names.count;
        cutting next = {*separator, 0, 0,
                        wanted && cells->count <= wanted && cells->listed >= wanted};
        for (int k = 0; k < cells->listed; k++) {
            double value;
            const bool is_number = mtn_table_number(table, cells->cell[k], &value);
            next.numbers += is_number;
            next.words += !is_number && *cells->cell[k];
            next.fits &= is_number || k >= wanted || heading->holds[k] >= MTN_COLUMN_ID;
        }
        if (next.fits || next.numbers > best.numbers)
            best = next;
    }
    mtn_table_cut(table->line, best.separator, cells);
    return best;
}

static void take_given_columns(mtn_table *table, const char *columns) {
    mtn_context *ctx = table->source->ctx;
    const mtn_heading *heading = &table->heading;
    if (strlen(columns) > MTN_LONGEST_LINE || !read_heading(columns, &table->heading))
        mtn_fail(ctx, MTN_BAD_INPUT, "--columns must name x and y, as in mass,x,y,z,vx,vy,vz");
    const int unknown = cell_holding(heading, MTN_COLUMN_UNKNOWN, 0);
    if (unknown >= 0)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "--columns has \"%s\"; use id, mass, x, y, z, vx, vy, vz, or - to ignore a column",
                 heading->names.cell[unknown]);
}

static void check_agreement(const mtn_table *table, const mtn_heading *header) {
    for (int k = 0; k < header->names.count && k < table->heading.names.count; k++) {
        const mtn_column given = table->heading.holds[k], named = header->holds[k];
        if (given < MTN_COLUMN_IGNORED && named < MTN_COLUMN_IGNORED && given != named)
            mtn_source_fail(
                table->source,
                "column %d is %s here, but %s in --columns; correct that or leave it out", k + 1,
                known[named].name, known[given].name);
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

/* The last header before the rows counts. If all are in comments, the likeliest does. */
static bool find_first_row(mtn_table *table, bool given) {
    enum { MOST_TITLES = 1000 };
    mtn_source *source = table->source;
    mtn_heading header;
    bool has_header = false;
    int likeness = -MTN_MOST_CELLS;
    int64_t doubtful_line = 0;
    for (int titles = 0; titles <= MOST_TITLES && mtn_table_next_line(table);) {
        const char *comment = mtn_table_comment(table->line);
        const char *text = comment ? after_label(comment) : table->line;
        if (!(comment && has_header) && read_heading(text, &header) &&
            (!comment || likeness_to_header(&header) >= likeness)) {
            likeness = likeness_to_header(&header);
            if (!given)
                read_heading(text, &table->heading);
            else if (!comment || header.names.count == table->heading.names.count)
                check_agreement(table, &header);
            memcpy(table->header_line, table->line, sizeof table->line);
            has_header = !comment;
            doubtful_line = 0;
        } else if (!comment) {
            const cutting row = best_cutting(table);
            if (row.fits || (has_header ? row.numbers > 0 : row.numbers > mtn_max(2, row.words))) {
                if (doubtful_line)
                    mtn_warn(source->ctx, "%s:%lld is skipped as a title or a row of units",
                             source->path, (long long)doubtful_line);
                table->separator = row.separator;
                table->first_row = table->line_place;
                return true;
            }
            if (has_header || row.numbers > 0)
                doubtful_line = source->line;
            titles++;
        }
    }
    mtn_fail(source->ctx, MTN_BAD_INPUT, "%s has no row of numbers%s", source->path,
             mtn_source_remaining(source) ? " among its first 1000 lines" : "");
    return false;
}

static bool first_row_has_number(const mtn_table *table, int cell) {
    double value;
    return cell < table->cells.count && mtn_table_number(table, table->cells.cell[cell], &value);
}

/* A plane table has no z, and one of bodies at rest no velocities. But a column of numbers under
 * an unknown name may be the very one that seems to lack. */
static void check_lacking(const mtn_table *table, mtn_column column) {
    const mtn_heading *heading = &table->heading;
    const int *cell_of = table->cell_of;
    const bool moves =
        cell_of[MTN_COLUMN_VX] >= 0 || cell_of[MTN_COLUMN_VY] >= 0 || cell_of[MTN_COLUMN_VZ] >= 0;
    for (int k = 0; k < heading->names.count; k++)
        if (heading->holds[k] == MTN_COLUMN_UNKNOWN && first_row_has_number(table, k))
            mtn_source_fail(table->source,
                            "no column is named %s, and \"%.40s\" is not a known name; rename it, "
                            "or list the columns with --columns, with - for one to ignore",
                            known[column].name, heading->names.cell[k]);
    if (column == MTN_COLUMN_Z ? cell_of[MTN_COLUMN_VZ] >= 0
                               : column >= MTN_COLUMN_VX && column <= MTN_COLUMN_VZ && moves &&
                                     cell_of[column - MTN_COLUMN_VX] >= 0)
        mtn_source_fail(table->source, "the table has velocities, but no column %s; add it",
                        known[column].name);
}

static void place_columns(mtn_table *table) {
    const mtn_heading *heading = &table->heading;
    mtn_source *source = table->source;
    for (mtn_column column = 0; column < MTN_COLUMN_IGNORED; column++) {
        const int cell = table->cell_of[column] = cell_holding(heading, column, 0);
        const int again = cell_holding(heading, column, cell + 1);
        if (again >= 0)
            mtn_source_fail(source, "columns %d and %d are both named as %s; rename one", cell + 1,
                            again + 1, known[column].name);
    }
    for (mtn_column column = 0; column < MTN_COLUMN_ID; column++)
        if (table->cell_of[column] < 0)
            check_lacking(table, column);
    if (!mtn_ok(source->ctx))
        return;
    int *id = &table->cell_of[MTN_COLUMN_ID];
    if (*id >= 0 && !first_row_has_number(table, *id)) {
        mtn_warn(source->ctx, "%s: the ids are not numbers; rows are numbered from 0",
                 source->path);
        *id = -1;
    }
    if (table->cell_of[MTN_COLUMN_VX] < 0)
        mtn_note(source->ctx, "%s has no velocities; they start as 0", source->path);
    if (heading->has_units)
        mtn_note(source->ctx, "%s: the header's units are not converted", source->path);
}

void mtn_table_read_head(mtn_table *table, const char *columns) {
    if (columns)
        take_given_columns(table, columns);
    if (!mtn_ok(table->source->ctx) || !find_first_row(table, columns != NULL))
        return;
    if (table->heading.names.count == 0)
        mtn_source_fail(table->source, "no header above this row names x and y; add one, or give "
                                       "the order as in --columns mass,x,y,z,vx,vy,vz");
    else
        place_columns(table);
}
