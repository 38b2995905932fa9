/* What a container does for the layers that must not know which container it is. */
#ifndef MTN_CONTAINER_H
#define MTN_CONTAINER_H

#include "options/parse.h"

typedef enum {
    MTN_AS_ROWS,
    MTN_AS_IMAGE,
    MTN_AS_UNSTRUCTURED,
    MTN_AS_POINTS,
    MTN_AS_LEVELS
} mtn_form;

/* A lattice of equal cells. The layout's brick has the numbers of its points. With levels it is the
 * coarsest, and the layout's tiles say where the cells are. */
typedef struct {
    int dimension;
    int64_t cells[3];
    double lower[3], spacing[3];
    unsigned staggered; /* a bit for each axis along which the points lie on the cells' low side */
    bool periodic;      /* along some axis */
    int levels;         /* each with half the spacing of the one before; 0 for a plain image */
} mtn_image_form;

/* Cells between the nodes that have the positions. The arrays are by the slots of `cells`. */
typedef struct {
    const mtn_layout *cells;
    const uint8_t *shapes;  /* mtn_shape */
    const int64_t *offsets; /* cell c has nodes[offsets[c]] and those after it */
    const int32_t *nodes;   /* slots */
    int most_nodes;         /* of any cell on any rank */
} mtn_unstructured_form;

typedef struct {
    double lower[3], period[3];        /* a period is 0 along an open axis */
    const struct mtn_carried *carried; /* the rest of the file that they came from, or NULL */
} mtn_points_form;

/* How a layout looks in a file. It lasts until the container moves. */
typedef struct {
    mtn_form form;
    const mtn_field *positions; /* three doubles for each node or point; else NULL */
    union {
        mtn_image_form image;
        mtn_unstructured_form unstructured;
        mtn_points_form points;
    };
} mtn_geometry;

/* What a checkpoint stores beside the ids, where these come and go. */
typedef struct {
    const char *noun;          /* for messages, in the plural */
    int64_t initial_count;     /* which a restart must repeat */
    int64_t next_id;           /* the least that has never been used */
    const mtn_layout *members; /* which lists the ids: the layout itself, or that of its tiles */
} mtn_population;

/* A container has one constant table, to which all its layouts point. Any member may be NULL, and
 * with none a layout is plain rows that stay where they are. */
typedef struct {
    /* For a container that keeps the halos itself. Collective. */
    mtn_plan *(*plan_of)(mtn_layout *layout);
    void (*update_ghosts)(mtn_field *field, bool needed);

    /* With those: the id whose value a slot that is not owned would hold, or -1. */
    int64_t (*ghost_id)(const mtn_layout *layout, int64_t slot);

    /* Resets the owned values that a boundary fixes. */
    void (*hold_sides)(mtn_field *field);

    /* With that: gives a field the boundary of another, with its values or with zeros. */
    void (*copy_sides)(mtn_field *to, mtn_field *from, bool with_values);

    /* Gives each owned slot, with all fields, to the rank owners[slot]. Collective. */
    void (*move)(mtn_layout *layout, const int *owners);

    mtn_geometry (*geometry)(const mtn_layout *layout);

    /* Says where an id is, as in "node 12, at (0.5, 0, 0)". Collective. */
    mtn_phrase (*place)(const mtn_layout *layout, int64_t id);

    /* Both or neither, for ids that come and go; files close the gaps between them. The second
     * makes the ids those that the ranks list. Any that exist keep their values, and the others get
     * zeros. It is collective. */
    mtn_population (*population)(const mtn_layout *layout);
    void (*set_ids)(mtn_layout *layout, int64_t count, const int64_t *ids, int64_t next_id);

    /* Why a system of equations is refused, or NULL if it is not. */
    const char *no_solves;
} mtn_container_type;

/* The type of a layout that no container owns. */
extern const mtn_container_type mtn_no_container;

/* mtn_field_update_ghosts, which refuses a field whose ghosts have no meaning only if they are
 * `needed`. Collective. */
void mtn_field_set_ghosts(mtn_field *field, bool needed);

#endif
