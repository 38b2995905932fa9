/* A run with every kind of temporary file, which can be held up at a chosen place. Each rank says
 * that it has come there by making the file "at-RANK", with its process number. */
#include <muntin.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NOWHERE, SET_UP, STEP, AFTERWARDS };

static void count(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = 1 + 0.5 * box->in[0][c - 1] + 0.25 * box->in[0][c + box->stride[1]];
}

static void own_handler(int number) {
    (void)number;
    if (write(STDERR_FILENO, "own handler\n", 12) < 0)
        _exit(1);
}

static void wait_for_go(mtn_context *ctx) {
    char name[32];
    snprintf(name, sizeof name, "at-%d", mtn_rank(ctx));
    FILE *sign = fopen(name, "w");
    if (!sign || fprintf(sign, "%d\n", getpid()) < 0 || fclose(sign) != 0)
        exit(1);
    while (access("go", F_OK) != 0)
        usleep(1000);
}

int main(int argc, char **argv) {
    if (getenv("OWN_HANDLER"))
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = own_handler}, NULL);
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int place = mtn_option_choice(ctx, "wait", "nowhere|set-up|step|afterwards", 0, "");
    const int64_t grids = mtn_option_int(ctx, "grids", 0, "to make and use before the run's own");
    mtn_option_mark_control(ctx, "wait");
    mtn_option_mark_control(ctx, "grids");
    if (place == SET_UP)
        wait_for_go(ctx);
    const int64_t steps = mtn_option_steps(ctx, 5);
    mtn_field *u = NULL;
    mtn_loop *loop = NULL;
    for (int64_t k = 0; k <= grids; k++) {
        const mtn_grid_desc shape = MTN_GRID(.size = {16, 16}, .boundary = MTN_PERIODIC);
        mtn_grid *grid = mtn_grid_create(ctx, &shape);
        u = mtn_grid_field(grid, "u");
        loop = mtn_grid_loop(grid, count, NULL);
        mtn_loop_updates(loop, u);
        mtn_loop_iterate(loop, 1);
    }
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, u);
    while (mtn_run_step(run)) {
        if (place == STEP && mtn_run_current_step(run) == 0)
            wait_for_go(ctx);
        mtn_loop_iterate(loop, 1);
    }
    if (place == AFTERWARDS)
        wait_for_go(ctx);
    return mtn_finish(ctx);
}
