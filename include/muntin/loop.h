/* Loops: a kernel, run on every point of a grid, with the fields that it declares.
 *
 * Muntin exchanges the halos that are stale while it works on the interior, and shares the points
 * among threads. A loop covers the points of all the fields that it writes, or the cells if it
 * writes none. From a face on a high side, it may read centres only up to halo - 1 points further
 * on. All ranks make the same declarations, and the fields must outlast the loop. */
#ifndef MUNTIN_LOOP_H
#define MUNTIN_LOOP_H

#include <muntin/grid.h>
#include <muntin/sparse.h>

typedef struct mtn_loop mtn_loop;

/* `user` is passed on to the kernel, and is not copied. */
MTN_API mtn_loop *mtn_grid_loop(mtn_grid *grid, mtn_box_kernel *kernel, void *user);
MTN_API void mtn_loop_destroy(mtn_loop *loop);

/* Each makes the field the box's next `in`. The second is for a field that is read only at the
 * point itself, and so needs no halo. */
MTN_API void mtn_loop_reads(mtn_loop *loop, mtn_field *field);
MTN_API void mtn_loop_reads_pointwise(mtn_loop *loop, mtn_field *field);

/* Makes the field the box's next `out`. The kernel sets every point, and reads none. */
MTN_API void mtn_loop_writes(mtn_loop *loop, mtn_field *field);

/* Makes the old values, with their halo, the next `in`, and the new ones the next `out`. */
MTN_API void mtn_loop_updates(mtn_loop *loop, mtn_field *field);

/* Adds the box's next `terms`, which the kernel sets at every point, and returns its position. */
MTN_API int mtn_loop_reduces(mtn_loop *loop, mtn_op op);

/* Runs the loop `steps` times. Where it can, it takes several steps on a tile while that is in
 * cache, with the bits of one step at a time. The box's step counts this loop's runs, from 0 or
 * from the step that mtn_run_next or mtn_run_step last began. Collective. */
MTN_API void mtn_loop_iterate(mtn_loop *loop, int64_t steps);

/* A reduction over all ranks in the last step, with the same bits on any layout. It is NaN until
 * the loop has run. */
MTN_API double mtn_loop_result(const mtn_loop *loop, int reduction);

/* Jacobi-preconditioned conjugate gradients on a loop that outlives the solver. The loop's first
 * `in` is x, any others are coefficients, and its one `out` is A x, where A is symmetric and
 * positive definite, unless `desc` says otherwise. The x of mtn_solver_solve takes that first
 * field's place, with its own sides, which may have values; points that they hold are not unknowns.
 * A solve leaves the written field alone, so that may be b. `desc` may be NULL. Collective. */
MTN_API mtn_solver *mtn_loop_solver(mtn_loop *loop, const mtn_solver_desc *desc);

#endif
