/* Takes a diagonally implicit step. Each stage is a backward Euler step of one span, so all have
 * the same matrix. The last rate predicts it, and a solver corrects the state and the rate. */
#include "matrix/matrix.h"
#include "rate_sums.h"
#include "stage_solvers.h"
#include <muntin/algebra.h>
#include <muntin/collectives.h>

/* SDIRK2 lets a sudden boundary value overshoot by up to a fifth for one step. Backward Euler does
 * not, and taking only the first step with it keeps the order (Rannacher, 1984). */
enum { FIRST_STEP_PARTS = 4 };

typedef struct {
    const mtn_evolving *part;
    mtn_rate_sum sum;
    mtn_field *previous, *stored, *predicted; /* to be set; any may be NULL */
    bool from_rest;
    double span;
} prediction;

/* Knuth's two-sum finds what the addition has rounded away. */
static void add_exactly(double change, double *u, double *rest) {
    const double sum = *u + change, taken = sum - *u;
    const double lost = *rest + ((*u - (sum - taken)) + (change - taken));
    *u = sum + lost;
    *rest = lost - (*u - sum);
}

static void predict_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const prediction *job = user;
    const mtn_evolving *part = job->part;
    double change[MTN_SPAN], *u = (double *)part->u->data + first;
    for (int64_t i = first; job->from_rest && i < first + count; i++)
        ((double *)part->rate->data)[i] = 0;
    mtn_copy_span(job->previous, part->u, first, count);
    mtn_rate_sum_span(&job->sum, first, count, change);
    for (int64_t i = 0; i < count; i++)
        if (!part->remainder)
            u[i] += change[i];
        else if (change[i] != 0)
            add_exactly(change[i], &u[i], (double *)part->remainder->data + first + i);
    mtn_copy_span(job->stored, part->rate, first, count);
    mtn_copy_span(job->predicted, part->u, first, count);
}

/* Held values move at the rate that takes them to their places in the span. */
static void follow_held(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const prediction *job = user;
    const mtn_evolving *part = job->part;
    double room[MTN_SPAN], *rate = part->rate->data;
    double *rest = part->remainder ? part->remainder->data : NULL;
    const double *held = mtn_field_as_doubles(part->held, first, count, room);
    const double *u = part->u->data, *predicted = job->predicted->data;
    for (int64_t i = first; i < first + count; i++) {
        if (held[i - first] == 0)
            continue;
        rate[i] += ((u[i] - predicted[i]) - (rest ? rest[i] : 0)) / job->span;
        if (rest)
            rest[i] = 0;
    }
}

static void predict(const mtn_integrator *self, mtn_evolving *part, const mtn_tableau *table,
                    int stage, double h) {
    double weights[MTN_MOST_STAGES] = {table->a[0][0]};
    for (int k = 0; k < stage; k++)
        weights[k] = table->a[stage][k] - (k < stage - 1 ? table->a[stage - 1][k] : 0);
    prediction job = {part, mtn_rate_sum_of(part, (int)mtn_max(stage - 1, 0), weights, h),
                      .from_rest = table != self->table};
    if (stage > 0 && (stage + 1 < table->stages || mtn_has_control(self)))
        job.stored = mtn_evolving_work(part, stage - 1);
    if (!self->settings.solve_stage && !self->settings.stiffness)
        job.previous = mtn_evolving_work(part, MTN_PREVIOUS);
    if (part->held && self->settings.hold)
        job.predicted = mtn_evolving_work(part, MTN_PREDICTED);
    mtn_evolving_update(part, predict_span, &job);
    mtn_field_changed(part->rate);
}

static void hold(const mtn_integrator *self, double time, double span) {
    self->settings.hold(time, self->settings.user);
    for (const mtn_evolving *part = self->parts; part < self->parts + self->count; part++) {
        const prediction job = {part, .predicted = part->work[MTN_PREDICTED], .span = span};
        if (part->held)
            mtn_evolving_update(part, follow_held, &job);
        mtn_field_changed(part->rate);
    }
}

static bool solve_stage(mtn_integrator *self, double time, double span) {
    const mtn_integrator_desc *given = &self->settings;
    self->failure = "the program's solver fails";
    return given->solve_stage ? given->solve_stage(time, span, given->user)
           : given->stiffness ? mtn_linear_stage(self, time, span)
                              : mtn_newton_stage(self, time, span);
}

static bool take_stages(mtn_integrator *self, const mtn_tableau *table, mtn_time_step step) {
    const double span = table->a[0][0] * step.length;
    bool solved = true;
    for (int stage = 0; solved && stage < table->stages; stage++) {
        const double time = mtn_stage_time(table, step, stage);
        for (int k = 0; k < self->count; k++)
            predict(self, &self->parts[k], table, stage, step.length);
        mtn_integrator_set_time(self, time);
        if (self->settings.hold && mtn_ok(self->ctx))
            hold(self, time, span);
        self->numbers[MTN_STAGES]->value++;
        solved = mtn_ok(self->ctx) && solve_stage(self, time, span);
    }
    return solved;
}

static bool is_all_zeros(const mtn_matrix *matrix) {
    const mtn_rows *rows = &matrix->rows;
    const int64_t values = rows->offsets[rows->count] * rows->height * rows->width;
    return !mtn_all_max(matrix->ctx, !mtn_block_is_zero(rows->values, values));
}

/* A program may assemble its mass after it has made the integrator, so this waits for a step. */
static void check_mass(const mtn_integrator *self) {
    const mtn_integrator_desc *given = &self->settings;
    if (given->mass && is_all_zeros(given->mass))
        mtn_fail(self->ctx, MTN_FAILED,
                 "an integrator's .mass is all zeros; assemble it before the first step, as with "
                 "mtn_mesh_assemble");
    if (given->lumped_mass && mtn_field_norm(given->lumped_mass, MTN_NORM_MAX) == 0)
        mtn_fail(
            self->ctx, MTN_FAILED,
            "an integrator's .lumped_mass is all zeros; set field \"%s\" before the first step",
            given->lumped_mass->name);
}

bool mtn_implicit_step(mtn_integrator *integrator, mtn_time_step step) {
    if (integrator->numbers[MTN_STAGES]->value == 0)
        check_mass(integrator);
    if (!integrator->table->damped_start || step.time != 0 || mtn_has_control(integrator))
        return take_stages(integrator, integrator->table, step);
    const double length = step.length / FIRST_STEP_PARTS;
    for (int part = 1; part <= FIRST_STEP_PARTS; part++) {
        const mtn_time_step piece = {length * (part - 1), length,
                                     step.end * part / FIRST_STEP_PARTS};
        if (!take_stages(integrator, mtn_tableau_of(MTN_BACKWARD_EULER), piece))
            return false;
    }
    return true;
}
