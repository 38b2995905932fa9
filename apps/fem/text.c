/* Formatted text, and JSON for the summary. */
#include "text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

const char *fem_format(mtn_context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = mtn_alloc(ctx, size, 1);
    if (!text)
        return "";
    va_start(arguments, format);
    vsnprintf(text, (size_t)size, format, arguments);
    va_end(arguments);
    return text;
}

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *fem_json_values(int count, const double *values) {
    if (count == 1)
        return number(values[0]);
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, number(values[i]));
    return list;
}

void fem_report(mtn_context *ctx, const char *key, json_t *value) {
    const size_t length = json_dumpb(value, NULL, 0, 0);
    char *text = mtn_alloc(ctx, (int64_t)length + 1, 1);
    if (text && length > 0 && json_dumpb(value, text, length, 0) == length)
        mtn_report_json(ctx, key, text);
    else
        mtn_fail(ctx, MTN_FAILED, "out of memory for the summary's %s", key);
    mtn_free(ctx, text);
    json_decref(value);
}
