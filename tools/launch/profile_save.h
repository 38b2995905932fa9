/* Saves what a command measured in a profile in the user's folder. */
#ifndef TOOL_LAUNCH_PROFILE_SAVE_H
#define TOOL_LAUNCH_PROFILE_SAVE_H

#include "platform/profile.h"
#include <jansson.h>

/* Where the profile of that name, or by default this host's, goes; NULL for "none". Fails now if
 * saving would. Here and below, the context has one rank. */
const char *tool_profile_path(mtn_context *ctx, const mtn_profile *in_force, const char *name);

/* Writes the profile in force, overlaid with the file at `path`, and then changed by `edit`. */
typedef void tool_profile_edit(json_t *profile, const void *user);
bool tool_profile_save(mtn_context *ctx, const mtn_profile *in_force, const char *path,
                       tool_profile_edit *edit, const void *user);

/* A profile is edited as JSON, since a YAML tree cannot be changed. */
json_t *tool_profile_copy(const mtn_yaml *node);

/* Sets a key, in place of any other spelling of it. A NULL value only removes. */
void tool_profile_put(json_t *map, const char *key, json_t *value);

/* The map under any spelling of a key, which is made if there is none. */
json_t *tool_profile_map(json_t *map, const char *key);

#endif
