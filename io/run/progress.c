/* Shows how far a run has come: as a bar on a terminal, and otherwise as a line now and then. */
#include "run.h"

#include "options/parse.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

/* From 0 to 1, by whichever end is nearer. */
static double share_done(const mtn_run *run) {
    const double of_steps = (double)run->step / (double)mtn_max(run->steps, 1);
    if (!run->clock || run->clock_end <= run->clock_start)
        return of_steps;
    return fmin(
        1, fmax(of_steps, (*run->clock - run->clock_start) / (run->clock_end - run->clock_start)));
}

static bool has_an_end(const mtn_run *run) {
    return run->steps != MTN_ENDLESS || (run->clock && isfinite(run->clock_end));
}

static mtn_phrase describe(const mtn_run *run, double share) {
    const mtn_progress *progress = &run->progress;
    char of[32] = "", clock[96] = "", left[64] = "";
    if (run->steps != MTN_ENDLESS)
        snprintf(of, sizeof of, " of %lld", (long long)run->steps);
    if (run->clock && isfinite(run->clock_end))
        snprintf(clock, sizeof clock, ", %.32s %.4g of %.4g", run->clock_name, *run->clock,
                 run->clock_end);
    else if (run->clock)
        snprintf(clock, sizeof clock, ", %.32s %.4g", run->clock_name, *run->clock);
    if (has_an_end(run) && share > progress->first_share) {
        const double rate = (share - progress->first_share) / (run->times.now - progress->began);
        const long long seconds = llround(fmin((1 - share) / rate, 1e12));
        snprintf(left, sizeof left, ", %d%%, %lld:%02lld:%02lld left", (int)(100 * share),
                 seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    mtn_phrase words;
    snprintf(words.text, sizeof words.text, "%s %lld%s%s%s", mtn_run_unit(run),
             (long long)run->step, of, clock, left);
    return words;
}

/* A line that wraps could not be drawn over. */
static void draw_bar(double share, const char *words) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const int room = (window.ws_col ? window.ws_col : 80) - BAR_WIDTH - 4;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    fprintf(stderr, "\r[%-*s] %.*s\033[K", BAR_WIDTH, bar, (int)mtn_max(room, 0), words);
}

void mtn_progress_start(mtn_run *run) {
    const char *kind = getenv("TERM");
    const double now = mtn_seconds_running(run->ctx);
    run->progress =
        (mtn_progress){.began = now,
                       .shown = now,
                       .first_share = share_done(run),
                       .terminal = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0)};
}

void mtn_progress_show(mtn_run *run) {
    mtn_progress *progress = &run->progress;
    /* Lines thin out as the run goes on, so that a day's log stays short. */
    const double age = run->times.now - progress->began;
    const double pause = progress->terminal ? 0.2 : fmin(fmax(2, age / 3), 600);
    if (run->ctx->rank > 0 || mtn_quiet(run->ctx) || run->times.now < progress->shown + pause)
        return;
    progress->shown = run->times.now;
    progress->bar_showing = progress->terminal;
    const double share = share_done(run);
    if (progress->terminal)
        draw_bar(share, describe(run, share).text);
    else
        mtn_note(run->ctx, "%s", describe(run, share).text);
}

void mtn_progress_hide(mtn_run *run) {
    if (run->progress.bar_showing)
        fputs("\r\033[K", stderr);
    run->progress.bar_showing = false;
}
