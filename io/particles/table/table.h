/* The parts of the reader of tables. All calls are local. */
#ifndef MTN_PARTICLES_TABLE_H
#define MTN_PARTICLES_TABLE_H

#include "text/text_reader.h"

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

/* A point or a comma may mark decimals or thousands. Only the whole table can tell. */
typedef struct {
    char mark;
    bool marks_decimals;
    mtn_place first_use;
    char example[16];
} mtn_decimal_mark;

/* In the order in which they are tried. A space stands for any run of blanks. */
#define MTN_SEPARATORS ";\t,| "

#define MTN_NO_HEADER                                                                              \
    "no header above this row names x and y; add one, or give the order as in --columns "          \
    "mass,x,y,z,vx,vy,vz"
#define MTN_MAY_BE_DATA "\"%s\" may be a title or a faulty row; mend it, or start the line with #"

/* Reads the next line that holds more than separators, and says whether there was one. */
bool mtn_table_next_line(mtn_table *table);

/* What follows the mark, if the line is a comment; else NULL. */
const char *mtn_table_comment(const char *line);

/* The first of the separators that the line has, or else a space. */
char mtn_table_separator(const char *line);

/* Hands each cell, ended by a zero, to `take`. False if a quote is unmatched. */
bool mtn_csv_cut(const char *line, size_t length, char separator,
                 void (*take)(void *cell, size_t length, void *user), void *user);

/* Cuts a line, and drops a comment that follows its cells. */
void mtn_table_cut(const char *line, char separator, mtn_table_cells *cells);

/* Whether a cell is one number, finite or not. */
bool mtn_table_number(const char *cell, double *value);

/* Whether a cell starts like a number, or is a common mark for a missing one. */
bool mtn_table_may_be_value(const char *cell);

/* Reads the picked values in the table's line, which is row `number`, and notes their marks. */
void mtn_table_parse(mtn_table *table, int64_t number, mtn_decimal_mark *seen,
                     mtn_table_value *row);

/* Notes the decimal mark of a number in the line at `place`, and refuses a second kind. */
void mtn_table_watch_mark(mtn_source *source, mtn_place place, char separator, const char *cell,
                          mtn_decimal_mark *seen);

/* After the last row, refuses a mark that may as well stand for thousands. */
void mtn_table_check_mark(mtn_source *source, const mtn_decimal_mark *seen);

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
