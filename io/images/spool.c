/* Keeps stretches in a buffer, and appends a full buffer to a scratch file of the rank's own. Where
 * all ranks write through one host's cache, it goes straight to its places in the file instead. */
#include "spool.h"

#include "array.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER = 2 * MTN_PIECE };

typedef struct {
    mtn_stretch stretch; /* first, since entries are sorted by its start */
    int64_t position;    /* among all the bytes that this rank has added */
} entry;

struct mtn_spool {
    mtn_context *ctx;
    mtn_staged *file;
    mtn_stretch place;
    bool direct; /* a full buffer goes to the file itself */
    int scratch; /* negative until it is needed */
    pthread_mutex_t lock;
    char *buffer;
    int64_t room, buffered, spilled; /* bytes */
    entry *entries;
    int64_t count;
    bool sorted;
};

static void release(void *resource) {
    mtn_spool *spool = resource;
    if (spool->scratch >= 0)
        close(spool->scratch);
    pthread_mutex_destroy(&spool->lock);
}

mtn_spool *mtn_spool_create(mtn_staged *file, int64_t size) {
    if (!file)
        return NULL;
    const int64_t room = mtn_min(size, BUFFER);
    char *buffer = mtn_alloc(file->ctx, room, 1);
    mtn_spool *spool = mtn_alloc_resource(file->ctx, sizeof *spool, release);
    if (spool)
        *spool = (mtn_spool){.ctx = file->ctx,
                             .file = file,
                             .scratch = -1,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .buffer = buffer,
                             .room = room};
    return spool;
}

mtn_spool *mtn_spool_for_file(mtn_staged *file, mtn_stretch place) {
    mtn_spool *spool = mtn_spool_create(file, place.size);
    if (!spool)
        return NULL;
    spool->place = place;
    spool->direct = place.size > BUFFER && mtn_staged_share_cache(file);
    if (place.size > BUFFER && !spool->direct)
        mtn_try_room(spool->ctx, file->path, 2 * place.size); /* with the scratch files */
    return spool;
}

static void write_buffer_in_place(mtn_spool *spool) {
    const mtn_scattered buffered = mtn_spool_contents(spool);
    mtn_scattered_write_in_place(spool->file, spool->place, buffered, 0, buffered.count);
    spool->count = spool->buffered = 0;
}

/* The file loses its name at once, and so ends with this process. */
static void open_scratch(mtn_spool *spool) {
    char name[PATH_MAX + 8];
    snprintf(name, sizeof name, "%s.XXXXXX", spool->file->aside);
    spool->scratch = mkostemp(name, O_CLOEXEC);
    if (spool->scratch < 0 || unlink(name) != 0)
        mtn_staged_fail(spool->file, strerror(errno));
}

static void spill_buffer(mtn_spool *spool) {
    if (spool->scratch < 0)
        open_scratch(spool);
    mtn_write_bytes(spool->file, spool->scratch, spool->spilled, spool->buffer, spool->buffered);
    spool->spilled += spool->buffered;
    spool->buffered = 0;
}

/* An entry lies wholly in the buffer or wholly in the scratch file. */
static void note_entry(mtn_spool *spool, mtn_stretch stretch) {
    const int64_t count = spool->count;
    mtn_stretch *last = spool->buffered > 0 ? &spool->entries[count - 1].stretch : NULL;
    if (last && last->at + last->size == stretch.at) {
        last->size += stretch.size;
        return;
    }
    spool->entries = mtn_grow(spool->ctx, spool->entries, count + 1, sizeof(entry));
    if (spool->entries)
        spool->entries[spool->count++] = (entry){stretch, spool->spilled + spool->buffered};
    spool->sorted = false;
}

void mtn_spool_add(mtn_spool *spool, int64_t at, const void *bytes, int64_t size) {
    if (!spool)
        return;
    pthread_mutex_lock(&spool->lock);
    for (int64_t done = 0; done < size && mtn_ok(spool->ctx);) {
        if (spool->buffered == spool->room)
            (spool->direct ? write_buffer_in_place : spill_buffer)(spool);
        const int64_t part = mtn_min(size - done, spool->room - spool->buffered);
        note_entry(spool, (mtn_stretch){at + done, part});
        memcpy(spool->buffer + spool->buffered, (const char *)bytes + done, (size_t)part);
        spool->buffered += part;
        done += part;
    }
    pthread_mutex_unlock(&spool->lock);
}

static mtn_stretch stretch_of(const void *subject, int64_t index) {
    return ((const mtn_spool *)subject)->entries[index].stretch;
}

static void read_entry(const void *subject, int64_t index, mtn_stretch part, void *into) {
    const mtn_spool *spool = subject;
    const int64_t position = spool->entries[index].position + part.at;
    if (position >= spool->spilled)
        memcpy(into, spool->buffer + (position - spool->spilled), (size_t)part.size);
    else if (pread(spool->scratch, into, (size_t)part.size, position) != part.size)
        mtn_staged_fail(spool->file, "its scratch file cannot be read back");
}

mtn_scattered mtn_spool_contents(mtn_spool *spool) {
    if (!spool || !mtn_ok(spool->ctx))
        return (mtn_scattered){0};
    if (!spool->sorted && spool->count > 0)
        qsort(spool->entries, (size_t)spool->count, sizeof(entry), mtn_compare_int64s);
    spool->sorted = true;
    return (mtn_scattered){spool->count, stretch_of, read_entry, spool};
}

void mtn_spool_write(mtn_spool *spool) {
    if (spool && spool->direct)
        write_buffer_in_place(spool);
    else if (spool)
        mtn_scattered_write(spool->file, spool->place, mtn_spool_contents(spool));
    mtn_spool_destroy(spool);
}

mtn_staged *mtn_spool_file(const mtn_spool *spool) {
    return spool ? spool->file : NULL;
}

void mtn_spool_destroy(mtn_spool *spool) {
    if (!spool)
        return;
    mtn_free(spool->ctx, spool->entries);
    mtn_free(spool->ctx, spool->buffer);
    mtn_free(spool->ctx, spool);
}
