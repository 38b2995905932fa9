/* Saves what a command measured in a profile in the user's folder. */
#include "profile_save.h"

#include "files/atomic_write.h"
#include "files/overwrite_guard.h"
#include "options/parse.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <yaml.h>

enum { USER_FOLDER = 1 };

static mtn_phrase host_name(void) {
    mtn_phrase host = {""};
    gethostname(host.text, HOST_NAME_MAX);
    return host;
}

static const mtn_yaml *read_if_there(mtn_context *ctx, const char *path) {
    return access(path, F_OK) == 0 ? mtn_profile_read(ctx, path, NULL).file : NULL;
}

const char *tool_profile_path(mtn_context *ctx, const mtn_profile *in_force, const char *name) {
    const char *folder = mtn_profile_folder(ctx, USER_FOLDER), *path = in_force->path;
    if (name && mtn_same_word(name, "none"))
        return NULL;
    if (name && (!*name || *name == '.' || strchr(name, '/')))
        mtn_option_refuse(ctx, "save", "give a plain name, such as laptop, or none");
    if (!folder) {
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "there is no folder for profiles; set HOME, or use --save none");
        return NULL;
    }
    const size_t length = strlen(folder);
    const char *ending = name ? strrchr(name, '.') : NULL;
    if (name || !path || strncmp(path, folder, length) != 0 || strrchr(path, '/') != path + length)
        path = mtn_format(ctx, "%s/%s%s", folder, name ? name : host_name().text,
                          ending && mtn_find_word(ending, ".yaml|.yml") >= 0 ? "" : ".yaml");
    const char *old = mtn_format(ctx, "%s.old", path);
    if (!mtn_ok(ctx))
        return NULL;
    mtn_claim_output(ctx, path, "the profile");
    mtn_claim_output(ctx, old, "the copy of the earlier profile");
    char *folders = mtn_format(ctx, "%s", path);
    if (folders)
        mtn_make_folders(folders); /* a failure shows when the file is staged */
    mtn_free(ctx, mtn_stage(ctx, path));
    read_if_there(ctx, path);
    return path;
}

json_t *tool_profile_copy(const mtn_yaml *node) {
    if (node->kind == MTN_YAML_TEXT)
        return json_string(node->text);
    json_t *copy = node->kind == MTN_YAML_MAP ? json_object() : json_array();
    for (int64_t k = 0; k < node->count; k++)
        if (node->kind == MTN_YAML_MAP)
            json_object_set_new(copy, node->items[k]->key, tool_profile_copy(node->items[k]));
        else
            json_array_append_new(copy, tool_profile_copy(node->items[k]));
    return copy;
}

void tool_profile_put(json_t *map, const char *key, json_t *value) {
    const char *other;
    json_t *old;
    void *next;
    json_object_foreach_safe(map, next, other, old) if (mtn_same_word(other, key) &&
                                                        (!value || strcmp(other, key) != 0))
        json_object_del(map, other);
    if (value)
        json_object_set_new(map, key, value);
}

json_t *tool_profile_map(json_t *map, const char *key) {
    const char *other;
    json_t *value;
    json_object_foreach(map, other, value)
        if (mtn_same_word(other, key) && json_is_object(value))
            return value;
    tool_profile_put(map, key, json_object());
    return json_object_get(map, key);
}

static bool sets_ranks(const mtn_yaml *section) {
    return mtn_yaml_find(section, "ranks-per-node") || mtn_yaml_find(section, "ranks-per-numa");
}

/* A thread count goes with the ranks beside it, so a layout is taken over whole. */
static void put_settings(json_t *into, const mtn_yaml *section) {
    for (int k = 0; k < 3 && sets_ranks(section); k++)
        tool_profile_put(into, mtn_word_at("ranks-per-node|ranks-per-numa|threads", k).text, NULL);
    for (int64_t k = 0; section && k < section->count; k++) {
        const mtn_yaml *item = section->items[k];
        int64_t count = 0;
        if (mtn_find_word(item->key, "format|ranks-per-node|ranks-per-numa|threads") >= 0 &&
            mtn_parse_int(item->text, &count))
            tool_profile_put(into, item->key, json_integer(count));
        else if (mtn_find_word(item->key, "hosts|programs") < 0)
            tool_profile_put(into, item->key, tool_profile_copy(item));
    }
}

static void put_sections(json_t *programs, const mtn_yaml *file) {
    const mtn_yaml *sections = mtn_yaml_find(file, "programs");
    for (int64_t k = 0; sections && k < sections->count; k++) {
        const char *program = sections->items[k]->key;
        if (!json_object_get(programs, program))
            json_object_set_new(programs, program, json_object());
        put_settings(json_object_get(programs, program), sections->items[k]);
    }
}

static json_t *hosts_with_this_one(const mtn_yaml *file) {
    const mtn_yaml *hosts = mtn_yaml_find(file, "hosts");
    const mtn_phrase host = host_name();
    json_t *list = hosts && hosts->kind == MTN_YAML_LIST ? tool_profile_copy(hosts) : json_array(),
           *pattern;
    if (hosts && *hosts->text)
        json_array_append_new(list, tool_profile_copy(hosts));
    size_t position;
    json_array_foreach(list, position, pattern)
        if (fnmatch(json_string_value(pattern), host.text, FNM_CASEFOLD) == 0)
            return list;
    json_array_append_new(list, json_string(host.text));
    return list;
}

static json_t *new_profile(const mtn_yaml *in_force, const mtn_yaml *existing) {
    json_auto_t *programs = json_object();
    json_t *profile = json_pack("{si so}", "format", MTN_PROFILE_FORMAT, "hosts",
                                hosts_with_this_one(existing ? existing : in_force));
    put_settings(profile, in_force);
    put_settings(profile, existing);
    put_sections(programs, in_force);
    put_sections(programs, existing);
    tool_profile_put(profile, "programs",
                     json_object_size(programs) ? json_incref(programs) : NULL);
    return profile;
}

/* Text that another YAML reader could take for a number, a truth value or a date is quoted. */
static int add_text(yaml_document_t *document, const char *text) {
    const bool plain = isalpha((unsigned char)*text) &&
                       mtn_find_word(text, "y|n|yes|no|on|off|true|false|null") < 0;
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
                                    plain ? YAML_ANY_SCALAR_STYLE
                                          : YAML_SINGLE_QUOTED_SCALAR_STYLE);
}

static int add_node(yaml_document_t *document, json_t *value) {
    if (json_is_string(value))
        return add_text(document, json_string_value(value));
    if (json_is_integer(value)) {
        char digits[24];
        snprintf(digits, sizeof digits, "%lld", (long long)json_integer_value(value));
        return yaml_document_add_scalar(document, NULL, (yaml_char_t *)digits, -1,
                                        YAML_PLAIN_SCALAR_STYLE);
    }
    const int node = json_is_array(value)
                         ? yaml_document_add_sequence(document, NULL, YAML_FLOW_SEQUENCE_STYLE)
                         : yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
    const char *key;
    json_t *item;
    size_t position;
    json_array_foreach(value, position, item)
        yaml_document_append_sequence_item(document, node, add_node(document, item));
    json_object_foreach(value, key, item)
        yaml_document_append_mapping_pair(document, node, add_text(document, key),
                                          add_node(document, item));
    return node;
}

static int append_bytes(void *user, unsigned char *bytes, size_t size) {
    mtn_staged *file = user;
    mtn_staged_append(file, bytes, (int64_t)size);
    return mtn_ok(file->ctx);
}

static void emit(mtn_staged *file, json_t *profile) {
    yaml_emitter_t emitter;
    yaml_document_t document;
    bool written = yaml_emitter_initialize(&emitter) &&
                   yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
    if (written) {
        add_node(&document, profile);
        yaml_emitter_set_output(&emitter, append_bytes, file);
        yaml_emitter_set_unicode(&emitter, true);
        written = yaml_emitter_dump(&emitter, &document) && yaml_emitter_close(&emitter);
    }
    if (!written)
        mtn_fail(file->ctx, MTN_FAILED, "cannot write %s: %s", file->path,
                 emitter.problem ? emitter.problem : "out of memory");
    yaml_emitter_delete(&emitter);
}

/* The emitter drops comments, so the file as it was stays beside the new one. */
static void keep_old_file(mtn_context *ctx, const char *path) {
    const char *old = mtn_format(ctx, "%s.old", path);
    if (!old)
        return;
    unlink(old);
    if (linkat(AT_FDCWD, path, AT_FDCWD, old, AT_SYMLINK_FOLLOW) != 0)
        mtn_warn(ctx, "cannot keep the earlier profile as %s: %s", old, strerror(errno));
}

static void warn_if_overruled(mtn_context *ctx, const char *path) {
    const mtn_profile found = mtn_profile_find(ctx, NULL, NULL);
    if (mtn_ok(ctx) && (!found.path || strcmp(found.path, path) != 0))
        mtn_warn(ctx, "%s comes before the saved profile; to use that, give --platform %s",
                 found.path ? found.path : "MUNTIN_PLATFORM", path);
}

bool tool_profile_save(mtn_context *ctx, const mtn_profile *in_force, const char *path,
                       tool_profile_edit *edit, const void *user) {
    const mtn_yaml *existing = read_if_there(ctx, path);
    mtn_staged *file = mtn_stage(ctx, path);
    if (!file)
        return false;
    json_t *profile = new_profile(in_force->file, existing);
    edit(profile, user);
    emit(file, profile);
    json_decref(profile);
    if (existing)
        keep_old_file(ctx, path);
    if (!mtn_staged_commit(file))
        return false;
    mtn_report_text(ctx, "profile", path);
    warn_if_overruled(ctx, path);
    return true;
}
