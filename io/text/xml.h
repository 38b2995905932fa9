/* Users' text inside XML. */
#ifndef MTN_TEXT_XML_H
#define MTN_TEXT_XML_H

#include "runtime.h"

/* Text as XML needs it, from mtn_alloc. What XML cannot hold becomes "?". */
char *mtn_xml_text(mtn_context *ctx, const char *text);

#endif
