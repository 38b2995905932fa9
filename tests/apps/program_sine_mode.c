/* The heat example, started from a sine mode in place of its disc. */
#include <math.h>
#include <muntin.h>

static double sine_mode(const double x[3], void *user) {
    (void)user;
    return sin(2 * M_PI * x[0]) * sin(4 * M_PI * x[1]);
}

#define mtn_grid_fill(grid, field, disc, user)                                                     \
    ((void)(disc), mtn_grid_fill(grid, field, sine_mode, user))
#include "../../examples/heat.c" /* NOLINT(bugprone-suspicious-include) */
