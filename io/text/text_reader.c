/* Reads a file through one buffer, as lines, numbers or bytes. zlib unpacks it. The buffer is our
 * own so that numbers are read in place, and so that a reader can seek and still know its line. */
#include "text_reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static bool ends_word(const mtn_source *source, const char *at) {
    return is_blank(*at) || *at == '\n' || at == source->end;
}

static void empty_buffer(mtn_source *source, int64_t offset) {
    source->next = source->end = source->buffer;
    source->end_offset = offset;
    *source->end = '\0';
}

void mtn_source_fail(mtn_source *source, const char *format, ...) {
    source->failed |= source->silent;
    if (source->failed)
        return;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const mtn_place place = mtn_source_place(source);
    mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s%" PRId64 ": %s", source->path,
             source->binary ? " byte " : "", source->binary ? place.offset : place.line, cause);
    source->failed = true;
    empty_buffer(source, source->size);
}

bool mtn_source_refill(mtn_source *source, int64_t size) {
    if (source->end_offset < source->size) {
        const int64_t kept = source->end - source->next;
        memmove(source->buffer, source->next, (size_t)kept);
        source->next = source->buffer;
        source->end = source->buffer + kept;
    }
    while (source->end - source->next < size && source->end_offset < source->size) {
        const int64_t room = source->buffer + MTN_SOURCE_BUFFER - source->end;
        gzseek(source->stream, source->end_offset, SEEK_SET);
        const int got = gzread(source->stream, source->end,
                               (unsigned)mtn_min(room, source->size - source->end_offset));
        if (got > 0) {
            for (int k = 0; source->cr_ends_lines && k < got; k++)
                if (source->end[k] == '\r')
                    source->end[k] = '\n';
            source->end += got;
            source->end_offset += got;
        } else {
            mtn_source_fail(source, "cannot read on: %s",
                            got ? gzerror(source->stream, NULL) : "the file has shrunk");
        }
    }
    *source->end = '\0';
    return source->end - source->next >= size;
}

static inline bool look_ahead(mtn_source *source, int64_t size) {
    return source->end - source->next >= size || mtn_source_refill(source, size);
}

mtn_place mtn_source_place(const mtn_source *source) {
    return (mtn_place){source->end_offset - (source->end - source->next), source->line};
}

void mtn_source_seek(mtn_source *source, mtn_place place) {
    if (source->failed)
        return;
    const int64_t offset = mtn_min(place.offset, source->size);
    const int64_t behind_end = source->end_offset - offset;
    if (behind_end >= 0 && behind_end <= source->end - source->buffer)
        source->next = source->end - behind_end;
    else
        empty_buffer(source, offset);
    source->line = place.line;
}

int64_t mtn_source_remaining(const mtn_source *source) {
    return source->size - mtn_source_place(source).offset;
}

/* Leaves a whole number, if one follows, in the buffer. */
static inline void skip_blanks(mtn_source *source) {
    for (;; source->next++) {
        look_ahead(source, MTN_LONGEST_NUMBER + 1);
        if (!is_blank(*source->next))
            return;
    }
}

int mtn_source_skip_space(mtn_source *source) {
    for (skip_blanks(source); *source->next == '\n'; skip_blanks(source)) {
        source->next++;
        source->line++;
    }
    return source->next < source->end ? (unsigned char)*source->next : -1;
}

void mtn_source_expected(mtn_source *source, const char *what) {
    skip_blanks(source);
    int64_t length = 0;
    while (length <= MTN_LONGEST_QUOTE && !ends_word(source, source->next + length))
        length++;
    const mtn_quotation found = mtn_quote_bytes(source->next, (size_t)length);
    if (mtn_source_remaining(source) == 0)
        mtn_source_fail(source, "expected %s, but the file ends; it seems truncated", what);
    else if (length == 0)
        mtn_source_fail(source, "expected %s, but the line ends", what);
    else
        mtn_source_fail(source, "expected %s, but found \"%s\"%s", what, found.text,
                        length == mtn_source_remaining(source)
                            ? " where the file ends; it seems truncated"
                            : mtn_comma_advice(found.text));
}

bool mtn_source_accept(mtn_source *source, const char *word) {
    MTN_PLAIN_NUMBERS; /* and plain letters: in Turkish, I is not the capital of i */
    const size_t length = strlen(word);
    look_ahead(source, (int64_t)length + 1);
    if (strncasecmp(source->next, word, length) != 0 || !ends_word(source, source->next + length))
        return false;
    source->next += length;
    return true;
}

bool mtn_source_skip_past(mtn_source *source, const char *word) {
    while (look_ahead(source, 1)) {
        char *found = memchr(source->next, word[0], (size_t)(source->end - source->next));
        char *stop = found ? found : source->end;
        if (!source->binary)
            for (const char *at = source->next; at < stop; at++)
                source->line += *at == '\n';
        source->next = stop;
        if (found && mtn_source_accept(source, word))
            return true;
        if (found && !source->failed)
            source->next++;
    }
    return false;
}

void mtn_source_text(mtn_source *source, char text[MTN_LONGEST_LINE + 1]) {
    skip_blanks(source);
    look_ahead(source, MTN_LONGEST_LINE + 1);
    int64_t length = 0;
    while (source->next + length < source->end && source->next[length] != '\n')
        length++;
    if (length > MTN_LONGEST_LINE) {
        mtn_source_fail(source, "the line is longer than %d bytes", MTN_LONGEST_LINE);
        length = 0;
    }
    while (length > 0 && is_blank(source->next[length - 1]))
        length--;
    memcpy(text, source->next, (size_t)length);
    text[length] = '\0';
    source->next += length;
}

void mtn_source_end_line(mtn_source *source) {
    skip_blanks(source);
    if (*source->next == '\n') {
        source->next++;
        source->line++;
    } else if (source->next < source->end) {
        mtn_source_expected(source, "the end of the line");
    }
}

static inline bool take_number(mtn_source *source, const char *end, const char *what) {
    if (!end || end - source->next > MTN_LONGEST_NUMBER || !ends_word(source, end)) {
        mtn_source_expected(source, what);
        return false;
    }
    source->next += end - source->next;
    return true;
}

int64_t mtn_source_integer(mtn_source *source, const char *what) {
    int64_t value = 0;
    skip_blanks(source);
    return take_number(source, mtn_scan_int(source->next, MTN_PRINTED, &value), what) ? value : 0;
}

double mtn_source_real(mtn_source *source, const char *what) {
    double value = 0;
    skip_blanks(source);
    return take_number(source, mtn_scan_real(source->next, MTN_PRINTED, &value), what) ? value : 0;
}
