/* The parts of the Gmsh reader. Rank 0 parses the file into batches of a fixed size and deals them
 * out in turn; at the end each rank brings its batches to mtn_mesh_create. */
#ifndef MTN_GMSH_H
#define MTN_GMSH_H

#include "sort_and_map.h"
#include "text/text_reader.h"
#include <muntin/mesh.h>

/* A growing array. */
typedef struct {
    void *items;
    int64_t count;
} mtn_gmsh_list;

/* Returns a new last item, or NULL. */
void *mtn_gmsh_append(mtn_context *ctx, mtn_gmsh_list *list, size_t size);

/* A tag and its dimension as one number, which sorts by dimension first. */
static inline int64_t mtn_gmsh_key(int dimension, int64_t tag) {
    return (int64_t)dimension << 32 | (uint32_t)tag;
}

static inline int mtn_gmsh_key_dimension(int64_t key) {
    return (int)(key >> 32);
}

/* Batches. */

enum { MTN_GMSH_NODES = -1, MTN_GMSH_MOST_GROUPS = 4096 };

/* Nodes, or elements of one shape and the same groups. In a batch this head is followed by the keys
 * of the groups, the values of each item (coordinates or node tags), and the tag of each item. */
typedef struct {
    int64_t kind; /* an mtn_shape, or MTN_GMSH_NODES */
    int64_t width, group_count, count;
} mtn_gmsh_run;

typedef struct {
    mtn_context *ctx;
    mtn_gmsh_list kept; /* the batches that were dealt to this rank */
    int turn;
    int64_t *words, used; /* the batch that rank 0 is filling */
    mtn_gmsh_run *run;    /* its last run, while that is open */
    int64_t *tags;        /* of the open run */
} mtn_gmsh_dealer;

/* On rank 0: starts a run, or goes on with the open one if it is alike. Returns mtn_ok. */
bool mtn_gmsh_start_run(mtn_gmsh_dealer *dealer, int kind, int64_t group_count,
                        const int64_t *group_keys);

/* On rank 0: adds an item to the run, and returns the room for its values, or NULL. */
void *mtn_gmsh_add(mtn_gmsh_dealer *dealer, int64_t tag);

/* Rank 0 deals its last batch; the others take batches until then. Collective. */
void mtn_gmsh_finish_dealing(mtn_gmsh_dealer *dealer);

/* Parsing, on rank 0. */

typedef struct {
    int64_t key;
    int64_t first_group, group_count; /* in the parser's entity_groups */
} mtn_gmsh_entity;

typedef struct {
    int64_t key;
    char *text;
} mtn_gmsh_name;

typedef struct {
    mtn_context *ctx;
    mtn_source *source;
    mtn_gmsh_dealer *dealer;
    int version;    /* 2 or 4; 0 before $MeshFormat */
    bool early;     /* version 4.0 */
    bool swapped;   /* the file has the other byte order */
    int size_bytes; /* of a count, node tag or element tag in a binary file of version 4 */
    int64_t nodes, elements, largest_node_tag;
    int64_t partitions;         /* that the file announces or mentions */
    int64_t lone_partition;     /* that alone has entities of its own; 0 for none, -1 for several */
    int64_t recent_groups[256]; /* key + 1, to keep most repeats out of used_groups */
    mtn_gmsh_list entities;     /* mtn_gmsh_entity, by ascending key */
    mtn_gmsh_list entity_groups; /* keys */
    mtn_gmsh_list names;         /* mtn_gmsh_name */
    mtn_gmsh_list used_groups;   /* the keys of groups with elements, with repeats */
} mtn_gmsh_parser;

/* Each reads what lies between a section's first and last line. */
void mtn_gmsh_read_names(mtn_gmsh_parser *parser);
void mtn_gmsh_read_entities(mtn_gmsh_parser *parser);
void mtn_gmsh_read_partitioned_entities(mtn_gmsh_parser *parser);
void mtn_gmsh_read_nodes(mtn_gmsh_parser *parser);
void mtn_gmsh_read_parametric_nodes(mtn_gmsh_parser *parser);
void mtn_gmsh_read_elements(mtn_gmsh_parser *parser);

/* Values as the format stores them, in text or in binary. A size is a size_t in version 4 and an
 * int in version 2, and is never negative. Tags are sizes whose sign the caller checks. */
int mtn_gmsh_int(mtn_gmsh_parser *parser, const char *what);
int64_t mtn_gmsh_size(mtn_gmsh_parser *parser, const char *what);
double mtn_gmsh_real(mtn_gmsh_parser *parser, const char *what);
int mtn_gmsh_dimension(mtn_gmsh_parser *parser);
void mtn_gmsh_tags(mtn_gmsh_parser *parser, int count, int64_t *tags, const char *what);
int64_t mtn_gmsh_block_entity(mtn_gmsh_parser *parser); /* its key */
void mtn_gmsh_end_record(mtn_gmsh_parser *parser);

/* Returns `count`, or refuses it and returns 0 if the rest of the file cannot hold so many
 * `things` of at least `numbers` numbers each. */
int64_t mtn_gmsh_plausible(mtn_gmsh_parser *parser, int64_t count, int numbers, const char *things);

/* The head of the nodes or elements of version 4, which come in blocks. */
typedef struct {
    int64_t count, total;
    const char *things;
    mtn_place place;
} mtn_gmsh_blocks;

mtn_gmsh_blocks mtn_gmsh_begin_blocks(mtn_gmsh_parser *parser, int numbers, const char *things);
void mtn_gmsh_end_blocks(mtn_gmsh_parser *parser, const mtn_gmsh_blocks *blocks, int64_t found);

/* Groups. */

/* The entity, or NULL if the file does not list it. */
const mtn_gmsh_entity *mtn_gmsh_find_entity(const mtn_gmsh_parser *parser, int64_t key);

typedef struct {
    int count;
    mtn_group *groups;    /* by ascending dimension, then tag */
    char *names;          /* which the groups point into */
    mtn_id_map positions; /* by key */
} mtn_gmsh_groups;

/* Gives every rank the groups that have elements. Collective. */
mtn_gmsh_groups mtn_gmsh_share_groups(mtn_gmsh_parser *parser, const char *path);

/* Makes the mesh from the batches, and frees them. Collective. */
mtn_mesh *mtn_gmsh_build_mesh(mtn_gmsh_dealer *dealer, const mtn_gmsh_groups *groups,
                              const char *path);

#endif
