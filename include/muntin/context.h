/* Starting and finishing a program; its errors, memory and threads. */
#ifndef MUNTIN_CONTEXT_H
#define MUNTIN_CONTEXT_H

#include <muntin/base.h>

/* A program's exit status. */
typedef enum { MTN_DONE = 0, MTN_FAILED = 1, MTN_BAD_INPUT = 2, MTN_STOPPED = 75 } mtn_status;

typedef struct {
    size_t struct_size;
    const char *purpose;       /* text that --help prints under the usage line */
    const char *output_suffix; /* of the default output file; ".vtkhdf" by default */
    int threads;               /* per rank; beats every other setting */
    /* What --output may be besides HDF5: ".npy" if the result is one dense matrix, or ".csv" if it
     * is on particles. */
    const char *other_suffix;
} mtn_program_desc;
#define MTN_PROGRAM(...)                                                                           \
    { .struct_size = sizeof(mtn_program_desc), __VA_ARGS__ }

/* Starts MPI unless it is running, reads the standard options and chooses the thread count.
 * Collective over all ranks. The arguments are left as they are; argc and argv may be NULL. */
MTN_API mtn_context *mtn_start(int *argc, char ***argv);
MTN_API mtn_context *mtn_start_program(int *argc, char ***argv, const mtn_program_desc *program);

/* Prints the summary or the error, frees all that the context owns, finalises MPI if the context
 * started it, and returns the exit status, which is the same on every rank. Collective. */
MTN_API int mtn_finish(mtn_context *ctx);

/* The MTN_VERSION of the library that is running. */
MTN_API const char *mtn_version(void);

MTN_API int mtn_rank(const mtn_context *ctx);
MTN_API int mtn_ranks(const mtn_context *ctx);
MTN_API int mtn_threads(const mtn_context *ctx);

/* The widest vectors that all ranks have: 128, 256 or 512 bits (<muntin/lanes.h>). Collective. */
MTN_API int mtn_vector_bits(mtn_context *ctx);

/* Latches an error, unless one is latched. One rank is enough: the others stop at their next wait,
 * and mtn_finish prints the message once. Any thread may call it. */
MTN_API void mtn_fail(mtn_context *ctx, mtn_status status, const char *format, ...) MTN_PRINTF(3);

/* The same for a finished text. Every call that takes a format has such a twin, for languages that
 * cannot pass `...`. */
MTN_API void mtn_fail_text(mtn_context *ctx, mtn_status status, const char *text);

/* mtn_fail with MTN_FAILED, for a kernel or callback that does not have the context at hand. It
 * returns, and so should the kernel. A process with several contexts from mtn_start_on fails those
 * that are in a collective call, or else all. Any thread may call it. */
MTN_API void mtn_kernel_fail(const char *text);

/* False once this rank knows of an error, or after --help or --version. Any thread may call it. */
MTN_API bool mtn_ok(const mtn_context *ctx);

/* False on every rank if any rank had an error when it called, and else true on all. Collective. */
MTN_API bool mtn_agree(mtn_context *ctx);

/* The latched message, or "". It lasts until the error is cleared. */
MTN_API const char *mtn_error_message(const mtn_context *ctx);

/* Forgets an MTN_BAD_INPUT error, so that the program can try another input, and says whether the
 * context works again. It does not if the error was in the options or cut an exchange short.
 * Collective. */
MTN_API bool mtn_error_clear(mtn_context *ctx);

/* Prints a line on standard error from rank 0, after the program's name. --quiet hides notes. */
MTN_API void mtn_note(const mtn_context *ctx, const char *format, ...) MTN_PRINTF(2);
MTN_API void mtn_warn(const mtn_context *ctx, const char *format, ...) MTN_PRINTF(2);
MTN_API void mtn_note_text(const mtn_context *ctx, const char *text);
MTN_API void mtn_warn_text(const mtn_context *ctx, const char *text);

/* Zeroed memory for count items, aligned to 64 bytes; a count of 0 is fine. Running out latches an
 * error. The result is NULL exactly when an error is latched, so one mtn_ok covers several calls.
 * mtn_finish frees what is left. Any thread may call these. */
MTN_API void *mtn_alloc(mtn_context *ctx, int64_t count, size_t size);
MTN_API void mtn_free(mtn_context *ctx, void *memory);

/* Works on items first to end - 1, on thread number `thread` of mtn_threads. */
typedef void mtn_range_kernel(int64_t first, int64_t end, int thread, void *user);

/* Shares items 0 to count - 1 among this rank's threads, in ranges of at most `grain` items. */
MTN_API void mtn_parallel_for(mtn_context *ctx, int64_t count, int64_t grain,
                              mtn_range_kernel *kernel, void *user);

#endif
