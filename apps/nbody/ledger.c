/* Sums the energy, momentum and angular momentum, and keeps their log. */
#include "ledger.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KINETIC, POTENTIAL, MOMENTUM, ANGULAR = MOMENTUM + 3, QUANTITIES = ANGULAR + 3 };
enum { BATCH = 256 };

static const char HEADER[] = "step,time,energy,kinetic,potential,px,py,pz,lx,ly,lz\n";

/* The change in energy, over the kinetic and potential energies' sizes, that earns a warning. */
static const double LARGE_DRIFT = 0.01;

typedef struct {
    const body_set *bodies;
    mtn_tally (*tallies)[QUANTITIES]; /* by thread */
} census;

static void tally_range(int64_t first, int64_t end, int thread, void *user) {
    const body_set *bodies = ((census *)user)->bodies;
    mtn_tally *tallies = ((census *)user)->tallies[thread];
    const double *x = (double *)mtn_field_data(bodies->position) + 3 * first;
    const double *v = (double *)mtn_field_data(bodies->velocity) + 3 * first;
    const double *mass = (double *)mtn_field_data(bodies->mass) + first;
    const double *potential = (double *)mtn_field_data(bodies->potential) + first;
    for (int64_t left = end - first; left > 0; left -= BATCH) {
        const int count = left < BATCH ? (int)left : BATCH;
        double terms[QUANTITIES][BATCH];
        for (int i = 0; i < count; i++, x += 3, v += 3, mass++, potential++) {
            terms[KINETIC][i] = *mass / 2 * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
            terms[POTENTIAL][i] = *mass / 2 * *potential;
            for (int k = 0; k < 3; k++) {
                const int next = (k + 1) % 3, last = (k + 2) % 3;
                terms[MOMENTUM + k][i] = *mass * v[k];
                terms[ANGULAR + k][i] = *mass * (x[next] * v[last] - x[last] * v[next]);
            }
        }
        for (int q = 0; q < QUANTITIES; q++)
            mtn_tally_add(&tallies[q], count, terms[q]);
    }
}

static void measure(gravity_field *gravity, double totals[QUANTITIES]) {
    gravity_refresh(gravity);
    const body_set *bodies = gravity->bodies;
    mtn_context *ctx = bodies->ctx;
    census job = {bodies, mtn_alloc(ctx, mtn_threads(ctx), sizeof *job.tallies)};
    mtn_parallel_for(ctx, mtn_layout_owned(bodies->layout), 1 << 12, tally_range, &job);
    mtn_tally tallies[QUANTITIES] = {0};
    for (int thread = 0; job.tallies && thread < mtn_threads(ctx); thread++)
        for (int q = 0; q < QUANTITIES; q++)
            mtn_tally_merge(&tallies[q], &job.tallies[thread][q]);
    mtn_free(ctx, job.tallies);
    mtn_tally_reduce(ctx, QUANTITIES, tallies, totals);
}

void ledger_open(ledger *book, gravity_field *gravity, log_rule log, mtn_run *run) {
    *book = (ledger){.gravity = gravity, .run = run, .log = log};
    mtn_run_keep_real(run, "energy_start", &book->energy_start);
    mtn_run_keep_real(run, "energy_scale", &book->energy_scale);
    if (mtn_run_restarted(run))
        return;
    double totals[QUANTITIES];
    measure(gravity, totals);
    book->energy_start = totals[KINETIC] + totals[POTENTIAL];
    book->energy_scale = totals[KINETIC] - totals[POTENTIAL];
}

static void fail_to_write(const ledger *book) {
    mtn_fail(book->gravity->bodies->ctx, MTN_FAILED, "cannot write %s: %s", book->log.path,
             strerror(errno));
}

/* The bytes of the header and of the whole rows before this step. A run that was killed has logged
 * further than its checkpoint. Returns -1 if the file is something else. */
static long length_before(FILE *file, int64_t step) {
    char line[512];
    if (!fgets(line, sizeof line, file))
        return 0;
    if (strcmp(line, HEADER) != 0)
        return -1;
    long length = ftell(file);
    while (fgets(line, sizeof line, file) && strchr(line, '\n') && strtoll(line, NULL, 10) < step)
        length = ftell(file);
    return length;
}

/* muntin tune, scale and verify must not replace the log of a real run. */
static bool is_trial(void) {
    const char *trial = getenv("MUNTIN_TRIAL");
    return trial && *trial;
}

static void open_log(ledger *book) {
    mtn_context *ctx = book->gravity->bodies->ctx;
    if (book->file || !book->log.path || mtn_rank(ctx) != 0 || !mtn_ok(ctx) || is_trial())
        return;
    book->file = fopen(book->log.path, "a+");
    if (!book->file || fseek(book->file, 0, SEEK_SET) != 0) {
        fail_to_write(book);
        return;
    }
    const long length = length_before(book->file, mtn_run_current_step(book->run));
    if (length < 0)
        mtn_option_refuse(ctx, "log",
                          "this file is not such a log, and would be lost; choose "
                          "another name");
    else if (ftruncate(fileno(book->file), length) != 0 || fseek(book->file, 0, SEEK_END) != 0 ||
             (length == 0 && fputs(HEADER, book->file) == EOF))
        fail_to_write(book);
}

static void log_row(ledger *book, const double totals[QUANTITIES]) {
    const body_set *bodies = book->gravity->bodies;
    if (!book->file || !mtn_ok(bodies->ctx))
        return;
    fprintf(book->file, "%lld,%.17g,%.17g", (long long)mtn_run_current_step(book->run),
            bodies->time, totals[KINETIC] + totals[POTENTIAL]);
    for (int q = 0; q < QUANTITIES; q++)
        fprintf(book->file, ",%.17g", totals[q]);
    if (fputc('\n', book->file) == EOF || fflush(book->file) != 0)
        fail_to_write(book);
}

void ledger_note(ledger *book) {
    open_log(book);
    if (!book->log.path || mtn_run_current_step(book->run) % book->log.every != 0)
        return;
    double totals[QUANTITIES];
    measure(book->gravity, totals);
    log_row(book, totals);
}

static void report_vector(mtn_context *ctx, const char *key, const double v[3]) {
    char list[96];
    snprintf(list, sizeof list, "[%.17g, %.17g, %.17g]", v[0], v[1], v[2]);
    mtn_report_json(ctx, key, isfinite(v[0] + v[1] + v[2]) ? list : "null");
}

void ledger_close(ledger *book) {
    mtn_context *ctx = book->gravity->bodies->ctx;
    double totals[QUANTITIES];
    measure(book->gravity, totals);
    open_log(book);
    log_row(book, totals);
    if (book->file && fclose(book->file) != 0)
        fail_to_write(book);
    if (!mtn_ok(ctx))
        return;

    const double energy = totals[KINETIC] + totals[POTENTIAL];
    mtn_report(ctx, "energy_start", book->energy_start);
    mtn_report(ctx, "energy_end", energy);
    report_vector(ctx, "momentum", &totals[MOMENTUM]);
    report_vector(ctx, "angular_momentum", &totals[ANGULAR]);
    if (fabs(energy - book->energy_start) > LARGE_DRIFT * book->energy_scale)
        mtn_warn(ctx,
                 "the energy went from %g to %g, so the steps were too long for these "
                 "orbits; lower --dt or --eta, or give more --softening",
                 book->energy_start, energy);
}
