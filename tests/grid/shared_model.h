/* A serial model of a grid, which works out each ghost from the definitions when it is read. */
#ifndef TESTS_GRID_MODEL_H
#define TESTS_GRID_MODEL_H

#include <muntin.h>

enum { FIELDS = 4, REDUCTIONS = 3, MOST_COMPONENTS = 3 };

typedef enum { UNUSED, READ, POINTWISE, WRITTEN, UPDATED } role;

typedef struct {
    int dimension, halo;
    bool diagonals;
    int64_t cells[3];
} model_grid;

typedef struct {
    const model_grid *grid;
    mtn_type type;
    int components;
    unsigned staggered;
    mtn_boundary sides[MOST_COMPONENTS][6];
    int64_t points[3];
    double *values; /* by id, and then by component */
} model_field;

typedef struct {
    model_field *fields;
    role roles[FIELDS];
    bool reduces;
    bool rotates; /* the first field, which is UPDATED, with the second, which is POINTWISE */
    int64_t step;
    double results[REDUCTIONS]; /* by mtn_op */
} model_loop;

static inline bool is_read(role use) {
    return use == READ || use == POINTWISE || use == UPDATED;
}

static inline bool is_written(role use) {
    return use == WRITTEN || use == UPDATED;
}

/* The test's kernel, apart from where its values lie. It hashes the point, the step and values at
 * offsets that depend on both, so that one wrong input spoils the result and all that follow. */
typedef double reader(const void *source, int field, const int offset[3], int component);
uint64_t hash_of_point(const model_loop *loop, const int64_t point[3], int64_t step, reader *read,
                       const void *source);
double output_from(uint64_t hash, int field, int component);
double term_from(uint64_t hash);

/* What the test's boundary callback sets, given the nearest value inside. */
double called_back(const int64_t point[3], int64_t step, int side, double inside);

double model_value(const model_field *field, const int64_t point[3], int component, int64_t step);

/* Stores a value as the field's type would, or the side's value if that holds the point. */
void model_store(const model_field *field, double *values, const int64_t point[3], int component,
                 double value);

/* The axes along which the loop has a point on the high side. */
unsigned model_closed_axes(const model_loop *loop);
void model_step(model_loop *loop);

#endif
