/* Named memory that the ranks of a node share. */
#ifndef MTN_SEGMENT_H
#define MTN_SEGMENT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "an atomic with a lock works within one process only");

typedef struct {
    char text[64];
} mtn_segment_name;

mtn_segment_name mtn_segment_new_name(void);

/* Returns 0 or an errno. The maker calls shm_unlink once the others have mapped it. */
int mtn_segment_map(const mtn_segment_name *name, bool create, size_t offset, size_t size,
                    void **mapping);

#endif
