/* Logs: CSV files that grow by a row at a time, each of which holds the rows of one run only.
 *
 * A run that was killed has logged further than its checkpoint. Those rows stay as long as the
 * restart writes the same ones. Once it does not, they are cut off, and a copy is kept aside. */
#include "run.h"

#include "files/atomic_write.h"
#include "options/parse.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NUMBER_BYTES = 32 };

struct mtn_log {
    mtn_log *next;
    mtn_run *run;
    const char *path, *header;
    int columns;   /* the program's */
    bool has_time; /* before those */
    char *row;
    /* On rank 0, outside trial runs: */
    FILE *file;
    char *line; /* the last that was read, from getline */
    size_t line_room;
    mtn_bookmark end;   /* of this run's rows */
    int64_t first_step; /* of this start or restart */
    bool foreign, has_later_rows;
};

static void close_log(void *resource) {
    const mtn_log *log = resource;
    if (log->file)
        fclose(log->file);
    free(log->line);
}

mtn_log *mtn_run_log(mtn_run *run, const char *path, const char *columns) {
    if (!path || !mtn_run_admit_files(run, __func__))
        return NULL;
    mtn_context *ctx = run->ctx;
    if (!*path || !columns || !*columns || strchr(columns, '\n')) {
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_run_log needs a file name, and columns such as \"time,mass\"");
        return NULL;
    }
    mtn_check_suffix(ctx, path, "the log", ".csv|.txt");
    mtn_log made = {.next = run->logs,
                    .run = run,
                    .path = mtn_format(ctx, "%s", path),
                    .header = mtn_format(ctx, "step,%s\n", columns),
                    .columns = 1};
    for (bool quoted = false; *columns; columns++) {
        quoted ^= *columns == '"';
        made.columns += *columns == ',' && !quoted;
    }
    made.row = mtn_alloc(ctx, made.columns + 2, NUMBER_BYTES);
    mtn_log *log = mtn_alloc_resource(ctx, sizeof made, close_log);
    if (!log)
        return NULL;
    *log = made;
    return run->logs = log;
}

static void cannot_write(const mtn_log *log, const char *path) {
    mtn_fail(log->run->ctx, MTN_FAILED, "cannot write %s: %s", path, strerror(errno));
}

static void refuse_foreign(const mtn_log *log) {
    mtn_fail(
        log->run->ctx, MTN_BAD_INPUT,
        "%s is not the log of the run in %s, or was altered; give that run's log, or a new name",
        log->path, log->run->controls.restart);
}

static bool read_whole_line(mtn_log *log) {
    const ssize_t length = getline(&log->line, &log->line_room, log->file);
    return length > 0 && log->line[length - 1] == '\n';
}

static mtn_bookmark after(mtn_bookmark before, const char *line) {
    return (mtn_bookmark){.place = before.place + strlen(line),
                          .hash = mtn_hash(line, strlen(line), before.hash)};
}

static bool find_bookmark(mtn_run *run, mtn_bookmark place) {
    for (int k = 0; k < run->bookmark_count; k++)
        if (run->bookmarks[k].place == place.place && run->bookmarks[k].hash == place.hash)
            return run->recognised[k] = true;
    return false;
}

/* Finds where a restart goes on. A log without a row from before it has nothing to be continued.
 * After a restart that left the log out, rows from before this one can follow the bookmark. They
 * stay if it vouches for more than step 0, which other runs may share. */
static void recognise(mtn_log *log) {
    mtn_run *run = log->run;
    if (fgetc(log->file) == EOF)
        return;
    rewind(log->file);
    if (!read_whole_line(log) || strcmp(log->line, log->header) != 0) {
        mtn_fail(
            run->ctx, MTN_BAD_INPUT,
            "%s is not a log with this program's columns, and would be lost; choose another name",
            log->path);
        return;
    }
    mtn_bookmark place = after((mtn_bookmark){0}, log->header);
    bool has_earlier_rows = false, vouched = false;
    while (read_whole_line(log)) {
        log->foreign = true;
        const int64_t step = strtoll(log->line, NULL, 10);
        has_earlier_rows |= step < run->step;
        if (!run->has_history)
            return;
        const bool marked = find_bookmark(run, place = after(place, log->line));
        vouched |= marked && step > 0;
        if (marked || (vouched && step < run->step))
            log->end = place;
    }
    log->foreign &= log->end.place == 0;
    if (log->foreign && has_earlier_rows)
        refuse_foreign(log);
}

static void add_time_column(mtn_log *log) {
    const mtn_run *run = log->run;
    const char *columns = strchr(log->header, ',');
    const size_t length = strlen(run->clock_name);
    for (const char *at = columns; at; at = strchr(at + 1, ','))
        if (strncmp(at + 1, run->clock_name, length) == 0 && strchr(",\n", at[1 + length]))
            return;
    log->header = mtn_format(run->ctx, "step,%s%s", run->clock_name, columns);
    log->has_time = true;
}

void mtn_logs_check(mtn_run *run) {
    mtn_context *ctx = run->ctx;
    for (mtn_log *log = run->logs; log && mtn_ok(ctx); log = log->next) {
        if (run->clock)
            add_time_column(log);
        mtn_try_output(ctx, log->path, "a file of this run", 0);
        mtn_hold_file(ctx, log->path);
        log->first_step = run->step;
        if (ctx->rank > 0 || !mtn_ok(ctx))
            continue;
        if ((log->file = fopen(log->path, "r+e")))
            recognise(log);
        else if (errno != ENOENT)
            cannot_write(log, log->path);
    }
}

static void append(mtn_log *log, const char *line) {
    if (fseeko(log->file, (off_t)log->end.place, SEEK_SET) != 0 || fputs(line, log->file) == EOF ||
        fflush(log->file) != 0)
        cannot_write(log, log->path);
    log->end = after(log->end, line);
}

static char *old_path(const mtn_log *log, const char *path) {
    const char *stem = mtn_path_stem(log->run->ctx, path);
    return stem ? mtn_run_old_path(log->run, stem, path) : NULL;
}

/* Behind a link, it is the file that moves. */
static void move_aside(const mtn_log *log) {
    char target[PATH_MAX], link[1];
    const bool linked =
        readlink(log->path, link, sizeof link) >= 0 && mtn_resolve_path(log->path, target);
    const char *path = linked ? target : log->path, *old = old_path(log, path);
    if (old && rename(path, old) != 0)
        cannot_write(log, old);
    mtn_note(log->run->ctx, "moved an earlier run's %s to %s", log->path, old);
}

void mtn_logs_begin(mtn_run *run) {
    for (mtn_log *log = run->logs; log && run->ctx->rank == 0; log = log->next) {
        log->has_later_rows = log->end.place > 0;
        if (log->foreign)
            move_aside(log);
        if (log->has_later_rows || !mtn_ok(run->ctx))
            continue;
        if (log->file)
            fclose(log->file);
        if ((log->file = fopen(log->path, "w+e")))
            append(log, log->header);
        else
            cannot_write(log, log->path);
    }
}

static void copy_aside(mtn_log *log) {
    const char *old = old_path(log, log->path);
    FILE *copy = old ? fopen(old, "wxe") : NULL;
    bool copied = copy;
    for (rewind(log->file); copied && read_whole_line(log);)
        copied = fputs(log->line, copy) != EOF;
    if (old && (!copy || fclose(copy) != 0 || !copied))
        cannot_write(log, old);
    mtn_note(log->run->ctx,
             "%s has later rows that this restart does not write again; they are in %s", log->path,
             old);
}

/* A run's last row is not worth a copy: it is of the state that this restart begins or ends with.
 */
static void cut_later_rows(mtn_log *log, int64_t last_step) {
    bool worth_a_copy = false;
    fseeko(log->file, (off_t)log->end.place, SEEK_SET);
    while (!worth_a_copy && read_whole_line(log)) {
        const int64_t step = strtoll(log->line, NULL, 10);
        worth_a_copy = step != log->first_step && step != last_step;
    }
    if (worth_a_copy)
        copy_aside(log);
    if (mtn_ok(log->run->ctx) && ftruncate(fileno(log->file), (off_t)log->end.place) != 0)
        cannot_write(log, log->path);
    log->has_later_rows = false;
}

void mtn_logs_end(mtn_run *run) {
    for (mtn_log *log = run->logs; log && mtn_ok(run->ctx); log = log->next)
        if (log->has_later_rows)
            cut_later_rows(log, run->step);
}

static void spell_row(mtn_log *log, const double *values) {
    MTN_PLAIN_NUMBERS;
    char *end = log->row + sprintf(log->row, "%lld", (long long)log->run->step);
    if (log->has_time)
        end += sprintf(end, ",%.17g", log->run->step_time);
    for (int k = 0; k < log->columns; k++)
        end += sprintf(end, ",%.17g", values[k]);
    sprintf(end, "\n");
}

/* Another run from the same start can have the same first rows, and shows by a later one. Only a
 * last row may differ in a run's own log, as its step may have been cut short to end on time. */
static bool row_is_there(mtn_log *log) {
    const int64_t step = log->run->step;
    fseeko(log->file, (off_t)log->end.place, SEEK_SET);
    if (!read_whole_line(log))
        return false;
    if (strcmp(log->line, log->row) == 0)
        return true;
    if (strtoll(log->line, NULL, 10) == step && (step == log->first_step || read_whole_line(log)))
        refuse_foreign(log);
    return false;
}

void mtn_log_row(mtn_log *log, int count, const double *values) {
    if (!log || !mtn_run_has_begun(log->run, __func__))
        return;
    if (count != log->columns || !values)
        mtn_fail(log->run->ctx, MTN_FAILED, "mtn_log_row has %d values for the %d columns of %s",
                 values ? count : 0, log->columns, log->path);
    if (!log->file || !values || !mtn_ok(log->run->ctx))
        return;
    spell_row(log, values);
    if (log->has_later_rows && row_is_there(log)) {
        log->end = after(log->end, log->row);
        return;
    }
    if (log->has_later_rows && mtn_ok(log->run->ctx))
        cut_later_rows(log, -1);
    if (mtn_ok(log->run->ctx))
        append(log, log->row);
}

/* The rows must reach the disk before a checkpoint that relies on them. */
mtn_bookmark *mtn_logs_bookmark(const mtn_run *run, mtn_bookmark *next) {
    for (const mtn_log *log = run->logs; log; log = log->next) {
        if (!log->file)
            continue;
        if (fdatasync(fileno(log->file)) != 0)
            cannot_write(log, log->path);
        *next++ = log->end;
    }
    return next;
}
