/* Ends the threads that OpenBLAS starts when it is loaded. In 0.3.21 each rank has one for every
 * other core, and they spin for 0.1 s, which delays the other ranks' start. */
#include <stdlib.h>
#include <string.h>

/* OpenBLAS calls this before a fork, and starts its threads again when it next needs them. */
__attribute__((weak)) int blas_thread_shutdown_(void);

/* A rank that is alone keeps them: new ones would have the binding of the thread that made them. */
__attribute__((constructor)) static void end_idle_threads(void) {
    const char *mpich = getenv("PMI_SIZE"), *ranks = mpich ? mpich : getenv("OMPI_COMM_WORLD_SIZE");
    if (ranks && strcmp(ranks, "1") != 0 && blas_thread_shutdown_)
        blas_thread_shutdown_();
}
