/* Compares a program's Jacobian with differences, and finds the entry that is most wrong.
 *
 * A few random products show the worst row, and halving the unknowns that they change shows its
 * column. So an entry that the matrix's pattern lacks is found too. */
#include "newton.h"

#include <math.h>

enum { PRODUCTS = 4 };

/* A row is wrong if it misses by this part of its products. These count as at least a part of the
 * mean row's, as those of a row of zeros are only truncation. */
static const double WRONG = 1e-4, OF_MEAN_ROW = 1e-3;

typedef struct {
    mtn_newton *newton;
    mtn_field *misses, *sizes;
    double worst;
    int64_t row; /* id * components + component */
} comparison;

/* Puts the Jacobian's product with some noise in the load, and the difference in the trial. */
static bool multiply_both_ways(mtn_newton *newton, mtn_noise noise) {
    mtn_newton_noise(newton, noise, newton->change);
    newton->jacobian->apply(newton->jacobian, newton->change, newton->load, NULL);
    mtn_field_scale(newton->load, newton->sign);
    return mtn_newton_difference(newton, 1, newton->change, newton->trial);
}

static void add_misses(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const comparison *job = user;
    const mtn_newton *newton = job->newton;
    const double *given = newton->load->data, *found = newton->trial->data;
    double *misses = job->misses->data, *sizes = job->sizes->data, parts[MTN_SPAN];
    const double unit = OF_MEAN_ROW * MTN_DIFFERENCE / (double)newton->u->layout->total;
    for (int64_t i = first; i < first + count; i++) {
        misses[i] += fabs(given[i] - found[i]);
        sizes[i] += fmax(fabs(given[i]), fabs(found[i])) +
                    unit * newton->scales[i % newton->components].sensitivity;
        parts[i - first] = misses[i] / sizes[i];
    }
    mtn_tally_add(tallies, count, parts);
}

static int64_t first_worst_row(const comparison *job) {
    const mtn_layout *layout = job->newton->u->layout;
    const int64_t width = job->newton->components;
    const double *misses = job->misses->data, *sizes = job->sizes->data;
    int64_t row = INT64_MAX;
    MTN_FOR_OWNED(layout, slot)
        for (int64_t c = 0; c < width; c++)
            if (misses[slot * width + c] / sizes[slot * width + c] == job->worst)
                row = mtn_min(row, mtn_layout_id(layout, slot) * width + c);
    return mtn_all_min(layout->ctx, row);
}

static double value_of(const mtn_field *field, int64_t unknown) {
    const int64_t width = field->entry.components;
    double value = 0;
    MTN_FOR_OWNED(field->layout, slot)
        if (mtn_layout_id(field->layout, slot) == unknown / width)
            value = ((const double *)field->data)[slot * width + unknown % width];
    mtn_all_reduce(field->layout->ctx, &value, 1, MPI_DOUBLE, MPI_SUM);
    return value;
}

static double miss_from(const comparison *job, int64_t first, int64_t end) {
    multiply_both_ways(job->newton, (mtn_noise){3, -1, 0.5, first, end});
    return fabs(value_of(job->newton->load, job->row) - value_of(job->newton->trial, job->row));
}

static mtn_phrase name_of(const mtn_newton *newton, int64_t unknown) {
    const mtn_phrase place = mtn_layout_place(newton->u->layout, unknown / newton->components);
    mtn_phrase name = place;
    if (newton->components > 1)
        snprintf(name.text, sizeof name.text, "component %d of %.200s",
                 (int)(unknown % newton->components), place.text);
    return name;
}

static void blame_entry(const comparison *job) {
    mtn_newton *newton = job->newton;
    int64_t first = 0, end = newton->u->layout->id_end * newton->components;
    while (end - first > 1 && mtn_ok(newton->ctx)) {
        const int64_t middle = first + (end - first) / 2;
        const double lower = miss_from(job, first, middle);
        *(lower >= miss_from(job, middle, end) ? &end : &first) = middle;
    }
    miss_from(job, first, end);
    const double step = value_of(newton->change, first);
    const double given = value_of(newton->load, job->row) / step;
    const double found = value_of(newton->trial, job->row) / step;
    const mtn_phrase row = name_of(newton, job->row), column = name_of(newton, first);
    snprintf(newton->clause.text, sizeof newton->clause.text,
             "the %sJacobian has %.5g where differences give %.5g, in the row of %.250s and the "
             "column of %.250s",
             newton->shift.origin ? "shifted " : "", given + 0, found + 0, row.text, column.text);
}

bool mtn_newton_jacobian_agrees(mtn_newton *newton) {
    comparison job = {newton, mtn_newton_vector(newton, "misses", false),
                      .sizes = mtn_newton_vector(newton, "sizes", false)};
    bool sound = mtn_ok(newton->ctx);
    for (int k = 0; k < PRODUCTS && sound; k++) {
        sound = multiply_both_ways(newton, (mtn_noise){4 + k, -1, 0, 0, INT64_MAX});
        mtn_sweep(&newton->values, add_misses, &job, MTN_MAX, 1, &job.worst);
    }
    const bool wrong = sound && job.worst > WRONG;
    if (wrong) {
        job.row = first_worst_row(&job);
        blame_entry(&job);
    }
    mtn_field_destroy(job.sizes);
    mtn_field_destroy(job.misses);
    return !wrong;
}
