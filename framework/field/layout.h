/* The inside of layouts and fields, for containers and for files. */
#ifndef MTN_LAYOUT_H
#define MTN_LAYOUT_H

#include "array.h"
#include "block_cyclic.h"
#include "container.h"
#include "router.h"
#include <muntin/field.h>

/* A block of the points of a lattice, whose ids count along x, then y, then z. */
typedef struct {
    int64_t first[3], size[3], whole[3];
    int64_t slot, stride[3]; /* of the first point, and from one point to the next */
} mtn_brick;

/* Rows and columns of a matrix whose ids count along each row. */
typedef struct {
    mtn_cyclic axes[2];
    int64_t stride; /* slots from one row that is held to the next */
} mtn_sheet;

/* A block of cells on one level of refinement. */
typedef struct {
    int64_t first[3]; /* in cells of its level */
    int level;
    int64_t first_id, id_stride[2]; /* ids count up along x, and jump so far along y and z */
} mtn_tile;

/* Equal blocks, each of which lies in the arrays as the layout's brick says, `slots` apart. */
typedef struct {
    const mtn_layout *members; /* an id for each block, which orders them in files */
    mtn_tile *items;           /* by the members' owned slots; those of other ranks may follow */
    int64_t slots;
} mtn_tiling;

/* How much of a field's halo is up to date, or is wanted. A block of steps needs a deeper one. */
typedef enum { MTN_HALO_STALE, MTN_HALO_FOR_A_STEP, MTN_HALO_FOR_A_BLOCK } mtn_halo_depth;

/* What the checks remember of a kernel, from one loop to the next that is made of it. */
typedef struct {
    void (*kernel)(void);
    uint64_t uses;             /* a hash of its declarations */
    int64_t loops, next_check; /* made so far, and how many when the next is checked */
    bool raises_invalid;       /* that floating-point exception, by its own doing */
} mtn_kernel_record;

struct mtn_layout {
    mtn_context *ctx;
    const mtn_container_type *type; /* never NULL; with `container`, set by the layout's owner */
    void *container;
    int64_t owned, slots, total;
    int64_t id_end; /* one past the largest id; equal to `total` when there are no gaps */
    int64_t *ids;   /* by slot, with the owned ones first; NULL for a brick, a sheet or tiles */
    mtn_brick brick;
    mtn_sheet sheet;    /* if its axes have a size */
    mtn_tiling tiling;  /* if it has members */
    int64_t generation; /* counts the moves, so that holders of slots can tell they are stale */
    mtn_plan *plan;     /* made on first use */
    int64_t margin;     /* unused slots before and after each array, where a stray read is safe */
    mtn_array kernels;  /* of mtn_kernel_record */
    mtn_field *fields;  /* linked by `next`, oldest first */
};

typedef enum {
    MTN_READ,
    MTN_OVERWRITTEN, /* every owned value, whatever it was */
    MTN_PERHAPS_READ,
    MTN_LENT /* it may be read at any later time; the only kind that any thread may note */
} mtn_access;

/* What a run must know of a field: whether a step reads what an earlier one wrote. */
typedef struct {
    mtn_field *newer;       /* in the context's list */
    int64_t written_round;  /* the last of the run's rounds in which it was overwritten */
    int64_t overwrites;     /* such rounds so far */
    bool handed_on;         /* a round has read it before it overwrote it */
    _Atomic bool unwatched; /* it has been lent on this rank */
    _Atomic bool not_saved; /* by the checkpoint of a restart, nor overwritten since */
} mtn_lifetime;

struct mtn_field {
    uint64_t id; /* the same on all ranks */
    mtn_layout *layout;
    mtn_field *next;
    mtn_lifetime life;
    char *name;
    char *component_names; /* between commas; or NULL */
    mtn_entry entry;
    size_t entry_size;
    void *data;
    void *spare;               /* a second array, for loops that update the field; or NULL */
    void *details;             /* the container's, which is freed with the field */
    _Atomic bool lent;         /* this rank has handed out a pointer */
    _Atomic bool touched;      /* one to write through */
    _Atomic bool exposed;      /* one from mtn_field_data */
    mtn_halo_depth fresh_halo; /* the same on all ranks */

    /* For freshness.c. */
    const mtn_plan *halo_plan; /* by which the fresh halo came */
    bool relied_on;            /* a declared loop has wanted its halo */
    bool sealed, fetched;
    uint64_t seal, glance;
    int64_t fetch_generation;
};

/* An array for the field's values, with its layout's margins. */
void *mtn_field_new_array(const mtn_field *field);
void mtn_field_free_array(const mtn_field *field, void *array);

/* lifetime.c. The context lists the fields that may hold the program's state, oldest first. The
 * second takes one of the library's work fields off that list, and returns it. */
void mtn_field_enlist(mtn_field *field);
mtn_field *mtn_field_delist(mtn_field *field);

/* Whatever reads a program's field must say so, or a checkpoint may take it for scratch. */
void mtn_field_note(const mtn_field *field, mtn_access access);

/* freshness.c. Every rank calls the first when a loop fetches a halo, and the second when anything
 * else has. */
void mtn_field_fetched(mtn_field *field, const mtn_plan *plan, mtn_halo_depth depth);
void mtn_field_ghosts_updated(mtn_field *field, const mtn_plan *plan);

/* The first notes the values of a fresh halo that has come. The second fails if they have changed.
 */
void mtn_field_seal(mtn_field *field);
void mtn_field_rely_on_halo(mtn_field *field, int64_t step);

/* Whether a few of the owned values are as they were when the halo last came. */
bool mtn_field_seems_as_fetched(const mtn_field *field);

/* Every rank calls it when a field's owned values have been written. */
static inline void mtn_field_changed(mtn_field *field) {
    if (field)
        field->fresh_halo = MTN_HALO_STALE;
}

static inline mtn_context *mtn_field_context(const mtn_field *field) {
    return field ? field->layout->ctx : NULL;
}

/* mtn_layout_create for a container, whose ids have one owner each without being checked. */
mtn_layout *mtn_layout_of_distinct(mtn_context *ctx, int64_t owned, const int64_t *owned_ids,
                                   int64_t ghosts, const int64_t *ghost_ids);

/* The same for consecutive ids without ghosts; the second gives the ranks even blocks. */
mtn_layout *mtn_layout_of_range(mtn_context *ctx, int64_t first, int64_t owned);
mtn_layout *mtn_layout_of_blocks(mtn_context *ctx, int64_t total);

/* An exchange that updates the field's ghosts; others of its type share it. Collective. */
mtn_exchange *mtn_field_ghost_exchange(mtn_field *field);

static inline int64_t mtn_span_id(mtn_span span, int64_t k) {
    return span.ids ? span.ids[k] : span.first_id + k;
}

/* The container's answers, or those for plain rows. */
mtn_geometry mtn_layout_geometry(const mtn_layout *layout);
mtn_phrase mtn_layout_place(const mtn_layout *layout, int64_t id);

/* The cell that a slot of a tiled layout holds, as indices on its tile's level. */
void mtn_tiled_cell(const mtn_layout *layout, int64_t slot, int64_t cell[3]);

/* Refuses a layout on which no system of equations can be solved, and returns mtn_ok. */
bool mtn_layout_takes_solves(const mtn_layout *layout);

/* The threads that one pass over the layout is worth. */
int mtn_layout_threads(const mtn_layout *layout);

/* The owned slots among `first` to `end` - 1, which lie in the spans from index `span` on. If the
 * layout lists its ids, all of those slots are owned. */
typedef struct {
    int64_t first, end, span;
} mtn_thread_share;

/* What a thread works on in every loop of even work, so that it stays in that thread's cache and
 * NUMA domain. */
mtn_thread_share mtn_layout_share(const mtn_layout *layout, int thread, int threads);

/* Has each thread touch its share of an array by slot, before a single thread fills it. The system
 * puts a page near the thread that touches it first. No value changes. */
void mtn_layout_touch(const mtn_layout *layout, void *array, size_t entry_size);

/* Values from position `first` of a field's data, converted into `room` unless they are doubles. */
const double *mtn_field_as_doubles(const mtn_field *field, int64_t first, int64_t count,
                                   double *room);

/* Converts a value to the field's type, and stores it at a position of its data. */
void mtn_field_set(const mtn_field *field, int64_t position, double value);

/* Refuses an id that has two owners. Collective. */
void mtn_layout_check_owners(const mtn_layout *layout);

/* A plan from the owners of any ids to consecutive slots from `first_slot`. Collective. */
mtn_plan *mtn_layout_plan_to(const mtn_layout *layout, int64_t count, const int64_t *ids,
                             int64_t first_slot);

/* Drops the plan, the ghosts' values and the spare arrays, before slots change. Collective. */
void mtn_layout_forget_plan(mtn_layout *layout);

/* Gives the layout other ids, in place. Every field gets the values of its new slots, ghosts too,
 * from their old owners, so each new id must have had one. Collective. */
void mtn_layout_move(mtn_layout *layout, int64_t owned, const int64_t *owned_ids, int64_t ghosts,
                     const int64_t *ghost_ids);

/* Returns, for each owned slot of a layout that lists its ids, the sum of the weights of all lesser
 * ids. `weights` is by slot, or NULL for ones. Collective. */
int64_t *mtn_layout_sum_below(const mtn_layout *layout, const int64_t *weights);

/* Returns the entries of this rank's block of ids (see mtn_block_start), in id order. Only ids
 * that come and go may have gaps, which are closed up. Collective. */
void *mtn_layout_to_id_order(const mtn_layout *layout, size_t entry_size, const void *values);

/* The inverse: puts the ranks' blocks of entries in the owned slots of `values`. Collective. */
void mtn_layout_from_id_order(const mtn_layout *layout, size_t entry_size, const void *ordered,
                              void *values);

/* What entries with the ids from `first_id` on add to the digest of a field of that name. */
uint64_t mtn_hash_entries(const char *name, const void *entries, size_t size, int64_t first_id,
                          int64_t count);

/* The digest of one field, for the library, which does not count as a read. Collective. */
uint64_t mtn_field_checksum(const mtn_field *field);

/* The first position from `first` on whose value is not finite, or else `end`. */
int64_t mtn_first_non_finite(mtn_type type, const void *values, int64_t first, int64_t end);

/* The least id at which a field is not finite, or -1. Collective. */
int64_t mtn_field_first_non_finite(const mtn_field *field);

/* Says that the next collective step is about this field, which may be NULL. */
void mtn_field_mark(const mtn_field *field, mtn_job *outermost);

#endif
