/* Finds the files that a case names. */
#include "paths.h"

#include "text.h"

#include <string.h>

const char *fem_path_of(mtn_context *ctx, const mtn_yaml *node) {
    const size_t size = strlen(node->text) + 1;
    char *name = mtn_alloc(ctx, 1, size);
    if (!name)
        return "";
    for (size_t i = 0; i < size; i++) /* Windows parts folders with backslashes */
        name[i] = (char)(node->text[i] == '\\' ? '/' : node->text[i]);
    const char *slash = strrchr(node->file, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash - node->file) + 1 : 0;
    return fem_format(ctx, "%.*s%s", folder, node->file, name);
}
