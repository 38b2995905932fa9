/* What loops over boxes have in common, whichever container the boxes are of. */
#ifndef MTN_BOXES_H
#define MTN_BOXES_H

#include "boundary.h"
#include "check/watch.h"

/* How far past the halo a stray read or write may go, and still be named. */
enum { MTN_STRAY_REACH = 3 };

/* box_run.c. Runs the kernel on the chosen points of a box, and counts their terms. With terms, the
 * box goes in parts whose slots span no more than the room for those. */
void mtn_box_run(const mtn_loop *loop, const mtn_box *box, mtn_box_kernel *kernel, void *user);

/* fill.c. A field, and one of two functions of the position. */
typedef struct {
    mtn_field *field;
    double (*value)(const double x[3], void *user);
    void (*values)(const double x[3], double *values, void *user);
    void *user;
} mtn_filling;

/* Runs and destroys a new loop of the field's container, whose kernel is mtn_fill_box. */
void mtn_fill_by(mtn_loop *loop, mtn_filling filling, const char *call);
void mtn_fill_box(const mtn_box *box, void *user);

/* stencil_reach.c. What a kernel may read in a block, for the checks. */
typedef struct {
    const mtn_subdomain *subdomain;
    int dimension;
    int64_t halo;
    bool diagonals;
} mtn_stencil_reach;

/* The point in a slot, which may lie a little way outside the arrays, and those within a distance.
 */
mtn_extent mtn_points_around(mtn_stencil_reach reach, int64_t slot, int64_t distance);

/* These three are for a watch. `points` are those of the field in the whole domain. */
void mtn_stencil_surround(mtn_context *ctx, mtn_stencil_reach reach, int64_t item,
                          const int64_t points[3], mtn_surroundings *slots);
mtn_phrase mtn_stencil_place(mtn_stencil_reach reach, int64_t slot);
const char *mtn_stencil_cure(mtn_stencil_reach reach, int64_t item, int64_t slot);
#define MTN_BEYOND_THE_HALO "beyond the halo; give the grid a wider `halo`"

#endif
