/* The digests that `muntin verify` asks of a program through MUNTIN_AUDIT. They go in the summary
 * under "audit", in the order taken, as {run, step, name, digest}. */
#ifndef MTN_REPORT_VERIFY_DIGESTS_H
#define MTN_REPORT_VERIFY_DIGESTS_H

#include "runtime.h"

void mtn_digest_log_start(mtn_context *ctx); /* Collective */
mtn_digest_log *mtn_digest_log_of(const mtn_context *ctx);

/* The first step from `step` on at which the loop under way takes digests, or INT64_MAX. */
int64_t mtn_digest_log_next_step(const mtn_context *ctx, int64_t step);
bool mtn_digest_log_is_over(const mtn_context *ctx, int64_t step);

/* The step of a result field, which no run loop need have made. */
enum { MTN_AUDIT_RESULT = -1 };
void mtn_digest_log_note(mtn_context *ctx, int64_t step, const char *name, uint64_t digest);

#endif
