/* Plain compressed rows: the form in which matrices are built, changed and written. */
#ifndef MTN_MATRIX_ROWS_H
#define MTN_MATRIX_ROWS_H

#include "sort_and_map.h"

typedef struct {
    int64_t count;
    int height, width; /* of the block that each entry is */
    int64_t *offsets;  /* row r has entries offsets[r] to offsets[r + 1] - 1 */
    int32_t *columns;  /* slots, which each row lists in ascending global id */
    double *values;    /* blocks, row-major */
    bool *live; /* NULL, or by entry: whether it was other than zero at any mtn_rows_note_live */
} mtn_rows;

static inline int64_t mtn_row_length(const mtn_rows *rows, int64_t row) {
    return rows->offsets[row + 1] - rows->offsets[row];
}

/* Line `i` of an entry's block. */
static inline double *mtn_block_line(const mtn_rows *rows, int64_t entry, int i) {
    return rows->values + (entry * rows->height + i) * rows->width;
}

static inline bool mtn_block_is_zero(const double *block, int64_t size) {
    for (int64_t i = 0; i < size; i++)
        if (block[i] != 0)
            return false;
    return true;
}

/* Whether an entry, a block of `size` values, has a place in the packed form. */
static inline bool mtn_entry_is_live(const mtn_rows *rows, int64_t entry, int64_t size) {
    return rows->live ? rows->live[entry] : !mtn_block_is_zero(rows->values + entry * size, size);
}

/* Marks the entries that are not zero as live for good, and says whether any is new. */
bool mtn_rows_note_live(mtn_context *ctx, mtn_rows *rows);

/* Rows with zeroed offsets only. Put the length of row r in offsets[r + 1], and then call
 * mtn_rows_allocate, which sums the lengths and makes zeroed columns and values. */
mtn_rows mtn_rows_create(mtn_context *ctx, int64_t count, int height, int width);
bool mtn_rows_allocate(mtn_context *ctx, mtn_rows *rows);
void mtn_rows_free(mtn_context *ctx, mtn_rows *rows);

/* Sorts by key, and is quick for as few items as a row has. Any thread may call it. */
void mtn_sort_row(mtn_context *ctx, int64_t count, mtn_keyed *items);

#endif
