/* Keeps the floating-point exceptions of other libraries, and of guesses, from the program. */
#ifndef MTN_FLOATING_POINT_H
#define MTN_FLOATING_POINT_H

#include <fenv.h>

static inline fenv_t mtn_hold_exceptions(void) {
    fenv_t former;
    feholdexcept(&former);
    return former;
}

static inline void mtn_drop_exceptions(const fenv_t *former) {
    fesetenv(former);
}

/* Until the block ends nothing traps on this thread, and then its flags are as they were. */
#define MTN_NO_EXCEPTIONS                                                                          \
    __attribute__((cleanup(mtn_drop_exceptions), unused)) const fenv_t mtn_former_environment =    \
        mtn_hold_exceptions()

#endif
