/* Finds the lowest eigenpairs by block Davidson iterations, whose restarts keep the last directions
 * as LOBPCG does (GD+k; Stathopoulos, 2007). A pair that has converged stays in the subspace, but
 * costs no more products. */
#include "subspace.h"

#include "matrix/matrix.h"
#include <float.h>
#include <math.h>
#include <muntin/algebra.h>

enum { MOST_PAIRS = 1000, LEAST_GUARDS = 3, BLOCKS = 4 };

/* Iterations after which a stronger preconditioner is asked for, and the fewest without progress
 * after which the search fails. */
enum { PATIENCE = 30, STALL = 300 };

static const double DEFAULT_TOLERANCE = 1e-6;

/* Guards are the pairs just above the wanted ones. They keep the last of those from converging
 * slowly, or to the wrong member of a cluster, and need little accuracy for that. */
static const double GUARD_TOLERANCE = 0.05;

/* Parts of x . D x: under the first an eigenvalue is zero, and the second is what rounding leaves
 * of a residual. The third is what the basis's own errors leave of a relative one. */
static const double ZERO = 4 * DBL_EPSILON, ROUNDING = 32 * DBL_EPSILON, LEAST_TOLERANCE = 1e-11;

/* A Ritz value that has moved by less than this part belongs to much the same vector. */
static const double SETTLED = 1e-3;

/* The sizes against which a residual is judged. Finding them costs a product with the
 * preconditioner T, so they are found again only when the pair seems to have converged. */
typedef struct {
    double value, energy, mass; /* the Ritz value, x . D x and B x . T B x at that time */
    bool locked;
} gauge;

typedef struct {
    const mtn_pencil *pencil;
    const mtn_eigen_desc *settings;
    mtn_subspace space;
    int wanted, tracked; /* without the guards, and with them */
    gauge *gauges;
    int *open; /* the pairs that are not locked */
    double *spare[2];
    int64_t iterations, random_vectors;
} search;

static void measure(search *self, int pair) {
    const mtn_subspace *space = &self->space;
    gauge *it = &self->gauges[pair];
    it->value = space->values[pair];
    mtn_subspace_vector(space, space->v, pair, self->spare[0]);
    it->energy = mtn_pencil_diagonal_energy(self->pencil, self->spare[0]);
    if (self->pencil->b)
        mtn_subspace_vector(space, space->bv, pair, self->spare[0]);
    it->mass = mtn_pencil_precondition(self->pencil, self->spare[0], self->spare[1]);
}

static bool has_moved(const gauge *it, double value) {
    return fabs(value - it->value) > SETTLED * fabs(value) + ROUNDING * it->energy;
}

/* How many times over its bound a residual is, given r . T r. */
static double excess(const search *self, int pair, double square) {
    const gauge *it = &self->gauges[pair];
    const double value = fabs(self->space.values[pair]), noise = ROUNDING * it->energy;
    if (square == 0 || value <= ZERO * it->energy)
        return 0;
    const double tolerance =
        fmax(self->settings->tolerance, pair < self->wanted ? LEAST_TOLERANCE : GUARD_TOLERANCE);
    const double growth = fmax((fabs(it->value) + noise) / (value + noise), 1);
    return sqrt(square) / (sqrt(it->mass) * sqrt(growth)) / (tolerance * value + noise);
}

/* A lock opens when a lower eigenvalue turns up, and so moves the pairs along. */
static int list_open_pairs(search *self) {
    int count = 0;
    for (int pair = 0; pair < self->tracked; pair++) {
        gauge *it = &self->gauges[pair];
        const double fall = it->value - self->space.values[pair];
        const double tolerance =
            pair < self->wanted ? fmax(self->settings->tolerance, LEAST_TOLERANCE) : SETTLED;
        it->locked &= fall <= tolerance * fabs(it->value) + ROUNDING * it->energy;
        if (!it->locked)
            self->open[count++] = pair;
    }
    return count;
}

/* Locks the pairs that have converged, and adds the others' preconditioned residuals to the
 * subspace. Returns the worst excess of a wanted pair, which is at most 1 once all are locked. */
static double iterate(search *self, bool measure_all) {
    mtn_subspace *space = &self->space;
    const int count = list_open_pairs(self);
    if (count == 0 || self->open[0] >= self->wanted)
        return 0;
    if (space->size + count > space->capacity)
        mtn_subspace_restart(space, self->tracked + (self->tracked - count), count, self->open);
    mtn_subspace_residuals(space, count, self->open);
    double squares[count], **fresh = space->v + space->size;
    mtn_pencil_precondition_all(self->pencil, count, space->av + space->size, fresh, squares);
    int added = 0;
    double worst = 0;
    for (int k = 0; k < count && mtn_ok(self->pencil->ctx); k++) {
        const int pair = self->open[k];
        gauge *it = &self->gauges[pair];
        const double square = squares[k];
        if (measure_all || (excess(self, pair, square) <= 1 && has_moved(it, space->values[pair])))
            measure(self, pair);
        const double over = excess(self, pair, square);
        if ((it->locked = over <= 1)) {
            it->value = space->values[pair];
        } else {
            double *direction = fresh[k];
            fresh[k] = fresh[added];
            fresh[added++] = direction;
        }
        worst = pair < self->wanted && !(over <= worst) ? over : worst;
    }
    if (self->settings->monitor)
        mtn_note(self->pencil->ctx,
                 "eigen-solver: iteration %lld, %d pairs open, worst residual %.2e of its bound",
                 (long long)self->iterations, added, worst);
    if (worst > 1)
        mtn_subspace_expand(space, (int)mtn_min(added, self->pencil->free_unknowns - space->size));
    return worst;
}

static void fill_with_random(search *self) {
    mtn_subspace *space = &self->space;
    while (space->size < self->tracked && mtn_ok(self->pencil->ctx)) {
        for (int k = space->size; k < self->tracked; k++)
            mtn_pencil_random(self->pencil, self->random_vectors++, space->v[k]);
        if (mtn_subspace_expand(space, self->tracked - space->size) == 0)
            mtn_fail(self->pencil->ctx, MTN_FAILED,
                     "mtn_eigen_solve: B is singular; hold the unknowns that it leaves out");
    }
}

static void converge(search *self) {
    mtn_context *ctx = self->pencil->ctx;
    fill_with_random(self);
    if (!mtn_ok(ctx) || self->space.size == self->pencil->free_unknowns)
        return;
    measure(self, 0);
    for (int pair = 1; pair < self->tracked; pair++)
        self->gauges[pair] = self->gauges[0];
    const mtn_operator *preconditioner = self->pencil->solver->preconditioner;
    double best = INFINITY;
    int64_t progressed = 0;
    while (self->space.size < self->pencil->free_unknowns && mtn_ok(ctx)) {
        const bool review = ++self->iterations % PATIENCE == 0;
        if (review)
            mtn_pencil_strengthen(self->pencil);
        const bool changed = preconditioner != self->pencil->solver->preconditioner;
        preconditioner = self->pencil->solver->preconditioner;
        const double worst = iterate(self, review || changed);
        if (worst <= 1)
            return;
        if (self->iterations % (PATIENCE / 3) == 0)
            mtn_pencil_review(self->pencil, self->iterations * self->tracked, worst);
        if (worst < best / 2 || self->iterations == PATIENCE) {
            best = worst;
            progressed = self->iterations;
        }
        if (self->iterations > 2 * progressed + STALL)
            mtn_fail(ctx, MTN_FAILED,
                     "mtn_eigen_solve: after %lld iterations a residual stays at %.2g times its "
                     "bound; B may be singular, or the preconditioner too weak",
                     (long long)self->iterations, worst);
    }
}

typedef struct {
    const mtn_field *x;
    double threshold;
} sign_search;

/* The tallies are the first large positive entry, and the first large negative one. */
static void find_large(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const sign_search *job = user;
    const double *x = job->x->data;
    const int64_t width = job->x->entry.components;
    for (int64_t i = first; i < first + count; i++)
        if (fabs(x[i]) > job->threshold) {
            const int64_t unknown = mtn_layout_id(job->x->layout, i / width) * width + i % width;
            mtn_tally_add(&tallies[x[i] < 0], 1, &(double){(double)unknown});
        }
}

static void hand_out(const search *self, int pair, mtn_field *vector) {
    const mtn_sweeper *sweeper = &self->pencil->sweeper;
    double *x = vector->data, first[2];
    mtn_field_note(vector, MTN_OVERWRITTEN);
    mtn_field_changed(vector);
    mtn_subspace_vector(&self->space, self->space.v, pair, x);
    const sign_search large = {vector, 0.6 * mtn_field_norm(vector, MTN_NORM_MAX)};
    mtn_sweep(sweeper, find_large, &large, MTN_MIN, 2, first);
    if (mtn_ok(self->pencil->ctx) && first[1] < first[0])
        mtn_tall_combine(sweeper, (mtn_tall){1, &x}, (mtn_tall){1, &x}, &(double){-1});
}

/* Returns how many pairs it found. */
static int find_pairs(const mtn_pencil *pencil, const mtn_eigen_desc *settings, int count,
                      double *values, mtn_field *const *vectors) {
    mtn_context *ctx = pencil->ctx;
    const int64_t unknowns = pencil->free_unknowns;
    const int guarded = count + (int)mtn_max(LEAST_GUARDS, count / 8);
    const bool whole = unknowns <= (int64_t)BLOCKS * guarded;
    search self = {pencil, settings, .wanted = (int)mtn_min(count, unknowns),
                   .tracked = whole ? (int)unknowns : guarded};
    self.space = mtn_subspace_create(pencil, whole ? self.tracked : BLOCKS * guarded);
    MTN_SCRATCH gauge *gauges = self.gauges = mtn_alloc(ctx, self.tracked, sizeof *gauges);
    MTN_SCRATCH int *open = self.open = mtn_alloc(ctx, self.tracked, sizeof *open);
    for (int k = 0; k < 2; k++)
        self.spare[k] = mtn_alloc(ctx, pencil->a->layout->slots, pencil->x->entry_size);
    converge(&self);
    for (int pair = 0; pair < self.wanted && mtn_ok(ctx); pair++) {
        mtn_subspace_vector(&self.space, self.space.v, pair, self.spare[0]);
        const double energy = mtn_pencil_diagonal_energy(pencil, self.spare[0]);
        values[pair] = fabs(self.space.values[pair]) <= ZERO * energy ? 0 : self.space.values[pair];
        if (settings->roundings)
            settings->roundings[pair] = DBL_EPSILON * energy;
        if (vectors)
            hand_out(&self, pair, vectors[pair]);
    }
    if (settings->iterations)
        *settings->iterations = self.iterations;
    mtn_free(ctx, self.spare[0]);
    mtn_free(ctx, self.spare[1]);
    mtn_subspace_free(&self.space);
    return self.wanted;
}

static bool is_sound(const mtn_operator *a, const mtn_operator *b, int count, const double *values,
                     mtn_field *const *vectors, const mtn_eigen_desc *settings) {
    static const char call[] = "mtn_eigen_solve";
    mtn_context *ctx = a->ctx;
    if (count < 0 || count > MOST_PAIRS)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s finds 0 to %d eigenvalues, not %d", call, MOST_PAIRS,
                 count);
    if (!values)
        mtn_fail(ctx, MTN_FAILED, "%s needs an array for the eigenvalues", call);
    if (!(settings->tolerance > 0 && settings->tolerance < 1))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: the tolerance must lie between 0 and 1, not %g", call,
                 settings->tolerance);
    if (mtn_operator_usable(b, call) && (b->layout != a->layout || b->components != a->components))
        mtn_fail(ctx, MTN_FAILED, "%s: B needs the layout and components of A", call);
    if (settings->held)
        mtn_vector_fits(a->layout, (mtn_entry){MTN_BYTE, a->components}, settings->held, call,
                        "held");
    for (int k = 0; vectors && k < count && mtn_ok(ctx); k++) {
        mtn_vector_fits(a->layout, (mtn_entry){MTN_DOUBLE, a->components}, vectors[k], call,
                        "each vector");
        for (int other = 0; other < k; other++)
            if (vectors[other] == vectors[k])
                mtn_fail(ctx, MTN_FAILED, "%s: vectors %d and %d are one field", call, other, k);
    }
    return mtn_check_same(ctx, "%d eigenvalues to %.17g, with B %d, vectors %d, held %d", count,
                          settings->tolerance, b != NULL, vectors != NULL, settings->held != NULL);
}

int mtn_eigen_solve(mtn_operator *a, mtn_operator *b, int count, double *values,
                    mtn_field *const *vectors, const mtn_eigen_desc *desc) {
    for (int k = 0; values && count <= MOST_PAIRS && k < count; k++)
        values[k] = NAN;
    mtn_eigen_desc settings;
    if (!mtn_operator_usable(a, __func__) ||
        !mtn_desc_copy(a->ctx, &settings, sizeof settings, desc))
        return 0;
    MTN_COLLECTIVE(a->ctx);
    MTN_PHASE(a->ctx, "eigenvalues");
    settings.tolerance = settings.tolerance == 0 ? DEFAULT_TOLERANCE : settings.tolerance;
    if (settings.iterations)
        *settings.iterations = 0;
    if (!is_sound(a, b, count, values, vectors, &settings) || !values || count == 0)
        return 0;
    mtn_pencil pencil = {.a = a, .b = b};
    const int found = mtn_pencil_open(&pencil, &settings, vectors ? vectors[0] : NULL)
                          ? find_pairs(&pencil, &settings, count, values, vectors)
                          : 0;
    for (int k = found; vectors && k < count; k++)
        mtn_field_fill(vectors[k], 0);
    mtn_pencil_close(&pencil);
    return mtn_ok(a->ctx) ? found : 0;
}
