/* Says in a checkpoint which problem it is of, and refuses to restart another problem from it. */
#include "identity.h"

/* The options and the contents are lines of "name=value". */
typedef struct {
    char *program, *options, *contents, *inputs;
} identity;

mtn_phrase mtn_describe_field(const mtn_field *field) {
    static const char *const types[] = {[MTN_DOUBLE] = "double",
                                        [MTN_FLOAT] = "float",
                                        [MTN_INT32] = "int32",
                                        [MTN_INT64] = "int64",
                                        [MTN_BYTE] = "byte"};
    const mtn_layout *layout = field->layout;
    const int64_t *size = layout->brick.whole;
    char extent[80];
    if (mtn_layout_geometry(layout).form == MTN_AS_IMAGE)
        snprintf(extent, sizeof extent, "%lldx%lldx%lld points", (long long)size[0],
                 (long long)size[1], (long long)size[2]);
    else if (layout->type->population)
        snprintf(extent, sizeof extent, "%lld initial %s",
                 (long long)layout->type->population(layout).initial_count,
                 layout->type->population(layout).noun);
    else
        snprintf(extent, sizeof extent, "%lld entries", (long long)layout->total);
    mtn_phrase words;
    snprintf(words.text, sizeof words.text, "%s of %s[%d]", extent, types[field->entry.type],
             field->entry.components);
    return words;
}

static identity identity_of(const mtn_run *run) {
    mtn_context *ctx = run->ctx;
    char *contents = mtn_format(ctx, "%s", "");
    for (const mtn_kept *item = run->kept; contents && item < run->kept + run->kept_count; item++) {
        if (item->absent)
            continue;
        MTN_SCRATCH char *shorter = contents;
        contents = item->field ? mtn_format(ctx, "%sfield \"%s\"=%s\n", shorter, item->name,
                                            mtn_describe_field(item->field).text)
                               : mtn_format(ctx, "%sscalar \"%s\"=%s\n", shorter, item->name,
                                            item->type == MTN_DOUBLE ? "double" : "int64");
    }
    return (identity){mtn_format(ctx, "%s", mtn_program_name(ctx)), mtn_problem_options(ctx),
                      contents, mtn_format(ctx, "%s", run->inputs)};
}

static void free_identity(mtn_context *ctx, identity of) {
    mtn_free(ctx, of.program);
    mtn_free(ctx, of.options);
    mtn_free(ctx, of.contents);
    mtn_free(ctx, of.inputs);
}

uint64_t mtn_hash_text(const char *text, uint64_t seed) {
    return text ? mtn_hash(text, strlen(text), seed) : 0;
}

const char *mtn_line_value(const char *list, const char *line) {
    const size_t name = strcspn(line, "=\n");
    for (; *list; list = mtn_next_line(list))
        if (strncmp(list, line, name) == 0 && list[name] == '=')
            return list + name + 1;
    return NULL;
}

static uint64_t header_checksum(identity of, int64_t step) {
    const uint64_t command = mtn_hash_text(of.options, mtn_hash_text(of.program, (uint64_t)step));
    return mtn_hash_text(of.inputs, mtn_hash_text(of.contents, command));
}

uint64_t mtn_identity_save(const mtn_run *run, mtn_h5 *file) {
    const identity mine = identity_of(run);
    const uint64_t checksum = header_checksum(mine, run->step);
    mtn_h5_text(file, "/", "program", mine.program);
    mtn_h5_text(file, "/", "options", mine.options);
    mtn_h5_text(file, "/", "contents", mine.contents);
    mtn_h5_text(file, "/", "inputs", mine.inputs);
    mtn_h5_attribute(file, "/", "step", MTN_INT64, 0, &run->step);
    mtn_h5_attribute(file, "/", "header_checksum", MTN_INT64, 0, &checksum);
    free_identity(run->ctx, mine);
    return checksum;
}

static bool is_left_out(mtn_context *ctx, const char *line) {
    mtn_phrase name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(line + 2, "=\n"), line + 2);
    return !mtn_option_given(ctx, name.text);
}

/* Looks at the names in `names`, which is the options or else the contents of either run. */
static void refuse_changes(mtn_context *ctx, const char *path, const char *names, identity stored,
                           identity mine) {
    const bool options = names == stored.options || names == mine.options;
    for (const char *line = names; *line; line = mtn_next_line(line)) {
        const char *there = mtn_line_value(options ? stored.options : stored.contents, line);
        const char *here = mtn_line_value(options ? mine.options : mine.contents, line);
        if (there && here &&
            (mtn_same_line(there, here) ||
             mtn_inputs_match(stored.inputs, there, mine.inputs, here)))
            continue;
        if (options && !there && is_left_out(ctx, line))
            continue; /* the program has gained an option */
        there = there ? there : "absent";
        here = here ? here : "absent";
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s is of another problem: %.*s is %.*s there and %.*s here; a restart needs the "
                 "%s of the first run",
                 path, (int)strcspn(line, "=\n"), line, mtn_line_length(there), there,
                 mtn_line_length(here), here, options ? "options" : "program and the input");
    }
}

static void refuse_another_problem(const mtn_run *run, const char *path, identity stored) {
    mtn_context *ctx = run->ctx;
    const identity mine = identity_of(run);
    if (!mtn_ok(ctx))
        return;
    if (strcmp(stored.program, mine.program) != 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is a checkpoint of the program %s, not of %s", path,
                 stored.program, mine.program);
    mtn_inputs_refuse_changes(ctx, path, stored.inputs, mine.inputs);
    const char *const lists[] = {mine.options, stored.options, mine.contents, stored.contents};
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++)
        refuse_changes(ctx, path, lists[k], stored, mine);
    free_identity(ctx, mine);
}

void mtn_verify_checksum(mtn_context *ctx, const char *path, const char *name, uint64_t stored,
                         uint64_t found) {
    if (stored != found)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s is damaged or was altered: the checksum of %s is wrong; use an earlier "
                 "checkpoint",
                 path, name);
}

void mtn_identity_restore(mtn_run *run, const char *path, mtn_h5_source *source) {
    mtn_context *ctx = run->ctx;
    if (!mtn_h5_has(source, "/", "header_checksum"))
        mtn_fail(
            ctx, MTN_BAD_INPUT,
            "%s is not a checkpoint, or is damaged; --restart takes a file that --checkpoint wrote",
            path);
    const identity stored = {
        mtn_h5_read_text(source, "/", "program"), mtn_h5_read_text(source, "/", "options"),
        mtn_h5_read_text(source, "/", "contents"), mtn_h5_read_text(source, "/", "inputs")};
    uint64_t checksum = 0;
    mtn_h5_read_attribute(source, "/", "step", MTN_INT64, 0, &run->step);
    mtn_h5_read_attribute(source, "/", "header_checksum", MTN_INT64, 0, &checksum);
    mtn_verify_checksum(ctx, path, "its step, program, options and contents", checksum,
                        header_checksum(stored, run->step));
    if (mtn_ok(ctx) && ctx->rank == 0)
        refuse_another_problem(run, path, stored);
    mtn_agree(ctx);
    free_identity(ctx, stored);
}
