/* Makes and maps POSIX shared memory. */
#include "segment.h"

#include "runtime.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

mtn_segment_name mtn_segment_new_name(void) {
    mtn_segment_name name = {0};
    snprintf(name.text, sizeof name.text, "/muntin-%ld-%.9f", (long)getpid(), mtn_clock());
    return name;
}

/* Reserving the pages now turns a later bus error into a result. */
int mtn_segment_map(const mtn_segment_name *name, bool create, size_t offset, size_t size,
                    void **mapping) {
    const int file = shm_open(name->text, create ? O_RDWR | O_CREAT | O_EXCL : O_RDWR, 0600);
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
