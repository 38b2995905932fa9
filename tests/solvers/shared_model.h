/* Matrices that are functions of global ids, on layouts that scatter those ids. */
#ifndef TESTS_SPARSE_MODEL_H
#define TESTS_SPARSE_MODEL_H

#include "parallel.h"

typedef struct model model;
struct model {
    int64_t size;
    int components;
    /* Lists a row's column ids in ascending order, and returns their number. */
    int64_t (*columns)(const model *self, int64_t id, int64_t *ids);
    double (*value)(const model *self, int64_t row, int64_t column); /* by unknown */
    double parameter;
    bool gathered; /* all on rank 0, in order; else scattered, and the third rank owns nothing */

    /* Set by model_build. Every id that a rank does not own is a ghost there. */
    mtn_layout *layout;
    mtn_matrix *matrix;
    mtn_field *x, *b;
    double *xs, *bs;
    int64_t owned; /* unknowns */
};

void model_build(mtn_context *ctx, model *self);

/* The global number of the unknown at a position in a field. */
int64_t model_unknown(const model *self, int64_t at);

/* Each id with the one before and the one after. */
int64_t chain_columns(const model *self, int64_t id, int64_t *ids);

/* A number in [-1, 1) that depends on the pair alone. */
double noise(int64_t a, int64_t b);

#endif
