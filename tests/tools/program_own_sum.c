/* A solver that adds up a field by itself, on each rank, and lets that sum reach one of several
 * places. */
#include <muntin.h>
#include <unistd.h>

typedef enum { FIELD, SCALAR, REPORT, TIMING, BATCH, NO_LOOP, NO_RESULT, REFUSAL, FAILURE } fault;

static mtn_layout *deal_out(mtn_context *ctx, int64_t total) {
    int64_t *ids = mtn_alloc(ctx, total, sizeof *ids), owned = 0;
    for (int64_t id = mtn_rank(ctx); ids && id < total; id += mtn_ranks(ctx))
        ids[owned++] = id;
    return mtn_layout_create(ctx, owned, ids, 0, NULL);
}

static double add(mtn_field *field, double amount) {
    double *values = mtn_field_data(field), own_sum = 0;
    for (int64_t slot = 0; values && slot < mtn_layout_owned(mtn_field_layout(field)); slot++)
        own_sum += values[slot] += amount;
    return own_sum;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t steps = mtn_option_steps(ctx, 10);
    const int64_t at = mtn_option_int(ctx, "at", 1, "the step that uses the sum");
    const int64_t runs = mtn_option_int(ctx, "runs", 1, "run loops; the last uses the sum");
    const fault planned = mtn_option_choice(
        ctx, "fault", "field|scalar|report|timing|batch|no-loop|no-result|refusal|failure", FIELD,
        "");
    mtn_layout *layout = deal_out(ctx, 12);
    mtn_field *fields[] = {mtn_field_create(layout, "density", MTN_DOUBLE, 1),
                           mtn_field_create(layout, "pressure", MTN_DOUBLE, 1)};
    double own_sum = add(fields[0], 1), mass = 0;
    if (planned >= REFUSAL && mtn_ranks(ctx) == 3)
        mtn_fail(ctx, planned == REFUSAL ? MTN_BAD_INPUT : MTN_FAILED, "three is a crowd");
    if (planned == NO_LOOP) {
        add(fields[1], own_sum);
        mtn_field_write_result(2, fields);
    }
    for (int64_t round = 1; round <= runs && planned != NO_LOOP && planned != NO_RESULT; round++) {
        mtn_run *run = mtn_run_open(ctx, steps);
        mtn_run_track(run, fields[0]);
        mtn_run_track(run, fields[1]);
        mtn_run_keep_real(run, "mass", &mass);
        while (planned == BATCH ? mtn_run_next(run) : mtn_run_step(run)) {
            const bool now = round == runs && mtn_run_current_step(run) + 1 == at;
            own_sum = add(fields[0], 1);
            add(fields[1], mass + (now && planned == FIELD ? own_sum : 0));
            mass += now && planned == SCALAR ? own_sum : 0;
        }
    }
    if (planned == REPORT)
        mtn_report(ctx, "total", own_sum);
    if (planned == TIMING) /* unlike a time, it is sure to change */
        mtn_report_int(ctx, "process", getpid());
    return mtn_finish(ctx);
}
