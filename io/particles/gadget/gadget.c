/* Counts and reads the particles of a Gadget snapshot, in one file or in several. */
#include "gadget.h"

#include "hdf5/copy.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TYPES = MTN_PARTICLE_TYPES };
enum { POSITIONS, VELOCITIES, MASSES, LABELS, QUANTITIES };

/* The usual name is first. The singulars are EAGLE's, and DynamicalMasses is SWIFT's for black
 * holes. Letter case does not count. */
static const char *const NAMES[QUANTITIES][4] = {{"Coordinates", "Positions", "Position"},
                                                 {"Velocities", "Velocity"},
                                                 {"Masses", "Mass", "DynamicalMasses"},
                                                 {"ParticleIDs", "ParticleID"}};

/* The particles of one type in one file. */
typedef struct {
    mtn_h5_source *source;
    int type;
    mtn_phrase datasets[QUANTITIES]; /* empty for one that it lacks */
} family;

mtn_phrase mtn_gadget_group(int type) {
    mtn_phrase group;
    snprintf(group.text, sizeof group.text, "/PartType%d", type);
    return group;
}

int mtn_gadget_type_of(const char *name) {
    const size_t stem = strlen("PartType");
    if (strncmp(name, "PartType", stem) != 0 || !name[stem] ||
        name[stem + strspn(name + stem, "0123456789")])
        return -1;
    return (int)mtn_min(strtoll(name + stem, NULL, 10), TYPES);
}

const char *mtn_gadget_usual_name(const char *name) {
    for (int quantity = 0; quantity < QUANTITIES; quantity++)
        for (const char *const *other = NAMES[quantity]; *other; other++)
            if (strcasecmp(name, *other) == 0)
                return NAMES[quantity][0];
    return name;
}

static mtn_phrase dataset_of(int type, const char *name) {
    mtn_phrase dataset;
    snprintf(dataset.text, sizeof dataset.text, "/PartType%d/%s", type, name);
    return dataset;
}

/* Bodies would start at rest if their velocities had a name that we do not know. */
static void refuse_unknown_velocities(const family *kind, const char *names) {
    MTN_FOR_NAMES(name, names) {
        if (strncasecmp(name, "vel", 3) == 0 || strcasestr(name, "velocit") ||
            strcasecmp(name, "vx") == 0)
            mtn_fail(kind->source->ctx, MTN_BAD_INPUT,
                     "%s has %s but no Velocities; store them under that name, in rows of 3",
                     kind->source->path, dataset_of(kind->type, name).text);
    }
}

static family find_family(mtn_h5_source *source, int type) {
    family kind = {.source = source, .type = type};
    const mtn_phrase group = mtn_gadget_group(type);
    MTN_SCRATCH char *names =
        mtn_h5_has(source, group.text, NULL) ? mtn_h5_members(source, group.text, false) : NULL;
    for (int quantity = 0; quantity < QUANTITIES; quantity++)
        for (const char *const *known = NAMES[quantity]; *known; known++)
            MTN_FOR_NAMES(name, names) {
                if (strcasecmp(name, *known) == 0 && !*kind.datasets[quantity].text)
                    kind.datasets[quantity] = dataset_of(type, name);
            }
    if (!*kind.datasets[VELOCITIES].text)
        refuse_unknown_velocities(&kind, names);
    return kind;
}

static void check_reals(const mtn_h5_source *source, const char *dataset, mtn_h5_shape shape,
                        int64_t first, int64_t count, const double *values) {
    const bool are_masses = shape.axes == 1 || shape.size[1] == 1;
    for (int64_t k = 0; k < count && mtn_ok(source->ctx); k++)
        if (!isfinite(values[k]) || (are_masses && values[k] < 0))
            mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s%s is %s", source->path, dataset,
                     mtn_h5_index_text(shape, first + k).text,
                     isfinite(values[k]) ? "negative" : "not finite");
}

/* Reads this rank's share of `rows` rows into a block, and says whether the dataset exists. */
static bool read_rows(const family *kind, int quantity, int64_t rows, mtn_gadget_share share,
                      void *block) {
    const char *dataset = kind->datasets[quantity].text;
    if (!*dataset)
        return false;
    const int64_t columns = quantity <= VELOCITIES ? 3 : 1;
    const int64_t first = share.first * columns, count = share.count * columns;
    const mtn_type type = quantity == LABELS ? MTN_INT64 : MTN_DOUBLE;
    void *values = (char *)block + share.slot * columns * (int64_t)mtn_type_size(type);
    const mtn_h5_description found = mtn_h5_describe(kind->source, dataset);
    if (found.shape.size[0] != rows || found.count != rows * columns)
        mtn_fail(kind->source->ctx, MTN_BAD_INPUT,
                 "%s:%s has the shape %s, but needs %lld rows of %d", kind->source->path, dataset,
                 mtn_h5_shape_text(found.shape).text, (long long)rows, (int)columns);
    mtn_h5_read_flat(kind->source, dataset, type, first, count, values);
    if (type == MTN_DOUBLE)
        check_reals(kind->source, dataset, found.shape, first, count, values);
    return true;
}

static void read_family(mtn_h5_source *source, int type, int64_t rows, mtn_gadget_share share,
                        const mtn_particle_block *block) {
    const family kind = find_family(source, type);
    read_rows(&kind, POSITIONS, rows, share, block->positions);
    read_rows(&kind, VELOCITIES, rows, share, block->velocities);
    read_rows(&kind, LABELS, rows, share, block->labels);
    if (!block->needs_masses)
        return;
    double table[TYPES] = {0};
    mtn_h5_numbers(source, "/Header", "MassTable", TYPES, table);
    if (read_rows(&kind, MASSES, rows, share, block->masses)) {
        for (int64_t k = 0; table[type] > 0 && k < share.count; k++)
            if (block->masses[share.slot + k] == 0)
                mtn_fail(source->ctx, MTN_BAD_INPUT,
                         "%s:%s has a mass of 0, but the MassTable gives that type %g; remove the "
                         "dataset, or set the table's entry to 0",
                         source->path, kind.datasets[MASSES].text, table[type]);
        return;
    }
    if (!(table[type] > 0 && isfinite(table[type])))
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s has no %s, and the MassTable gives that type %g",
                 source->path, dataset_of(type, "Masses").text, table[type]);
    for (int64_t k = 0; k < share.count; k++)
        block->masses[share.slot + k] = table[type];
}

mtn_gadget_share mtn_gadget_share_of(const mtn_particle_file *file, int piece, int type) {
    const mtn_context *ctx = file->ctx;
    const mtn_gadget_piece *held = &((const mtn_gadget_files *)file->format)->pieces[piece];
    const mtn_stretch block = {mtn_block_start(file->count, ctx->ranks, ctx->rank),
                               mtn_block_size(file->count, ctx->ranks, ctx->rank)};
    mtn_stretch rows = {held->first, 0};
    for (int k = 0; k <= type; k++)
        rows = (mtn_stretch){rows.at + rows.size, held->placed >> k & 1 ? held->particles[k] : 0};
    const mtn_stretch both = mtn_overlap(rows, block);
    return (mtn_gadget_share){both.at - rows.at, both.size, both.at - block.at};
}

static void read_snapshot(mtn_particle_file *file, const mtn_particle_block *block) {
    const mtn_gadget_files *files = file->format;
    for (int piece = 0; piece < files->count && mtn_ok(file->ctx); piece++) {
        mtn_h5_source *source = NULL;
        for (int type = 0; type < TYPES; type++) {
            const mtn_gadget_share share = mtn_gadget_share_of(file, piece, type);
            if (share.count > 0 && (source || (source = mtn_gadget_open_piece(file, piece))))
                read_family(source, type, files->pieces[piece].particles[type], share, block);
        }
        mtn_h5_close(source);
    }
}

/* `claimed` is the header's count, or NaN. */
static void count_family(mtn_h5_source *source, int type, double claimed, mtn_gadget_piece *found) {
    const family kind = find_family(source, type);
    const bool moves = *kind.datasets[VELOCITIES].text;
    if (!*kind.datasets[POSITIONS].text && !moves && !*kind.datasets[MASSES].text &&
        (mtn_h5_has(source, dataset_of(type, "TracerID").text, NULL) ||
         mtn_h5_has(source, dataset_of(type, "ParentID").text, NULL) || !(claimed > 0))) {
        found->particles[type] = claimed > 0 ? (int64_t)fmin(claimed, 0x1p53) : 0;
        return;
    }
    const mtn_phrase positions =
        *kind.datasets[POSITIONS].text ? kind.datasets[POSITIONS] : dataset_of(type, "Coordinates");
    const int64_t count = mtn_h5_describe(source, positions.text).shape.size[0];
    if (!isnan(claimed) && (double)count != claimed)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s has %lld rows, but NumPart_ThisFile says %.0f",
                 source->path, positions.text, (long long)count, claimed);
    found->count += found->particles[type] = count;
    found->placed |= (uint64_t)(count > 0) << type;
    found->at_rest |= (uint64_t)(count > 0 && !moves) << type;
}

static mtn_gadget_piece count_piece(mtn_h5_source *source) {
    mtn_gadget_piece found = {0};
    MTN_SCRATCH char *names = mtn_h5_members(source, "/", false);
    if (!source || !names)
        return found;
    MTN_FOR_NAMES(name, names) {
        const int type = mtn_gadget_type_of(name);
        if (type == TYPES || (type >= 0 && strcmp(name, mtn_gadget_group(type).text + 1) != 0))
            mtn_fail(source->ctx, MTN_BAD_INPUT,
                     "%s has /%s; name the types from PartType0 to PartType%d", source->path, name,
                     TYPES - 1);
    }
    double claimed[TYPES] = {0};
    const bool listed = mtn_h5_numbers(source, "/Header", "NumPart_ThisFile", TYPES, claimed);
    for (int type = 0; type < TYPES; type++)
        count_family(source, type, listed ? claimed[type] : NAN, &found);
    return found;
}

/* The files are named as STEM.0.hdf5, STEM.1.hdf5 and so on, or as STEM.0 and STEM.1. */
static char *path_of_piece(const mtn_particle_file *file, int piece) {
    const int pieces = ((const mtn_gadget_files *)file->format)->count;
    const char *path = file->path, *end = path + strlen(path);
    if (pieces == 1)
        return mtn_format(file->ctx, "%s", path);
    for (int tries = 0; tries < 2 && end; tries++) {
        const char *dot = memrchr(path, '.', (size_t)(end - path));
        if (dot && dot + 1 < end && dot + 1 + strspn(dot + 1, "0123456789") == end)
            return mtn_format(file->ctx, "%.*s.%d%s", (int)(dot - path), path, piece, end);
        end = dot;
    }
    const char *suffix = mtn_is_gadget_binary(path) ? "" : ".hdf5";
    mtn_fail(file->ctx, MTN_BAD_INPUT,
             "%s is one of %d files of a snapshot; name them as STEM.0%s, STEM.1%s and so on", path,
             pieces, suffix, suffix);
    return NULL;
}

static mtn_h5_source *open_either(mtn_context *ctx, const char *path, bool warn) {
    return mtn_is_gadget_binary(path) ? mtn_gadget_binary_open(ctx, path, warn)
                                      : mtn_h5_open_here(ctx, path);
}

mtn_h5_source *mtn_gadget_open_piece(const mtn_particle_file *file, int piece) {
    MTN_SCRATCH char *path = path_of_piece(file, piece);
    mtn_h5_source *source = path ? open_either(file->ctx, path, false) : NULL;
    return mtn_ok(file->ctx) ? source : NULL;
}

/* Each file is opened by one rank. They go in rounds, since a header may claim any number. */
static void count_pieces(mtn_particle_file *file, int pieces) {
    mtn_context *ctx = file->ctx;
    for (int64_t first = 0; first < pieces && mtn_ok(ctx); first += ctx->ranks) {
        mtn_gadget_files *files = file->format =
            mtn_resize(ctx, file->format, 1,
                       sizeof *files + (size_t)(first + ctx->ranks) * sizeof *files->pieces);
        if (!files)
            return;
        files->count = pieces;
        const int64_t end = mtn_min(first + ctx->ranks, pieces), own = first + ctx->rank;
        mtn_h5_source *source = own < end ? mtn_gadget_open_piece(file, (int)own) : NULL;
        const mtn_gadget_piece mine = count_piece(source);
        mtn_h5_close(source);
        mtn_all_gather(ctx, &mine, sizeof mine, files->pieces + first);
        for (int64_t piece = first; piece < end; piece++) {
            MTN_SCRATCH char *path = path_of_piece(file, (int)piece);
            if (path)
                mtn_protect_input(ctx, path);
            files->pieces[piece].first = file->count;
            file->count += files->pieces[piece].count;
        }
    }
}

/* Returns the particles of all types, with or without positions. */
static double count_types(mtn_particle_file *file) {
    const mtn_gadget_files *files = file->format;
    double all = 0;
    for (int type = 0; type < TYPES && mtn_ok(file->ctx); type++) {
        double tracers = 0;
        bool at_rest = false;
        for (const mtn_gadget_piece *held = files->pieces; held < files->pieces + files->count;
             held++) {
            if (held->placed >> type & 1)
                file->info.counts[type] += held->particles[type];
            else
                tracers += (double)held->particles[type];
            at_rest |= held->at_rest >> type & 1;
        }
        if (tracers > 0)
            mtn_note(file->ctx,
                     "%s: the %.0f tracers of %s have no positions, and are left out of the run",
                     file->path, tracers, mtn_gadget_group(type).text);
        if (at_rest)
            mtn_note(file->ctx, "%s has no /PartType%d/Velocities; they start as 0", file->path,
                     type);
        all += tracers + (double)file->info.counts[type];
    }
    return all;
}

static double claimed_total(mtn_h5_source *source) {
    double low[TYPES] = {0}, high[TYPES] = {0}, total = 0;
    mtn_h5_numbers(source, "/Header", "NumPart_Total", TYPES, low);
    mtn_h5_numbers(source, "/Header", "NumPart_Total_HighWord", TYPES, high);
    for (int type = 0; type < TYPES; type++)
        total += low[type] + (low[type] < 0x1p32 ? 0x1p32 * high[type] : 0);
    return total;
}

void mtn_gadget_open(mtn_particle_file *file) {
    mtn_context *ctx = file->ctx;
    mtn_h5_source *source = open_either(ctx, file->path, true);
    mtn_agree(ctx);
    double files = 1;
    mtn_h5_numbers(source, "/Header", "NumFilesPerSnapshot", 1, &files);
    const int pieces = (int)fmin(fmax(files, 1), INT32_MAX);
    file->read = read_snapshot;
    mtn_gadget_read_info(source, &file->info);
    count_pieces(file, pieces);
    const double claimed = claimed_total(source), found = count_types(file);
    if (file->count == 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s has no particles as in /PartType1/Coordinates; it has %s",
                 file->path, mtn_h5_contents(source).text);
    else if (claimed != 0 && claimed != found)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s: NumPart_Total says %.0f particles, but the snapshot has %.0f in %d file%s",
                 file->path, claimed, found, pieces, pieces > 1 ? "s" : "");
    mtn_h5_close(source);
}
