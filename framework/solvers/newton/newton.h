/* The inside of Newton's method. All of these functions are collective. */
#ifndef MTN_NEWTON_NEWTON_H
#define MTN_NEWTON_NEWTON_H

#include "krylov/solver.h"
#include "loop/loop.h"
#include "matrix/matrix.h"
#include <muntin/algebra.h>
#include <muntin/newton.h>

/* A difference changes an unknown by this part of its size: the root of the rounding error. */
#define MTN_DIFFERENCE 0x1p-26

/* What is known of one component of u, and of that of the residual. */
typedef struct {
    double low, high;   /* of its values */
    double floor;       /* the least size of an unknown */
    bool inward;        /* differences go towards the middle of its values, and not upward */
    double sensitivity; /* how much the residual would change if all unknowns did by their sizes */
} mtn_component_scale;

/* The places of what one step hands to the next. The largest magnitudes are by component. */
enum { MTN_STEPS_TAKEN, MTN_ITERATIONS_TAKEN, MTN_LAST_LENGTH, MTN_FORCING, MTN_LARGEST };

struct mtn_newton {
    mtn_context *ctx;
    mtn_field *u;
    int components;
    mtn_newton_desc settings;
    mtn_sweeper values, slots; /* over single values, and over whole slots */
    int loop_count;
    mtn_loop **loops;
    struct {
        double weight;
        mtn_matrix *mass;
        const mtn_field *lumped, *origin;
    } shift;

    mtn_field *fixed; /* bytes: held by the program or by the sides */
    bool any_fixed;
    mtn_field *point, *residual; /* the iterate, and its shifted residual with zeros where fixed */
    mtn_field *differences;      /* the signed step of each unknown's, or 0 where fixed */
    mtn_field *change, *load;    /* x and b of the linear system */
    mtn_field *trial, *part;     /* room for another residual, and for one of its terms */
    mtn_component_scale *scales;
    double sign; /* of the linear system, which so gets a positive diagonal */
    double *memory;
    mtn_kept_number **kept_memory; /* NULL until mtn_newton_step */

    mtn_operator *jacobian; /* NULL, or this step's, with the sign */
    bool matrix_free;
    mtn_matrix *own_matrix; /* or NULL */
    mtn_operator *scaling;  /* NULL, or what preconditions products of several components */

    /* The solver that last made a preconditioner, with the Jacobian as it was then. */
    struct {
        mtn_solver *solver;
        mtn_matrix *matrix; /* or NULL */
        bool of_this_solve;
        double sign, iterations_a_bit; /* for each halving of the residual */
    } kept;
    bool indefinite; /* conjugate gradients have failed in this solve */
    const char *method;

    mtn_newton_status outcome;
    mtn_newton_status flaw; /* of the last residual that was not finite or in range, in this step */
    mtn_phrase flaw_text, clause;
};

/* settings.c. A work vector with u's sides, with their values or with zeros. */
mtn_field *mtn_newton_vector(const mtn_newton *newton, const char *name, bool with_values);

/* residual.c */

/* Whether a loop reads u, and how; or NULL. */
const mtn_use *mtn_newton_use_of_u(const mtn_newton *newton, const mtn_loop *loop);

/* Where a loop that does not assemble keeps the one field that it writes, or NULL. */
mtn_field **mtn_loop_only_output(mtn_loop *loop);

/* Runs a loop at u, with `out` in the place of its result, and adds its Jacobian to a matrix if it
 * assembles and gets one. */
void mtn_newton_run_loop(mtn_newton *newton, mtn_loop *loop, mtn_field *out, mtn_matrix *matrix);

void mtn_newton_find_fixed(mtn_newton *newton);
void mtn_newton_zero_fixed(const mtn_newton *newton, mtn_field *vector);

/* The sum of the magnitudes of each component. */
void mtn_newton_norms(const mtn_newton *newton, const mtn_field *vector, double *norms);

/* Each returns false, and sets the flaw, unless the residual is finite and in range. The first sets
 * r to the shifted residual at u. The second sets it to that at the point plus t x, and leaves u
 * there; r may be x. The third sets y to how much that differs from the point's, and puts u back.
 */
bool mtn_newton_residual(mtn_newton *newton, mtn_field *r);
bool mtn_newton_try(mtn_newton *newton, double t, const mtn_field *x, mtn_field *r);
bool mtn_newton_difference(mtn_newton *newton, double t, const mtn_field *x, mtn_field *y);

/* range.c. Between these, mtn_kernel_out_of_range is no error. The second says whether all was in
 * range, and otherwise sets the flaw. */
typedef struct mtn_range_guard {
    mtn_newton *newton;
    struct mtn_range_guard *outer;
    bool tripped;
    char text[256];
} mtn_range_guard;
void mtn_range_guard_begin(mtn_newton *newton, mtn_range_guard *guard);
bool mtn_range_guard_end(mtn_range_guard *guard);

/* scales.c */

/* Finds the scales, the sign and the differences at the point. False if no difference is finite. */
bool mtn_newton_measure(mtn_newton *newton);

/* Whether a component's floor comes from far larger values earlier in the solve, though u shows
 * that it is not zero. It then forgets those. */
bool mtn_newton_forgets_start(mtn_newton *newton);

/* A residual's size: about the part of their sizes by which the unknowns would change it so. */
double mtn_newton_merit(const mtn_newton *newton, const mtn_field *residual);

/* The largest part of an unknown's size that a change is. */
double mtn_newton_length(const mtn_newton *newton, const mtn_field *change);

/* Which unknowns a noise changes: those numbered id * components + component from `first` to
 * end - 1, of one component or, for -1, of all. Each gets a random part of its difference, between
 * `least` and 1. */
typedef struct {
    int stream, component;
    double least;
    int64_t first, end;
} mtn_noise;
void mtn_newton_noise(const mtn_newton *newton, mtn_noise noise, mtn_field *x);

/* jacobian.c. The first makes the Jacobian at the point, or sets the flaw and returns false. */
bool mtn_newton_linearise(mtn_newton *newton);
bool mtn_newton_has_programs_jacobian(const mtn_newton *newton);

/* linear.c. The first sets the change so that about the part `forcing` of the residual is left, and
 * returns the part that is, or infinity if the Jacobian is not finite. It puts its solver's outcome
 * in the clause. The second frees the kept solver. */
double mtn_newton_solve_linear(mtn_newton *newton, double forcing);
void mtn_newton_drop_solver(mtn_newton *newton);

/* check.c. Whether the Jacobian agrees with differences. If not, the clause says where. */
bool mtn_newton_jacobian_agrees(mtn_newton *newton);

#endif
