/* The files that must not outlive the job: .part and .lock files, and names of shared memory.
 *
 * A launcher kills every rank as soon as one has died. So the ranks of a node keep one list, in
 * shared memory, and the first that has to die removes the files of all. */
#ifndef MTN_SIGNALS_TEMPORARIES_H
#define MTN_SIGNALS_TEMPORARIES_H

#include "runtime.h"
#include <stdatomic.h>

/* Starting takes zeroed memory of that size, which the node's ranks share, or NULL. There is no
 * list before it, or after stopping. */
size_t mtn_temporaries_size(int node_ranks);
void mtn_temporaries_start(void *memory, size_t size);
void mtn_temporaries_stop(void);

/* Returns what `create` returns, a descriptor or -1 with errno, and lists the file that it made. No
 * signal comes between the two. */
int mtn_temporary_create(const char *path, int (*create)(const char *path));

/* Comes after the file was removed or renamed. */
void mtn_temporary_forget(const char *path);

/* Lists rank 0's file on the other nodes too, until the job ends. Collective. */
void mtn_temporary_share(mtn_context *ctx, const char *path);

/* Removes the node's files, and lets no rank make another. Returns true for the first caller on the
 * node. Safe in a signal handler. */
bool mtn_temporaries_remove(void);

/* A place in the same memory for the signal that asks the node's run to stop, or NULL. */
atomic_int *mtn_node_stop_signal(void);

#endif
