/* A disk for .part files that cannot reserve room, and so is found full only by writing.
 *
 * With DISK_ROOM, each process can write that many bytes. With DISK_FLUSH_FAILS, flushing fails on
 * the rank of that number, or for any folder if it is "folder". */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_on_the_disk(int descriptor) {
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, ".part");
}

static int fail_with(int cause) {
    errno = cause;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t at) {
    static _Atomic size_t used;
    const char *room = getenv("DISK_ROOM");
    if (room && is_on_the_disk(descriptor) &&
        atomic_fetch_add(&used, size) + size > strtoull(room, NULL, 10))
        return fail_with(ENOSPC);
    return syscall(SYS_pwrite64, descriptor, bytes, size, at);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off64_t at) {
    return pwrite(descriptor, bytes, size, at);
}

int fallocate(int descriptor, int mode, off_t at, off_t size) {
    return is_on_the_disk(descriptor) ? fail_with(EOPNOTSUPP)
                                      : (int)syscall(SYS_fallocate, descriptor, mode, at, size);
}

int fsync(int descriptor) {
    const char *failing = getenv("DISK_FLUSH_FAILS"), *rank = getenv("PMI_RANK");
    rank = rank ? rank : getenv("OMPI_COMM_WORLD_RANK");
    struct stat facts;
    const bool folder = fstat(descriptor, &facts) == 0 && S_ISDIR(facts.st_mode);
    if (failing && strcmp(failing, folder ? "folder" : rank ? rank : "0") == 0)
        return fail_with(ENOSPC);
    return (int)syscall(SYS_fsync, descriptor);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
