/* Names a format that Muntin does not read, and says how to convert it. */
#ifndef MTN_TEXT_FORMATS_H
#define MTN_TEXT_FORMATS_H

#include "runtime.h"

typedef enum { MTN_FOR_MESH = 1, MTN_FOR_ARRAY = 2, MTN_FOR_PARTICLES = 4 } mtn_wanted;

/* Refuses a regular file that has such a format's signature or suffix. Call it once the formats
 * that are read have been ruled out, since some signatures are weak. Local; returns mtn_ok. */
bool mtn_check_format(mtn_context *ctx, const char *path, mtn_wanted wanted);

#endif
