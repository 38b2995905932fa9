/* Knows a run's input files by their contents, so that a restart refuses one that has changed and
 * accepts one that has only moved. A list of them has the lines "HASH PATH". */
#include "run.h"

#include "files/overwrite_guard.h"
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { DIGITS = 16, BLOCK = 1 << 20 };

static uint64_t hash_file(mtn_context *ctx, const char *path) {
    uint64_t hash = 0;
    MTN_SCRATCH char *block = mtn_alloc(ctx, BLOCK, 1);
    MTN_SCOPED_FILE FILE *file = fopen(path, "rbe");
    for (size_t size = BLOCK; file && block && size == BLOCK;) {
        size = fread(block, 1, BLOCK, file);
        hash = XXH64(block, size, hash);
    }
    if (!file || ferror(file))
        mtn_fail(ctx, MTN_BAD_INPUT, "cannot read %s again for its checksum: %s", path,
                 strerror(errno));
    return hash;
}

char *mtn_inputs_list(mtn_context *ctx) {
    char *list = mtn_format(ctx, "%s", "");
    for (const mtn_file_claim *file = mtn_file_claims(ctx); file && list; file = file->next) {
        if (ctx->rank > 0 || file->writer || file->steers)
            continue;
        MTN_SCRATCH char *shorter = list, *name = mtn_format(ctx, "%s", file->path);
        for (char *end = name; end && (end = strchr(end, '\n'));)
            *end = ' '; /* as in an option's value */
        list = mtn_format(ctx, "%0*" PRIx64 " %s\n%s", DIGITS, hash_file(ctx, file->path), name,
                          shorter);
    }
    return list;
}

static const char *path_in(const char *line) {
    return line + strnlen(line, DIGITS + 1);
}

/* The line of the file that a value names, as FILE or FILE:DATASET, or NULL. */
static const char *find_file(const char *list, const char *value) {
    for (; *list; list = mtn_next_line(list)) {
        const int length = mtn_line_length(path_in(list));
        if (strncmp(path_in(list), value, (size_t)length) == 0 && strchr(":\n", value[length]))
            return list;
    }
    return NULL;
}

bool mtn_inputs_match(const char *stored, const char *there, const char *mine, const char *here) {
    const char *then = find_file(stored, there), *now = find_file(mine, here);
    return then && now && strncmp(then, now, DIGITS) == 0 &&
           mtn_same_line(there + mtn_line_length(path_in(then)),
                         here + mtn_line_length(path_in(now)));
}

/* A file that is no longer read is no fault, since a restart may skip its initial values. */
void mtn_inputs_refuse_changes(mtn_context *ctx, const char *checkpoint, const char *stored,
                               const char *mine) {
    for (const char *now = mine; *now; now = mtn_next_line(now)) {
        const char *namesake = find_file(stored, path_in(now));
        if (namesake ? strncmp(namesake, now, DIGITS) != 0
                     : !memmem(stored, strlen(stored), now, DIGITS))
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "%s is of another problem: %.*s is not the file that the first run read; an "
                     "input may move, but not change",
                     checkpoint, mtn_line_length(path_in(now)), path_in(now));
    }
}
