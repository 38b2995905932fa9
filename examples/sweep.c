/* A Monte Carlo sweep: the price of a call option at many volatilities, one task for each. */
#include <math.h>
#include <muntin.h>

enum { DRAWS = 256 };

typedef struct {
    int64_t points, paths, seed;
    mtn_field *volatility, *price;
} sweep;

/* The share costs 1 now, as does the right to buy it in a year, and money earns no interest. */
static void price_option(mtn_task *task, void *user) {
    const sweep *study = user;
    const double sigma = ((double)task->number + 0.5) / (double)study->points;
    double gain = 0, shock[DRAWS];
    for (int64_t first = 0; first < study->paths; first += DRAWS) {
        const int64_t count = study->paths - first < DRAWS ? study->paths - first : DRAWS;
        mtn_random_normal((uint64_t)study->seed, task->number, first, count, shock);
        for (int64_t k = 0; k < count; k++)
            gain += fmax(exp(sigma * shock[k] - sigma * sigma / 2) - 1, 0);
    }
    const double price = gain / (double)study->paths;
    *(double *)mtn_task_entry(task, study->volatility) = sigma;
    *(double *)mtn_task_entry(task, study->price) = price;
    task->terms[0] = pow(price - erf(sigma / sqrt(8)), 2); /* against Black and Scholes */
}

int main(int argc, char **argv) {
    const mtn_program_desc program = MTN_PROGRAM(.output_suffix = ".h5");
    mtn_context *ctx = mtn_start_program(&argc, &argv, &program);
    sweep study = {0};
    study.points = mtn_option_int(ctx, "points", 1000, "volatilities between 0 and 1");
    study.paths = mtn_option_int(ctx, "paths", 20000, "samples at each volatility");
    study.seed = mtn_option_int(ctx, "seed", 1, "of the random numbers");
    if (study.points < 1 || study.paths < 1)
        mtn_option_refuse(ctx, study.points < 1 ? "points" : "paths", "must be at least 1");
    mtn_option_run_controls(ctx); /* --checkpoint, --restart, --wall-time, ... */

    const mtn_farm_desc tasks =
        MTN_FARM(.tasks = study.points, .kernel = price_option, .user = &study, .sums = 1);
    mtn_farm *farm = mtn_farm_create(ctx, &tasks); /* declares --schedule, --chunk, ... */
    study.volatility = mtn_farm_field(farm, "volatility", MTN_DOUBLE, 1);
    study.price = mtn_farm_field(farm, "price", MTN_DOUBLE, 1);

    mtn_run *run = mtn_run_open(ctx, study.points);
    mtn_run_track(run, study.volatility);
    mtn_run_track(run, study.price);
    mtn_run_farm(run, farm);

    mtn_report(ctx, "rms_error", sqrt(mtn_farm_sum(farm, 0) / (double)study.points));
    return mtn_finish(ctx);
}
