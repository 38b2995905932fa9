/* The library's own solvers of an implicit stage, each as an mtn_stage_solver is described. They
 * set the integrator's failure. All are collective. */
#ifndef MTN_TIME_STAGE_SOLVERS_H
#define MTN_TIME_STAGE_SOLVERS_H

#include "integrator.h"

bool mtn_linear_stage(mtn_integrator *integrator, double time, double span);
void mtn_linear_stage_release(const mtn_integrator *integrator);

bool mtn_newton_stage(mtn_integrator *integrator, double time, double span);

#endif
