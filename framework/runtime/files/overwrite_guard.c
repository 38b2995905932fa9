/* Keeps the list of a program's files, and refuses a writer that would replace one of them. */
#include "overwrite_guard.h"

#include "process.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool is_hdf5(const char *path) {
    static const char signature[] = "\211HDF\r\n\032\n";
    char start[sizeof signature] = "";
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool found = pread(file, start, sizeof start - 1, 0) > 0 && strcmp(start, signature) == 0;
    close(file);
    return found;
}

bool (*mtn_may_be_checkpoint)(const char *path) = is_hdf5;

const mtn_file_claim *mtn_file_claims(const mtn_context *ctx) {
    return ctx->job->claims;
}

static bool is_option(const char *writer) {
    return *writer == '-';
}

/* Only options tell writers apart. A program may check a name and then draw a picture under it. */
static bool is_repeated(const mtn_file_claim *a, const mtn_file_claim *b) {
    if (strcmp(a->path, b->path) != 0)
        return false;
    if (!a->writer || !b->writer)
        return a->writer == b->writer;
    return strcmp(a->writer, b->writer) == 0 || (!is_option(a->writer) && !is_option(b->writer));
}

static void refuse_clash(mtn_context *ctx, const mtn_file_claim *newer, const mtn_file_claim *old) {
    if (ctx->rank > 0 || !old->path || (!newer->writer && !old->writer) ||
        is_repeated(newer, old) || !mtn_same_file(newer->path, old->path))
        return;
    const mtn_file_claim *input = newer->writer ? old : newer,
                         *output = newer->writer ? newer : old;
    if (input->writer)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s and %s are both %s; rename one", newer->writer,
                 old->writer, newer->path);
    else
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is an input, and %s would replace it; choose another name",
                 input->path, output->writer);
}

static void refuse_clashes(mtn_context *ctx, const mtn_file_claim *newer) {
    if (mtn_trial_of(ctx).on)
        return;
    for (const mtn_file_claim *old = mtn_file_claims(ctx); old; old = old->next)
        refuse_clash(ctx, newer, old);
    refuse_clash(ctx, newer, &(mtn_file_claim){.path = mtn_output_path(ctx), .writer = "--output"});
}

static void claim(mtn_context *ctx, mtn_file_claim newer) {
    refuse_clashes(ctx, &newer);
    for (const mtn_file_claim *old = mtn_file_claims(ctx); old; old = old->next)
        if (is_repeated(&newer, old))
            return;
    newer.next = mtn_file_claims(ctx);
    newer.path = mtn_format(ctx, "%s", newer.path);
    const mtn_file_claim *kept = mtn_duplicate(ctx, &newer, 1, sizeof newer);
    if (kept)
        ctx->job->claims = kept;
}

static bool named_by_a_control(const mtn_context *ctx, const char *path) {
    for (const mtn_option *option = ctx->job->options.declared; option; option = option->next)
        if (option->control && option->value && strcmp(option->value, path) == 0)
            return true;
    return false;
}

void mtn_protect_input(mtn_context *ctx, const char *path) {
    claim(ctx, (mtn_file_claim){.path = path, .steers = named_by_a_control(ctx, path)});
}

void mtn_protect_control(mtn_context *ctx, const char *path) {
    claim(ctx, (mtn_file_claim){.path = path, .steers = true});
}

void mtn_forget_claims(mtn_context *ctx) {
    ctx->job->claims = NULL;
}

void mtn_spare_inputs(mtn_context *ctx, const char *path, const char *writer) {
    for (const mtn_file_claim *old = mtn_file_claims(ctx); old; old = old->next)
        if (!old->writer)
            refuse_clash(ctx, &(mtn_file_claim){.path = path, .writer = writer}, old);
}

void mtn_spare_others(mtn_context *ctx, const char *path, const char *writer) {
    refuse_clashes(ctx, &(mtn_file_claim){.path = path, .writer = writer});
}

bool mtn_is_claimed(const mtn_context *ctx, const char *path, const char *writer) {
    for (const mtn_file_claim *old = mtn_file_claims(ctx); old; old = old->next)
        if (old->writer && strcmp(old->writer, writer) == 0 && strcmp(old->path, path) == 0)
            return true;
    return false;
}

void mtn_claim_output(mtn_context *ctx, const char *path, const char *writer) {
    claim(ctx, (mtn_file_claim){.path = path, .writer = writer});
}
