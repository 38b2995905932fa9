/* Makes and maps POSIX shared memory. */
#include "shared_memory.h"

#include "process.h"
#include "signals/temporaries.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

mtn_segment_name mtn_segment_new_name(void) {
    mtn_segment_name name = {0};
    snprintf(name.text, sizeof name.text, "/muntin-%ld-%.9f", (long)getpid(), mtn_clock());
    return name;
}

typedef struct {
    char text[sizeof "/dev/shm" + sizeof(mtn_segment_name)];
} segment_path;

static segment_path path_of(const mtn_segment_name *name) {
    segment_path path;
    snprintf(path.text, sizeof path.text, "/dev/shm%s", name->text);
    return path;
}

static int create_segment(const char *path) {
    return shm_open(strrchr(path, '/'), O_RDWR | O_CREAT | O_EXCL, 0600);
}

/* Reserving the pages now turns a later bus error into a result. */
int mtn_segment_map(const mtn_segment_name *name, bool create, size_t offset, size_t size,
                    void **mapping) {
    const int file = create ? mtn_temporary_create(path_of(name).text, create_segment)
                            : shm_open(name->text, O_RDWR, 0);
    if (file < 0)
        return errno;
    int error = create ? posix_fallocate(file, 0, (off_t)size) : 0;
    void *pages = error ? MAP_FAILED
                        : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file,
                               (off_t)offset);
    if (pages != MAP_FAILED)
        *mapping = pages;
    else if (!error)
        error = errno;
    close(file);
    return error;
}

void mtn_segment_unlink(const mtn_segment_name *name) {
    shm_unlink(name->text);
    mtn_temporary_forget(path_of(name).text);
}

static void *share_with_node(mtn_job *job, size_t size) {
    const mtn_context *ctx = &job->world;
    const bool first = ctx->node_rank == 0;
    const mtn_segment_name made = mtn_segment_new_name();
    void *pages = NULL;
    mtn_segment_name name = {""};
    if (first && mtn_segment_map(&made, true, 0, size, &pages) == 0)
        name = made;
    MPI_Request request;
    MPI_Ibcast(&name, sizeof name, MPI_BYTE, 0, ctx->node, &request);
    mtn_wait_regardless(job, 1, &request);
    if (!first && name.text[0])
        mtn_segment_map(&name, false, 0, size, &pages);
    MPI_Ibarrier(ctx->node, &request);
    mtn_wait_regardless(job, 1, &request);
    if (first)
        mtn_segment_unlink(&made);
    return pages;
}

void *mtn_segment_of_node(mtn_job *job, size_t size, bool own_will_do) {
    void *pages = job->world.node_ranks > 1 ? share_with_node(job, size) : NULL;
    if (!pages && (own_will_do || job->world.node_ranks == 1))
        pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}
