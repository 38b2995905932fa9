/* Seeded adaptive grids of odd shapes, with random sides, values and tags. */
#ifndef TESTS_SHARED_TREES_H
#define TESTS_SHARED_TREES_H

#include "parallel.h"

enum { TREE_WIDTH = 3 };

typedef struct {
    int dimension;
    mtn_grid_desc box;
    mtn_adaptive_desc tree;
    mtn_boundary sides[6];                    /* of the grid: periodic or even */
    mtn_boundary mixed_sides[TREE_WIDTH * 6]; /* of any kind, for a field of that width */
    uint64_t seed, round;
} tree_case;

/* Case `number` has 1 + number % 3 dimensions. Its descriptors point into it. */
void draw_tree_case(tree_case *made, int number);

/* How many cases to try: fewer where ranks share cores. */
int tree_case_count(mtn_context *ctx);

/* In [0, 1), and a function of the arguments alone. */
double cell_noise(uint64_t seed, int level, const int64_t cell[3]);
void fill_with_noise(mtn_adaptive *grid, mtn_field *field, uint64_t seed);

/* What a callback in `mixed_sides` sets a ghost to. */
double called_value(double mirrored, int side);

/* Tags that change with the case's round. */
double random_tag(const tree_case *the, int level, const int64_t cell[3]);
mtn_loop *random_tags(mtn_adaptive *grid, tree_case *the);

void move_at_random(mtn_context *ctx, mtn_adaptive *grid, uint64_t seed);

#endif
