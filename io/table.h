/* The parts of the reader of tables. All calls are local. */
#ifndef MTN_TABLE_H
#define MTN_TABLE_H

#include "source.h"

enum { MTN_MOST_CELLS = 256 };

/* What a column holds. The reals come first, in the order of a row's values. */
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
} mtn_cells;

typedef struct {
    mtn_cells names;
    mtn_column holds[MTN_MOST_CELLS];
    bool has_units;
} mtn_heading;

typedef struct {
    mtn_source *source;
    char line[MTN_LONGEST_LINE + 1], header_line[MTN_LONGEST_LINE + 1];
    bool in_line; /* the source stays on the line that was read, for messages */
    mtn_place line_place, first_row;
    mtn_cells cells;
    mtn_heading heading;
    int cell_of[MTN_COLUMN_IGNORED]; /* -1 for a column that the table lacks */
    char separator;
} mtn_table;

typedef struct {
    double values[MTN_COLUMN_ID];
    int64_t label;
} mtn_table_row;

/* A point or a comma may mark decimals or thousands. Only the whole table can tell. */
typedef struct {
    char mark;
    bool marks_decimals;
    mtn_place first_use;
    char example[16];
} mtn_decimal_mark;

/* In the order in which they are tried. A space stands for any run of blanks. */
#define MTN_SEPARATORS ";\t,| "

/* Reads the next line that holds more than separators, and says whether there was one. */
bool mtn_table_next_line(mtn_table *table);

/* What follows the mark, if the line is a comment; else NULL. */
const char *mtn_table_comment(const char *line);

/* Cuts a line, and drops a comment that follows its cells. */
void mtn_table_cut(const char *line, char separator, mtn_cells *cells);

/* Whether a cell is one number, finite or not. It may have a decimal comma, and D for E. */
bool mtn_table_number(const mtn_table *table, const char *cell, double *value);

/* Reads the values in the table's line, which is row `number`, and notes their decimal marks. */
void mtn_table_parse(mtn_table *table, int64_t number, mtn_decimal_mark *seen, mtn_table_row *row);

/* After the last row, refuses a mark that may as well stand for thousands. */
void mtn_table_check_mark(mtn_table *table, const mtn_decimal_mark *seen);

/* Finds the columns and the separator, and where the rows begin. */
void mtn_table_read_head(mtn_table *table, const char *columns);

const char *mtn_column_name(mtn_column column);

#endif
