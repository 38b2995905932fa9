/* Distributed unstructured meshes.
 *
 * A mesh has nodes, and elements of dimension 0 to 3; those of the highest dimension are its cells.
 * Nodes and the elements of each dimension have layouts of their own, with ids from 0 in ascending
 * order of their tags, and are addressed by slot. A rank holds the elements that it owns, as ghosts
 * every other element that touches a node it owns, and all the nodes of these. <muntin/cells.h>
 * adds faces and more ghosts. */
#ifndef MUNTIN_MESH_H
#define MUNTIN_MESH_H

#include <muntin/base.h>

/* The number is the node count. Nodes are in Gmsh's order, corners first. */
typedef enum {
    MTN_POINT1,
    MTN_LINE2,
    MTN_LINE3,
    MTN_TRI3,
    MTN_TRI6,
    MTN_QUAD4,
    MTN_QUAD8,
    MTN_QUAD9,
    MTN_TET4,
    MTN_TET10,
    MTN_HEX8,
    MTN_HEX20,
    MTN_HEX27,
    MTN_PRISM6,
    MTN_PRISM15,
    MTN_PRISM18,
    MTN_PYRAMID5,
    MTN_PYRAMID13,
    MTN_PYRAMID14
} mtn_shape;

enum { MTN_MOST_ELEMENT_NODES = 27 };

MTN_API int mtn_shape_nodes(mtn_shape shape);
MTN_API int mtn_shape_dimension(mtn_shape shape);
MTN_API const char *mtn_shape_name(mtn_shape shape); /* such as "tet10" */

/* A named set of elements of one dimension. */
typedef struct {
    const char *name;
    int dimension;
    int64_t tag;
} mtn_group;

/* Elements of one shape that belong to the same groups. */
typedef struct {
    mtn_shape shape;
    int64_t count;
    const int64_t *tags;  /* one for each element */
    const int64_t *nodes; /* node tags, element after element */
    int group_count;
    const int *groups; /* positions in the mesh's list of groups */
} mtn_element_block;

/* Any rank may bring any nodes and elements. Tags are not negative and may have gaps. */
typedef struct {
    size_t struct_size;
    const char *name; /* what messages call the mesh, such as its file */
    int64_t node_count;
    const int64_t *node_tags;
    const double *coordinates; /* x, y, z for each node */
    int64_t block_count;
    const mtn_element_block *blocks;
    int group_count; /* the groups are the same on every rank */
    const mtn_group *groups;
} mtn_mesh_desc;
#define MTN_MESH(...)                                                                              \
    { .struct_size = sizeof(mtn_mesh_desc), __VA_ARGS__ }

/* Elements on the same nodes become one, which is in the groups of all. Nodes that no cell uses are
 * dropped, with any element on them. Ranks get equal, compact shares of the cells along a
 * space-filling curve. Collective. */
MTN_API mtn_mesh *mtn_mesh_create(mtn_context *ctx, const mtn_mesh_desc *desc);
MTN_API void mtn_mesh_destroy(mtn_mesh *mesh);

/* Halves every edge, `times` times over, shares the mesh out as a new one is, and returns it, or
 * NULL on an error. Children have their parent's tag, groups and values of fields. Fields on the
 * nodes are interpolated by the shape functions, and integers are rounded. Elements that are no
 * cells and in no group are dropped, and so is "*" unless faces or fields need it. Old nodes keep
 * their tags and ids, and new ones follow. Handles stay valid as in mtn_mesh_move, but a run that
 * keeps one of the fields ends. Collective. */
MTN_API mtn_mesh *mtn_mesh_refine(mtn_mesh *mesh, int64_t times);

/* Gives first-order elements the nodes of second order, on their straight edges and faces, and
 * keeps fields and returns the mesh as mtn_mesh_refine does. Elements of second
 * order stay as they are, and share their nodes with those beside them. Quadrangles, and faces
 * like them, get a node at their centre unless the mesh has one of second order without.
 * Collective. */
MTN_API mtn_mesh *mtn_mesh_raise_order(mtn_mesh *mesh);

/* 2 if any rank has a cell of second order, and else 1. Collective. */
MTN_API int mtn_mesh_order(const mtn_mesh *mesh);

/* Gives owned cell i to rank owners[i]. Nodes, the other elements and all fields follow, with their
 * ghosts up to date. Handles stay valid; slots and raw pointers do not. Collective. */
MTN_API void mtn_mesh_move(mtn_mesh *mesh, const int *owners);

/* The mesh owns these. The coordinates are a field of three doubles on the nodes. */
MTN_API int mtn_mesh_dimension(const mtn_mesh *mesh);
MTN_API mtn_layout *mtn_mesh_nodes(const mtn_mesh *mesh);
MTN_API mtn_layout *mtn_mesh_elements(const mtn_mesh *mesh, int dimension);
MTN_API mtn_field *mtn_mesh_coordinates(const mtn_mesh *mesh);

/* The calls from here to mtn_mesh_in_group may come from any thread. */

/* Returns an element's shape, and puts the slots of its nodes in `nodes` unless that is NULL. */
MTN_API mtn_shape mtn_mesh_element(const mtn_mesh *mesh, int dimension, int64_t slot,
                                   int64_t *nodes);

/* The tags that the input gave, for messages. */
MTN_API int64_t mtn_mesh_element_tag(const mtn_mesh *mesh, int dimension, int64_t slot);
MTN_API int64_t mtn_mesh_node_tag(const mtn_mesh *mesh, int64_t slot);

MTN_API int mtn_mesh_group_count(const mtn_mesh *mesh);
MTN_API mtn_group mtn_mesh_group(const mtn_mesh *mesh, int group);

/* The groups that an element is in, for `which` from 0, and -1 after the last. */
MTN_API int mtn_mesh_element_group(const mtn_mesh *mesh, int dimension, int64_t slot, int which);

/* `slot` is an element of the group's dimension. */
MTN_API bool mtn_mesh_in_group(const mtn_mesh *mesh, int group, int64_t slot);

/* Returns the group "*": the sides that belong to one cell only. The first call appends the group,
 * and adds as elements, with tag -1, the sides that the input lacked; so make it before creating
 * fields on that dimension. Collective. */
MTN_API int mtn_mesh_outer_boundary(mtn_mesh *mesh);

/* Sets an MTN_INT64 field on the nodes, ghosts too, to the least node id of the connected body that
 * each node is part of, and returns the number of bodies. Collective. */
MTN_API int64_t mtn_mesh_bodies(mtn_mesh *mesh, mtn_field *body);

/* The same for the parts in which cells are joined through whole sides: sets an MTN_INT64 field on
 * the cells to each part's least cell id. Parts may still share nodes or edges. Collective. */
MTN_API int64_t mtn_mesh_parts(mtn_mesh *mesh, mtn_field *part);

/* The same for a graph that this rank alone holds, such as that of the parts and their joints: sets
 * labels[i] to the least of the `count` items that edges join item i to. `ends` has two items for
 * each edge. */
MTN_API void mtn_connected_components(int32_t count, int64_t edges, const int32_t *ends,
                                      int32_t *labels);

/* A cell that an outer side of another part lies on or in. */
typedef struct {
    int64_t cell;     /* the slot of an owned cell */
    int64_t other_id; /* the id of the side's cell; the least, if there are several */
    double center[3]; /* of the side */
} mtn_contact;

/* Finds where parts touch or overlap without being joined. Cells are of one part if they have the
 * same groups and the same label. `labels` is an MTN_INT64 field with its ghosts up to date, on the
 * cells, or on the nodes as from mtn_mesh_bodies. Returns the *count contacts of this rank's cells;
 * free them with mtn_free. Collective. */
MTN_API mtn_contact *mtn_mesh_touching(mtn_mesh *mesh, const mtn_field *labels, int64_t *count);

#endif
