/* Gathers the files' own descriptions into an index for ParaView, and puts that in place. */
#include "write.h"

#include "array.h"
#include "hdf5/base.h"
#include "text/xml.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An index is known for Muntin's by its start. Version 2 suits all three readers. */
static const char XDMF_HEAD[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<!-- Muntin writes this index again. Remove this line to keep changes of your own. -->\n"
    "<Xdmf Version=\"2.0\"><Domain>\n"
    "<Grid Name=\"series\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
static const char LIST_HEAD[] = "{\"file-series-version\": \"1.0\",\n"
                                " \"note\": \"Muntin writes this index again. Remove this line to "
                                "keep changes of your own.\",\n"
                                " \"files\": [";

/* By `is_list`. Every ParaView knows the suffix .hdf, whatever the listed files have. */
static const struct {
    const char *suffix, *head, *tail;
} FORMS[] = {{".xdmf", XDMF_HEAD, "</Grid>\n</Domain></Xdmf>\n"},
             {".hdf.series", LIST_HEAD, "]}\n"}};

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

static void append_grid(mtn_xdmf_index *index, const char *file, double time, const char *grid) {
    mtn_context *ctx = index->ctx;
    MTN_SCRATCH char *name = mtn_xml_text(ctx, file);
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
}

/* Jansson would refuse a file's name that is not UTF-8. */
static void append_to_list(mtn_xdmf_index *index, const char *file, double time) {
    char text[64];
    append(index, text, (size_t)sprintf(text, "%s\n  {\"name\": \"", index->size ? "," : ""));
    for (; *file; file++)
        if ((unsigned char)*file < ' ' || strchr("\"\\", *file))
            append(index, text, (size_t)sprintf(text, "\\u%04x", (unsigned)*file));
        else
            append(index, file, 1);
    append(index, text, (size_t)sprintf(text, "\", \"time\": %.17g}", time));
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
    const bool is_list = grid && strcmp(grid, MTN_NO_XDMF_FORM) == 0;
    if (!grid || !(time > index->last_time) || (index->size > 0 && is_list != index->is_list))
        return;
    MTN_SCRATCH char *alias = alias_of(ctx, path);
    if (alias && symlink(basename(path), alias) != 0 && errno != EEXIST) {
        mtn_warn(ctx, "%s leaves out %s, whose name needs a link: %s", index->path, path,
                 strerror(errno));
        return;
    }
    MTN_PLAIN_NUMBERS;
    index->is_list = is_list;
    if (is_list)
        append_to_list(index, basename(alias ? alias : path), time);
    else
        append_grid(index, basename(alias ? alias : path), time, grid);
    MTN_SCRATCH char *stem = mtn_path_stem(ctx, path);
    if (stem && strlen(stem) + strlen(".xdmf") != strlen(index->path)) {
        index->series_size = index->size;
        index->last_time = time;
    }
}

static char *path_of_form(const mtn_xdmf_index *index, int form) {
    return mtn_format(index->ctx, "%.*s%s", (int)(strlen(index->path) - strlen(FORMS->suffix)),
                      index->path, FORMS[form].suffix);
}

/* Why the index must not be written in that form, or NULL. */
static const char *obstacle(mtn_context *ctx, const char *path, int form) {
    for (const mtn_file_claim *file = mtn_file_claims(ctx); file; file = file->next)
        if (mtn_has_suffix(file->path, FORMS[form].suffix) && mtn_same_file(file->path, path))
            return "the program has another use for that file";
    if (strlen(basename(path)) + strlen(".999.part") > NAME_MAX)
        return "its name is too long";
    struct stat facts;
    if (lstat(path, &facts) != 0)
        return NULL;
    const char *head = FORMS[form].head;
    char start[sizeof XDMF_HEAD + sizeof LIST_HEAD] = "";
    MTN_SCOPED_FILE FILE *file = S_ISREG(facts.st_mode) ? fopen(path, "r+e") : NULL;
    const bool ours = file && fread(start, strlen(head), 1, file) == 1 && !strcmp(start, head);
    return ours ? NULL : "a file that Muntin may not replace has that name";
}

/* Returns the form to be written, or -1. An index that is not wanted is removed. */
static int form_to_write(mtn_xdmf_index *index) {
    int chosen = -1;
    for (int form = 0; form < 2; form++) {
        MTN_SCRATCH char *path = path_of_form(index, form);
        if (!path)
            return -1;
        const char *cause = obstacle(index->ctx, path, form);
        const bool wanted = index->size > 0 && form == index->is_list;
        if (cause && wanted && !index->warned) {
            mtn_warn(index->ctx, "the index %s, for ParaView%s, is not written: %s", path,
                     index->is_list ? "" : " and VisIt", cause);
            index->warned = true;
        }
        if (!cause && !wanted)
            unlink(path);
        chosen = !cause && wanted ? form : chosen;
    }
    return chosen;
}

static void write_if(mtn_xdmf_index *index, bool due) {
    mtn_context *ctx = index->ctx;
    if (mtn_trial_of(ctx).on)
        return;
    const double began = mtn_clock();
    int form = due && ctx->rank == 0 && mtn_ok(ctx) ? form_to_write(index) : -1;
    if (!mtn_broadcast_small(ctx, &form, sizeof form, 0) || form < 0)
        return;
    MTN_SCRATCH char *path = path_of_form(index, form);
    mtn_staged *staged = path ? mtn_stage(ctx, path) : NULL;
    if (staged && ctx->rank == 0) {
        const char *tail = FORMS[form].tail;
        const int64_t head = (int64_t)strlen(FORMS[form].head);
        mtn_staged_write(staged, 0, FORMS[form].head, head);
        mtn_staged_write(staged, head, index->text, index->size);
        mtn_staged_write(staged, head + index->size, tail, (int64_t)strlen(tail));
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
