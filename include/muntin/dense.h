/* Dense matrices of doubles, dealt in blocks over a grid of ranks, and their products. */
#ifndef MUNTIN_DENSE_H
#define MUNTIN_DENSE_H

#include <muntin/base.h>

typedef struct mtn_dense mtn_dense;

typedef struct {
    size_t struct_size;
    const char *name;      /* of its field, and in messages; "matrix" by default */
    int64_t rows, columns; /* at least 1 each */
    int64_t block;         /* rows and columns dealt at a time; rounded up to whole compute tiles */
    int process_grid[2];   /* ranks down and across; beats --process-grid */
} mtn_dense_desc;
#define MTN_DENSE(...)                                                                             \
    { .struct_size = sizeof(mtn_dense_desc), __VA_ARGS__ }

/* A matrix of zeros; a rank may get nothing. If options are still open, it declares
 * --process-grid. Collective. */
MTN_API mtn_dense *mtn_dense_create(mtn_context *ctx, const mtn_dense_desc *desc);
MTN_API void mtn_dense_destroy(mtn_dense *matrix);

MTN_API int64_t mtn_dense_rows(const mtn_dense *matrix);
MTN_API int64_t mtn_dense_columns(const mtn_dense *matrix);

/* The values, which the matrix owns. An entry's id is row * columns + column. */
MTN_API mtn_field *mtn_dense_field(const mtn_dense *matrix);

/* Entry (first_row + i, first_column + j) is values[i * stride + j]. */
typedef struct {
    int64_t first_row, first_column, rows, columns, stride;
    double *values;
} mtn_dense_tile;

typedef void mtn_dense_kernel(const mtn_dense_tile *tile, void *user);

/* Has this rank's threads call the kernel once on each of its tiles, to write or read them. The
 * tiles' bounds depend on the matrix's shape alone. */
MTN_API void mtn_dense_for_tiles(mtn_dense *matrix, mtn_dense_kernel *kernel, void *user);

typedef enum {
    MTN_DENSE_SUMMA,  /* panels travel along process rows and columns during the multiply */
    MTN_DENSE_HSUMMA, /* the same, first between groups of ranks and then inside each */
    MTN_DENSE_SCATTER /* A is scattered by rows, all of B is broadcast, and C is gathered back */
} mtn_dense_algorithm;

typedef struct {
    size_t struct_size;
    bool transpose_a, transpose_b;
    mtn_dense_algorithm algorithm;
    int groups; /* for hsumma: the nearest count that divides the process grid is used; by default
                   about the square root of the ranks */
} mtn_product_desc;
#define MTN_PRODUCT(...)                                                                           \
    { .struct_size = sizeof(mtn_product_desc), __VA_ARGS__ }

/* Sets C to A B, each transposed if `desc`, which may be NULL, says so. A may be B; neither may be
 * C. An operand that is transposed, or has another block or process grid than C, is copied first.
 * No algorithm, block or layout changes a bit of the result. Collective. */
MTN_API void mtn_dense_multiply(mtn_dense *c, const mtn_dense *a, const mtn_dense *b,
                                const mtn_product_desc *desc);

/* The most bytes that any rank needs for A, B, C and the work of their product, where C will be
 * made from `c` and each entry is a sum of `inner` terms. It fails if a node lacks the memory, so
 * call it before making them. It declares and closes options as mtn_dense_create does.
 * Collective. */
MTN_API int64_t mtn_dense_check_memory(mtn_context *ctx, const mtn_dense_desc *c, int64_t inner,
                                       const mtn_product_desc *desc);

/* Sets y to the matrix, or its transpose, times x. Every rank passes all of x and gets all of y,
 * with the same bits on any layout. It shares no arithmetic with mtn_dense_multiply, and so can
 * check it. Collective. */
MTN_API void mtn_dense_apply(const mtn_dense *matrix, bool transpose, const double *x, double *y);

#endif
