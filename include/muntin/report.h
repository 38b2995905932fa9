/* The summary that mtn_finish prints, and the regions that --timing and --trace show. */
#ifndef MUNTIN_REPORT_H
#define MUNTIN_REPORT_H

#include <muntin/base.h>

/* Each sets one key of the summary; rank 0's value counts. A non-finite real is shown as null.
 * The key "digest" replaces the result's digest, for a program that makes its own. */
MTN_API void mtn_report(mtn_context *ctx, const char *key, double value);
MTN_API void mtn_report_int(mtn_context *ctx, const char *key, int64_t value);
MTN_API void mtn_report_text(mtn_context *ctx, const char *key, const char *value);

/* Sets a key to a list or an object, given as JSON text. */
MTN_API void mtn_report_json(mtn_context *ctx, const char *key, const char *json);

/* Labels the items of a key's lists in the printed summary, as in "x,y,z": those of the lists named
 * `member`, at any depth, or of all others if that is NULL. The JSON stays as it is. */
MTN_API void mtn_report_name_components(mtn_context *ctx, const char *key, const char *member,
                                        const char *names);

/* Times the code between the two calls under a name. Regions nest, and may differ between ranks.
 * The end returns its seconds. Call them from the main thread, and not in a kernel. */
MTN_API void mtn_region_begin(mtn_context *ctx, const char *name);
MTN_API double mtn_region_end(mtn_context *ctx);

#endif
