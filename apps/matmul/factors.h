/* Where the two factors come from: files, or random numbers. */
#ifndef MATMUL_FACTORS_H
#define MATMUL_FACTORS_H

#include <muntin.h>

/* Streams of random numbers. */
enum { STREAM_A, STREAM_B, STREAM_CHECK };

/* As it is multiplied, so after any transpose. */
typedef struct {
    const char *path; /* NULL for random entries */
    bool transpose;
    int64_t rows, columns;
    uint64_t seed;
    int stream;
    mtn_dense_file *file;
} factor;

/* Declares the last options, finds both shapes and checks that they fit. No entry is read yet. */
void factors_choose(mtn_context *ctx, factor *a, factor *b);

void factor_load(factor *source, mtn_dense *matrix);

#endif
