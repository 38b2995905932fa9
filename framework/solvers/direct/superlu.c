/* Has SuperLU factor a whole matrix, and solves with the factors. */
#include "direct.h"
#include "floating_point.h"
#include <cblas.h>
#include <math.h>
#include <omp.h>
#include <slu_ddefs.h>
#include <sys/resource.h>

/* Rows are scaled to a size near 1, so a pivot this small is zero but for rounding. */
static const double LEAST_PIVOT = 1e-13;

/* The diagonal is the pivot while it has this part of the column's largest entry. */
static const double PIVOT_THRESHOLD = 0.01;

/* What SuperLU takes: for the factors as they grow, for its work arrays, and in address space
 * alone, for its first guess at the factors and for the buffer of OpenBLAS. */
static const double BYTES_A_FACTOR_ENTRY = 16, BYTES_AN_UNKNOWN = 500;
static const double SPACE_A_MATRIX_ENTRY = 30 * 24, SPACE_FOR_BLAS = 160e6;

/* P R A C Q = L U, with scales R and C that are powers of two. */
struct mtn_sparse_lu {
    mtn_context *ctx;
    int size, *row_places, *column_places;
    double *row_scales, *column_scales, *work;
    SuperMatrix lower, upper; /* the first also has U's entries within its supernodes */
};

/* Each column starts with its diagonal, even if that is zero, since SuperLU reads past the end of
 * a column that has no candidate for a pivot. */
typedef struct {
    int *starts, *ends, *rows;
    double *values;
} by_columns;

static void add_entry(const by_columns *a, int row, int column, double value) {
    if (row != column && a->rows[a->ends[column] - 1] != row)
        a->rows[a->ends[column]++] = row;
    a->values[row == column ? a->starts[column] : a->ends[column] - 1] += value;
}

static by_columns transpose(mtn_context *ctx, const mtn_rows *whole) {
    const int width = whole->width, size = (int)whole->count * width;
    const int64_t blocks = whole->offsets[whole->count], room = blocks * width * width + size;
    const by_columns a = {mtn_alloc(ctx, size + 1, sizeof(int)), mtn_alloc(ctx, size, sizeof(int)),
                          mtn_alloc(ctx, room, sizeof(int)), mtn_alloc(ctx, room, sizeof(double))};
    if (!mtn_ok(ctx))
        return a;
    for (int64_t entry = 0; entry < blocks; entry++)
        for (int j = 0; j < width; j++)
            a.starts[whole->columns[entry] * width + j + 1] += width;
    for (int column = 0; column < size; column++) {
        a.starts[column + 1] += a.starts[column] + 1;
        a.rows[a.starts[column]] = column;
        a.ends[column] = a.starts[column] + 1;
    }
    for (int row = 0; row < size; row++)
        for (int64_t at = whole->offsets[row / width]; at < whole->offsets[row / width + 1]; at++)
            for (int j = 0; j < width; j++)
                add_entry(&a, row, whole->columns[at] * width + j,
                          mtn_block_line(whole, at, row % width)[j]);
    for (int column = 0, to = 0; column < size; column++) { /* closes the gaps */
        const int first = a.starts[column];
        a.starts[column] = to;
        for (int at = first; at < a.ends[column]; at++) {
            a.rows[to] = a.rows[at];
            a.values[to++] = a.values[at];
        }
        a.starts[size] = to;
    }
    return a;
}

static double inverse_power(double size) {
    return size > 0 ? ldexp(1, -(int)mtn_max(ilogb(size), -1000)) : 0;
}

/* Scales the matrix, gives an empty row a diagonal of 1, and says whether all is finite. */
static bool equilibrate(const mtn_sparse_lu *lu, const by_columns *a, bool general) {
    double *scales = lu->row_scales;
    for (int column = 0; column < lu->size; column++)
        for (int at = a->starts[column]; at < a->starts[column + 1]; at++) {
            if (!isfinite(a->values[at]))
                return false;
            if (general || a->rows[at] == column)
                scales[a->rows[at]] = fmax(scales[a->rows[at]], fabs(a->values[at]));
        }
    for (int row = 0; row < lu->size; row++)
        scales[row] = inverse_power(scales[row]);
    for (int column = 0; column < lu->size; column++) {
        double largest = 0;
        for (int at = a->starts[column]; at < a->starts[column + 1]; at++) {
            a->values[at] *= scales[a->rows[at]];
            if (a->rows[at] == column && scales[column] == 0)
                a->values[at] = 1;
            largest = fmax(largest, fabs(a->values[at]));
        }
        lu->column_scales[column] = general ? inverse_power(largest) : 1;
        for (int at = a->starts[column]; at < a->starts[column + 1]; at++)
            a->values[at] *= lu->column_scales[column];
    }
    return true;
}

/* A spring on one coupled unknown removes a constant null space, and takes no force from a load
 * that adds up to zero. */
static void tie_down(const by_columns *a, int size) {
    for (int column = 0; column < size; column++)
        for (int at = a->starts[column] + 1; at < a->starts[column + 1]; at++)
            if (a->values[at] != 0) {
                a->values[a->starts[column]] *= 2;
                return;
            }
}

static void refuse_for_memory(const mtn_sparse_lu *lu, double bytes) {
    mtn_fail(lu->ctx, MTN_FAILED,
             "out of memory: factoring a matrix of %d unknowns takes about %.0f MB on rank 0; give "
             "that rank more, or solve with MTN_MULTIGRID_ONLY",
             lu->size, ceil(bytes / 1e6));
}

/* SuperLU ends the process if one of its smaller allocations fails, so it starts only with room. */
static bool has_room(const mtn_sparse_lu *lu, double bytes, int matrix_entries) {
    struct rlimit limit;
    const bool limited = !getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur != RLIM_INFINITY;
    const double space =
        bytes + (limited ? SPACE_A_MATRIX_ENTRY * matrix_entries + SPACE_FOR_BLAS : 0);
    void *volatile trial = bytes <= mtn_node_memory_left(lu->ctx) ? malloc((size_t)space) : NULL;
    if (!trial)
        refuse_for_memory(lu, space);
    free(trial);
    return mtn_ok(lu->ctx);
}

/* Returns SuperLU's code: 0, a column with a zero pivot, or above the size if memory ran out. */
static int run_superlu(mtn_sparse_lu *lu, const by_columns *a, bool general, int *tree) {
    superlu_options_t options;
    set_default_options(&options);
    options.ColPerm = MY_PERMC;
    options.SymmetricMode = YES;
    options.DiagPivotThresh = general ? PIVOT_THRESHOLD : 0;
    NCformat store = {a->starts[lu->size], a->values, a->rows, a->starts};
    SuperMatrix matrix = {SLU_NC, SLU_D, SLU_GE, lu->size, lu->size, &store}, permuted;
    SuperLUStat_t statistics;
    GlobalLU_t memory;
    int code = 0;
    StatInit(&statistics);
    sp_preorder(&options, &matrix, lu->column_places, tree, &permuted);
    /* OpenBLAS's OpenMP build sets OpenMP's thread count along with its own. */
    const int blas_threads = openblas_get_num_threads(), openmp_threads = omp_get_max_threads();
    openblas_set_num_threads(1);
    dgstrf(&options, &permuted, 1, sp_ienv(1), tree, NULL, 0, lu->column_places, lu->row_places,
           &lu->lower, &lu->upper, &memory, &statistics, &code);
    openblas_set_num_threads(blas_threads);
    omp_set_num_threads(openmp_threads);
    Destroy_CompCol_Permuted(&permuted);
    StatFree(&statistics);
    return code;
}

/* A column of a supernode: U's entries, the pivot, and then L's. */
typedef struct {
    const int *rows;
    const double *values;
    int pivot, length;
} supernode_column;

static supernode_column column_of(const mtn_sparse_lu *lu, int column) {
    const SCformat *store = lu->lower.Store;
    const int first = store->sup_to_col[store->col_to_sup[column]];
    const int *span = store->rowind_colptr + first;
    return (supernode_column){store->rowind + span[0],
                              (const double *)store->nzval + store->nzval_colptr[column],
                              column - first, span[1] - span[0]};
}

static bool pivots_serve(const mtn_sparse_lu *lu, bool general) {
    for (int k = 0; k < lu->size; k++) {
        const supernode_column column = column_of(lu, k);
        const double pivot = column.values[column.pivot];
        if (!isfinite(pivot) || (general ? fabs(pivot) : pivot) <= LEAST_PIVOT ||
            (!general && lu->row_places[k] != lu->column_places[k]))
            return false;
    }
    return true;
}

static bool factor(mtn_sparse_lu *lu, const by_columns *a, double entries, mtn_matrix_kind kind) {
    MTN_NO_EXCEPTIONS;
    const bool general = kind == MTN_GENERAL;
    const double bytes = BYTES_A_FACTOR_ENTRY * entries + BYTES_AN_UNKNOWN * lu->size;
    MTN_SCRATCH int *tree = mtn_alloc(lu->ctx, lu->size, sizeof *tree);
    if (!tree || !equilibrate(lu, a, general) || !has_room(lu, bytes, a->starts[lu->size]))
        return false;
    if (kind == MTN_SEMIDEFINITE)
        tie_down(a, lu->size);
    const int code = run_superlu(lu, a, general, tree);
    if (code < 0 || code > lu->size)
        refuse_for_memory(lu, fmax(bytes, code));
    return code == 0 && pivots_serve(lu, general);
}

static void release_factors(void *resource) {
    mtn_sparse_lu *lu = resource;
    if (!lu->lower.Store)
        return;
    Destroy_SuperNode_Matrix(&lu->lower);
    Destroy_CompCol_Matrix(&lu->upper);
}

mtn_sparse_lu *mtn_sparse_lu_create(mtn_context *ctx, const mtn_rows *whole, const int32_t *places,
                                    mtn_factor_size size, mtn_matrix_kind kind) {
    const int width = whole->width, count = (int)whole->count * width;
    mtn_sparse_lu *lu = mtn_alloc_resource(ctx, sizeof *lu, release_factors);
    if (!lu)
        return NULL;
    *lu = (mtn_sparse_lu){ctx,
                          count,
                          .row_places = mtn_alloc(ctx, count, sizeof(int)),
                          .column_places = mtn_alloc(ctx, count, sizeof(int)),
                          .row_scales = mtn_alloc(ctx, count, sizeof(double)),
                          .column_scales = mtn_alloc(ctx, count, sizeof(double)),
                          .work = mtn_alloc(ctx, count, sizeof(double))};
    for (int k = 0; mtn_ok(ctx) && k < count; k++)
        lu->column_places[k] = places[k / width] * width + k % width;
    const by_columns a = transpose(ctx, whole);
    const bool factored = mtn_ok(ctx) && factor(lu, &a, size.entries, kind);
    mtn_free(ctx, a.starts);
    mtn_free(ctx, a.ends);
    mtn_free(ctx, a.rows);
    mtn_free(ctx, a.values);
    if (factored)
        return lu;
    mtn_sparse_lu_destroy(lu);
    return NULL;
}

/* SuperLU's own solve allocates in each call, and ends the process if that fails. */
void mtn_sparse_lu_solve(const mtn_sparse_lu *lu, double scale, double *vector) {
    const NCformat *upper = lu->upper.Store;
    const double *above = upper->nzval;
    double *restrict x = lu->work;
    for (int k = 0; k < lu->size; k++)
        x[lu->row_places[k]] = vector[k] * (scale * lu->row_scales[k]);
    for (int k = 0; k < lu->size; k++) {
        const supernode_column column = column_of(lu, k);
        const double known = x[k];
        for (int at = column.pivot + 1; at < column.length; at++)
            x[column.rows[at]] -= column.values[at] * known;
    }
    for (int k = lu->size - 1; k >= 0; k--) {
        const supernode_column column = column_of(lu, k);
        const double known = x[k] /= column.values[column.pivot];
        for (int at = 0; at < column.pivot; at++)
            x[k - column.pivot + at] -= column.values[at] * known;
        for (int at = upper->colptr[k]; at < upper->colptr[k + 1]; at++)
            x[upper->rowind[at]] -= above[at] * known;
    }
    for (int k = 0; k < lu->size; k++)
        vector[k] = x[lu->column_places[k]] * lu->column_scales[k];
}

void mtn_sparse_lu_destroy(mtn_sparse_lu *lu) {
    if (!lu)
        return;
    mtn_context *ctx = lu->ctx;
    mtn_free(ctx, lu->row_places);
    mtn_free(ctx, lu->column_places);
    mtn_free(ctx, lu->row_scales);
    mtn_free(ctx, lu->column_scales);
    mtn_free(ctx, lu->work);
    mtn_free(ctx, lu);
}
