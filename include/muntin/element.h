/* Finite elements: shape functions, fields and geometry at the quadrature points of an element
 * loop's batch; loops over named groups; held nodes; and integrals.
 *
 * A kernel visits one quadrature point at a time, in several elements at once. Each quantity is an
 * array with a lane for each of them, so the innermost loop, over e, becomes vector instructions.
 * A lane's result must not depend on the other lanes. */
#ifndef MUNTIN_ELEMENT_H
#define MUNTIN_ELEMENT_H

#include <muntin/reference.h>

enum { MTN_ELEMENT_LANES = 8 };

/* A number in each element. A vector in space is three of these, for x, y and z. */
typedef double mtn_reals[MTN_ELEMENT_LANES];
typedef mtn_reals mtn_triple[3];

/* One quadrature point in `count` elements; the lanes past those repeat the last, and their results
 * are dropped. With c components, unknown i = a * c + k is component k at node a, and there are
 * m = nodes * c. Muntin makes these, and may add members at the end. */
typedef struct {
    mtn_reals weight;    /* the point's share of the element's length, area or volume */
    const double *value; /* of each node's shape function, which is the same in every lane */
    mtn_reals *vector;   /* add to vector[i][e]; NULL if no vector is assembled */
    mtn_reals *matrix;   /* add to matrix[i * m + j][e]; NULL if no matrix is */
    int nodes, count;
    int point, points;            /* which point this is, from 0, and how many the rule has */
    int index[MTN_ELEMENT_LANES]; /* each element's position in the batch */
    const mtn_reference *reference;
    const mtn_sample *sample;
} mtn_quadrature;

/* In place of a degree. The first stands for twice the elements' order, as a mass matrix needs.
 * The second takes fewer points on straight simplices: those that a stiffness matrix and a load
 * need if their coefficients are constant. */
enum { MTN_DEFAULT_DEGREE = 0, MTN_CONSTANT_COEFFICIENTS = -1 };

/* A `for` in an element kernel, over the points `at` of a rule that is exact to a degree, in all
 * the batch's elements. It adds at->vector and at->matrix to the batch's. It refuses a cell that is
 * collapsed or folds over itself. A kernel may have several in turn, and runs each to its end. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `at` and `e` are declared here */
#define MTN_FOR_QUADRATURE(batch, degree, at)                                                      \
    for (mtn_quadrature *at = mtn_quadrature_first(batch, degree); at; at = mtn_quadrature_next(at))

/* A `for` over the lanes e, in any order. */
#define MTN_FOR_LANES(e)                                                                           \
    MTN_INDEPENDENT _Pragma("GCC unroll 1") for (int e = 0; e < MTN_ELEMENT_LANES; e++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The dot product of two vectors in lane e. */
#define MTN_DOT(a, b, e) ((a)[0][e] * (b)[0][e] + (a)[1][e] * (b)[1][e] + (a)[2][e] * (b)[2][e])

/* The steps of MTN_FOR_QUADRATURE. Each returns NULL when no point is left. */
MTN_API mtn_quadrature *mtn_quadrature_first(const mtn_element_batch *batch, int degree);
MTN_API mtn_quadrature *mtn_quadrature_next(mtn_quadrature *at);

/* Some of a batch's elements, with results that go to the kernel's own arrays. */
typedef struct {
    size_t struct_size;
    int degree;
    int count;
    const int *index; /* the positions in the batch of `count` different elements */
    int components;
    double *matrices, *vectors; /* laid out as a batch's, in the order of `index`; or NULL */
    bool axisymmetric; /* weights are those of a whole turn about the y axis: 2 pi x times as large
                        */
} mtn_quadrature_desc;
#define MTN_QUADRATURE(...)                                                                        \
    { .struct_size = sizeof(mtn_quadrature_desc), __VA_ARGS__ }

/* mtn_quadrature_first for those, as where materials differ within a batch. */
MTN_API mtn_quadrature *mtn_quadrature_first_of(const mtn_element_batch *batch,
                                                const mtn_quadrature_desc *desc);

/* The calls from here to mtn_integral_at are for the kernel. Each computes what it is asked for,
 * and no more; the result lasts until the next point. */

/* The gradient of each node's shape function, as [node][axis][e]. In a line or a surface it lies
 * along that. */
MTN_API const mtn_triple *mtn_shape_gradients(mtn_quadrature *at);

/* The value, as [e], and the gradient, as [axis][e], of one component of the field of doubles that
 * is the batch's in[input]. A field on the elements is constant in each. */
MTN_API const double *mtn_value_at(mtn_quadrature *at, int input, int component);
MTN_API const mtn_reals *mtn_gradient_at(mtn_quadrature *at, int input, int component);

/* The same point with the first-order shape functions of the corners, which are the first nodes.
 * The three calls above take it, as for a pressure of lower order than the velocity. */
MTN_API mtn_quadrature *mtn_corners_at(mtn_quadrature *at);

/* Both are [axis][e]. The normal has length 1 and leaves the body. It is for the sides of one cell
 * only, and is refused on other elements. */
MTN_API const mtn_reals *mtn_position_at(mtn_quadrature *at);
MTN_API const mtn_reals *mtn_normal_at(mtn_quadrature *at);

/* The gradient of each reference coordinate, as [coordinate][axis][e]; 0 past the dimension. */
MTN_API const mtn_triple *mtn_inverse_jacobian_at(mtn_quadrature *at);

/* Lanes that start at 0, to add to at each point. They become the elements' terms of one of the
 * loop's reductions. */
MTN_API double *mtn_integral_at(mtn_quadrature *at, int reduction);

/* In the calls below, `group` is the name of one of the mesh's groups, "*" for its outer boundary
 * as from mtn_mesh_outer_boundary, or NULL for all its cells. Any other is refused. */

/* mtn_mesh_element_loop for the elements of a group. Collective. */
MTN_API mtn_loop *mtn_mesh_group_loop(mtn_mesh *mesh, const char *group, mtn_element_kernel *kernel,
                                      void *user);

/* The group's length, area or volume, also where it is curved. Collective. */
MTN_API double mtn_mesh_measure(mtn_mesh *mesh, const char *group);

/* The integral over the group of one component of a field of doubles, which is on the nodes or on
 * the group's elements. Collective. */
MTN_API double mtn_mesh_integral(mtn_mesh *mesh, const char *group, mtn_field *field,
                                 int component);

/* Sets the components of a field at a position. It runs on the main thread. */
typedef void mtn_position_function(const double position[3], double *values, void *user);

typedef struct {
    size_t struct_size;
    unsigned components;             /* a bit for each one that is held; all by default */
    double value;                    /* at which they are held */
    mtn_position_function *function; /* gives the values in place of that */
    void *user;
    mtn_field *fixed; /* flags from an earlier call, to add to; new ones by default */
    bool
        between_corners; /* holds only the nodes that are no corner, as for a first-order unknown */
} mtn_hold_desc;
#define MTN_HOLD(...)                                                                              \
    { .struct_size = sizeof(mtn_hold_desc), __VA_ARGS__ }

/* Sets a field of doubles at the nodes of a group, and returns the flags of the unknowns that it
 * has set, as mtn_matrix_constrain takes them. A NULL `desc` holds them all at 0. Collective. */
MTN_API mtn_field *mtn_mesh_hold(mtn_mesh *mesh, const char *group, mtn_field *x,
                                 const mtn_hold_desc *desc);

/* The slot of the cell that has an element as a side, or -1 unless there is exactly one. The
 * element has one dimension less than the mesh. Any thread may call this. */
MTN_API int64_t mtn_mesh_side_cell(mtn_mesh *mesh, int64_t side);

#endif
