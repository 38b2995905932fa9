/* Loops: a kernel, run on every item of a container, with the fields that it declares.
 *
 * Muntin exchanges the halos that are stale, in one message, while it works on the interior, and
 * shares the items among threads. All ranks make the same declarations, and the fields must outlast
 * the loop. A loop follows its container when that moves. <muntin/cells.h>, <muntin/assembly.h> and
 * <muntin/particles.h> make loops over cells, elements and pairs. */
#ifndef MUNTIN_LOOP_H
#define MUNTIN_LOOP_H

#include <muntin/grid.h>
#include <muntin/sparse.h>

typedef struct mtn_loop mtn_loop;

/* A loop over the points of all the fields that it writes, or the cells if it writes none. From a
 * face on a high side, it may read centres only up to halo - 1 points further on. In every loop,
 * `user` is passed on to the kernel, and is not copied. */
MTN_API mtn_loop *mtn_grid_loop(mtn_grid *grid, mtn_box_kernel *kernel, void *user);

/* The owned slots `first` to end - 1. Muntin makes these, and may add members at the end. */
typedef struct {
    int64_t first, end;
    int thread;              /* below mtn_threads, for kernels that keep scratch space */
    const double *const *in; /* whole arrays; cast those of other types */
    double *const *out;
    double *const *terms; /* one term a slot, for each of the loop's reductions */
    int64_t step;
} mtn_range;

/* Runs on several threads at once. It sets the range's outputs and terms from its inputs alone. */
typedef void mtn_slot_kernel(const mtn_range *range, void *user);

/* A loop over the owned slots of any layout. The halo is the layout's listed ghosts; a range of a
 * grid or a dense matrix has none. */
MTN_API mtn_loop *mtn_layout_loop(mtn_layout *layout, mtn_slot_kernel *kernel, void *user);

MTN_API void mtn_loop_destroy(mtn_loop *loop);

/* Each makes the field the kernel's next `in`. The second is for a field that is read only at the
 * item itself, and so needs no halo. */
MTN_API void mtn_loop_reads(mtn_loop *loop, mtn_field *field);
MTN_API void mtn_loop_reads_pointwise(mtn_loop *loop, mtn_field *field);

/* Makes the field the kernel's next `out`. It sets every item, and reads none. */
MTN_API void mtn_loop_writes(mtn_loop *loop, mtn_field *field);

/* Each makes the old values the next `in`, and the new ones the next `out`. With the second, the
 * kernel reads the old value only at the item itself, and before it sets the new one: the two may
 * be the same array. */
MTN_API void mtn_loop_updates(mtn_loop *loop, mtn_field *field);
MTN_API void mtn_loop_updates_pointwise(mtn_loop *loop, mtn_field *field);

/* For a scheme with two time levels, in fields of one layout, type and number of components. Makes
 * `field` and then `old` the next two `in`, and the field's new values the next `out`. After each
 * step `old` has the values that `field` had, without a copy: `out` is the array of `old`, so the
 * kernel reads that only at the item itself, and before it sets the new value. A grid's loop
 * refuses it if it has points on a side where the field has none. */
MTN_API void mtn_loop_rotates(mtn_loop *loop, mtn_field *field, mtn_field *old);

/* The six calls above, in their order. */
typedef enum {
    MTN_READ_ACCESS,
    MTN_POINTWISE_READ_ACCESS,
    MTN_WRITE_ACCESS,
    MTN_UPDATE_ACCESS,
    MTN_POINTWISE_UPDATE_ACCESS,
    MTN_ROTATE_ACCESS
} mtn_access_mode;

/* Fields that a kernel uses in one way. The macros make one from a list of fields, in which each
 * that rotates is followed by its `old`. */
typedef struct {
    mtn_access_mode access;
    int count;
    mtn_field *const *fields;
} mtn_declaration;
/* clang-format off */
#define MTN_LIST(type, ...) (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)), (type[]){__VA_ARGS__}
/* clang-format on */
#define MTN_READS(...)                                                                             \
    { MTN_READ_ACCESS, MTN_LIST(mtn_field *, __VA_ARGS__) }
#define MTN_READS_POINTWISE(...)                                                                   \
    { MTN_POINTWISE_READ_ACCESS, MTN_LIST(mtn_field *, __VA_ARGS__) }
#define MTN_WRITES(...)                                                                            \
    { MTN_WRITE_ACCESS, MTN_LIST(mtn_field *, __VA_ARGS__) }
#define MTN_UPDATES(...)                                                                           \
    { MTN_UPDATE_ACCESS, MTN_LIST(mtn_field *, __VA_ARGS__) }
#define MTN_UPDATES_POINTWISE(...)                                                                 \
    { MTN_POINTWISE_UPDATE_ACCESS, MTN_LIST(mtn_field *, __VA_ARGS__) }
#define MTN_ROTATES(...)                                                                           \
    { MTN_ROTATE_ACCESS, MTN_LIST(mtn_field *, __VA_ARGS__) }

/* Declares several fields in the order given, as those calls would, and returns the loop. */
MTN_API mtn_loop *mtn_loop_uses(mtn_loop *loop, int count, const mtn_declaration *declarations);

/* mtn_grid_loop and mtn_loop_uses in one, as in
 * MTN_GRID_LOOP(grid, kernel, NULL, MTN_READS(u, v), MTN_WRITES(w)). */
#define MTN_GRID_LOOP(grid, kernel, user, ...)                                                     \
    mtn_loop_uses(mtn_grid_loop(grid, kernel, user), MTN_LIST(mtn_declaration, __VA_ARGS__))

/* Adds the kernel's next `terms`, which it sets at every item, and returns their position. */
MTN_API int mtn_loop_reduces(mtn_loop *loop, mtn_op op);

/* mtn_loop_reduces for a sum in which each term counts times the volume of its cell, on a grid or
 * an adaptive one. */
MTN_API int mtn_loop_integrates(mtn_loop *loop);

/* Keeps the loop to the items at which a field of one MTN_BYTE is not zero, as it is in each step;
 * NULL stands for all. The others keep their values, and have no terms. */
MTN_API void mtn_loop_only(mtn_loop *loop, mtn_field *mask);

/* Runs the loop `steps` times. Where it can, it takes several steps on a tile of a grid while that
 * is in cache, with the bits of one step at a time. The kernel's `step` counts this loop's runs,
 * from 0 or from the step that mtn_run_next or mtn_run_step last began. Collective. */
MTN_API void mtn_loop_iterate(mtn_loop *loop, int64_t steps);

/* A reduction over all ranks in the last step, with the same bits on any layout. It is NaN until
 * the loop has run. */
MTN_API double mtn_loop_result(const mtn_loop *loop, int reduction);

/* Runs a loop with one reduction once, and returns the result. It declares the reduction if the
 * loop has none yet. Collective. */
MTN_API double mtn_loop_evaluate(mtn_loop *loop, mtn_op op);

/* A loop on any container as an operator, which the loop outlives. The loop's first `in` is x, any
 * others are coefficients, and its one `out`, or the vector that it assembles, is A x. The x and y
 * of each product take those two fields' places, and the declared ones are left alone, so the
 * written one may be b. On a grid x has its own sides, which may have values; points that they hold
 * are not unknowns. Collective. */
MTN_API mtn_operator *mtn_loop_operator(mtn_loop *loop);

/* A new matrix with the entries that a grid's loop has as an operator at present, which a few
 * products find. The declared x gives the kinds of the sides, but not their values. A point that
 * they hold has a 1 on the diagonal, and no other entry in its row or column. Collective. */
MTN_API mtn_matrix *mtn_loop_matrix(mtn_loop *loop);

/* mtn_operator_solver for a loop, which outlives the solver. On a grid it uses multigrid, whose
 * set-up is kept until the operator changes. `desc` may be NULL. Collective. */
MTN_API mtn_solver *mtn_loop_solver(mtn_loop *loop, const mtn_solver_desc *desc);

#endif
