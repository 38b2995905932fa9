/* The cells of a table as people save it, for the readers of particles and of matrices. All calls
 * are local. */
#ifndef MTN_TEXT_CELLS_H
#define MTN_TEXT_CELLS_H

#include "text_reader.h"

/* A point or a comma may mark decimals or thousands. Only the whole table can tell. */
typedef struct {
    char mark;
    bool marks_decimals;
    mtn_place first_use;
    char example[16];
} mtn_decimal_mark;

/* In the order in which they are tried. A space stands for any run of blanks. */
#define MTN_SEPARATORS ";\t,| "

#define MTN_MAY_BE_DATA "\"%s\" may be a title or a faulty row; mend it, or start the line with #"

/* What follows the mark, if the line is a comment; else NULL. */
const char *mtn_table_comment(const char *line);

/* The first of the separators that the line has, or else a space. */
char mtn_table_separator(const char *line);

/* Hands each cell, ended by a zero, to `take`. False if a quote is unmatched. */
bool mtn_csv_cut(const char *line, size_t length, char separator,
                 void (*take)(void *cell, size_t length, void *user), void *user);

/* Whether a cell is one number, finite or not. */
bool mtn_table_number(const char *cell, double *value);

/* Whether a cell starts like a number, or is a common mark for a missing one. */
bool mtn_table_may_be_value(const char *cell);

/* Notes the decimal mark of a number in the line at `place`, and refuses a second kind. */
void mtn_table_watch_mark(mtn_source *source, mtn_place place, char separator, const char *cell,
                          mtn_decimal_mark *seen);

/* After the last row, refuses a mark that may as well stand for thousands. */
void mtn_table_check_mark(mtn_source *source, const mtn_decimal_mark *seen);

#endif
