/* Reads a file through one buffer, as lines, numbers or bytes. */
#include "source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { LONGEST_NUMBER = 400, LONGEST_QUOTE = 32, MOST_DIGITS = 19 };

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
        const ssize_t got =
            pread(source->descriptor, source->end,
                  (size_t)mtn_min(room, source->size - source->end_offset), source->end_offset);
        if (got > 0) {
            for (ssize_t k = 0; source->cr_ends_lines && k < got; k++)
                if (source->end[k] == '\r')
                    source->end[k] = '\n';
            source->end += got;
            source->end_offset += got;
        } else if (got == 0 || errno != EINTR) {
            mtn_source_fail(source, "cannot read on: %s",
                            got ? strerror(errno) : "the file has shrunk");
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
        look_ahead(source, LONGEST_NUMBER + 1);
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
    char found[LONGEST_QUOTE + 1] = "";
    skip_blanks(source);
    const char *at = source->next;
    for (int i = 0; i < LONGEST_QUOTE && !ends_word(source, at); i++, at++)
        found[i] = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    const size_t text = source->binary ? 0 : (size_t)(at - source->next);
    if (memmem(source->next, text, "\xc2\xa0", 2))
        mtn_source_fail(source, "the line has a no-break space; make it an ordinary one");
    else if (memmem(source->next, text, "\x1b[", 2))
        mtn_source_fail(source, "the line has a terminal's colour codes; remove them");
    else if (text && strchr(found, ',') && !found[strspn(found, "0123456789+-.,eE")])
        mtn_source_fail(source,
                        "expected %s, but found \"%s\"; write decimals with a point, thousands "
                        "with no mark, and spaces between numbers",
                        what, found);
    else if (at - source->next == mtn_source_remaining(source))
        mtn_source_fail(source, "expected %s, but the file ends; it seems truncated", what);
    else if (at == source->next)
        mtn_source_fail(source, "expected %s, but the line ends", what);
    else
        mtn_source_fail(source, "expected %s, but found \"%s%s\"", what, found,
                        ends_word(source, at) ? "" : "...");
}

bool mtn_source_accept(mtn_source *source, const char *word) {
    const size_t length = strlen(word);
    look_ahead(source, (int64_t)length + 1);
    if (strncasecmp_l(source->next, word, length, source->plain_locale) != 0 ||
        !ends_word(source, source->next + length))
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

int64_t mtn_source_integer(mtn_source *source, const char *what) {
    skip_blanks(source);
    const bool negative = *source->next == '-';
    char *const first = source->next + (negative || *source->next == '+');
    char *at = first;
    uint64_t value = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        value = 10 * value + (uint64_t)(*at - '0');
    if (at == first || at - first > MOST_DIGITS || value > INT64_MAX || !ends_word(source, at)) {
        mtn_source_expected(source, what);
        return 0;
    }
    source->next = at;
    return negative ? -(int64_t)value : (int64_t)value;
}

double mtn_source_real(mtn_source *source, const char *what) {
    skip_blanks(source);
    char *at = source->next;
    /* strtod would skip a line end. */
    double value = *at > ' ' ? strtod_l(source->next, &at, source->plain_locale) : 0;
    if (at > source->next && (*at == 'D' || *at == 'd')) { /* Fortran's exponent */
        char *const exponent = at, letter = *at;
        *exponent = 'e';
        value = strtod_l(source->next, &at, source->plain_locale);
        *exponent = letter;
    }
    if (at == source->next || at - source->next > LONGEST_NUMBER || !ends_word(source, at)) {
        mtn_source_expected(source, what);
        return 0;
    }
    source->next = at;
    return value;
}
