/* Freivalds's check of a product: C x must equal A (B x) for random vectors x. */
#ifndef MATMUL_RESIDUAL_H
#define MATMUL_RESIDUAL_H

#include <muntin.h>

/* Reports `residual`, and fails the run if rounding cannot explain it. A C that is not finite is
 * left for the writer, which names the entry. */
void residual_check(mtn_context *ctx, const mtn_dense *c, const mtn_dense *a, const mtn_dense *b,
                    uint64_t seed);

#endif
