/* Hands each of libFuzzer's inputs to a target, as a file in memory. */
#include "fuzz.h"

#include <muntin/interop.h>
#include <sanitizer/lsan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int descriptor;
static char input_path[32];

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    int provided;
    __lsan_disable(); /* UCX leaks while it starts */
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    __lsan_enable();
    descriptor = memfd_create("input", 0);
    snprintf(input_path, sizeof input_path, "/proc/self/fd/%d", descriptor);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (ftruncate(descriptor, (off_t)size) != 0 ||
        pwrite(descriptor, data, size, 0) != (ssize_t)size)
        abort();
    fuzz_file(input_path);
    return 0;
}

void fuzz_read(const char *path, void (*read)(mtn_context *ctx, const char *path)) {
    char *words[] = {"fuzz", "--quiet", "--threads=1", "--platform=none"};
    mtn_context *ctx = mtn_start_on(MPI_COMM_WORLD, sizeof words / sizeof *words, words, NULL);
    if (!mtn_ok(ctx))
        abort();
    read(ctx, path);
    const int status = mtn_finish(ctx);
    if (status != MTN_DONE && status != MTN_BAD_INPUT)
        abort();
}
