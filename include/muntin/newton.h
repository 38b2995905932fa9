/* Newton's method with a line search, for F(u) = 0 on any container.
 *
 * The residual F is a sum of loops, a callback, or both. Its Jacobian is the program's, or is found
 * by differences. A solve has the same bits on any ranks and threads if the residual has, and does
 * not depend on earlier solves. */
#ifndef MUNTIN_NEWTON_H
#define MUNTIN_NEWTON_H

#include <muntin/loop.h>

typedef struct mtn_newton mtn_newton;

/* Adds the derivatives of F at u to a matrix of zeros. The main thread of every rank calls it, and
 * u's ghosts are up to date. */
typedef void mtn_jacobian_callback(mtn_field *u, mtn_matrix *matrix, void *user);

typedef struct {
    size_t struct_size;
    mtn_loop *loop;                  /* NULL, or the first for mtn_newton_add_loop */
    mtn_operator_callback *residual; /* NULL, or sets y to a part of F(x), where x is u itself */
    /* NULL, or is called before each step. With `matrix` it gives the whole Jacobian. Without, it
     * gets NULL, and may bring `preconditioner` up to date. */
    mtn_jacobian_callback *jacobian;
    mtn_matrix *matrix;
    void *user; /* passed on to both callbacks, and not copied */
    /* NULL, or MTN_BYTE with u's components. Each unknown that is not zero there keeps its value,
     * as does one that a grid's side holds, and its row of F is ignored. */
    mtn_field *held;
    mtn_operator *preconditioner; /* NULL, or near the Jacobian's inverse */
    const mtn_field *coordinates; /* as in mtn_solver_desc */
    double tolerance;             /* on each unknown's error over its size; 1e-10 by default */
    /* An unknown's size is its magnitude, or this if that is more. By default it is a sixteenth of
     * the largest of its component. Set it where far smaller values matter. */
    double scale;
    int64_t max_steps; /* of one solve; 100 by default */
    const char *name;  /* in the monitor's lines; "newton" by default */
    bool monitor;      /* prints a line for each step, as mtn_note does */
    bool check;        /* compares the program's Jacobian with differences before each step */
} mtn_newton_desc;
#define MTN_NEWTON(...)                                                                            \
    { .struct_size = sizeof(mtn_newton_desc), __VA_ARGS__ }

/* Declares --NAME-tolerance, --NAME-max-steps, --NAME-monitor and --NAME-check, as
 * mtn_option_solver does. A restart may change the last three. */
MTN_API void mtn_option_newton(mtn_context *ctx, const char *name, mtn_newton_desc *desc);

/* A solver for u, a field of doubles. It and all that `desc` names outlive the solver. `desc` may
 * be NULL. Collective. */
MTN_API mtn_newton *mtn_newton_create(mtn_field *u, const mtn_newton_desc *desc);
MTN_API void mtn_newton_destroy(mtn_newton *newton);

/* Adds to F the one field that a loop writes, or the vector that it assembles. That field is like
 * u, and is left alone. The loop may read u anywhere among its inputs, and outlives the solver. One
 * that also assembles a matrix gives its own Jacobian; its kernel gets no `matrices` where only F
 * is wanted. Collective. */
MTN_API void mtn_newton_add_loop(mtn_newton *newton, mtn_loop *loop);

/* Makes the equation of later solves weight F(u) + M (u - origin) = 0, as for an implicit time
 * step. M is a matrix without constraints, or else the diagonal `lumped`, or else the identity.
 * Each solve reads them anew. A NULL `origin` brings back F(u) = 0. Collective. */
MTN_API void mtn_newton_shift(mtn_newton *newton, double weight, mtn_matrix *mass,
                              const mtn_field *lumped, const mtn_field *origin);

/* Sets r to F(u), without the shift and with the rows of `held`, which are the reactions. Returns
 * false if a kernel has said that u is out of range. Collective. */
MTN_API bool mtn_newton_evaluate(mtn_newton *newton, mtn_field *r);

/* For a kernel or callback whose input is outside its model, as in "the conductivity is negative in
 * element 12". Newton's method then tries a shorter step, and shows the text if it cannot go on.
 * Anywhere else this is mtn_kernel_fail. It returns, and any thread may call it. */
MTN_API void mtn_kernel_out_of_range(const char *text);

typedef enum {
    MTN_NEWTON_UNFINISHED,    /* before the first solve, between steps, or after an error */
    MTN_NEWTON_CONVERGED,     /* the estimated error met the tolerance */
    MTN_NEWTON_AT_ROUNDING,   /* the residual is as small as rounding allows; counts as converged */
    MTN_NEWTON_STALLED,       /* no step lowers the residual, as where there is no solution */
    MTN_NEWTON_OUT_OF_STEPS,  /* solve again to go on */
    MTN_NEWTON_SINGULAR,      /* a step's linear system could not be solved */
    MTN_NEWTON_NOT_FINITE,    /* F or its Jacobian is infinite or not a number */
    MTN_NEWTON_OUT_OF_RANGE,  /* a kernel said so of the start, or of where the steps lead */
    MTN_NEWTON_WRONG_JACOBIAN /* the program's differs from differences */
} mtn_newton_status;

/* Solves from u as it is, and says whether it converged; not converging is no error, and leaves u
 * at the last step taken. u's ghosts are up to date afterwards. Collective. */
MTN_API bool mtn_newton_solve(mtn_newton *newton);

/* Takes one step of a solve, for a run whose steps are Newton's, and returns MTN_NEWTON_UNFINISHED
 * if another is due. Checkpoints hold what one step hands to the next. Collective. */
MTN_API mtn_newton_status mtn_newton_step(mtn_newton *newton);

/* Of the last solve: its steps, the iterations of their linear solves, the preconditioner of the
 * last of those as mtn_solver_method names it, and why it ended, as a code and as a clause for a
 * message. The clause lasts until the next solve or step. */
MTN_API int64_t mtn_newton_steps(const mtn_newton *newton);
MTN_API int64_t mtn_newton_iterations(const mtn_newton *newton);
MTN_API const char *mtn_newton_method(const mtn_newton *newton);
MTN_API mtn_newton_status mtn_newton_outcome_code(const mtn_newton *newton);
MTN_API const char *mtn_newton_outcome(const mtn_newton *newton);

#endif
