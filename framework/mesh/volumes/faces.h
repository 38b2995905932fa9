/* The faces and the geometry of a mesh's cells, and the order in which a loop visits them. */
#ifndef MTN_VOLUMES_FACES_H
#define MTN_VOLUMES_FACES_H

#include "loop/loop.h"
#include "mesh.h"
#include <math.h>
#include <muntin/cells.h>

/* The arrays are those of mtn_cells. */
struct mtn_face_table {
    int64_t *start;
    mtn_face *faces;
    double *volumes, (*centers)[3];
    mtn_batches batches;
};

static inline double mtn_dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void mtn_subtract3(const double a[3], const double b[3], double difference[3]) {
    for (int axis = 0; axis < 3; axis++)
        difference[axis] = a[axis] - b[axis];
}

static inline void mtn_cross3(const double a[3], const double b[3], double product[3]) {
    for (int axis = 0; axis < 3; axis++)
        product[axis] =
            a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

/* Twice the area vector of a triangle or a quadrangle, which is the product of its diagonals. */
static inline void mtn_span_polygon(const double *a, const double *b, const double *c,
                                    const double *d, double vector[3]) {
    mtn_cross3((double[]){c[0] - a[0], c[1] - a[1], c[2] - a[2]},
               (double[]){d[0] - b[0], d[1] - b[1], d[2] - b[2]}, vector);
}

/* Scales a vector to length 1, and returns the length that it had. */
static inline double mtn_normalize(double vector[3]) {
    const double length = sqrt(mtn_dot3(vector, vector));
    for (int axis = 0; axis < 3; axis++)
        vector[axis] /= length;
    return length;
}

/* Makes the table anew, if the mesh has layers. Collective. */
void mtn_mesh_find_faces(mtn_mesh *mesh);
void mtn_mesh_free_faces(mtn_mesh *mesh);

/* Fills in a cell's volume and centre, and its faces as if it had no neighbours. Returns false if
 * it, or one of its faces, has no extent. */
bool mtn_measure_cell(const mtn_mesh *mesh, int64_t cell);

/* Sets the table's batches. */
void mtn_mesh_batch_cells(const mtn_mesh *mesh);

#endif
