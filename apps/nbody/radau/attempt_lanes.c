/* Solves a step's collocation equations (Everhart 1985) by iterating on the forces at all eight
 * nodes at once, one in each lane. Every operation is rounded exactly, and no sum runs across
 * lanes, so all widths give the same bits. */
#include "attempt.h"
#include <math.h>
#include <muntin/lanes.h>
#include <string.h>

enum { PARTS = NODES / MTN_DOUBLE_LANES, MOST_ITERATIONS = 32 };

typedef double lanes __attribute__((vector_size(MTN_LANES_BYTES), may_alias));
#define PART(values, p) (((lanes *)(values).at)[p])

/* A matrix times the forces less the first of them, which keeps rounding errors small. */
MTN_LANES_INLINE lanes apply(const nodal matrix[NODES], const double force[NODES], int p) {
    lanes sum = PART(matrix[1], p) * (force[1] - force[0]);
    MTN_UNROLLED
    for (int m = 2; m < NODES; m++)
        sum += PART(matrix[m], p) * (force[m] - force[0]);
    return sum;
}

/* The last step's polynomial is continued, unless that step was much shorter than this one. */
MTN_LANES_INLINE void plan_forecast(radau_attempt *attempt) {
    const radau_scheme *scheme = &attempt->scheme;
    const double ratio = attempt->dt < 8 * attempt->last_dt ? attempt->dt / attempt->last_dt : 0;
    for (int p = 0; p < PARTS; p++) {
        const lanes at = 1 + ratio * PART(scheme->node, p);
        MTN_UNROLLED
        for (int m = 1; m < NODES; m++) {
            lanes value = mtn_doubles_spread(scheme->barycentric.at[m]);
            MTN_UNROLLED
            for (int k = 0; k < NODES; k++)
                if (k != m)
                    value *= at - scheme->node.at[k];
            PART(attempt->forecast[m], p) = value;
        }
    }
}

MTN_LANES_INLINE void forecast(const radau_attempt *attempt, radau_body *body) {
    for (int k = 0; k < 3; k++) {
        const double *old = body->now.memory.force[k];
        for (int p = 0; p < PARTS; p++)
            PART(body->force[k], p) = old[0] + apply(attempt->forecast, old, p);
    }
}

/* Finds the positions at the nodes from the forces, and clears the sums. */
MTN_LANES_INLINE void place(const radau_attempt *attempt, radau_body *body) {
    const double span = attempt->dt * attempt->per_unit;
    const lanes zeros = {0};
    for (int k = 0; k < 3; k++) {
        const double *force = body->force[k].at;
        for (int p = 0; p < PARTS; p++) {
            const lanes h = PART(attempt->scheme.node, p);
            const lanes fall = h * h * (force[0] / 2) + apply(attempt->scheme.twice, force, p);
            PART(body->shift[k], p) = h * (attempt->dt * body->now.v[k]) +
                                      (fall * span * span + body->now.memory.x_low[k]);
        }
        body->before[k] = force[LAST_NODE];
        for (int p = 0; p < PARTS; p++)
            PART(body->force[k], p) = zeros;
    }
    for (int p = 0; p < PARTS; p++)
        PART(body->strength, p) = PART(body->tide, p) = zeros;
}

MTN_LANES_INLINE void feel(radau_body *body, int p, lanes tide, lanes distance,
                           const lanes apart[3]) {
    for (int k = 0; k < 3; k++)
        PART(body->force[k], p) += tide * apart[k];
    PART(body->strength, p) += tide * distance;
    PART(body->tide, p) += tide;
}

/* Starts and shifts are subtracted separately, so a close pair far from the origin keeps its
 * digits. */
MTN_LANES_INLINE void attract(radau_body *restrict body, radau_body *restrict source, bool mutual) {
    const double softened = body->softened > source->softened ? body->softened : source->softened;
    for (int p = 0; p < PARTS; p++) {
        lanes apart[3];
        for (int k = 0; k < 3; k++)
            apart[k] = (source->now.x[k] - body->now.x[k]) +
                       (PART(source->shift[k], p) - PART(body->shift[k], p));
        const lanes squared =
            (apart[0] * apart[0] + apart[1] * apart[1]) + (apart[2] * apart[2] + softened);
        const lanes distance = mtn_doubles_sqrt(squared);
        const lanes inverse_cube = 1 / (squared * distance);
        feel(body, p, source->pull * inverse_cube, distance, apart);
        if (mutual) {
            const lanes back[3] = {-apart[0], -apart[1], -apart[2]};
            feel(source, p, body->pull * inverse_cube, distance, back);
        }
    }
}

/* The greater, or NaN if either is. */
MTN_LANES_INLINE double worse(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

/* Forces are measured against this, and not their sum, which may cancel. */
MTN_LANES_INLINE double per_strength(const radau_body *body) {
    const double strength = fabs(body->strength.at[LAST_NODE]);
    return strength < 1e-300 ? 0 : 1 / strength;
}

MTN_LANES_INLINE double tidal_turn(const radau_attempt *attempt, const radau_body *body) {
    const double span = attempt->dt * attempt->per_unit;
    return fabs(body->tide.at[LAST_NODE]) * span * span;
}

MTN_LANES_INLINE double force_change(const radau_body *body) {
    double change = 0;
    for (int k = 0; k < 3; k++)
        change += fabs(body->force[k].at[LAST_NODE] - body->before[k]);
    return change * per_strength(body);
}

/* An iteration shrinks the error by well over the tidal turn, so the next would change nothing. */
MTN_LANES_INLINE bool converged(double change, double turn) {
    return change * turn < 2e-16 || change < 2e-15;
}

/* Knuth's sum without error. */
MTN_LANES_INLINE double add(double value, double step, double *low) {
    const double sum = value + step, taken = sum - value;
    *low = (value - (sum - taken)) + (step - taken);
    return sum;
}

/* The time scale is that of Pham, Rein and Spiegel (2024). It is blind to small swings inside a
 * softened core, which the tide sees. */
MTN_LANES_INLINE void finish(const radau_attempt *attempt, radau_body *body, bool solved) {
    const double dt = attempt->dt, span = dt * attempt->per_unit, scale = per_strength(body);
    const orbit *now = &body->now;
    orbit *next = &body->next;
    double slope = 0, curvature = 0;
    for (int k = 0; k < 3; k++) {
        const double *force = body->force[k].at;
        nodal sums;
        for (int p = 0; p * MTN_DOUBLE_LANES <= CURVATURE; p++)
            PART(sums, p) = apply(attempt->scheme.summary, force, p);
        const double fall = (force[0] / 2 + sums.at[DRIFT]) * span * span;
        const double kick = (force[0] + sums.at[KICK]) * span * attempt->per_unit;
        const double low = now->memory.x_low[k] + dt * now->memory.v_low[k];
        next->x[k] = add(now->x[k], dt * now->v[k] + (fall + low), &next->memory.x_low[k]);
        next->v[k] = add(now->v[k], kick + now->memory.v_low[k], &next->memory.v_low[k]);
        memcpy(next->memory.force[k], force, sizeof(nodal));
        slope += (sums.at[SLOPE] * scale) * (sums.at[SLOPE] * scale);
        curvature += (sums.at[CURVATURE] * scale) * (sums.at[CURVATURE] * scale);
    }
    const double turn = worse((slope + sqrt(curvature)) / 2, tidal_turn(attempt, body));
    body->turn = solved && !isnan(turn) ? turn : INFINITY;
}

MTN_LANES_TARGET int64_t MTN_LANES_NAME(radau_sources)(radau_attempt *attempt) {
    radau_body *bodies = attempt->sources;
    const int64_t count = attempt->source_count;
    plan_forecast(attempt);
    for (int64_t i = 0; i < count; i++)
        forecast(attempt, &bodies[i]);
    int iterations = 0;
    double change, turn;
    do {
        for (int64_t i = 0; i < count; i++)
            place(attempt, &bodies[i]);
        change = turn = 0;
        for (int64_t i = 0; i < count; i++) {
            for (int64_t j = i + 1; j < count; j++)
                attract(&bodies[i], &bodies[j], true);
            change = worse(change, force_change(&bodies[i]));
            turn = worse(turn, tidal_turn(attempt, &bodies[i]));
        }
    } while (++iterations < MOST_ITERATIONS && !converged(change, turn));
    for (int64_t i = 0; i < count; i++) {
        const bool is_worst = !(force_change(&bodies[i]) < change);
        finish(attempt, &bodies[i], converged(change, turn) || !is_worst);
        place(attempt, &bodies[i]); /* tracers see the positions that the final forces give */
    }
    return iterations * count * (count - 1);
}

MTN_LANES_TARGET int64_t MTN_LANES_NAME(radau_tracer)(const radau_attempt *attempt,
                                                      radau_body *tracer) {
    forecast(attempt, tracer);
    int iterations = 0;
    bool solved = false;
    while (!solved && iterations < MOST_ITERATIONS) {
        place(attempt, tracer);
        for (int64_t j = 0; j < attempt->source_count; j++)
            attract(tracer, &attempt->sources[j], false);
        solved = converged(force_change(tracer), tidal_turn(attempt, tracer));
        iterations++;
    }
    finish(attempt, tracer, solved);
    return iterations * attempt->source_count;
}
