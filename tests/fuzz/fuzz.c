/* Hands each of libFuzzer's inputs to a target, as a file in a scratch folder and as text. */
#include "fuzz.h"

#include "process.h"
#include <fcntl.h>
#include <ftw.h>
#include <muntin/interop.h>
#include <sanitizer/lsan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static char folder[] = "/dev/shm/muntin-fuzz-XXXXXX";
static int home; /* where libFuzzer was started, and looks for its corpus */
static char *parts;

static int remove_inner(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

static void empty_folder(void) {
    if (nftw(folder, remove_inner, 8, FTW_DEPTH | FTW_PHYS) != 0)
        abort();
}

static void remove_folder(void) {
    empty_folder();
    rmdir(folder);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    int provided;
    __lsan_disable(); /* UCX leaks while it starts */
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    __lsan_enable();
    home = open(".", O_RDONLY | O_DIRECTORY);
    if (!mkdtemp(folder) || atexit(remove_folder) != 0)
        abort();
    return 0;
}

/* In mode "wT" zlib does not pack. */
static void write_as(const char *mode, const char *path, const void *bytes, size_t size) {
    gzFile file = gzopen(path, mode);
    if (!file || gzfwrite(bytes, 1, size, file) != size || gzclose(file) != Z_OK)
        abort();
}

void fuzz_write(const char *path, const void *bytes, size_t size) {
    write_as("wT", path, bytes, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = parts = strndup((const char *)data, size);
    if (!text || chdir(folder) != 0)
        abort();
    const size_t mark = strncmp(text, "gzip:", 5) == 0 ? 5 : 0;
    write_as(mark ? "w1" : "wT", "input", data + mark, size - mark);
    fuzz_file("input");
    empty_folder();
    free(text);
    return fchdir(home);
}

char *fuzz_next_part(void) {
    static char none[1];
    return parts ? strsep(&parts, "\f") : none;
}

void fuzz_read(const char *path, void (*read)(mtn_context *ctx, const char *path)) {
    char *words[] = {"fuzz", "--quiet", "--threads=1", "--platform=none", "--output=out.vtkhdf"};
    mtn_context *ctx = mtn_start_on(MPI_COMM_WORLD, sizeof words / sizeof *words, words, NULL);
    if (!mtn_ok(ctx))
        abort();
    read(ctx, path);
    const int status = mtn_finish(ctx);
    if (status != MTN_DONE && status != MTN_BAD_INPUT)
        abort();
}

void fuzz_give_options(mtn_context *ctx, const char *lines) {
    mtn_options *options = &ctx->job->options;
    const int64_t most = (int64_t)strlen(lines) + 1;
    options->words = mtn_alloc(ctx, most, sizeof *options->words);
    options->used = mtn_alloc(ctx, most, sizeof *options->used);
    options->count = 0;
    for (char *rest = mtn_format(ctx, "%s", lines); rest && *rest;)
        options->words[options->count++] = strsep(&rest, "\n");
}
