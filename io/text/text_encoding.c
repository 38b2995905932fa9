/* Opens a source, and brings the forms in which text is saved to UTF-8 with LF or CRLF. */
#include "text_reader.h"

#include "files/overwrite_guard.h"
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_UTF16 = 256 << 20 };

static bool starts_with(mtn_source *source, const char *bytes) {
    const size_t size = strlen(bytes);
    return mtn_source_refill(source, (int64_t)size) && !memcmp(source->next, bytes, size);
}

static void release(void *resource) {
    const mtn_source *source = resource;
    gzclose(source->stream);
}

static void restart(mtn_source *source) {
    source->next = source->end = source->buffer;
    source->end_offset = 0;
}

/* Readers check counts against the size, and a packed file tells that only by being unpacked. */
static const char *attach(mtn_source *source, int descriptor, int64_t size) {
    gzclose(source->stream);
    source->stream = gzdopen(source->descriptor = descriptor, "rb");
    restart(source);
    if (!source->stream) {
        close(descriptor);
        return "cannot be opened: out of memory";
    }
    gzseek(source->stream, gzdirect(source->stream) ? size : INT64_MAX, SEEK_SET);
    gzgetc(source->stream);
    source->size = gztell(source->stream);
    int fault;
    gzerror(source->stream, &fault);
    return fault == Z_OK ? NULL : "is damaged or cut short; copy it again";
}

/* Returns the size of the copy, or -1. */
static int64_t copy_as_utf8(mtn_source *source, iconv_t decoder, int copy) {
    int64_t size = 0;
    while (mtn_source_remaining(source) > 0) {
        char text[1 << 14], *end = text;
        mtn_source_refill(source, 4); /* the longest character */
        size_t left = (size_t)(source->end - source->next), room = sizeof text;
        const char *before = source->next;
        iconv(decoder, &source->next, &left, &end, &room);
        if (source->next == before || write(copy, text, sizeof text - room) != end - text)
            return -1;
        size += end - text;
    }
    return size;
}

/* Readers seek, so the decoded text takes the file's place. */
static const char *decode_utf16(mtn_source *source) {
    if (source->size > LARGEST_UTF16)
        return "is UTF-16 text of more than 256 MB; save it as UTF-8";
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return "is UTF-16 text, which this system cannot decode; save it as UTF-8";
    const int copy = memfd_create("text", MFD_CLOEXEC);
    const int64_t size = copy_as_utf8(source, decoder, copy);
    iconv_close(decoder);
    lseek(copy, 0, SEEK_SET);
    const char *fault = attach(source, copy, mtn_max(size, 0));
    return size < 0 ? "cannot be decoded as UTF-16 text; save it as UTF-8" : fault;
}

/* A binary format has a zero byte or an LF before any CR alone. */
static bool first_line_ends_with_cr(const char *text) {
    text += strcspn(text, "\r\n");
    return *text == '\r' && text[strspn(text, "\r")] != '\n';
}

/* Returns what is wrong with the file, or NULL. */
static const char *open_file(mtn_source *source) {
    struct stat status;
    mtn_refresh_folder(source->path);
    if (stat(source->path, &status) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? "is a directory, not a file"
                                       : "is a pipe or a device; save its data as a file first";
    const int descriptor = open(source->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return mtn_format(source->ctx, "cannot be opened: %s", strerror(errno));
    const char *fault = attach(source, descriptor, status.st_size);
    if (!fault && (starts_with(source, "\xff\xfe") || starts_with(source, "\xfe\xff")))
        fault = decode_utf16(source);
    if (fault)
        return fault;
    mtn_source_refill(source, 1);
    source->cr_ends_lines = first_line_ends_with_cr(source->next);
    if (source->cr_ends_lines)
        restart(source);
    while (starts_with(source, "\xef\xbb\xbf"))
        source->next += 3;
    return mtn_source_remaining(source) ? NULL : "is empty";
}

mtn_source *mtn_source_open(mtn_context *ctx, const char *path) {
    mtn_source *source = mtn_alloc_resource(ctx, sizeof *source + MTN_SOURCE_BUFFER + 1, release);
    if (!source)
        return NULL;
    source->ctx = ctx;
    source->path = path;
    source->line = 1;
    const char *fault = open_file(source);
    if (fault)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: %s", path, fault);
    if (mtn_ok(ctx))
        return source;
    mtn_free(ctx, source);
    return NULL;
}
