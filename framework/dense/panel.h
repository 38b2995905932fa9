/* The panels of a product: a few columns of A, or rows of B, on their way to all who need them. */
#ifndef MTN_PANEL_H
#define MTN_PANEL_H

#include "collectives/collective.h"
#include "dense.h"

/* The terms that one BLAS call adds to an entry. Changing it changes the bits of every product. */
enum { MTN_PANEL_DEPTH = 256 };

/* An operand's supply of panels along a process row or column. */
typedef struct mtn_feed mtn_feed;

/* Row-major, with this rank's rows of A or columns of B. */
typedef struct {
    const double *values;
    int64_t stride;
} mtn_panel;

/* `inner` is the axis that the product sums over, and `groups` divides its parts. Collective,
 * unless that axis has one part. */
mtn_feed *mtn_feed_create(const mtn_dense *matrix, int inner, int groups);
void mtn_feed_destroy(mtn_feed *feed);

/* The doubles that a feed allocates, for an operand that is dealt so. */
double mtn_feed_room(const mtn_cyclic *inner, const mtn_cyclic *outer);

/* Sends off the panel that begins at an inner index. One travels at a time. */
void mtn_feed_begin(mtn_feed *feed, int64_t first);

/* Moves the panel on, and says whether it is here. Main thread only. */
bool mtn_feed_test(mtn_feed *feed);

/* The panel, once mtn_feed_test has been true. It lasts while the next one travels. */
mtn_panel mtn_feed_take(mtn_feed *feed);

/* Sets C to A B. A's rows and B's columns are dealt as C's are. `groups` is by C's axes. */
void mtn_summa(mtn_dense *c, const mtn_dense *a, const mtn_dense *b, const int groups[2]);

#endif
