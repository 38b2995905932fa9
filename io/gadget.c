/* Reads Gadget's HDF5 snapshots. Rows count through the files, and in each through the types. */
#include "particle_file.h"

#include "h5_read.h"
#include "staging.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_TYPES = 32 };

/* What counting finds in one file. */
typedef struct {
    int64_t count;
    int type_at_rest; /* the first that has no velocities, or -1 */
} census;

typedef struct {
    int pieces;
    int64_t ends[]; /* the row after each file's last */
} snapshot;

/* The particles of one type in one file. */
typedef struct {
    mtn_context *ctx;
    mtn_h5_source *source;
    const char *path;
    int type;
    int64_t first, count;
    double mass; /* from the mass table */
} family;

static mtn_phrase dataset_of(const family *kind, const char *name) {
    mtn_phrase dataset;
    snprintf(dataset.text, sizeof dataset.text, "/PartType%d/%s", kind->type, name);
    return dataset;
}

/* Values that the header lacks are 0. */
static void read_header(mtn_h5_source *source, const char *name, double values[MOST_TYPES]) {
    const int64_t size = mtn_h5_attribute_size(source, "/Header", name);
    memset(values, 0, MOST_TYPES * sizeof *values);
    if (size > 0)
        mtn_h5_read_attribute(source, "/Header", name, MTN_DOUBLE, (int)mtn_min(size, MOST_TYPES),
                              values);
}

static void check_reals(const family *kind, const char *dataset, mtn_h5_shape shape, int64_t first,
                        int64_t count, const double *values) {
    const bool are_masses = shape.axes == 1 || shape.size[1] == 1;
    for (int64_t k = 0; k < count && mtn_ok(kind->ctx); k++)
        if (!isfinite(values[k]) || (are_masses && values[k] < 0))
            mtn_fail(kind->ctx, MTN_BAD_INPUT, "%s:%s%s is %s", kind->path, dataset,
                     mtn_h5_index_text(shape, first + k).text,
                     isfinite(values[k]) ? "negative" : "not finite");
}

/* Reads `count` rows from row `first` of the family, and says whether the dataset exists. */
static bool read_rows(const family *kind, const char *name, mtn_type type, int columns,
                      int64_t first, int64_t count, void *values) {
    const mtn_phrase dataset = dataset_of(kind, name);
    if (!mtn_h5_has(kind->source, dataset.text, NULL))
        return false;
    const mtn_h5_description found = mtn_h5_describe(kind->source, dataset.text);
    if (found.shape.size[0] != kind->count || found.count != kind->count * columns)
        mtn_fail(kind->ctx, MTN_BAD_INPUT, "%s:%s has the shape %s, but needs %lld rows of %d",
                 kind->path, dataset.text, mtn_h5_shape_text(found.shape).text,
                 (long long)kind->count, columns);
    mtn_h5_read_flat(kind->source, dataset.text, type, first * columns, count * columns, values);
    if (type == MTN_DOUBLE)
        check_reals(kind, dataset.text, found.shape, first * columns, count * columns, values);
    return true;
}

static void read_family(const family *kind, const mtn_particle_block *block) {
    const int64_t start = mtn_max(kind->first, block->first);
    const int64_t count = mtn_min(kind->first + kind->count, block->first + block->count) - start;
    const int64_t first = start - kind->first, slot = start - block->first;
    if (count <= 0)
        return;
    read_rows(kind, "Coordinates", MTN_DOUBLE, 3, first, count, block->positions + 3 * slot);
    read_rows(kind, "Velocities", MTN_DOUBLE, 3, first, count, block->velocities + 3 * slot);
    read_rows(kind, "ParticleIDs", MTN_INT64, 1, first, count, block->labels + slot);
    if (!block->needs_masses ||
        read_rows(kind, "Masses", MTN_DOUBLE, 1, first, count, block->masses + slot))
        return;
    if (!(kind->mass > 0 && isfinite(kind->mass)))
        mtn_fail(kind->ctx, MTN_BAD_INPUT, "%s has no %s, and the MassTable gives that type %g",
                 kind->path, dataset_of(kind, "Masses").text, kind->mass);
    for (int64_t k = 0; k < count; k++)
        block->masses[slot + k] = kind->mass;
}

/* `first` is the number of the file's first row. Without a block it only counts. */
static census visit_file(mtn_context *ctx, const char *path, int64_t first,
                         const mtn_particle_block *block) {
    mtn_h5_source *source = path ? mtn_h5_open_here(ctx, path) : NULL;
    census found = {0, -1};
    double counts[MOST_TYPES], masses[MOST_TYPES];
    read_header(source, "NumPart_ThisFile", counts);
    read_header(source, "MassTable", masses);
    for (int type = 0; type < MOST_TYPES; type++) {
        family kind = {ctx, source, path, type, first + found.count, 0, masses[type]};
        const mtn_phrase positions = dataset_of(&kind, "Coordinates");
        if (counts[type] != 0 || mtn_h5_has(source, positions.text, NULL))
            kind.count = mtn_h5_describe(source, positions.text).shape.size[0];
        if ((double)kind.count != counts[type] && mtn_h5_has(source, "/Header", "NumPart_ThisFile"))
            mtn_fail(ctx, MTN_BAD_INPUT, "%s:%s has %lld rows, but NumPart_ThisFile says %.0f",
                     path, positions.text, (long long)kind.count, counts[type]);
        if (block && kind.count > 0)
            read_family(&kind, block);
        if (kind.count > 0 && found.type_at_rest < 0 &&
            !mtn_h5_has(source, dataset_of(&kind, "Velocities").text, NULL))
            found.type_at_rest = type;
        found.count += kind.count;
    }
    mtn_h5_close(source);
    return found;
}

/* The files of a snapshot are named as STEM.0.hdf5, STEM.1.hdf5 and so on. */
static char *path_of_piece(const mtn_particle_file *file, int piece, int pieces) {
    const char *path = file->path, *suffix = strrchr(path, '.');
    if (pieces == 1)
        return mtn_format(file->ctx, "%s", path);
    const char *dot = suffix ? memrchr(path, '.', (size_t)(suffix - path)) : NULL;
    if (dot && dot + 1 < suffix && dot + 1 + strspn(dot + 1, "0123456789") == suffix)
        return mtn_format(file->ctx, "%.*s.%d%s", (int)(dot - path), path, piece, suffix);
    mtn_fail(file->ctx, MTN_BAD_INPUT,
             "%s is one of %d files of a snapshot; name them as STEM.0.hdf5, STEM.1.hdf5 and so on",
             path, pieces);
    return NULL;
}

static void note_piece(mtn_particle_file *file, int piece, census found) {
    snapshot *whole = file->format;
    char *path = path_of_piece(file, piece, whole->pieces);
    if (path)
        mtn_protect_input(file->ctx, path);
    if (found.type_at_rest >= 0)
        mtn_warn(file->ctx, "%s has no /PartType%d/Velocities; they start as 0", path,
                 found.type_at_rest);
    whole->ends[piece] = file->count += found.count;
    mtn_free(file->ctx, path);
}

/* Each file is opened by one rank. They go in rounds, since a header may claim any number. */
static void count_pieces(mtn_particle_file *file, int pieces) {
    mtn_context *ctx = file->ctx;
    census *found = mtn_alloc(ctx, ctx->ranks, sizeof *found);
    for (int64_t first = 0; first < pieces && mtn_ok(ctx); first += ctx->ranks) {
        const int count = (int)mtn_min(ctx->ranks, pieces - first);
        char *path = ctx->rank < count ? path_of_piece(file, (int)first + ctx->rank, pieces) : NULL;
        const census mine = visit_file(ctx, path, 0, NULL);
        mtn_free(ctx, path);
        mtn_all_gather(ctx, &mine, sizeof mine, found);
        snapshot *whole = file->format = mtn_resize(
            ctx, file->format, 1, sizeof *whole + (size_t)(first + count) * sizeof *whole->ends);
        if (!whole)
            return;
        whole->pieces = pieces;
        for (int k = 0; k < count; k++)
            note_piece(file, (int)first + k, found[k]);
    }
    mtn_free(ctx, found);
}

static void read_snapshot(mtn_particle_file *file, const mtn_particle_block *block) {
    const snapshot *whole = file->format;
    for (int piece = 0; piece < whole->pieces && mtn_ok(file->ctx); piece++) {
        const int64_t first = piece ? whole->ends[piece - 1] : 0;
        if (mtn_max(first, block->first) >=
            mtn_min(whole->ends[piece], block->first + block->count))
            continue;
        char *path = path_of_piece(file, piece, whole->pieces);
        visit_file(file->ctx, path, first, block);
        mtn_free(file->ctx, path);
    }
}

void mtn_gadget_open(mtn_particle_file *file) {
    mtn_context *ctx = file->ctx;
    mtn_h5_source *source = mtn_h5_open(ctx, file->path);
    double files[MOST_TYPES], low[MOST_TYPES], high[MOST_TYPES], redshift[MOST_TYPES], total = 0;
    read_header(source, "NumFilesPerSnapshot", files);
    read_header(source, "NumPart_Total", low);
    read_header(source, "NumPart_Total_HighWord", high);
    read_header(source, "Redshift", redshift);
    for (int type = 0; type < MOST_TYPES; type++)
        total += low[type] + 0x1p32 * high[type];
    const int pieces = (int)fmin(fmax(files[0], 1), INT32_MAX);
    file->read = read_snapshot;
    count_pieces(file, pieces);
    if (file->count == 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s has no particles as in /PartType1/Coordinates; it has %s",
                 file->path, mtn_h5_contents(source).text);
    else if (total != 0 && total != (double)file->count)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s: NumPart_Total says %.0f particles, but the snapshot has %lld in %d file%s",
                 file->path, total, (long long)file->count, pieces, pieces > 1 ? "s" : "");
    else if (redshift[0] > 0)
        mtn_warn(ctx, "%s is at redshift %g; comoving values are taken as they are", file->path,
                 redshift[0]);
    mtn_h5_close(source);
}
