/* Matches a table's columns with the quantities and fields that a program asks for. */
#include "table.h"

#include "options/parse.h"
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

static mtn_phrase bare_name(const char *name) {
    mtn_phrase bare = {""};
    const size_t digits = strspn(name, "0123456789"); /* as in "2:x" */
    name += name[digits] ? digits : 0;
    for (char *to = bare.text; *name && to < bare.text + sizeof bare.text - 1; name++)
        if (!strchr(" _-.:'#", *name))
            *to++ = *name;
    return bare;
}

mtn_column mtn_column_named(const char *name) {
    if (!name[strspn(name, "-_")])
        return MTN_COLUMN_IGNORED;
    const mtn_phrase bare = bare_name(name);
    mtn_column column = 0;
    while (column < MTN_COLUMN_UNKNOWN && mtn_find_word(bare.text, known[column].aliases) < 0)
        column++;
    return column;
}

int mtn_heading_find(const mtn_heading *heading, mtn_column column, int from) {
    for (int k = from; k < heading->names.count; k++)
        if (heading->holds[k] == column)
            return k;
    return -1;
}

static int cell_of(const mtn_table *table, mtn_column column) {
    return mtn_heading_find(&table->heading, column, 0);
}

static void refuse_twins(const mtn_table *table, int cell, int again, const char *name) {
    mtn_source_fail(table->source, "columns %d and %d are both named as %s; rename one", cell + 1,
                    again + 1, name);
}

/* A plane table has no z, and one of bodies at rest no velocities. But a column of numbers under
 * an unknown name may be the very one that seems to lack. */
static void check_lacking(const mtn_table *table, mtn_column column, bool wants_velocities) {
    const mtn_heading *heading = &table->heading;
    const bool moves = cell_of(table, MTN_COLUMN_VX) >= 0 || cell_of(table, MTN_COLUMN_VY) >= 0 ||
                       cell_of(table, MTN_COLUMN_VZ) >= 0;
    if (column <= MTN_COLUMN_Y)
        mtn_source_fail(table->source, MTN_NO_HEADER);
    for (int k = 0; k < heading->names.count; k++)
        if (heading->holds[k] == MTN_COLUMN_UNKNOWN && table->starts_with_number[k])
            mtn_source_fail(table->source,
                            "no column is named %s, and \"%s\" is not a known name; rename it, "
                            "or list the columns with --columns, with - for one to ignore",
                            known[column].name, mtn_quote(heading->names.cell[k]).text);
    if (column == MTN_COLUMN_MASS)
        mtn_fail(table->source->ctx, MTN_BAD_INPUT, "%s has no column named mass; add one",
                 table->source->path);
    else if (column == MTN_COLUMN_Z ? cell_of(table, MTN_COLUMN_VZ) >= 0 && wants_velocities
                                    : moves && cell_of(table, column - MTN_COLUMN_VX) >= 0)
        mtn_source_fail(table->source, "the table has velocities, but no column %s; add it",
                        known[column].name);
}

void mtn_table_pick_bodies(mtn_table *table, bool velocities, bool masses) {
    const mtn_heading *heading = &table->heading;
    mtn_source *source = table->source;
    const int unknown = cell_of(table, MTN_COLUMN_UNKNOWN);
    if (table->given && unknown >= 0)
        mtn_fail(source->ctx, MTN_BAD_INPUT,
                 "--columns has \"%s\"; use id, mass, x, y, z, vx, vy, vz, or - to ignore a column",
                 heading->names.cell[unknown]);
    table->picks = MTN_COLUMN_IGNORED;
    for (mtn_column column = 0; column < MTN_COLUMN_IGNORED; column++) {
        const bool wanted = column == MTN_COLUMN_MASS
                                ? masses
                                : velocities || column < MTN_COLUMN_VX || column > MTN_COLUMN_VZ;
        const int cell = wanted ? cell_of(table, column) : -1;
        const int again = mtn_heading_find(heading, column, cell + 1);
        if (cell >= 0 && again >= 0)
            refuse_twins(table, cell, again, known[column].name);
        if (wanted && cell < 0 && column != MTN_COLUMN_ID)
            check_lacking(table, column, velocities);
        table->pick[column] =
            (mtn_pick){cell, column == MTN_COLUMN_ID ? MTN_INT64 : MTN_DOUBLE, column};
    }
    if (!mtn_ok(source->ctx))
        return;
    int *id = &table->pick[MTN_COLUMN_ID].cell;
    if (*id >= 0 && !table->starts_with_number[*id]) {
        mtn_warn(source->ctx, "%s: the ids are not numbers; rows are numbered from 0",
                 source->path);
        *id = -1;
    }
    if (velocities && cell_of(table, MTN_COLUMN_VX) < 0)
        mtn_note(source->ctx, "%s has no velocities; they start as 0", source->path);
    if (heading->has_units)
        mtn_note(source->ctx, "%s: the header's units are not converted", source->path);
}

/* 3 for the same spelling, which tells T from t; 2 for the same letters; 1 for another name of x,
 * mass or the like; else 0. */
static int likeness(const char *a, const char *b) {
    const mtn_phrase one = bare_name(a), other = bare_name(b);
    const mtn_column column = mtn_column_named(a);
    return strcmp(a, b) == 0 ? 3
           : mtn_same_word(one.text, other.text)
               ? 2
               : column < MTN_COLUMN_IGNORED && column == mtn_column_named(b);
}

static int cell_named(mtn_table *table, const char *name) {
    mtn_heading *heading = &table->heading;
    int best = 0, cell = -1, again = -1;
    for (int k = 0; k < heading->names.count; k++) {
        const int next = likeness(name, heading->names.cell[k]);
        again = next > best ? -1 : next == best && best ? k : again;
        cell = next > best ? k : cell;
        best = (int)mtn_max(best, next);
    }
    if (cell < 0)
        mtn_fail(table->source->ctx, MTN_BAD_INPUT,
                 "%s has no column named \"%s\" among \"%.300s\"", table->source->path, name,
                 table->given ? "--columns" : table->header_line);
    else if (again >= 0)
        refuse_twins(table, cell, again, name);
    else if (heading->holds[cell] == MTN_COLUMN_UNKNOWN)
        heading->holds[cell] = MTN_COLUMN_IGNORED; /* it cannot be a misspelt vx */
    return cell;
}

void mtn_table_pick_named(mtn_table *table, const mtn_table_cells *names, mtn_type type) {
    table->picks = names->count;
    for (int k = 0; k < names->count; k++) {
        const int cell = strcmp(names->cell[k], "-") == 0 ? -1 : cell_named(table, names->cell[k]);
        table->pick[k] = (mtn_pick){cell, type, MTN_COLUMN_UNKNOWN};
    }
}
