/* Stops a run whose adaptive steps have become too short for it ever to end. */
#ifndef NBODY_STEPS_PACE_H
#define NBODY_STEPS_PACE_H

#include "gravity/gravity.h"

/* The longest step that a body allows, and the body. Of equal steps, the least id counts. */
typedef struct {
    double dt, id;
} step_request;

typedef struct {
    double end;    /* of the run */
    int64_t steps; /* taken since `time` */
    double time;
    bool warned;
} pace_watch;

/* A body that feels nothing asks for NaN, which is passed over. */
static inline void pace_consider(step_request *least, double dt, const body_set *bodies,
                                 int64_t slot) {
    if (!(dt <= least->dt))
        return;
    const double id = (double)mtn_layout_id(bodies->layout, slot);
    if (dt < least->dt || id < least->id)
        *least = (step_request){dt, id};
}

/* Counts `steps` more steps, and returns the least of the ranks' requests. Collective. */
double pace_judge(pace_watch *pace, const gravity_field *gravity, step_request mine, int64_t steps);

#endif
