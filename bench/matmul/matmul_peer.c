/* Times ScaLAPACK's pdgemm, or on one rank a single threaded dgemm.
 * Arguments: the size, the block, and the rows of the process grid. */
#include "matmul.h"
#include <cblas.h>
#include <sys/mman.h>

/* ScaLAPACK ships no header. */
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void pdgemm_(const char *, const char *, const int *m, const int *n, const int *k,
             const double *alpha, const double *a, const int *, const int *, const int *a_desc,
             const double *b, const int *, const int *, const int *b_desc, const double *beta,
             double *c, const int *, const int *, const int *c_desc);

enum { HUGE_PAGE = 2 << 20 };

typedef struct {
    int size, stride, desc[9];
    double *a, *b, *c; /* by columns */
} product;

static void by_pdgemm(void *user) {
    const product *p = user;
    const int first = 1;
    const double one = 1, zero = 0;
    pdgemm_("N", "N", &p->size, &p->size, &p->size, &one, p->a, &first, &first, p->desc, p->b,
            &first, &first, p->desc, &zero, p->c, &first, &first, p->desc);
}

static void by_dgemm(void *user) {
    const product *p = user;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, p->size, p->size, p->size, 1, p->a,
                p->stride, p->b, p->stride, 0, p->c, p->stride);
}

/* Lists the indices of one part, and returns their number. */
static int deal(int size, int block, int parts, int part, int *indices) {
    int count = 0;
    for (int index = 0; index < size; index++)
        if (index / block % parts == part)
            indices[count++] = index;
    return count;
}

/* The peer gets huge pages and padded columns, as Muntin does. */
static double *allocate(int stride, int columns) {
    const size_t bytes = (sizeof(double) * stride * columns / HUGE_PAGE + 1) * HUGE_PAGE;
    double *values = aligned_alloc(HUGE_PAGE, bytes);
    madvise(values, bytes, MADV_HUGEPAGE);
    return values;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, ranks, context;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int size = atoi(argv[1]), block = atoi(argv[2]), down = atoi(argv[3]);
    const int across = ranks / down;
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", down, across);
    int *rows = calloc(2 * (size_t)size, sizeof *rows), *columns = rows + size;
    const int height = deal(size, block, down, rank / across, rows), stride = height + 8;
    const int width = deal(size, block, across, rank % across, columns);
    product p = {size,
                 stride,
                 {1, context, size, size, block, block, 0, 0, stride},
                 allocate(stride, width),
                 allocate(stride, width),
                 allocate(stride, width)};
    for (int64_t j = 0; j < width; j++)
        for (int i = 0; i < height; i++) {
            p.a[j * stride + i] = matmul_entry(rows[i], columns[j]);
            p.b[j * stride + i] = matmul_entry(columns[j], rows[i]);
        }
    const double seconds = matmul_time(ranks > 1 ? by_pdgemm : by_dgemm, &p);
    double sum = 0;
    for (int64_t j = 0; j < width; j++)
        for (int i = 0; i < height; i++)
            sum += p.c[j * stride + i] * matmul_weight(rows[i], columns[j]);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    bench_print("product", seconds, sum);
    free(rows);
    free(p.a);
    free(p.b);
    free(p.c);
    MPI_Finalize();
    return 0;
}
