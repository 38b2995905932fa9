/* A file that holds a dense matrix, and the readers of its formats. Every rank reads the
 * header for itself, and latches MTN_BAD_INPUT for whatever is wrong with it. */
#ifndef MTN_MATRICES_DENSE_FILE_H
#define MTN_MATRICES_DENSE_FILE_H

#include "hdf5/read.h"
#include "text/text_reader.h"
#include <muntin/files.h>

/* Part of a matrix, as it is stored. */
typedef struct {
    int64_t row, column, rows, columns;
} mtn_stored_box;

typedef struct {
    int64_t row, column; /* from 0 */
    double value;
    int64_t line; /* of the file; negated for the mirror image of what is written there */
} mtn_market_entry;

struct mtn_dense_file {
    mtn_context *ctx;
    char *path, *name;     /* the name includes any dataset */
    int64_t rows, columns; /* as stored */
    bool by_columns;       /* the file stores its matrix in Fortran order */
    bool transpose;        /* the caller wants the transpose of the file's matrix */
    mtn_source *source;
    mtn_h5_source *h5;
    void *format; /* the reader's own, from mtn_alloc */

    /* Where the values begin, if they lie row after row in one piece. */
    int descriptor;
    int64_t offset;
    bool native; /* they do, and are this machine's doubles, so any thread can read them */

    /* Reads a box row by row. NULL for text, which can only be read from the start. */
    void (*read_box)(mtn_dense_file *file, mtn_stored_box box, double *values);

    /* Reads text's next entries, at most `room`, on rank 0, and returns how many; 0 at the end. */
    int64_t (*read_entries)(mtn_dense_file *file, int64_t room, mtn_market_entry *entries);
    bool mirrored; /* one triangle stands for both */
};

/* Takes the shape of an array with two axes, or one for a column. */
void mtn_dense_file_shape(mtn_dense_file *file, mtn_h5_shape shape);

/* Says that the matrix of that shape is stored in Fortran order. */
void mtn_dense_file_by_columns(mtn_dense_file *file);

/* Reads a box of values that lie in one piece, of `size` bytes each, unconverted. Any thread. */
void mtn_dense_file_bytes(const mtn_dense_file *file, mtn_stored_box box, int64_t size,
                          void *values);

bool mtn_is_npy(const mtn_source *source);
void mtn_npy_open(mtn_dense_file *file);

void mtn_dense_h5_open(mtn_dense_file *file, const char *dataset); /* collective */

void mtn_market_open(mtn_dense_file *file);
void mtn_dense_table_open(mtn_dense_file *file); /* collective */

#endif
