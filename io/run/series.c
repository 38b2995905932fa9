/* Series of files that are numbered by step, each of which holds the files of one run only.
 *
 * A restart from an early checkpoint finds files of later steps of its own. They stay until the run
 * comes to them: it then writes each again, or moves it aside if it has no such file this time. */
#include "run.h"

#include "files/atomic_write.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SAMPLE_BYTES = 1 << 16 };

struct mtn_series {
    mtn_series *next;
    mtn_run *run;
    const char *stem, *suffix, *writer;
    int64_t bytes_each;
    bool of_snapshots;
    char *path;                      /* the last that was named */
    int64_t handed;                  /* the last step whose path was handed out, or -1 */
    int64_t restored;                /* the newest step that the restart's checkpoint knew, or -1 */
    bool indexed;                    /* its files may be of fields */
    mtn_xdmf_index index, old_index; /* the second is of the files that were moved aside */
    /* On rank 0: */
    mtn_bookmark newest; /* its hash is 0 if there is none */
    int64_t *found;      /* the steps of the files that were there at the start, ascending */
    int64_t found_count, passed;
    bool owns_later, noted;
};

static const char *path_at(mtn_series *series, int64_t step) {
    sprintf(series->path, "%s_%06lld%s", series->stem, (long long)step, series->suffix);
    return series->path;
}

/* Returns -1 for a name that is not of the series. */
static int64_t step_of(mtn_series *series, const char *name) {
    const size_t start = strlen(basename(series->stem)) + 1;
    const int64_t step = strlen(name) > start ? strtoll(name + start, NULL, 10) : -1;
    return step >= 0 && strcmp(name, basename(path_at(series, step))) == 0 ? step : -1;
}

static mtn_series *add_series(mtn_run *run, const char *call, const char *stem,
                              const char *suffix) {
    if (!stem || !mtn_run_admit_files(run, call))
        return NULL;
    mtn_context *ctx = run->ctx;
    if (!suffix || strchr(suffix, '/')) {
        mtn_fail(ctx, MTN_FAILED, "%s needs a suffix, such as \".png\"", call);
        return NULL;
    }
    const mtn_series made = {.next = run->series,
                             .run = run,
                             .stem = mtn_format(ctx, "%s", stem),
                             .suffix = mtn_format(ctx, "%s", suffix),
                             .writer = "a file of this run",
                             .path = mtn_alloc(ctx, 1, strlen(stem) + strlen(suffix) + 32),
                             .indexed = mtn_find_word(suffix, MTN_HDF5_SUFFIXES) >= 0,
                             .index = mtn_xdmf_index_of(ctx, stem),
                             .handed = -1,
                             .restored = -1};
    mtn_series *series = mtn_duplicate(ctx, &made, 1, sizeof made);
    if (series)
        run->series = series;
    return series;
}

mtn_series *mtn_run_series(mtn_run *run, const char *stem, const char *suffix) {
    return add_series(run, __func__, stem, suffix);
}

mtn_series *mtn_run_snapshots(mtn_run *run, const char *stem, int64_t bytes_each) {
    mtn_series *series = add_series(run, "--every", stem, ".vtkhdf");
    if (!series)
        return NULL;
    series->writer = "a snapshot";
    series->bytes_each = bytes_each;
    series->of_snapshots = true;
    return series;
}

/* The hash is of the size, the start and the end, so that a large snapshot need not be read back.
 * It is 0 if the file cannot be read. */
static mtn_bookmark bookmark_at(mtn_series *series, int64_t step) {
    mtn_bookmark mark = {.place = (uint64_t)step};
    const int file = open(path_at(series, step), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return mark;
    struct stat facts;
    MTN_SCRATCH char *sample = mtn_alloc(series->run->ctx, 2, SAMPLE_BYTES);
    if (sample && fstat(file, &facts) == 0 && pread(file, sample, SAMPLE_BYTES, 0) >= 0 &&
        pread(file, sample + SAMPLE_BYTES, SAMPLE_BYTES,
              mtn_max(0, facts.st_size - SAMPLE_BYTES)) >= 0) {
        mark.hash = mtn_hash(sample, 2 * (size_t)SAMPLE_BYTES, (uint64_t)facts.st_size) | 1;
        mark.modified =
            (uint64_t)facts.st_mtim.tv_sec * 1000000000 + (uint64_t)facts.st_mtim.tv_nsec;
    }
    close(file);
    return mark;
}

static void make_folders(mtn_series *series) {
    path_at(series, 0);
    if (!mtn_make_folders(series->path))
        mtn_fail(series->run->ctx, MTN_BAD_INPUT, "cannot make the folder %s: %s", series->path,
                 strerror(errno));
}

/* A killed job leaves FILE.N.part, and no later one need write that step again. */
static void remove_if_part(mtn_series *series, const char *name) {
    char file[NAME_MAX + 1], part[PATH_MAX];
    snprintf(file, sizeof file, "%s", name);
    char *dot = strrchr(file, '.');
    if (!dot || strcmp(dot, ".part") != 0)
        return;
    *dot = '\0';
    if (!(dot = strrchr(file, '.')) || dot[1 + strspn(dot + 1, "0123456789")])
        return;
    *dot = '\0';
    if (step_of(series, file) >= 0 &&
        snprintf(part, sizeof part, "%s%s", series->path, name + (dot - file)) < PATH_MAX)
        mtn_remove_abandoned(part);
}

static void find_files(mtn_series *series) {
    mtn_context *ctx = series->run->ctx;
    const char *stem = series->stem;
    const char *name = mtn_format(ctx, "%.*s.", (int)(basename(stem) - stem), stem);
    DIR *folder = name ? opendir(name) : NULL;
    if (!folder) {
        mtn_fail(ctx, MTN_FAILED, "cannot look for an earlier run's %s: %s", path_at(series, 0),
                 strerror(errno));
        return;
    }
    int64_t room = 0;
    for (const struct dirent *item; (item = readdir(folder));) {
        remove_if_part(series, item->d_name);
        const int64_t step = step_of(series, item->d_name);
        if (step < 0)
            continue;
        if (series->found_count == room)
            series->found = mtn_resize(ctx, series->found, room = 2 * room + 64, sizeof step);
        if (!series->found)
            break;
        series->found[series->found_count++] = step;
    }
    closedir(folder);
    if (series->found)
        qsort(series->found, (size_t)series->found_count, sizeof *series->found,
              mtn_compare_int64s);
}

/* An input or another output with a name of the series would be replaced, or moved aside. */
static void spare_other_files(mtn_series *series) {
    mtn_context *ctx = series->run->ctx;
    for (const mtn_file_claim *file = mtn_file_claims(ctx); file; file = file->next) {
        char resolved[PATH_MAX];
        if (mtn_resolve_path(file->path, resolved) && step_of(series, basename(resolved)) >= 0)
            mtn_spare_others(ctx, series->path, series->writer);
    }
}

/* A snapshot holds its command line. Any other file may look the same in another run, as the first
 * frames of two runs from one start do, so it vouches for later ones only if it is the very file.
 */
static void recognise(mtn_series *series) {
    mtn_run *run = series->run;
    for (int k = 0; k < run->bookmark_count; k++) {
        const mtn_bookmark now = bookmark_at(series, (int64_t)run->bookmarks[k].place);
        if (!now.hash || now.hash != run->bookmarks[k].hash)
            continue;
        run->recognised[k] = true;
        if (now.place < series->newest.place)
            continue;
        series->newest = now;
        series->owns_later = series->of_snapshots || now.modified == run->bookmarks[k].modified;
    }
}

void mtn_series_check(mtn_run *run) {
    mtn_context *ctx = run->ctx;
    for (mtn_series *series = run->series; series && mtn_ok(ctx); series = series->next) {
        if (ctx->rank == 0) {
            spare_other_files(series);
            make_folders(series);
        }
        const char *pattern = mtn_format(ctx, "%s" MTN_ANY_STEP "%s", series->stem, series->suffix);
        if (!mtn_agree(ctx))
            return;
        mtn_hold_file(ctx, pattern);
        mtn_try_output(ctx, path_at(series, run->step), series->writer, series->bytes_each);
        if (ctx->rank == 0 && mtn_ok(ctx)) {
            find_files(series);
            recognise(series);
        }
        series->restored =
            mtn_all_max(ctx, series->newest.hash ? (int64_t)series->newest.place : -1);
    }
}

static void move_aside(mtn_series *series, int64_t step) {
    mtn_run *run = series->run;
    MTN_SCRATCH char *old = mtn_run_old_path(run, series->stem, path_at(series, step));
    if (old && rename(series->path, old) != 0 && errno != ENOENT)
        mtn_fail(run->ctx, MTN_FAILED, "cannot move %s to %s: %s", series->path, old,
                 strerror(errno));
    if (old && series->indexed) {
        if (!series->noted)
            series->old_index =
                mtn_xdmf_index_of(run->ctx, mtn_run_old_path(run, series->stem, series->stem));
        mtn_xdmf_remove_alias(run->ctx, series->path);
        mtn_xdmf_index_add(&series->old_index, old);
    }
    if (old && !series->noted)
        mtn_note(run->ctx, "moved %s %s_*%s to %.*s",
                 series->owns_later ? "what this restart does not write again of"
                                    : "an earlier run's",
                 series->stem, series->suffix, (int)(basename(old) - old), old);
    series->noted = true;
}

/* Moves aside the files that were found up to the step `last`, except the one of the step `kept`.
 */
static void pass(mtn_series *series, int64_t last, int64_t kept) {
    while (mtn_ok(series->run->ctx) && series->passed < series->found_count &&
           series->found[series->passed] <= last) {
        const int64_t step = series->found[series->passed++];
        if (step != kept)
            move_aside(series, step);
    }
}

void mtn_series_begin(mtn_run *run) {
    for (mtn_series *series = run->series; series; series = series->next) {
        const int64_t last = series->owns_later ? run->step : series->restored;
        for (; series->passed < series->found_count && series->found[series->passed] <= last;
             series->passed++)
            if (series->indexed)
                mtn_xdmf_index_add(&series->index, path_at(series, series->found[series->passed]));
        if (series->indexed) /* first, so that it never lists a file that is gone or replaced */
            mtn_xdmf_index_write(&series->index);
        if (!series->owns_later)
            pass(series, INT64_MAX, -1);
    }
    mtn_series_write_indexes(run, true);
}

/* Only rank 0 knows whether any file was moved aside, and where to. */
static void write_old_index(mtn_series *series) {
    mtn_context *ctx = series->run->ctx;
    mtn_xdmf_index *old = &series->old_index;
    char path[PATH_MAX] = "";
    if (old->size > 0 && old->size != old->written_size)
        snprintf(path, sizeof path, "%s", old->path);
    if (!mtn_broadcast_small(ctx, path, sizeof path, 0) || !*path)
        return;
    if (!old->path)
        *old = (mtn_xdmf_index){.ctx = ctx, .path = mtn_format(ctx, "%s", path)};
    mtn_xdmf_index_write(old);
}

void mtn_series_write_indexes(mtn_run *run, bool last) {
    for (mtn_series *series = run->series; series; series = series->next) {
        if (series->indexed && last) {
            mtn_xdmf_index_write(&series->index);
            write_old_index(series);
        } else if (series->indexed) {
            mtn_xdmf_index_refresh(&series->index);
        }
    }
}

mtn_xdmf_index *mtn_series_index_for(mtn_context *ctx, const char *path) {
    MTN_SCRATCH char *stem = mtn_path_stem(ctx, path);
    for (mtn_run *run = ctx->runs; run && stem; run = run->older)
        for (mtn_series *series = run->series; series && run->has_begun; series = series->next)
            if (series->indexed &&
                (strcmp(stem, series->stem) == 0 ||
                 (series->handed >= 0 && strcmp(path, path_at(series, series->handed)) == 0)))
                return &series->index;
    return NULL;
}

void mtn_series_end(mtn_run *run) {
    for (mtn_series *series = run->series; series; series = series->next)
        pass(series, INT64_MAX, run->step);
    mtn_series_write_indexes(run, true);
}

bool mtn_series_has_this_step(const mtn_series *series) {
    return series && series->restored == series->run->step;
}

const char *mtn_series_path(mtn_series *series) {
    if (!series || !mtn_run_has_begun(series->run, __func__))
        return NULL;
    const int64_t step = series->handed = series->run->step;
    pass(series, step, step);
    return mtn_ok(series->run->ctx) ? path_at(series, step) : NULL;
}

mtn_bookmark *mtn_series_bookmark(const mtn_run *run, mtn_bookmark *next) {
    for (mtn_series *series = run->series; series && run->ctx->rank == 0; series = series->next) {
        const mtn_bookmark last =
            series->handed < 0 ? series->newest : bookmark_at(series, series->handed);
        if (last.hash)
            series->newest = last;
        if (series->newest.hash)
            *next++ = series->newest;
    }
    return next;
}
