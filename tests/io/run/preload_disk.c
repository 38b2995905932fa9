/* A disk for .part files that cannot reserve room, and so is found full only by writing.
 *
 * With DISK_ROOM, each process can write that many bytes. With DISK_FLUSH_FAILS, flushing fails on
 * the rank of that number, or for any folder if it is "folder". With DISK_LOG, each read and write
 * of any file adds a line to that one: "read" or "write", the rank, offset, size and path. */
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

typedef struct {
    char text[PATH_MAX];
} file_path;

static file_path path_of(int descriptor) {
    char link[64];
    file_path path = {""};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path.text, sizeof path.text - 1) > 0 ? path : (file_path){""};
}

static bool is_on_the_disk(int descriptor) {
    return strstr(path_of(descriptor).text, ".part");
}

static const char *own_rank(void) {
    const char *rank = getenv(getenv("PMI_RANK") ? "PMI_RANK" : "OMPI_COMM_WORLD_RANK");
    return rank ? rank : "0";
}

static void log_access(const char *kind, int descriptor, size_t size, off_t at) {
    const char *name = getenv("DISK_LOG");
    const int log = name ? open(name, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    if (log < 0)
        return;
    dprintf(log, "%s %s %lld %zu %s\n", kind, own_rank(), (long long)at, size,
            path_of(descriptor).text);
    close(log);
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
    log_access("write", descriptor, size, at);
    return syscall(SYS_pwrite64, descriptor, bytes, size, at);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off64_t at) {
    return pwrite(descriptor, bytes, size, at);
}

ssize_t pread(int descriptor, void *bytes, size_t size, off_t at) {
    log_access("read", descriptor, size, at);
    return syscall(SYS_pread64, descriptor, bytes, size, at);
}

ssize_t pread64(int descriptor, void *bytes, size_t size, off64_t at) {
    return pread(descriptor, bytes, size, at);
}

int fallocate(int descriptor, int mode, off_t at, off_t size) {
    return is_on_the_disk(descriptor) ? fail_with(EOPNOTSUPP)
                                      : (int)syscall(SYS_fallocate, descriptor, mode, at, size);
}

int fsync(int descriptor) {
    const char *failing = getenv("DISK_FLUSH_FAILS");
    struct stat facts;
    const bool folder = fstat(descriptor, &facts) == 0 && S_ISDIR(facts.st_mode);
    if (failing && strcmp(failing, folder ? "folder" : own_rank()) == 0)
        return fail_with(ENOSPC);
    return (int)syscall(SYS_fsync, descriptor);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
