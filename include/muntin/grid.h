/* Structured grids of 1 to 3 dimensions, and the fields on them.
 *
 * A point has an index along each axis, from 0. Face i and corner i lie on the low side of cell i,
 * so an axis of n cells has n + 1 of them, or n if it is periodic. Ids count the points with x
 * fastest. All fields of a grid have arrays of one shape, so one slot serves for them all. */
#ifndef MUNTIN_GRID_H
#define MUNTIN_GRID_H

#include <muntin/base.h>

/* A block of points, as a kernel sees it. Muntin makes these, and may add members at the end. */
typedef struct {
    int64_t first[3], size[3]; /* in points; an axis that the grid lacks has 0 and 1 */
    ptrdiff_t slot;            /* of the first point */
    ptrdiff_t stride[3];       /* in slots; stride[0] is 1 */
    const double *const *in;   /* whole arrays; cast those of other types */
    double *const *out;
    double *const *terms; /* one term a slot, for each of the loop's reductions */
    int64_t step;
    int64_t cells[3];            /* of the whole grid */
    double lower[3], spacing[3]; /* cell i has its centre at lower + (i + 0.5) * spacing */
    int side;                    /* for a boundary: 0 is low x, 1 high x, 2 low y, ... */
    int thread;                  /* below mtn_threads, for kernels that keep scratch space */
    ptrdiff_t array_slot;        /* these two are for mtn_box_extents */
    int64_t array_size[3];
    int level; /* of an adaptive grid, whose `cells` and `spacing` these are; else 0 */
    int axis;  /* across which the faces lie, in a loop that writes those of one axis; else 0 */
} mtn_box;

/* The bounds of a box's arrays, with their ghosts and padding, for a language whose arrays have
 * several axes. They are one block of size[0] x size[1] x size[2] slots, with x fastest, that
 * starts at the slot returned, and whose first point has the indices `first`. A kernel may still
 * touch only what its loop declares. Any thread may call it. */
MTN_API ptrdiff_t mtn_box_extents(const mtn_box *box, int64_t first[3], int64_t size[3]);

/* Runs on several threads at once. It must be a pure function of the box and its inputs, since it
 * may run twice on a point, on ghosts, and out of step order. */
typedef void mtn_box_kernel(const mtn_box *box, void *user);

#ifdef __clang__
#define MTN_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define MTN_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* A `for` over a box's slots c, in any order; the second form also gives the global indices. */
#define MTN_FOR_CELLS(box, c) MTN_FOR_CELLS_AT(box, c, c##_i, c##_j, c##_k)
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are declared here */
#define MTN_FOR_CELLS_AT(box, c, i, j, k)                                                          \
    for (int64_t k = (box)->first[2]; k < (box)->first[2] + (box)->size[2]; k++)                   \
        for (int64_t j = (box)->first[1]; j < (box)->first[1] + (box)->size[1]; j++)               \
            MTN_INDEPENDENT                                                                        \
            for (int64_t i __attribute__((unused)) = (box)->first[0],                              \
                         c = (box)->slot + (k - (box)->first[2]) * (box)->stride[2] +              \
                             (j - (box)->first[1]) * (box)->stride[1],                             \
                         c##_end = c + (box)->size[0];                                             \
                 c < c##_end; c++, i++)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* What the ghosts beyond a side hold. MTN_FIXED and MTN_ODD also hold any points that lie on the
 * side itself at the value. For MTN_SLIP, a field on the faces of an axis points along that axis;
 * any other is a scalar if it has one component, and a vector if it has one for each axis. */
typedef enum {
    MTN_DEFAULT_BOUNDARY, /* for a field, the grid's; for a grid, MTN_FIXED at 0 */
    MTN_FIXED,            /* the value */
    MTN_PERIODIC,         /* the far side's points; both sides of the axis must say so */
    MTN_EVEN,             /* their mirror images, so that the slope at the side is zero */
    MTN_ODD,              /* twice the value less their mirror images, so that the side has it */
    MTN_CALLBACK,         /* what the kernel sets */
    MTN_SLIP              /* MTN_ODD for a vector's component across the side, else MTN_EVEN */
} mtn_boundary_kind;

/* The kernel's box is ghosts of one side, and the field is in[0] and out[0]. It may read the points
 * that lie straight inside, as deep as the halo. Components with a callback on one side share its
 * kernel, and the other components are set after it has run. */
typedef struct {
    mtn_boundary_kind kind;
    double value;
    mtn_box_kernel *kernel;
    void *user;
} mtn_boundary;

typedef struct {
    size_t struct_size;
    int64_t size[3];            /* in cells; axes that are left at 0 do not exist */
    double lower[3], upper[3];  /* the corners; without `upper`, cells are 1 wide */
    int halo;                   /* how many points away a kernel reads; 1 by default */
    bool diagonals;             /* whether it reads a box of neighbours, and not a star */
    mtn_boundary_kind boundary; /* of every side */
    const mtn_boundary *sides;  /* NULL, or two for each axis, low then high; beats `boundary` */
    int process_grid[3];        /* ranks along each axis; beats --process-grid */
} mtn_grid_desc;
#define MTN_GRID(...)                                                                              \
    { .struct_size = sizeof(mtn_grid_desc), __VA_ARGS__ }

/* Splits the grid into one block a rank, with the least surface; a rank may get nothing. If options
 * are still open, it declares --process-grid and --time-block. Collective. */
MTN_API mtn_grid *mtn_grid_create(mtn_context *ctx, const mtn_grid_desc *desc);

/* Destroys the fields too. Destroy its loops and solvers first. Collective. */
MTN_API void mtn_grid_destroy(mtn_grid *grid);

/* Where a field's points lie. Each bit moves them to the cells' low side along one axis. */
typedef enum {
    MTN_CENTERS = 0,
    MTN_X_FACES = 1,
    MTN_Y_FACES = 2,
    MTN_Z_FACES = 4,
    MTN_CORNERS = 7
} mtn_location;

typedef struct {
    size_t struct_size;
    const char *name;
    mtn_type type;
    int components; /* 1 by default */
    mtn_location location;
    mtn_boundary_kind boundary; /* these two are as for a grid */
    const mtn_boundary *sides;
    /* NULL, or two sides for each axis, for each component in turn. Those with a kind beat `sides`.
     * An axis is periodic for all components or for none. */
    const mtn_boundary *component_sides;
} mtn_grid_field_desc;
#define MTN_GRID_FIELD(...)                                                                        \
    { .struct_size = sizeof(mtn_grid_field_desc), __VA_ARGS__ }

/* A field of zeros. The first has one double at each centre, and the grid's boundaries. The second
 * has one at each point of a location, and `sides` as in a descriptor. Collective. */
MTN_API mtn_field *mtn_grid_field(mtn_grid *grid, const char *name);
MTN_API mtn_field *mtn_grid_field_at(mtn_grid *grid, const char *name, mtn_location location,
                                     const mtn_boundary *sides);
MTN_API mtn_field *mtn_grid_field_create(mtn_grid *grid, const mtn_grid_field_desc *desc);

/* Sets every component to a function of the position, which several threads call. Collective. */
MTN_API void mtn_grid_fill(mtn_grid *grid, mtn_field *field,
                           double (*value)(const double x[3], void *user), void *user);

/* The same with a function that sets each component in `values`, which start at 0. Collective. */
MTN_API void mtn_grid_fill_components(mtn_grid *grid, mtn_field *field,
                                      void (*values)(const double x[3], double *values, void *user),
                                      void *user);

/* This rank's points of a grid's field, without arrays, for walking mtn_field_data. The grid owns
 * the box. A data pointer lasts until a loop updates the field. After writing through it, call
 * mtn_field_update_ghosts. */
MTN_API const mtn_box *mtn_grid_owned(const mtn_field *field);

#endif
