/* The sparse direct solve. Rank 0 gathers a matrix in id order, has it ordered, and has SuperLU
 * factor it on one thread, so neither the bits nor any decision depends on the ranks. */
#ifndef MTN_DIRECT_DIRECT_H
#define MTN_DIRECT_DIRECT_H

#include "matrix/rows.h"

typedef enum {
    MTN_DEFINITE,     /* pivots are on the diagonal, and must be positive */
    MTN_SEMIDEFINITE, /* likewise, but constants are a null space */
    MTN_GENERAL       /* rows may be exchanged */
} mtn_matrix_kind;

/* Of the factors, if pivots are on the diagonal. */
typedef struct {
    double entries, operations;
} mtn_factor_size;

/* SuperLU counts with ints, and first makes room for 30 times the matrix. */
enum { MTN_MOST_MATRIX_ENTRIES = 70000000, MTN_MOST_FACTOR_ENTRIES = 1000000000 };

typedef struct mtn_direct mtn_direct;

/* The values that all ranks' rows store. Collective, as are the next three. */
double mtn_stored_entries(mtn_context *ctx, const mtn_rows *rows);

/* Orders a square matrix whose rows and columns have these ids, and finds the size of its factors.
 * The rows outlive the result, and they and the ids stay as they are until it is factored. */
mtn_direct *mtn_direct_analyse(mtn_context *ctx, const mtn_rows *rows, const int64_t *ids,
                               mtn_factor_size *size);

/* Says whether the matrix is of that kind, finite and nonsingular. An empty row is left out. */
bool mtn_direct_factor(mtn_direct *direct, mtn_matrix_kind kind);

/* z = scale A^-1 r on this rank's rows, where r counts as zero wherever the weight is. */
void mtn_direct_solve(const mtn_direct *direct, const double *weights, double scale,
                      const double *r, double *z);
void mtn_direct_destroy(mtn_direct *direct);

/* The rest is local, and for a whole matrix, whose columns are the numbers of rows. */

/* Returns each row's place in an order of nested dissection. The framework only asks for this:
 * partition/scotch/dissect.c defines it, so that SCOTCH is known in one place. */
int32_t *mtn_dissect(mtn_context *ctx, const mtn_rows *whole, mtn_factor_size *size);

/* NULL unless the matrix is as mtn_direct_factor requires. */
typedef struct mtn_sparse_lu mtn_sparse_lu;
mtn_sparse_lu *mtn_sparse_lu_create(mtn_context *ctx, const mtn_rows *whole, const int32_t *places,
                                    mtn_factor_size size, mtn_matrix_kind kind);
void mtn_sparse_lu_solve(const mtn_sparse_lu *lu, double scale, double *vector);
void mtn_sparse_lu_destroy(mtn_sparse_lu *lu);

#endif
