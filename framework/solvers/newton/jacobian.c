/* Makes the Jacobian of Newton's residual, in the best form that its terms allow: the program's
 * matrix, a matrix of differences, a stencil of differences, or a difference for each product. */
#include "newton.h"

#include <math.h>

/* A product's difference is this many times an entry's. Its directions are smooth, so rounding
 * harms them more than truncation. */
static const double PRODUCT_STEP = 16;

typedef struct {
    mtn_operator base;
    mtn_newton *newton;
} difference_operator;

typedef struct {
    const double *x, *differences;
    double *out;
    bool along;
} splitting;

/* Keeps the values that go the way of their differences, or those that do not. */
static void split(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const splitting *job = user;
    for (int64_t i = first; i < first + count; i++)
        job->out[i] = ((job->x[i] > 0) == (job->differences[i] > 0)) == job->along ? job->x[i] : 0;
}

/* At the edge of the range, each unknown may move only one way. */
static bool one_sided_difference(mtn_newton *newton, double t, const mtn_field *x, mtn_field *y) {
    mtn_field *other = mtn_newton_vector(newton, "residual", false);
    bool sound = other != NULL;
    for (int along = 1; along >= 0 && sound; along--) {
        mtn_field *side = along ? y : other;
        mtn_sweep(&newton->values, split,
                  &(splitting){x->data, newton->differences->data, side->data, along}, MTN_SUM, 0,
                  NULL);
        sound = mtn_newton_try(newton, along ? t : -t, side, side);
    }
    mtn_field_axpby(y, -1, other, 1);
    mtn_field_destroy(other);
    mtn_field_copy(newton->u, newton->point);
    return sound;
}

static void multiply_by_difference(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    mtn_newton *newton = ((difference_operator *)op)->newton;
    const double length = mtn_newton_length(newton, x);
    const double t = PRODUCT_STEP * MTN_DIFFERENCE / (length > 0 ? length : 1);
    if (!isfinite(length) || length == 0)
        mtn_field_fill(y, length == 0 ? 0 : NAN);
    else if (mtn_newton_difference(newton, t, x, y) || one_sided_difference(newton, t, x, y))
        mtn_field_scale(y, newton->sign / t);
    else
        mtn_field_fill(y, NAN);
    if (dot)
        mtn_field_tally(x, y, dot);
}

static double size_of(const mtn_component_scale *scale) {
    return fmax(scale->floor, fmax(-scale->low, scale->high));
}

typedef struct {
    const mtn_newton *newton;
    const double *r; /* NULL for the weights of the rows */
    double *z;
} rescaling;

static void rescale(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const rescaling *job = user;
    const mtn_component_scale *scales = job->newton->scales;
    const int64_t width = job->newton->components;
    double largest = 0;
    for (int c = 0; c < width; c++)
        largest = fmax(largest, size_of(&scales[c]) * (double)job->newton->u->layout->total);
    for (int c = 0; c < width; c++) {
        const double inverse = size_of(&scales[c]) / scales[c].sensitivity;
        for (int64_t i = first * width + c; i < (first + count) * width; i += width)
            job->z[i] = job->r ? inverse * job->r[i] : scales[c].sensitivity / largest;
    }
}

/* These two free the products of the components' units: the first the rows, and the second, as a
 * preconditioner, the columns. */
static void weigh_rows(mtn_solver *solver) {
    const mtn_newton *newton = ((difference_operator *)solver->system)->newton;
    mtn_sweep(&newton->slots, rescale, &(rescaling){newton, NULL, solver->diagonal}, MTN_SUM, 0,
              NULL);
}

static void scale_columns(mtn_operator *op, mtn_field *r, mtn_field *z, mtn_tally *dot) {
    (void)dot;
    const mtn_newton *newton = ((difference_operator *)op)->newton;
    mtn_sweep(&newton->slots, rescale, &(rescaling){newton, r->data, z->data}, MTN_SUM, 0, NULL);
}

static mtn_operator *matrix_free_operator(mtn_newton *newton) {
    difference_operator made = {{newton->u->layout, newton->components, .apply = scale_columns},
                                newton};
    if (newton->components > 1) {
        newton->scaling = mtn_operator_adopt(&made.base, sizeof made);
        made.base.describe = weigh_rows;
    }
    made.base.apply = multiply_by_difference;
    return mtn_operator_adopt(&made.base, sizeof made);
}

/* The product of the Jacobian with the differences of the unknowns at which x is 1. */
static void multiply_pattern(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    (void)dot;
    mtn_newton *newton = ((difference_operator *)op)->newton;
    mtn_field_multiply(x, x, newton->differences);
    mtn_field_scale(y, mtn_newton_difference(newton, 1, x, y) ? newton->sign : NAN);
}

typedef struct {
    const mtn_newton *newton;
    const mtn_matrix *matrix;
    int column;
    const double *before, *after;
} block_column;

static void add_block_column(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const block_column *job = user;
    const mtn_rows *rows = &job->matrix->rows;
    const int64_t width = rows->width;
    for (int64_t slot = first; slot < first + count; slot++) {
        const int64_t row = mtn_matrix_node(job->matrix, slot);
        const double step = ((double *)job->newton->differences->data)[slot * width + job->column];
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            for (int i = 0; i < width && rows->columns[entry] == row && step != 0; i++)
                mtn_block_line(rows, entry, i)[job->column] +=
                    (job->after[slot * width + i] - job->before[slot * width + i]) / step;
    }
}

/* A loop that reads u only at the item itself has one block in each row. */
static void add_pointwise(mtn_newton *newton, mtn_loop *loop, mtn_matrix *matrix) {
    mtn_newton_run_loop(newton, loop, newton->trial, NULL);
    for (int c = 0; c < newton->components; c++) {
        mtn_newton_noise(newton, (mtn_noise){0, c, 1, 0, INT64_MAX}, newton->change);
        mtn_field_axpby(newton->u, 1, newton->change, 1);
        mtn_newton_run_loop(newton, loop, newton->part, NULL);
        mtn_field_copy(newton->u, newton->point);
        mtn_sweep(&newton->slots, add_block_column,
                  &(block_column){newton, matrix, c, newton->trial->data, newton->part->data},
                  MTN_SUM, 0, NULL);
    }
    mtn_matrix_unconstrain(matrix);
}

static mtn_matrix *diagonal_blocks(mtn_layout *layout, int components) {
    MTN_SCRATCH int64_t *offsets = mtn_alloc(layout->ctx, 2 * layout->owned + 1, sizeof *offsets);
    if (!offsets)
        return NULL;
    int64_t *columns = offsets + layout->owned + 1, row = 0;
    MTN_FOR_OWNED(layout, slot) {
        columns[row++] = slot;
        offsets[row] = row;
    }
    return mtn_matrix_create(layout,
                             &(mtn_matrix_desc)MTN_MATRIX(.components = components,
                                                          .offsets = offsets, .columns = columns));
}

/* What the loops that read u allow. */
typedef struct {
    mtn_loop *grid,
        *assembling; /* one of each kind, or NULL; the second with a matrix if any has */
    bool opaque;     /* nothing tells which unknowns a row depends on */
} structure;

static structure find_structure(const mtn_newton *newton) {
    structure found = {.opaque = newton->settings.residual != NULL};
    for (int k = 0; k < newton->loop_count; k++) {
        mtn_loop *loop = newton->loops[k];
        const mtn_use *use = mtn_newton_use_of_u(newton, loop);
        if (use && loop->kind->tabulate)
            found.grid = loop;
        else if (use && !loop->kind->assemble)
            found.opaque |= use->with_halo || loop->layout != newton->u->layout;
        else if (use && (!found.assembling || !loop->kind->sum(loop)))
            found.assembling = loop;
    }
    found.opaque |= newton->shift.mass && !found.grid && !found.assembling;
    return found;
}

bool mtn_newton_has_programs_jacobian(const mtn_newton *newton) {
    const structure found = find_structure(newton);
    return newton->settings.matrix ||
           (!found.opaque && found.assembling && !found.assembling->kind->sum(found.assembling));
}

static mtn_matrix *matrix_for_loops(mtn_newton *newton, mtn_loop *assembling) {
    if (assembling && !assembling->kind->sum(assembling))
        return assembling->kind->matrix(assembling);
    if (newton->own_matrix && newton->own_matrix->generation == newton->u->layout->generation)
        return newton->own_matrix;
    mtn_matrix_destroy(newton->own_matrix);
    return newton->own_matrix = assembling ? assembling->kind->matrix(assembling)
                                           : diagonal_blocks(newton->u->layout, newton->components);
}

static void add_loops(mtn_newton *newton, mtn_matrix *matrix) {
    mtn_field_set_ghosts(newton->differences, false);
    for (int k = 0; k < newton->loop_count && matrix && mtn_ok(newton->ctx); k++) {
        mtn_loop *loop = newton->loops[k];
        if (!mtn_newton_use_of_u(newton, loop))
            continue;
        if (loop->kind->assemble)
            mtn_newton_run_loop(newton, loop, newton->part, matrix);
        else
            add_pointwise(newton, loop, matrix);
    }
}

/* Turns the derivatives of F into the matrix of the linear system. */
static mtn_operator *complete(mtn_newton *newton, mtn_matrix *matrix) {
    if (newton->sign * newton->shift.weight != 1)
        mtn_matrix_scale(matrix, newton->sign * newton->shift.weight);
    if (newton->shift.mass)
        mtn_matrix_add(matrix, newton->sign, newton->shift.mass);
    else if (newton->shift.origin)
        mtn_matrix_add_diagonal(matrix, newton->sign, newton->shift.lumped);
    if (newton->any_fixed) {
        mtn_field_fill(newton->change, 0);
        mtn_matrix_constrain(matrix, newton->fixed, newton->change, newton->load);
    }
    return mtn_matrix_operator(matrix);
}

bool mtn_newton_linearise(mtn_newton *newton) {
    const mtn_newton_desc *settings = &newton->settings;
    MTN_PHASE(newton->ctx, "jacobian");
    const structure found = find_structure(newton);
    mtn_matrix *matrix = settings->matrix;
    if (!matrix && !found.opaque && !found.grid)
        matrix = matrix_for_loops(newton, found.assembling);
    mtn_range_guard guard;
    mtn_range_guard_begin(newton, &guard);
    mtn_matrix_zero(matrix);
    if (settings->jacobian)
        mtn_field_set_ghosts(newton->u, false);
    if (settings->jacobian && mtn_ok(newton->ctx))
        settings->jacobian(newton->u, settings->matrix, settings->user);
    if (matrix && !settings->matrix)
        add_loops(newton, matrix);
    if (!mtn_range_guard_end(&guard))
        return false;
    newton->matrix_free = !matrix && found.opaque;
    difference_operator patterns = {{newton->u->layout, newton->components, multiply_pattern,
                                     .magnification = 1, .ctx = newton->ctx},
                                    newton};
    if (matrix)
        newton->jacobian = complete(newton, matrix);
    else if (found.opaque)
        newton->jacobian = matrix_free_operator(newton);
    else if (found.grid)
        newton->jacobian = found.grid->kind->tabulate(&patterns.base, newton->change, newton->trial,
                                                      newton->differences);
    return newton->jacobian && mtn_ok(newton->ctx);
}
