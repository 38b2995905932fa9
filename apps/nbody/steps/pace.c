/* Judges a run by the pace of its recent steps. */
#include "pace.h"
#include <float.h>

/* A run is judged by its pace over this many steps, which outlast any close encounter. */
enum { PACED_STEPS = 20000 };
static const double MANY_STEPS = 1e9, HOPELESS_STEPS = 1e11;

/* The steps still to take at the recent pace, or 0 when no verdict is due. */
static double steps_to_go(pace_watch *pace, double time, int64_t steps) {
    if (pace->steps == 0)
        pace->time = time;
    const int64_t taken = pace->steps += steps;
    if (taken <= PACED_STEPS || !isfinite(pace->end) || time == pace->time)
        return 0;
    pace->steps = 0;
    return (double)taken * (pace->end - time) / (time - pace->time);
}

double pace_judge(pace_watch *pace, const gravity_field *gravity, step_request mine,
                  int64_t steps) {
    const body_set *bodies = gravity->bodies;
    const double allowed = least_of_all(bodies->ctx, mine.dt);
    const double to_go = steps_to_go(pace, bodies->time, steps);
    if (allowed <= DBL_EPSILON * bodies->time || to_go > HOPELESS_STEPS) {
        const double id = least_of_all(bodies->ctx, mine.dt == allowed ? mine.id : INFINITY);
        gravity_blame(gravity, isfinite(id) ? (int64_t)id : 0,
                      "and need so short a step that the run would never end");
    } else if (to_go > MANY_STEPS && !pace->warned) {
        pace->warned = true;
        mtn_warn(bodies->ctx,
                 "at this pace the run needs %.0e more steps; --softening or a "
                 "larger --eta makes them longer",
                 to_go);
    }
    return allowed;
}
