/* Buffered input of lines, numbers and bytes from a file, with messages that say where a fault is.
 * All calls are local. The first fault latches MTN_BAD_INPUT and sets `failed`; from then on the
 * source acts as if it had ended, and numbers are zero. */
#ifndef MTN_TEXT_READER_H
#define MTN_TEXT_READER_H

#include "options/parse.h"
#include "runtime.h"
#include <zlib.h>

enum { MTN_LONGEST_LINE = 16384 }; /* that is read as text; a line of numbers has no limit */
enum { MTN_SOURCE_BUFFER = 1 << 17 };

typedef struct {
    int64_t offset, line;
} mtn_place;

typedef struct {
    mtn_context *ctx;
    const char *path;
    bool failed;
    bool silent; /* a fault sets `failed`, but latches nothing */
    bool binary; /* set by the reader, to have messages give a byte offset in place of a line */
    bool cr_ends_lines; /* and arrives in the buffer as LF */
    gzFile stream;
    int descriptor; /* of the stream, which owns it */
    int64_t size, line;
    int64_t end_offset; /* of `end` in the file */
    char *next, *end;   /* the unread part of the buffer, which a zero byte follows */
    char buffer[];
} mtn_source;

/* Unpacks gzip, skips a byte order mark, and decodes UTF-16 that has one. Refuses, with NULL, what
 * is missing, empty or not a regular file. Close the source with mtn_free. */
mtn_source *mtn_source_open(mtn_context *ctx, const char *path);

/* Latches "FILE:LINE: cause". */
void mtn_source_fail(mtn_source *source, const char *format, ...) MTN_PRINTF(2);

/* Latches that `what` should come next, and shows what does. */
void mtn_source_expected(mtn_source *source, const char *what);

mtn_place mtn_source_place(const mtn_source *source);
void mtn_source_seek(mtn_source *source, mtn_place place);
int64_t mtn_source_remaining(const mtn_source *source); /* bytes */

/* Skips blanks and line ends, and returns the next byte without taking it, or -1 at the end. */
int mtn_source_skip_space(mtn_source *source);

/* Takes `word`, in any letter case, if it comes next and a space or the end follows it. */
bool mtn_source_accept(mtn_source *source, const char *word);

/* Moves past the next occurrence of such a word, and says whether there was one. The word must not
 * start with a letter. */
bool mtn_source_skip_past(mtn_source *source, const char *word);

/* Copies the rest of the line without its outer blanks, and stops before the line end. */
void mtn_source_text(mtn_source *source, char text[MTN_LONGEST_LINE + 1]);

/* Takes the line end, and refuses anything but blanks before it. */
void mtn_source_end_line(mtn_source *source);

/* The next number on this line, whatever the locale. `what` is its name, such as "a node tag". A
 * real may be infinite or NaN. */
int64_t mtn_source_integer(mtn_source *source, const char *what);
double mtn_source_real(mtn_source *source, const char *what);

/* Says whether `size` bytes, at most MTN_LONGEST_LINE + 1, could be brought into the buffer. */
bool mtn_source_refill(mtn_source *source, int64_t size);

/* Takes `size` bytes, which are not aligned and last until the next call; NULL if they lack. */
static inline const char *mtn_source_bytes(mtn_source *source, int64_t size, const char *what) {
    if (source->end - source->next < size && !mtn_source_refill(source, size)) {
        source->next = source->end;
        mtn_source_expected(source, what);
        return NULL;
    }
    source->next += size;
    return source->next - size;
}

#endif
