/* The parts of the reader of tables. All calls are local. */
#ifndef MTN_PARTICLES_TABLE_H
#define MTN_PARTICLES_TABLE_H

#include "text/cells.h"

enum { MTN_MOST_CELLS = 256 };

/* What a column holds. The first eight are in the order of a body's values. */
typedef enum {
    MTN_COLUMN_X,
    MTN_COLUMN_Y,
    MTN_COLUMN_Z,
    MTN_COLUMN_VX,
    MTN_COLUMN_VY,
    MTN_COLUMN_VZ,
    MTN_COLUMN_MASS,
    MTN_COLUMN_ID,
    MTN_COLUMN_IGNORED,
    MTN_COLUMN_UNKNOWN
} mtn_column;

typedef struct {
    int count;  /* up to the last cell that is not empty */
    int listed; /* with the empty ones after it */
    bool malformed, in_comment;
    char separator, *cell[MTN_MOST_CELLS], *next;
    char text[MTN_LONGEST_LINE + MTN_MOST_CELLS + 1];
} mtn_table_cells;

typedef struct {
    mtn_table_cells names;
    mtn_column holds[MTN_MOST_CELLS];
    bool has_units;
} mtn_heading;

/* A value that is taken from each row. Without a cell, -1, it is 0, or the row's number for an id.
 */
typedef struct {
    int cell;
    mtn_type type;
    mtn_column column;
} mtn_pick;

typedef struct {
    mtn_source *source;
    char line[MTN_LONGEST_LINE + 1], header_line[MTN_LONGEST_LINE + 1];
    bool in_line; /* the source stays on the line that was read, for messages */
    mtn_place line_place, first_row;
    mtn_table_cells cells;
    mtn_heading heading;
    bool given; /* the heading is the caller's list, not the file's */
    bool starts_with_number[MTN_MOST_CELLS];
    char separator;
    int picks;
    mtn_pick pick[MTN_MOST_CELLS];
} mtn_table;

typedef union {
    double real;
    float single;
    int64_t wide;
    int32_t narrow;
    uint8_t byte;
} mtn_table_value;

#define MTN_NO_HEADER                                                                              \
    "no header above this row names x and y; add one, or give the order as in --columns "          \
    "mass,x,y,z,vx,vy,vz"

/* Reads the next line that holds more than separators, and says whether there was one. */
bool mtn_table_next_line(mtn_table *table);

/* Cuts a line, and drops a comment that follows its cells. */
void mtn_table_cut(const char *line, char separator, mtn_table_cells *cells);

/* Reads the picked values in the table's line, which is row `number`, and notes their marks. */
void mtn_table_parse(mtn_table *table, int64_t number, mtn_decimal_mark *seen,
                     mtn_table_value *row);

/* Finds the columns and the separator, and where the rows begin. */
void mtn_table_read_head(mtn_table *table, const char *columns);

void mtn_table_seek(mtn_table *table, mtn_place place);

/* Each sets the picks, and refuses a column that lacks. */
void mtn_table_pick_bodies(mtn_table *table, bool velocities, bool masses);
void mtn_table_pick_named(mtn_table *table, const mtn_table_cells *names, mtn_type type);

const char *mtn_column_name(mtn_column column);
mtn_column mtn_column_named(const char *name);

/* The first cell from `from` on that holds the column, or -1. */
int mtn_heading_find(const mtn_heading *heading, mtn_column column, int from);

#endif
