/* Runge-Kutta methods as tables. */
#ifndef MTN_TIME_TABLEAU_H
#define MTN_TIME_TABLEAU_H

#include <muntin/integrator.h>

enum { MTN_MOST_STAGES = 7 };

/* Row i of `a` gives the state after stage i, as the step's start plus h times a sum of the rates 0
 * to i, so the last row ends the step. An explicit stage takes its rate before that update, and an
 * implicit one after it. */
typedef struct {
    const char *name;
    int stages;
    double c[MTN_MOST_STAGES]; /* the stages' times, as parts of the step */
    double a[MTN_MOST_STAGES][MTN_MOST_STAGES];

    /* Where this is not zero, the row starts with that multiple of the row before. The last state
     * then stands in for the earlier rates, which need not be stored (Shu and Osher, 1988). */
    double carry[MTN_MOST_STAGES];

    /* The error is about h times this sum of rates, and falls as h to the power; 0 for none. For an
     * explicit method the sum has one more rate, that at the step's end. */
    int error_power;
    double error[MTN_MOST_STAGES];

    bool implicit;
    bool damped_start; /* see implicit.c */
} mtn_tableau;

/* NULL if there is no such method. */
const mtn_tableau *mtn_tableau_of(mtn_time_method method);

#endif
