/* Runge-Kutta methods that move a list of fields, on any containers, through time.
 *
 * While a step is taken the fields themselves hold each stage's values, so their sides, ghosts and
 * loops work as ever. Between steps a program may change them, and their containers may move. Steps
 * have the same bits on any ranks and threads, and a checkpoint holds an integrator unasked, if the
 * program makes its integrators and solvers in the same order. */
#ifndef MUNTIN_INTEGRATOR_H
#define MUNTIN_INTEGRATOR_H

#include <muntin/newton.h>
#include <muntin/run.h>

typedef struct mtn_integrator mtn_integrator;

/* SSP methods keep any bound that forward Euler keeps with the same step. Implicit ones are
 * L-stable. Those with two orders estimate their error, and so can have a tolerance. */
typedef enum {
    MTN_DEFAULT_METHOD,   /* RK4; Dormand-Prince with a tolerance; SDIRK2 with implicit settings */
    MTN_FORWARD_EULER,    /* order 1 */
    MTN_SSP_RK2,          /* order 2 */
    MTN_SSP_RK3,          /* order 3 */
    MTN_RK4,              /* order 4 */
    MTN_BOGACKI_SHAMPINE, /* orders 3 and 2 */
    MTN_DORMAND_PRINCE,   /* orders 5 and 4 */
    MTN_BACKWARD_EULER,   /* implicit; order 1 */
    MTN_SDIRK2,           /* implicit; orders 2 and 1 */
    MTN_SDIRK4            /* implicit; orders 4 and 3 */
} mtn_time_method;

/* The main thread of every rank calls these two, so they may make collective calls. */
typedef void mtn_time_callback(double time, void *user);

/* On entry the fields and their rates are a prediction. It finds the correction d for which u + d
 * and du/dt + d / span meet the equations at that time, with d = 0 where u is held, and adds both.
 * It says whether it could. */
typedef bool mtn_stage_solver(double time, double span, void *user);

typedef struct {
    size_t struct_size;
    mtn_time_method method;

    /* What sets the rates from the fields: a callback, a loop, or one and then the other. A vector
     * that the loop assembles is zeroed first. */
    mtn_time_callback *rate;
    mtn_loop *loop;
    void *user;   /* passed on to every callback, and not copied */
    double *time; /* NULL, or a variable that gets each stage's time, for kernels to read */

    /* Above zero, this has the integrator choose its steps. A step's error in each field is then
     * under this part of the largest magnitude that the field has had. With an absolute tolerance,
     * that of each value is under the absolute one plus this part of the value itself. */
    double tolerance, absolute_tolerance;

    /* NULL, or for each field NULL or an MTN_BYTE for each value, which is not zero where that is
     * given and no unknown. `hold` writes those values into the fields, if they change in time. */
    mtn_field *const *held;
    mtn_time_callback *hold;

    /* The rest is for implicit methods, which otherwise solve by Newton's method with differences.
     * All but the last two are for one field.
     *
     * A mass matrix M, or its diagonal, makes the equation M du/dt = rate. It may be singular. */
    mtn_matrix *mass;
    const mtn_field *lumped_mass;

    /* Makes it M du/dt + K u = rate, where the rate does not depend on u and may be left out. A
     * stage is then one linear solve, whose set-up is kept until the step or a matrix changes. K
     * has a place for each entry of M, and neither is constrained. */
    mtn_matrix *stiffness;

    /* In place of `rate` and `loop`, the program's solver of F(u) = 0, with its own Jacobian and
     * held unknowns: the equation is M du/dt + F(u) = 0. With `origin`, a field like u, and `span`
     * it is F = 0 alone, and F's kernels take (u - origin) / span for du/dt, as for a mass that
     * depends on u. Each stage sets those two. */
    mtn_newton *newton;
    mtn_field *origin;
    double *span;

    /* In place of all that, the program's solver of a whole stage; the flags of `held` may then be
     * of any type. `remainders` is NULL, or for each field one that gathers what rounding takes off
     * its updates, so that their sum has twice the digits. */
    mtn_stage_solver *solve_stage;
    mtn_field *const *remainders;

    /* NULL, or the value from which `tolerance` measures magnitudes, for fields whose zero is
     * arbitrary, such as temperatures. With an implicit method they may start at rest there: a few
     * long steps are tried first, and taken back, to see how far they will move. */
    const double *level;
} mtn_integrator_desc;
#define MTN_INTEGRATOR(...)                                                                        \
    { .struct_size = sizeof(mtn_integrator_desc), __VA_ARGS__ }

/* Integrates d fields[k] / dt = rates[k]. A field and its rate have one layout and the same
 * components, and hold doubles, or for an explicit method floats. Without `rate` and `loop` the
 * rates get du/dt, which one step hands to the next, and the list may be NULL. All that it is given
 * must outlive it, but the lists are copied. Collective. */
MTN_API mtn_integrator *mtn_integrator_create(int count, mtn_field *const *fields,
                                              mtn_field *const *rates,
                                              const mtn_integrator_desc *desc);

/* The same for a loop whose k-th `out`, or whose assembled vector, is the rate of its k-th `in`.
 * `desc` may be NULL. Collective. */
MTN_API mtn_integrator *mtn_loop_integrator(mtn_loop *loop, const mtn_integrator_desc *desc);
MTN_API void mtn_integrator_destroy(mtn_integrator *integrator);

/* Takes a timed run's next step, moves its time on as mtn_run_advance does, and returns the length.
 * That is dt; with a tolerance it is at most dt, which may be INFINITY. A step that shrinks to
 * nothing is an error, as is a stage that cannot be solved at a fixed step. Collective. */
MTN_API double mtn_run_integrate(mtn_run *run, mtn_integrator *integrator, double dt);

/* Goes from one time to a later one without a run, as within a split step, in steps of at most dt.
 * Without a tolerance they are equal, and may be a millionth longer. Collective. */
MTN_API void mtn_integrator_advance(mtn_integrator *integrator, double from, double to, double dt);

/* Counts so far, which include those before a restart: of the steps that were taken, those that
 * were tried in vain, and the stages of both. */
MTN_API int64_t mtn_integrator_steps(const mtn_integrator *integrator);
MTN_API int64_t mtn_integrator_rejections(const mtn_integrator *integrator);
MTN_API int64_t mtn_integrator_stages(const mtn_integrator *integrator);

#endif
