/* Case files and other settings in YAML, as a tree whose nodes know where they were written. */
#ifndef MUNTIN_YAML_H
#define MUNTIN_YAML_H

#include <muntin/base.h>

typedef enum { MTN_YAML_TEXT, MTN_YAML_LIST, MTN_YAML_MAP } mtn_yaml_kind;

/* Muntin makes these, and may add members at the end. */
typedef struct mtn_yaml {
    mtn_yaml_kind kind;
    int line;
    const char *file;
    const char *key;  /* in the enclosing map; else "" */
    const char *text; /* of a scalar; else "" */
    int64_t count;    /* of a list's or a map's items, which are in file order */
    const struct mtn_yaml *const *items;
} mtn_yaml;

/* Reads a file of up to 16 MB whose top level is a map; an empty file is an empty map. A key that
 * is repeated in one map is refused, and so are more than a million values, aliases written out.
 * Collective. The context owns the tree, and no file that it writes may then replace this one. */
MTN_API const mtn_yaml *mtn_yaml_read(mtn_context *ctx, const char *path);

/* The item under a key, in any letter case, or NULL. `map` may be NULL. */
MTN_API const mtn_yaml *mtn_yaml_find(const mtn_yaml *map, const char *key);

/* Refuses a node that is not a map (or empty), or has a key that is not among those written as
 * "mesh|physics", suggesting the nearest. Returns mtn_ok. `map` may be NULL. */
MTN_API bool mtn_yaml_check_keys(mtn_context *ctx, const mtn_yaml *map, const char *keys);

/* A scalar as a finite number, or as its position among choices written as "slow|fast" in any
 * letter case. Anything else is refused. A NULL node gives `fallback`. */
MTN_API double mtn_yaml_real(mtn_context *ctx, const mtn_yaml *node, double fallback);
MTN_API int mtn_yaml_choice(mtn_context *ctx, const mtn_yaml *node, const char *choices,
                            int fallback);

/* Latches MTN_BAD_INPUT with "FILE:LINE: " before the message. */
MTN_API void mtn_yaml_refuse(mtn_context *ctx, const mtn_yaml *node, const char *format, ...)
    MTN_PRINTF(3);
MTN_API void mtn_yaml_refuse_text(mtn_context *ctx, const mtn_yaml *node, const char *text);

#endif
