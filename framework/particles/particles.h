/* The inside of particles, for the tree and for files. */
#ifndef MTN_PARTICLES_H
#define MTN_PARTICLES_H

#include "hilbert.h"
#include "loop/loop.h"
#include "rebalance_policy.h"
#include "transfer/migrate.h"
#include <muntin/particles.h>

/* Those that were within the cutoff and the skin of a particle when it was last settled. */
typedef struct {
    int32_t *others; /* slots, in ascending id; a particle lists itself too */
    int32_t count;
    bool on_rim;   /* some are ghosts */
    uint8_t wraps; /* a bit for each axis along which some may come to lie across a side */
} mtn_neighbour_list;

typedef struct {
    mtn_neighbour_list *of; /* by owned slot */
    mtn_array *entries;     /* by thread: the lists that it made, in room that is used again */
    double (*where)[3];     /* the owned positions then */
    mtn_batches batches;    /* for pair loops; made on first use */
} mtn_neighbour_lists;

/* The rule of a layer above for which rank owns a particle, in place of the decomposition. */
typedef struct {
    void (*settle)(mtn_particles *particles); /* gets finite, wrapped positions; collective */
    void (*release)(mtn_particles *particles);
} mtn_owner_rule;

struct mtn_particles {
    mtn_context *ctx;
    mtn_particles_desc desc; /* with its defaults filled in */
    double period[3];        /* 0 along an open axis */
    mtn_layout *layout;      /* whose `generation` counts the moves */
    mtn_field *positions, *work;
    int64_t next_id; /* ids are never used twice */
    mtn_balance balance;
    mtn_owner_rule *placement; /* or NULL */

    mtn_bounds bounds; /* of the curve, and where each rank's stretch starts; see update.c */
    uint64_t *cuts;
    int64_t settled; /* the layout's generation after the last update */
    mtn_neighbour_lists lists;

    struct mtn_carried *carried; /* the rest of the snapshot that they came from, or NULL */
    void (*release_carried)(mtn_particles *particles);
};

extern const mtn_container_type mtn_particles_type;

/* Wraps positions into the periodic box, and fails on every rank, naming the least id, if one is
 * not finite. Returns mtn_ok. Collective. */
bool mtn_particles_check_positions(mtn_particles *particles);

/* mtn_particles_update, but it may leave the ghosts' positions stale. Collective. */
void mtn_particles_settle(mtn_particles *particles);

/* Whether every rank's neighbour lists still serve the positions. Collective. */
bool mtn_particles_lists_hold(const mtn_particles *particles);

/* Counts one step with the work as it is, and says whether to share it out anew, as it always does
 * the first time. Whoever then does so calls the second, after the move. Both are collective. */
bool mtn_particles_rebalance_due(mtn_particles *particles);
void mtn_particles_rebalanced(mtn_particles *particles);

/* The same question, for a rank that is about to have `work` unless it is shared out anew. */
bool mtn_particles_rebalance_due_at(mtn_particles *particles, int64_t work);

/* Makes the particles those with these ids, on the ranks that list them. Any that exist keep their
 * fields, and the others get zeros. Collective. */
void mtn_particles_set_ids(mtn_particles *particles, int64_t count, const int64_t *ids,
                           int64_t next_id);

#endif
