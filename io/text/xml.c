/* Escapes text for XDMF and SVG. */
#include "xml.h"

#include <jansson.h>
#include <string.h>

char *mtn_xml_text(mtn_context *ctx, const char *text) {
    json_t *unicode = json_string(text); /* NULL unless it is UTF-8 */
    char *escaped = mtn_alloc(ctx, (int64_t)strlen(text) + 1, sizeof "&#38;"), *end = escaped;
    for (const unsigned char *at = (const unsigned char *)text; escaped && *at; at++) {
        if (strchr("&<>\"'", *at))
            end += sprintf(end, "&#%d;", *at);
        else
            *end++ = (char)(*at < ' ' || (*at > 127 && !unicode) ? '?' : *at);
    }
    json_decref(unicode);
    return escaped;
}
