/* Keeps the bodies' accelerations and potentials, by any method, and says why one cannot be had.
 * All calls are collective. */
#ifndef NBODY_GRAVITY_H
#define NBODY_GRAVITY_H

#include "range.h"

typedef struct {
    body_set *bodies;
    force_law law;
    const force_method *method;
    void *state;
    range_guard range;
    bool stale;          /* the bodies have moved since the last evaluation */
    double own, busiest; /* interactions so far: this rank's, and each evaluation's most */
} gravity_field;

gravity_field gravity_create(body_set *bodies, const force_method *method, const force_law *law);

/* `rates` is NULL or, for the direct method, a field of force_rates to fill too. */
void gravity_evaluate(gravity_field *gravity, mtn_field *rates);

/* Likewise for the bodies at which `due`, a field of one MTN_BYTE, is not zero; NULL stands for
 * all, and only that ends staleness. All bodies are sources, and the others keep their values. */
void gravity_evaluate_due(gravity_field *gravity, mtn_field *due, mtn_field *rates);

/* Evaluates if the forces are stale. */
void gravity_refresh(gravity_field *gravity);

/* Fails the run with "bodies A and B are D apart at time T, CONSEQUENCE", where B is the body with
 * mass that is nearest to the one with this id. */
void gravity_blame(const gravity_field *gravity, int64_t id, const char *consequence);

/* Reports the interactions and their imbalance. */
void gravity_report(const gravity_field *gravity);

/* Reports the relative errors of a sample's accelerations against direct sums in doubles. */
void gravity_check(const gravity_field *gravity);

#endif
