/* Keeps a node's list of temporary files, in a form that a signal handler can read. */
#include "temporaries.h"

#include "process.h"
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ENTRIES_A_NODE = 64, ENTRIES_A_RANK = 4, LONGEST_CREATION_MS = 1000, KILLED_WITHIN_S = 5 };

typedef struct {
    atomic_int process;     /* 0 if the entry is free */
    _Atomic uint64_t inode; /* set last; another job may come to use the name */
    char path[PATH_MAX];
} entry;

typedef struct {
    atomic_int closed, creating, stop_signal;
    entry entries[];
} list;

/* A handler can reach nothing but a global. The memory is never unmapped, for the same reason. */
static list *_Atomic node_list;
static int capacity;

size_t mtn_temporaries_size(int node_ranks) {
    return sizeof(list) + (size_t)(ENTRIES_A_NODE + ENTRIES_A_RANK * node_ranks) * sizeof(entry);
}

void mtn_temporaries_start(void *memory, size_t size) {
    capacity = (int)((size - sizeof(list)) / sizeof(entry));
    node_list = memory;
}

void mtn_temporaries_stop(void) {
    node_list = NULL;
}

static void add(list *files, const char *path, uint64_t inode) {
    for (entry *file = files->entries; file < files->entries + capacity; file++)
        if (atomic_compare_exchange_strong(&file->process, &(int){0}, getpid())) {
            snprintf(file->path, sizeof file->path, "%s", path);
            file->inode = inode;
            return;
        }
}

int mtn_temporary_create(const char *path, int (*create)(const char *path)) {
    list *files = node_list;
    if (!files)
        return create(path);
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &former);
    files->creating++;
    const bool closed = files->closed;
    const int descriptor = closed ? -1 : create(path), error = closed ? ECANCELED : errno;
    struct stat facts;
    if (descriptor >= 0 && fstat(descriptor, &facts) == 0)
        add(files, path, facts.st_ino);
    files->creating--;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    if (closed)
        sleep(KILLED_WITHIN_S); /* an error of ours would hide the real cause */
    errno = error;
    return descriptor;
}

void mtn_temporary_forget(const char *path) {
    list *files = node_list;
    const int process = getpid();
    for (int k = 0; files && k < capacity; k++) {
        entry *file = &files->entries[k];
        if (file->process == process && strcmp(file->path, path) == 0) {
            file->inode = 0;
            file->process = 0;
            return;
        }
    }
}

void mtn_temporary_share(mtn_context *ctx, const char *path) {
    struct {
        uint64_t inode;
        char path[PATH_MAX];
    } file = {0};
    struct stat facts;
    if (ctx->rank == 0 && mtn_ok(ctx) && lstat(path, &facts) == 0) {
        file.inode = facts.st_ino;
        snprintf(file.path, sizeof file.path, "%s", path);
    }
    if (mtn_broadcast_small(ctx, &file, sizeof file, 0) && node_list && ctx->rank > 0 &&
        ctx->node_rank == 0)
        add(node_list, file.path, file.inode);
}

bool mtn_temporaries_remove(void) {
    list *files = node_list;
    if (!files)
        return true;
    const bool first = !atomic_exchange(&files->closed, true);
    for (int waited = 0; files->creating > 0 && waited < LONGEST_CREATION_MS; waited++)
        poll(NULL, 0, 1);
    for (entry *file = files->entries; file < files->entries + capacity; file++) {
        const uint64_t inode = file->inode;
        struct stat facts;
        if (inode && lstat(file->path, &facts) == 0 && facts.st_ino == inode)
            unlink(file->path);
        file->inode = 0;
    }
    return first;
}

atomic_int *mtn_node_stop_signal(void) {
    list *files = node_list;
    return files ? &files->stop_signal : NULL;
}
