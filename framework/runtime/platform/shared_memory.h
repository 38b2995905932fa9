/* Named memory that the ranks of a node share. */
#ifndef MTN_PLATFORM_SHARED_MEMORY_H
#define MTN_PLATFORM_SHARED_MEMORY_H

#include "runtime.h"
#include <stdatomic.h>

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "an atomic with a lock works within one process only");

typedef struct {
    char text[64];
} mtn_segment_name;

mtn_segment_name mtn_segment_new_name(void);

/* Returns 0 or an errno. The maker unlinks the name once the others have mapped it. */
int mtn_segment_map(const mtn_segment_name *name, bool create, size_t offset, size_t size,
                    void **mapping);
void mtn_segment_unlink(const mtn_segment_name *name);

/* Zeroed memory for all the job's ranks on this node, to be unmapped with munmap. Where it cannot
 * be shared it is NULL, or this rank's own if that will do. Collective, even after an error. */
void *mtn_segment_of_node(mtn_job *job, size_t size, bool own_will_do);

#endif
