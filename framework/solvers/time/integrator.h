/* The inside of an integrator. All calls are collective. */
#ifndef MTN_TIME_INTEGRATOR_H
#define MTN_TIME_INTEGRATOR_H

#include "tableau.h"
#include "vector_loop.h"

/* Work fields after those for the stages' rates. */
enum {
    MTN_START = MTN_MOST_STAGES, /* these three are copies from the step's start */
    MTN_START_RATE,
    MTN_START_REMAINDER,
    MTN_PREDICTED, /* an implicit stage's state before it is held */
    MTN_PREVIOUS,  /* and before it is predicted; these two are also room for a linear solve */
    MTN_ORIGIN,
    MTN_WORK
};

/* One field of the list. Work fields are made on first use, and follow their layout. */
typedef struct {
    mtn_field *u, *rate, *held, *remainder; /* the last two may be NULL */
    mtn_field *output; /* where the program puts a rate, if that is not du/dt; or NULL */
    bool owns_rate;
    mtn_field *work[MTN_WORK];
    mtn_kept_number *largest; /* magnitude so far; NULL without a tolerance */
} mtn_evolving;

/* What a checkpoint holds. `FORCED` counts the steps that have just been too short to reject, and
 * `STALLS` the tiny ones that have just been unsolved. */
enum {
    MTN_STEPS,
    MTN_REJECTIONS,
    MTN_STAGES,
    MTN_PROPOSAL,
    MTN_ERROR,
    MTN_FORCED,
    MTN_STALLS,
    MTN_NUMBERS
};

struct mtn_integrator {
    mtn_context *ctx;
    const mtn_tableau *table;
    mtn_integrator_desc settings;
    int count;
    mtn_evolving *parts;
    mtn_kept_number *numbers[MTN_NUMBERS];
    const char *failure; /* why the last stage could not be solved */

    /* For the stage solvers. */
    struct {
        mtn_matrix *matrix;
        mtn_solver *solver;
        double span; /* these three are what the matrix was made from */
        int64_t changes;
        uint64_t fields;
    } linear;
    mtn_newton *own_newton;
    bool is_one_loop; /* the rate is all that a loop writes, so Newton's method can see its stencil
                       */
    double stage_time;
    mtn_phrase clause;
};

/* `end` is the sum of the others, but for rounding. */
typedef struct {
    double time, length, end;
} mtn_time_step;

static inline double mtn_stage_time(const mtn_tableau *table, mtn_time_step step, int stage) {
    return table->c[stage] == 1 ? step.end : step.time + table->c[stage] * step.length;
}

static inline bool mtn_has_control(const mtn_integrator *integrator) {
    return integrator->settings.tolerance > 0;
}

/* integrator.c. The first says whether it can take steps of at most dt. */
bool mtn_integrator_takes(const mtn_integrator *integrator, double dt, const char *call);
void mtn_integrator_set_time(const mtn_integrator *integrator, double time);
void mtn_integrator_find_rates(const mtn_integrator *integrator, double time);

/* The vector of a loop that assembles no matrix, or NULL. */
mtn_field *mtn_loop_sum_field(mtn_loop *loop);

/* explicit.c and implicit.c. Each leaves the last rate in the fields' rates, and with a tolerance
 * the others in the work fields. The second says whether every stage was solved. */
void mtn_explicit_step(const mtn_integrator *integrator, mtn_time_step step);
bool mtn_implicit_step(mtn_integrator *integrator, mtn_time_step step);

/* control.c. Takes a step of at most dt, and returns its length. `fit` shortens a length, so that
 * it lands on whatever is due. */
typedef double mtn_step_fitter(void *clock, double dt);
double mtn_integrator_step(mtn_integrator *integrator, double time, double dt, mtn_step_fitter *fit,
                           void *clock);

#endif
