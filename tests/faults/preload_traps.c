/* Turns floating-point traps on before a program starts, as gfortran -ffpe-trap does. */
#include <fenv.h>

__attribute__((constructor)) static void enable_traps(void) {
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
}
