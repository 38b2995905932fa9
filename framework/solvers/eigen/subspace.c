/* Grows and shrinks an orthonormal basis, and keeps A's projection onto it. */
#include "subspace.h"

#include <math.h>
#include <string.h>

/* Parts of a new vector's squared length that lie outside the basis. Above the first, one pass
 * leaves it orthogonal to rounding. Below the second, the pass cannot tell that part from zero. */
static const double SOUND = 1e-3, LOST = 1e-13;
enum { MOST_PASSES = 4 };

static const double ASYMMETRY = 1e-8;

static double **create_columns(const mtn_pencil *pencil, int count) {
    double **columns = mtn_alloc(pencil->ctx, count, sizeof *columns);
    for (int k = 0; columns && k < count; k++)
        columns[k] = mtn_alloc(pencil->ctx, pencil->a->layout->slots, pencil->x->entry_size);
    return columns;
}

mtn_subspace mtn_subspace_create(const mtn_pencil *pencil, int capacity) {
    mtn_context *ctx = pencil->ctx;
    const double bytes = (double)pencil->a->layout->slots * (double)pencil->x->entry_size;
    mtn_check_node_memory(ctx, mtn_node_sum(ctx, (pencil->b ? 3 : 2) * bytes * capacity),
                          "the eigen-solver", "fewer eigenvalues");
    mtn_subspace space = {pencil, .capacity = capacity};
    space.v = create_columns(pencil, capacity);
    space.av = create_columns(pencil, capacity);
    space.bv = pencil->b ? create_columns(pencil, capacity) : space.v;
    double **const small[] = {&space.projected, &space.vectors, &space.previous, &space.work[0],
                              &space.work[1]};
    for (size_t k = 0; k < sizeof small / sizeof *small; k++)
        *small[k] = mtn_alloc(ctx, (int64_t)capacity * capacity, sizeof(double));
    space.values = mtn_alloc(ctx, capacity, sizeof(double));
    return space;
}

void mtn_subspace_free(const mtn_subspace *space) {
    mtn_context *ctx = space->pencil->ctx;
    double **const blocks[] = {space->v, space->av, space->pencil->b ? space->bv : NULL};
    for (size_t b = 0; b < sizeof blocks / sizeof *blocks; b++) {
        for (int k = 0; blocks[b] && k < space->capacity; k++)
            mtn_free(ctx, blocks[b][k]);
        mtn_free(ctx, (void *)blocks[b]);
    }
    double *const small[] = {space->projected, space->vectors, space->previous,
                             space->work[0],   space->work[1], space->values};
    for (size_t k = 0; k < sizeof small / sizeof *small; k++)
        mtn_free(ctx, small[k]);
}

static double dot(int64_t size, const double *x, const double *y) {
    double sum = 0;
    for (int64_t i = 0; i < size; i++)
        sum += x[i] * y[i];
    return sum;
}

static void add_multiple(int64_t size, double *y, double a, const double *x) {
    for (int64_t i = 0; i < size; i++)
        y[i] += a * x[i];
}

static void scale(int64_t size, double *x, double a) {
    for (int64_t i = 0; i < size; i++)
        x[i] *= a;
}

/* Applies an operator, unless it is NULL, to the new vectors, and multiplies all by their images.
 * The first vectors are random, and so show whether it is symmetric. Returns mtn_ok. */
static bool project(const mtn_subspace *space, mtn_operator *op, double *const *images, int count,
                    double *products) {
    const mtn_pencil *pencil = space->pencil;
    const int old = space->size, all = old + count;
    if (op)
        mtn_pencil_apply_all(pencil, op, count, space->v + old, images + old);
    mtn_tall_gram(&pencil->sweeper, (mtn_tall){all, space->v}, (mtn_tall){count, images + old},
                  products);
    const char *name = images == space->av ? "A" : "B";
    for (int64_t j = 0; j < count && mtn_ok(pencil->ctx); j++) {
        const double own = products[j * all + old + j];
        if (!isfinite(own))
            mtn_fail(pencil->ctx, MTN_FAILED, "mtn_eigen_solve: a product with %s is not finite",
                     name);
        else if (images != space->av && (own < 0 || (own == 0 && old == 0)))
            mtn_fail(pencil->ctx, MTN_FAILED, "mtn_eigen_solve: B is not positive definite");
        for (int64_t i = 0; old == 0 && i < j; i++)
            if (fabs(products[j * all + i] - products[i * all + j]) >
                ASYMMETRY * (fabs(own) + fabs(products[i * all + i])))
                mtn_fail(pencil->ctx, MTN_FAILED, "mtn_eigen_solve: %s is not symmetric", name);
    }
    return mtn_ok(pencil->ctx);
}

/* Gram-Schmidt on coefficients: column j of `factors` makes a new vector from the basis and the new
 * ones. One that is nearly lost is only magnified, for the next pass, and the last pass drops it.
 * Returns how many are left, and says whether all were sound. */
static int find_factors(int64_t old, int count, double *gram, bool last, double *factors,
                        bool *sound) {
    const int64_t all = old + count;
    double lengths[count];
    for (int64_t j = 0; j < count; j++) {
        lengths[j] = gram[j * all + old + j];
        for (int64_t i = 0; i < count; i++)
            gram[j * all + old + i] -= dot(old, gram + i * all, gram + j * all);
    }
    bool usable[count];
    int left = 0;
    *sound = true;
    for (int64_t j = 0; j < count; j++) {
        double *column = factors + left * all, *mixture = column + old;
        const double *products = gram + j * all + old;
        memset(column, 0, (size_t)all * sizeof *column);
        mixture[j] = 1;
        double rest = products[j];
        for (int64_t i = 0; i < left; i++) {
            const double *earlier = factors + i * all + old;
            const double part = usable[i] ? dot(count, earlier, products) : 0;
            add_multiple(count, mixture, -part, earlier);
            rest -= part * part;
        }
        const bool enough = rest > SOUND * lengths[j];
        if (lengths[j] == 0 || (last && !enough))
            continue;
        *sound &= enough;
        usable[left++] = rest > LOST * lengths[j];
        scale(count, mixture, 1 / sqrt(fmax(rest, LOST * lengths[j])));
        for (int64_t i = 0; i < count; i++)
            add_multiple(old, column, -mixture[i], gram + i * all);
    }
    return left;
}

static int orthonormalise(const mtn_subspace *space, int count) {
    const mtn_pencil *pencil = space->pencil;
    const int old = space->size;
    double *gram = space->work[0], *factors = space->work[1];
    bool sound = false;
    for (int pass = 1; !sound && count > 0; pass++) {
        if (!project(space, pencil->b, space->bv, count, gram))
            return 0;
        const int all = old + count;
        count = find_factors(old, count, gram, pass == MOST_PASSES, factors, &sound);
        mtn_tall_combine(&pencil->sweeper, (mtn_tall){count, space->v + old},
                         (mtn_tall){all, space->v}, factors);
        if (sound && pencil->b)
            mtn_tall_combine(&pencil->sweeper, (mtn_tall){count, space->bv + old},
                             (mtn_tall){all, space->bv}, factors);
    }
    return count;
}

static void find_ritz_pairs(const mtn_subspace *space) {
    for (int64_t j = 0; j < space->size; j++)
        memcpy(space->work[0] + j * space->size, space->projected + j * space->capacity,
               (size_t)space->size * sizeof(double));
    mtn_small_eigen(space->size, space->work[0], space->values, space->vectors);
}

int mtn_subspace_expand(mtn_subspace *space, int count) {
    count = orthonormalise(space, count);
    const int64_t old = space->size, all = old + count, stride = space->capacity;
    if (count == 0 || !project(space, space->pencil->a, space->av, count, space->work[0]))
        return 0;
    for (int64_t j = old; j < all; j++)
        for (int64_t i = 0; i <= j; i++)
            space->projected[j * stride + i] = space->projected[i * stride + j] =
                space->work[0][(j - old) * all + i];
    memcpy(space->previous, space->vectors, (size_t)(old * old) * sizeof(double));
    space->previous_size = space->size;
    space->size += count;
    find_ritz_pairs(space);
    return count;
}

/* Makes a unit vector orthogonal to `count` others, and says whether anything was left of it. */
static bool purge(int64_t size, double *x, int64_t count, const double *others) {
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t k = 0; k < count; k++)
            add_multiple(size, x, -dot(size, others + k * size, x), others + k * size);
        const double length = sqrt(dot(size, x, x));
        if (!(length > (pass == 0 ? LOST : 0.5)))
            return false;
        scale(size, x, 1 / length);
    }
    return true;
}

void mtn_subspace_restart(mtn_subspace *space, int kept, int count, const int *moving) {
    const int64_t size = space->size, before = space->previous_size, stride = space->capacity;
    double *factors = space->work[0], *images = space->work[1];
    memcpy(factors, space->vectors, (size_t)(kept * size) * sizeof *factors);
    int left = kept;
    for (int k = 0; k < count && moving[k] < before && left < size; k++) {
        double *column = factors + left * size;
        memset(column, 0, (size_t)size * sizeof *column);
        memcpy(column, space->previous + moving[k] * before, (size_t)before * sizeof *column);
        left += purge(size, column, left, factors);
    }
    double **const blocks[] = {space->v, space->av, space->bv};
    for (int b = 0; b < (space->pencil->b ? 3 : 2); b++)
        mtn_tall_combine(&space->pencil->sweeper, (mtn_tall){left, blocks[b]},
                         (mtn_tall){space->size, blocks[b]}, factors);

    for (int64_t j = kept; j < left; j++)
        for (int64_t i = 0; i < size; i++)
            images[j * size + i] = dot(size, space->projected + i * stride, factors + j * size);
    for (int64_t j = 0; j < left; j++)
        for (int64_t i = 0; i <= j; i++) {
            space->projected[j * stride + i] = space->projected[i * stride + j] =
                i >= kept ? dot(size, factors + i * size, images + j * size)
                : i == j  ? space->values[i]
                          : 0;
            space->vectors[j * left + i] = space->vectors[i * left + j] = i == j;
        }
    space->size = left;
    space->previous_size = 0;
}

void mtn_subspace_residuals(const mtn_subspace *space, int count, const int *pairs) {
    const int64_t size = space->size;
    double *images[2 * size], *factors = space->work[0];
    for (int64_t i = 0; i < size; i++) {
        images[i] = space->av[i];
        images[size + i] = space->bv[i];
        for (int64_t k = 0; k < count; k++) {
            const double factor = space->vectors[pairs[k] * size + i];
            factors[2 * k * size + i] = factor;
            factors[(2 * k + 1) * size + i] = -space->values[pairs[k]] * factor;
        }
    }
    mtn_tall_combine(&space->pencil->sweeper, (mtn_tall){count, space->av + size},
                     (mtn_tall){2 * space->size, images}, factors);
}

void mtn_subspace_vector(const mtn_subspace *space, double *const *basis, int pair, double *x) {
    mtn_tall_combine(&space->pencil->sweeper, (mtn_tall){1, &x}, (mtn_tall){space->size, basis},
                     space->vectors + (int64_t)pair * space->size);
}
