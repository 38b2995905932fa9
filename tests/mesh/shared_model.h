/* A serial model of a mesh, which every rank has in full and brings a random part of. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "parallel.h"

enum { MODEL_GROUPS = 12 }; /* group g has dimension g % 4 */

typedef struct {
    mtn_shape shape;
    int64_t tag, nodes[8]; /* node ids */
    unsigned groups;       /* one bit each */
} model_element;

/* Nodes and elements are listed by id. */
typedef struct {
    int dimension;
    int64_t node_count, *node_tags, counts[4];
    double (*points)[3];
    model_element *elements[4];
} model;

/* A cube of size^3 unit boxes, of which `kept` percent are there. Each is six tetrahedra or, in a
 * mixed mesh, maybe a hexahedron. Some of their faces, edges and corners are elements too. Tags are
 * shuffled, and up to `gap` apart. */
model model_create(mtn_context *ctx, uint64_t seed, int size, int kept, bool mixed, int64_t gap);

/* Brings the model in random parts, with unused nodes, and elements on these. With `repeats`, a
 * node may come twice, and an element comes once for each of its groups. */
mtn_mesh *model_mesh(mtn_context *ctx, const model *serial, uint64_t seed, bool repeats);

/* Asserts that each id has one owner, that this rank holds just what it should, and that this is as
 * in the model. */
void assert_mesh_is_model(mtn_context *ctx, const mtn_mesh *mesh, const model *serial);

void move_at_random(mtn_context *ctx, mtn_mesh *mesh, uint64_t seed, int ranks);

/* Whether two lists hold the same ids, which are distinct in each. */
bool same_set(int count, const int64_t *a, const int64_t *b);

#endif
