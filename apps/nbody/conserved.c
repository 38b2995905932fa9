/* Sums the energy, momentum and angular momentum, and keeps their log. */
#include "conserved.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { KINETIC, POTENTIAL, MOMENTUM, ANGULAR = MOMENTUM + 3, QUANTITIES = ANGULAR + 3 };

static const char COLUMNS[] = "time,energy,kinetic,potential,px,py,pz,lx,ly,lz";

static void find_terms(const mtn_range *range, void *user) {
    (void)user;
    double *const *terms = range->terms;
    for (int64_t i = range->first; i < range->end; i++) {
        const double *x = &range->in[0][3 * i], *v = &range->in[1][3 * i];
        const double mass = range->in[2][i], potential = range->in[3][i];
        terms[KINETIC][i] = mass / 2 * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        terms[POTENTIAL][i] = mass / 2 * potential;
        for (int k = 0; k < 3; k++) {
            const int next = (k + 1) % 3, last = (k + 2) % 3;
            terms[MOMENTUM + k][i] = mass * v[k];
            terms[ANGULAR + k][i] = mass * (x[next] * v[last] - x[last] * v[next]);
        }
    }
}

static void measure(const ledger *book, double totals[QUANTITIES]) {
    gravity_refresh(book->gravity);
    mtn_loop_iterate(book->sums, 1);
    for (int q = 0; q < QUANTITIES; q++)
        totals[q] = mtn_loop_result(book->sums, q);
}

void ledger_open(ledger *book, gravity_field *gravity, log_rule log, mtn_run *run) {
    *book = (ledger){
        .gravity = gravity, .run = run, .log = mtn_run_log(run, log.path, COLUMNS), .rule = log};
    const body_set *bodies = gravity->bodies;
    const mtn_declaration state =
        MTN_READS_POINTWISE(bodies->position, bodies->velocity, bodies->mass, bodies->potential);
    book->sums = mtn_loop_uses(mtn_layout_loop(bodies->layout, find_terms, NULL), 1, &state);
    for (int q = 0; q < QUANTITIES; q++)
        mtn_loop_reduces(book->sums, MTN_SUM);
    mtn_run_keep_real(run, "energy_start", &book->energy_start);
    mtn_run_keep_real(run, "energy_scale", &book->energy_scale);
    if (mtn_run_restarted(run))
        return;
    double totals[QUANTITIES] = {0};
    measure(book, totals);
    book->energy_start = totals[KINETIC] + totals[POTENTIAL];
    book->energy_scale = totals[KINETIC] - totals[POTENTIAL];
}

static void log_row(const ledger *book, const double totals[QUANTITIES]) {
    double row[2 + QUANTITIES] = {book->gravity->bodies->time, totals[KINETIC] + totals[POTENTIAL]};
    memcpy(row + 2, totals, QUANTITIES * sizeof *totals);
    mtn_log_row(book->log, 2 + QUANTITIES, row);
}

static double energy_error(const ledger *book, const double totals[QUANTITIES]) {
    const double change = fabs(totals[KINETIC] + totals[POTENTIAL] - book->energy_start);
    return book->energy_scale > 0 ? change / book->energy_scale : 0;
}

void ledger_guard(ledger *book) {
    if ((mtn_run_current_step(book->run) + 1) % book->rule.check_every != 0)
        return;
    double totals[QUANTITIES] = {0};
    measure(book, totals);
    if (energy_error(book, totals) > book->rule.most_error)
        mtn_run_end(book->run);
}

void ledger_note(ledger *book) {
    const int64_t step = mtn_run_current_step(book->run);
    if (!book->log || step % book->rule.every != 0)
        return;
    double totals[QUANTITIES] = {0};
    measure(book, totals);
    log_row(book, totals);
}

static void report_vector(mtn_context *ctx, const char *key, const double v[3]) {
    char list[96];
    snprintf(list, sizeof list, "[%.17g, %.17g, %.17g]", v[0], v[1], v[2]);
    mtn_report_json(ctx, key, isfinite(v[0] + v[1] + v[2]) ? list : "null");
}

void ledger_close(ledger *book) {
    mtn_context *ctx = book->gravity->bodies->ctx;
    double totals[QUANTITIES] = {0};
    measure(book, totals);
    log_row(book, totals);
    if (!mtn_ok(ctx))
        return;

    const double energy = totals[KINETIC] + totals[POTENTIAL];
    mtn_report(ctx, "energy_start", book->energy_start);
    mtn_report(ctx, "energy_end", energy);
    report_vector(ctx, "momentum", &totals[MOMENTUM]);
    report_vector(ctx, "angular_momentum", &totals[ANGULAR]);
    const double error = energy_error(book, totals);
    mtn_report(ctx, "energy_error", error);
    if (error > book->rule.most_error)
        mtn_fail(ctx, MTN_FAILED,
                 "the energy went from %g to %g by time %g, an error of %.3g, so the run has "
                 "stopped, with that state saved; start again with %s or more --softening, or "
                 "accept the error with a --max-energy-error above %g",
                 book->energy_start, energy, book->gravity->bodies->time, error, book->rule.remedy,
                 book->rule.most_error);
}
