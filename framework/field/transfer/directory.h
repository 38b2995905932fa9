/* Finding the rank and the slot that own an id. All calls are collective. */
#ifndef MTN_DIRECTORY_H
#define MTN_DIRECTORY_H

#include "layout.h"
#include "sort_and_map.h"

/* The owners of the ids whose home is this rank: an array where they have few gaps, and otherwise a
 * hash table. It holds until the layout moves. */
typedef struct {
    const mtn_layout *layout;
    const char *whose; /* ends the message about an id that nobody owns */
    int64_t first, count;
    int64_t *dense; /* a place's code + 1 */
    mtn_id_map sparse;
} mtn_owners;

mtn_owners mtn_owners_open(const mtn_layout *layout, const char *whose);
void mtn_owners_close(mtn_owners *book);

/* Returns each id's slot on its owner, and the owners in *ranks. The caller frees both. */
int64_t *mtn_owners_find(mtn_owners *book, int64_t count, const int64_t *ids, int **ranks);

#endif
