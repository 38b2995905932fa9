/* Building messages, paths and the summary's lists. */
#ifndef FEM_TEXT_H
#define FEM_TEXT_H

#include <jansson.h>
#include <muntin.h>

/* Formatted text that the context owns; "" after an error. */
const char *fem_format(mtn_context *ctx, const char *format, ...) MTN_PRINTF(2);

/* One number, or a list of several. One that is not finite is null. */
json_t *fem_json_values(int count, const double *values);

/* Sets a key of the summary, and releases the value. */
void fem_report(mtn_context *ctx, const char *key, json_t *value);

#endif
