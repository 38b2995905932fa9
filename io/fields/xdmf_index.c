/* Gathers the files' own descriptions into an XDMF index, and puts that in place. */
#include "write.h"

#include "array.h"
#include "hdf5/base.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An index is known for Muntin's by its start. Version 2 suits all three readers. */
static const char HEAD[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<!-- Muntin writes this index again. Remove this line to keep changes of your own. -->\n"
    "<Xdmf Version=\"2.0\"><Domain>\n"
    "<Grid Name=\"series\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
static const char TAIL[] = "</Grid>\n</Domain></Xdmf>\n";

/* A longer index is written again only so often that this takes a twentieth of the time. */
enum { SHORT_INDEX = 1 << 18, PAUSE_PER_WRITE = 20 };

mtn_xdmf_index mtn_xdmf_index_of(mtn_context *ctx, const char *stem) {
    return (mtn_xdmf_index){.ctx = ctx,
                            .path = stem ? mtn_format(ctx, "%s.xdmf", stem) : NULL,
                            .written_size = -1,
                            .last_time = -INFINITY};
}

void mtn_xdmf_index_free(mtn_xdmf_index *index) {
    mtn_free(index->ctx, (char *)index->path);
    mtn_free(index->ctx, index->text);
}

static void append(mtn_xdmf_index *index, const char *text, size_t length) {
    index->text = mtn_grow(index->ctx, index->text, index->size + (int64_t)length, 1);
    if (!index->text)
        return;
    memcpy(index->text + index->size, text, length);
    index->size += (int64_t)length;
}

/* Readers split a name at ":" and "|", and XML cannot hold every byte. Such a file is reached by a
 * hidden link beside it. Returns the link's path, or NULL if the name will do. */
static char *alias_of(mtn_context *ctx, const char *path) {
    const char *name = basename(path);
    MTN_SCRATCH char *text = mtn_xml_text(ctx, name);
    if (!text || !strpbrk(text, ":|?"))
        return NULL;
    return mtn_format(ctx, "%.*s.xdmf-%016llx", (int)(name - path), path,
                      (unsigned long long)mtn_hash(name, strlen(name), 0));
}

void mtn_xdmf_remove_alias(mtn_context *ctx, const char *path) {
    MTN_SCRATCH char *alias = alias_of(ctx, path);
    if (alias)
        unlink(alias);
}

/* NULL for a file that is not there, or has none. */
static char *read_description(mtn_context *ctx, const char *path, double *time) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return NULL;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t access = mtn_h5_access(),
                              file = H5Fopen(path, H5F_ACC_RDONLY, access);
    MTN_H5_SCOPED const hid_t group = H5Gopen2(file, MTN_XDMF_GROUP, H5P_DEFAULT);
    MTN_H5_SCOPED const hid_t when = H5Aopen(group, "time", H5P_DEFAULT),
                              grid = H5Aopen(group, "grid", H5P_DEFAULT), type = H5Aget_type(grid);
    if (H5Tis_variable_str(type) != 0 || H5Aget_storage_size(when) != sizeof *time ||
        H5Tget_size(type) != H5Aget_storage_size(grid))
        return NULL;
    char *text = mtn_alloc(ctx, (int64_t)H5Tget_size(type) + 1, 1);
    if (text && H5Aread(when, H5T_NATIVE_DOUBLE, time) >= 0 && H5Aread(grid, type, text) >= 0)
        return text;
    mtn_free(ctx, text);
    return NULL;
}

void mtn_xdmf_index_add(mtn_xdmf_index *index, const char *path) {
    mtn_context *ctx = index->ctx;
    if (ctx->rank > 0 || !mtn_ok(ctx) || mtn_trial_of(ctx).on)
        return;
    if (index->size > index->series_size) {
        index->size = index->series_size;
        index->written_size = -1;
    }
    double time = 0;
    MTN_SCRATCH char *grid = read_description(ctx, path, &time);
    if (!grid || !(time > index->last_time))
        return;
    MTN_SCRATCH char *alias = alias_of(ctx, path);
    if (alias && symlink(basename(path), alias) != 0 && errno != EEXIST) {
        mtn_warn(ctx, "%s leaves out %s, whose name needs a link: %s", index->path, path,
                 strerror(errno));
        return;
    }
    MTN_PLAIN_NUMBERS;
    MTN_SCRATCH char *name = mtn_xml_text(ctx, basename(alias ? alias : path));
    MTN_SCRATCH char *start = mtn_format(
        ctx, "<Grid Name=\"mesh\" GridType=\"Uniform\">\n <Time Value=\"%.17g\"/>\n", time);
    if (!name || !start)
        return;
    append(index, start, strlen(start));
    const char *rest = grid;
    for (const char *gap; (gap = strstr(rest, ">:/")); rest = gap + 1) {
        append(index, rest, (size_t)(gap - rest));
        append(index, ">./", 3); /* or the readers would trim spaces from the name */
        append(index, name, strlen(name));
    }
    append(index, rest, strlen(rest));
    append(index, "</Grid>\n", strlen("</Grid>\n"));
    MTN_SCRATCH char *stem = mtn_path_stem(ctx, path);
    if (stem && strlen(stem) + strlen(".xdmf") != strlen(index->path)) {
        index->series_size = index->size;
        index->last_time = time;
    }
}

/* Why the index must not be written, or NULL. */
static const char *obstacle(const mtn_xdmf_index *index) {
    for (const mtn_file_claim *file = mtn_file_claims(index->ctx); file; file = file->next)
        if (mtn_has_suffix(file->path, ".xdmf") && mtn_same_file(file->path, index->path))
            return "the program has another use for that file";
    if (strlen(basename(index->path)) + strlen(".999.part") > NAME_MAX)
        return "its name is too long";
    struct stat facts;
    if (lstat(index->path, &facts) != 0)
        return NULL;
    char start[sizeof HEAD] = "";
    MTN_SCOPED_FILE FILE *file = S_ISREG(facts.st_mode) ? fopen(index->path, "r+e") : NULL;
    const bool ours = file && fread(start, sizeof HEAD - 1, 1, file) == 1 && !strcmp(start, HEAD);
    return ours ? NULL : "a file that Muntin may not replace has that name";
}

static bool is_to_be_written(mtn_xdmf_index *index) {
    const char *cause = obstacle(index);
    if (cause && index->size > 0 && !index->warned) {
        mtn_warn(index->ctx, "the index %s, for ParaView and VisIt, is not written: %s",
                 index->path, cause);
        index->warned = true;
    }
    if (!cause && index->size == 0)
        unlink(index->path);
    return !cause && index->size > 0;
}

static void write_if(mtn_xdmf_index *index, bool due) {
    mtn_context *ctx = index->ctx;
    if (mtn_trial_of(ctx).on)
        return;
    const double began = mtn_clock();
    bool writes = due && ctx->rank == 0 && mtn_ok(ctx) && is_to_be_written(index);
    if (!mtn_broadcast_small(ctx, &writes, sizeof writes, 0) || !writes)
        return;
    mtn_staged *staged = mtn_stage(ctx, index->path);
    if (staged && ctx->rank == 0) {
        const int64_t head = sizeof HEAD - 1;
        mtn_staged_write(staged, 0, HEAD, head);
        mtn_staged_write(staged, head, index->text, index->size);
        mtn_staged_write(staged, head + index->size, TAIL, sizeof TAIL - 1);
    }
    mtn_staged_commit(staged);
    index->written_size = index->size;
    index->written_at = mtn_clock();
    index->writing = index->written_at - began;
}

void mtn_xdmf_index_write(mtn_xdmf_index *index) {
    write_if(index, index->size != index->written_size);
}

void mtn_xdmf_index_refresh(mtn_xdmf_index *index) {
    const bool rested = mtn_clock() >= index->written_at + PAUSE_PER_WRITE * index->writing;
    write_if(index, index->size != index->written_size && (index->size <= SHORT_INDEX || rested));
}
