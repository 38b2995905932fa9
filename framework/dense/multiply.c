/* Checks a product's shapes and memory, and brings its operands to where its algorithm needs them.
 */
#include "panel.h"

#include <math.h>

static bool read_product(mtn_context *ctx, mtn_product_desc *product, const void *desc) {
    if (!mtn_desc_copy(ctx, product, sizeof *product, desc))
        return false;
    if ((unsigned)product->algorithm > MTN_DENSE_SCATTER)
        mtn_fail(ctx, MTN_FAILED, "%d is not an mtn_dense_algorithm", (int)product->algorithm);
    if (product->groups < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "hsumma needs at least one group, not %d", product->groups);
    return mtn_ok(ctx);
}

static double entries(const mtn_cyclic *rows, const mtn_cyclic *columns) {
    return (double)rows->held * (double)columns->held;
}

/* An axis dealt over as many parts as another. */
static mtn_cyclic dealt_like(const mtn_cyclic *other, int axis, int64_t size, int64_t block) {
    return mtn_dense_deal(axis, size, block, other->parts, other->part);
}

static mtn_cyclic whole(int axis, int64_t size) {
    return mtn_dense_deal(axis, size, 0, 1, 0);
}

/* The doubles that this rank needs beside A, B and C. A copy holds two messages for a while. */
static double work_room(mtn_context *ctx, const mtn_cyclic c[2], const mtn_cyclic inner[2],
                        const mtn_product_desc *product) {
    const double of_a = entries(&c[MTN_ROWS], &inner[MTN_COLUMNS]);
    const double of_b = entries(&inner[MTN_ROWS], &c[MTN_COLUMNS]), of_c = entries(c, c + 1);
    if (product->algorithm == MTN_DENSE_SCATTER) {
        const double rows =
            (double)mtn_dense_deal(MTN_ROWS, c[MTN_ROWS].size, 0, ctx->ranks, ctx->rank).held;
        const double depth = (double)inner->size, width = (double)c[MTN_COLUMNS].size;
        const double a_rows = rows * depth, all_b = depth * width, c_rows = rows * width;
        const double scattering = a_rows + fmax(of_a, a_rows), gathering = 2 * c_rows + of_c;
        return fmax(fmax(scattering, gathering),
                    a_rows + all_b + fmax(c_rows, ctx->rank ? 0 : all_b));
    }
    const double a_copy = product->transpose_a * of_a, b_copy = product->transpose_b * of_b;
    const double panels = mtn_feed_room(&inner[MTN_COLUMNS], &c[MTN_ROWS]) +
                          mtn_feed_room(&inner[MTN_ROWS], &c[MTN_COLUMNS]);
    return a_copy + b_copy + fmax(panels, fmax(a_copy, b_copy));
}

/* The bytes that this rank needs, or 0 after refusing. */
static double check_room(mtn_context *ctx, const mtn_cyclic c[2], int64_t depth, int64_t block,
                         const mtn_product_desc *product) {
    const mtn_cyclic inner[2] = {dealt_like(&c[MTN_ROWS], MTN_ROWS, depth, block),
                                 dealt_like(&c[MTN_COLUMNS], MTN_COLUMNS, depth, block)};
    const double bytes =
        sizeof(double) *
        (entries(&c[MTN_ROWS], &inner[MTN_COLUMNS]) + entries(c, c + 1) +
         entries(&inner[MTN_ROWS], &c[MTN_COLUMNS]) + work_room(ctx, c, inner, product));
    MTN_SCRATCH char *what =
        mtn_format(ctx, "the product of %lld x %lld and %lld x %lld", (long long)c[MTN_ROWS].size,
                   (long long)depth, (long long)depth, (long long)c[MTN_COLUMNS].size);
    const bool copies_b = product->algorithm == MTN_DENSE_SCATTER;
    mtn_check_node_memory(ctx, mtn_node_sum(ctx, bytes), what,
                          copies_b ? "summa, smaller matrices" : "smaller matrices");
    return mtn_ok(ctx) ? bytes : 0;
}

int64_t mtn_dense_check_memory(mtn_context *ctx, const mtn_dense_desc *c, int64_t inner,
                               const mtn_product_desc *desc) {
    MTN_COLLECTIVE(ctx);
    mtn_dense_desc wanted;
    mtn_product_desc product;
    mtn_cyclic axes[2];
    if (!mtn_desc_copy(ctx, &wanted, sizeof wanted, c) ||
        !mtn_dense_choose_axes(ctx, &wanted, axes) || !read_product(ctx, &product, desc) ||
        !mtn_dense_check_shape(ctx, wanted.rows, inner))
        return 0;
    return mtn_all_max(ctx, (int64_t)check_room(ctx, axes, inner, wanted.block, &product));
}

static bool shapes_fit(const mtn_dense *c, const mtn_dense *a, const mtn_dense *b,
                       const mtn_product_desc *product) {
    mtn_context *ctx = c->layout.ctx;
    const long long m = mtn_dense_axis(a, product->transpose_a)->size;
    const long long a_depth = mtn_dense_axis(a, !product->transpose_a)->size;
    const long long b_depth = mtn_dense_axis(b, product->transpose_b)->size;
    const long long n = mtn_dense_axis(b, !product->transpose_b)->size;
    if (a_depth != b_depth)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "cannot multiply %s%s, which is %lld x %lld, by %s%s, which is %lld x %lld: the "
                 "first needs as many columns as the second has rows",
                 a->field->name, product->transpose_a ? " transposed" : "", m, a_depth,
                 b->field->name, product->transpose_b ? " transposed" : "", b_depth, n);
    if (mtn_dense_rows(c) != m || mtn_dense_columns(c) != n)
        mtn_fail(ctx, MTN_BAD_INPUT, "the product is %lld x %lld, but %s is %lld x %lld", m, n,
                 c->field->name, (long long)mtn_dense_rows(c), (long long)mtn_dense_columns(c));
    return mtn_ok(ctx);
}

static mtn_dense *copy_on(const mtn_dense *matrix, bool transpose, mtn_cyclic rows,
                          mtn_cyclic columns) {
    mtn_dense *copy = mtn_dense_on_axes(matrix->layout.ctx, "copy", rows, columns);
    mtn_dense_copy(copy, matrix, transpose);
    return copy;
}

/* A copy of an operand whose axis `outer` is dealt as C's, or NULL if it will do as it is. */
static mtn_dense *aligned_copy(const mtn_dense *matrix, bool transpose, int outer,
                               const mtn_dense *c) {
    const mtn_cyclic *have = mtn_dense_axis(matrix, outer), *want = mtn_dense_axis(c, outer);
    if (!transpose && have->parts == want->parts &&
        (have->block == want->block || want->parts == 1))
        return NULL;
    mtn_cyclic axes[2];
    axes[outer] = *want;
    axes[!outer] = dealt_like(mtn_dense_axis(c, !outer), !outer,
                              mtn_dense_axis(matrix, outer == transpose)->size, 0);
    return copy_on(matrix, transpose, axes[MTN_ROWS], axes[MTN_COLUMNS]);
}

/* The divisors of the process grid's sides whose product is nearest, and among those the ones that
 * split both sides most evenly between the two levels. */
static void choose_groups(const mtn_dense *c, int asked, int groups[2]) {
    mtn_context *ctx = c->layout.ctx;
    const int down = mtn_dense_axis(c, MTN_ROWS)->parts, across = ctx->ranks / down;
    const double wanted = asked ? asked : sqrt(ctx->ranks);
    double least = INFINITY;
    for (int p = 1; p <= down; p++)
        for (int q = 1; down % p == 0 && q <= across; q++) {
            const int hops = p + down / p + q + across / q;
            const double cost = fabs(p * q - wanted) + hops / (4.0 * ctx->ranks + 4);
            if (across % q == 0 && cost < least) {
                least = cost;
                groups[MTN_ROWS] = p;
                groups[MTN_COLUMNS] = q;
            }
        }
    if (asked && groups[0] * groups[1] != asked)
        mtn_note(ctx, "%d groups do not divide a process grid of %dx%d; using %d", asked, down,
                 across, groups[0] * groups[1]);
}

static void by_summa(mtn_dense *c, const mtn_dense *a, const mtn_dense *b,
                     const mtn_product_desc *product) {
    int groups[2] = {1, 1};
    if (product->algorithm == MTN_DENSE_HSUMMA)
        choose_groups(c, product->groups, groups);
    mtn_dense *a_copy = aligned_copy(a, product->transpose_a, MTN_ROWS, c);
    mtn_dense *b_copy = aligned_copy(b, product->transpose_b, MTN_COLUMNS, c);
    if (mtn_ok(c->layout.ctx))
        mtn_summa(c, a_copy ? a_copy : a, b_copy ? b_copy : b, groups);
    mtn_dense_destroy(a_copy);
    mtn_dense_destroy(b_copy);
}

/* Gathers a matrix on rank 0, and broadcasts it. */
static mtn_dense *replica_of(const mtn_dense *matrix, bool transpose, mtn_cyclic rows,
                             mtn_cyclic columns) {
    mtn_context *ctx = matrix->layout.ctx;
    const bool root = ctx->rank == 0;
    /* Making a matrix is collective, so every rank makes both, and one of the two is empty. */
    const mtn_cyclic none = mtn_dense_deal(MTN_ROWS, rows.size, 0, 1, 1);
    mtn_dense *gathered =
        copy_on(matrix, transpose, mtn_dense_deal(MTN_ROWS, rows.size, 0, 1, ctx->rank), columns);
    mtn_dense *room = mtn_dense_on_axes(ctx, "copy", root ? none : rows, columns);
    mtn_dense *replica = root ? gathered : room;
    mtn_dense_destroy(root ? room : gathered);
    if (replica)
        mtn_collective_end(mtn_broadcast_begin(ctx, mtn_dense_values(replica),
                                               replica->layout.slots * (int64_t)sizeof(double), 0,
                                               MTN_AUTOMATIC));
    return replica;
}

static void by_scatter(mtn_dense *c, const mtn_dense *a, const mtn_dense *b, int64_t depth,
                       const mtn_product_desc *product) {
    mtn_context *ctx = c->layout.ctx;
    const mtn_cyclic rows =
        mtn_dense_deal(MTN_ROWS, mtn_dense_axis(c, MTN_ROWS)->size, 0, ctx->ranks, ctx->rank);
    const mtn_cyclic columns = whole(MTN_COLUMNS, mtn_dense_axis(c, MTN_COLUMNS)->size);
    mtn_dense *a_rows = copy_on(a, product->transpose_a, rows, whole(MTN_COLUMNS, depth));
    mtn_dense *all_b = replica_of(b, product->transpose_b, whole(MTN_ROWS, depth), columns);
    mtn_dense *c_rows = mtn_dense_on_axes(ctx, "copy", rows, columns);
    mtn_summa(c_rows, a_rows, all_b, (const int[]){1, 1}); /* which has nothing left to send */
    mtn_dense_destroy(a_rows);
    mtn_dense_destroy(all_b);
    mtn_dense_copy(c, c_rows, false);
    mtn_dense_destroy(c_rows);
}

void mtn_dense_multiply(mtn_dense *c, const mtn_dense *a, const mtn_dense *b,
                        const mtn_product_desc *desc) {
    const mtn_dense *any = c ? c : a ? a : b;
    if (!any)
        return;
    mtn_context *ctx = any->layout.ctx;
    MTN_COLLECTIVE(ctx);
    if (!c || !a || !b || c == a || c == b || a->layout.ctx != ctx || b->layout.ctx != ctx) {
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_dense_multiply needs matrices of one context, and a C that is not A or B");
        return;
    }
    mtn_product_desc product;
    if (!read_product(ctx, &product, desc) || !shapes_fit(c, a, b, &product))
        return;
    const int64_t depth = mtn_dense_axis(b, product.transpose_b)->size;
    check_room(ctx, c->layout.sheet.axes, depth, 0, &product);
    if (!mtn_ok(ctx))
        return;
    if (product.algorithm == MTN_DENSE_SCATTER)
        by_scatter(c, a, b, depth, &product);
    else
        by_summa(c, a, b, &product);
}
