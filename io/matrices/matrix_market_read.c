/* Parses Matrix Market files (Boisvert, Pozo and Remington, NISTIR 5935). */
#include "dense_file.h"

#include <math.h>
#include <string.h>

typedef enum { REAL, INTEGER, PATTERN } market_field;
typedef enum { GENERAL, SYMMETRIC, SKEW } market_symmetry;

typedef struct {
    bool is_array;
    market_field field;
    market_symmetry symmetry;
    int64_t entries, taken; /* lines of data */
    int64_t row, column;    /* of an array's next value */
} market;

static void skip_to_line_end(mtn_source *source) {
    while (mtn_source_remaining(source) > 0 && *source->next != '\n')
        if (source->next < source->end)
            source->next++;
        else
            mtn_source_refill(source, 1);
}

/* Says whether anything follows. */
static bool skip_comments(mtn_source *source) {
    int next;
    while ((next = mtn_source_skip_space(source)) == '%')
        skip_to_line_end(source);
    return next >= 0;
}

static void end_line(mtn_source *source, const char *expected) {
    const int64_t line = source->line;
    if (skip_comments(source) && source->line == line)
        mtn_source_expected(source, expected);
}

static bool find_banner(mtn_source *source) {
    static const char banner[] = "%%MatrixMarket";
    while (mtn_source_skip_space(source) == '%') {
        if (mtn_source_accept(source, banner) || mtn_source_accept(source, banner + 1))
            return true;
        if (strncmp(source->next, banner, sizeof banner - 1) == 0)
            break;
        skip_to_line_end(source);
    }
    mtn_source_expected(source, "a Matrix Market header (%%MatrixMarket matrix coordinate real "
                                "general)");
    return false;
}

/* The position of the banner's next word among the choices. */
static int choose(mtn_source *source, char **rest, const char *what, const char *choices) {
    const char *word = strtok_r(*rest, " \t", rest);
    const int position = word ? mtn_find_word(word, choices) : -1;
    if (word && mtn_same_word(word, "complex"))
        mtn_source_fail(source, "the matrix is complex, and only real ones can be read");
    else if (position < 0 && word)
        mtn_source_fail(source, "the header's %s cannot be \"%.32s\"; %s", what, word,
                        mtn_suggest_word(word, choices).text);
    else if (position < 0)
        mtn_source_fail(source, "the header lacks its %s; %s", what,
                        mtn_suggest_word("", choices).text);
    return position < 0 ? 0 : position;
}

static void read_banner(mtn_source *source, market *form) {
    static const market_field fields[] = {REAL, INTEGER, PATTERN, REAL, INTEGER};
    static const market_symmetry symmetries[] = {GENERAL, SYMMETRIC, SKEW, SYMMETRIC};
    char text[MTN_LONGEST_LINE + 1], *rest = text;
    mtn_source_text(source, text);
    choose(source, &rest, "object", "matrix");
    form->is_array = choose(source, &rest, "format", "coordinate|array");
    form->field =
        fields[choose(source, &rest, "field", "real|integer|pattern|double|unsigned-integer")];
    form->symmetry =
        symmetries[choose(source, &rest, "symmetry", "general|symmetric|skew-symmetric|hermitian")];
    if (form->field == PATTERN && (form->is_array || form->symmetry == SKEW))
        mtn_source_fail(source, "a pattern cannot be %s",
                        form->is_array ? "an array" : "skew-symmetric");
}

/* Of an array's column: a symmetric one stores only its lower triangle. */
static int64_t first_row(const market *form, int64_t column) {
    return form->symmetry == GENERAL ? 0 : column + (form->symmetry == SKEW);
}

static void read_sizes(mtn_dense_file *file, market *form) {
    mtn_source *source = file->source;
    skip_comments(source);
    const long long rows = file->rows = mtn_source_integer(source, "the number of rows");
    const long long columns = file->columns = mtn_source_integer(source, "the number of columns");
    const double side = (double)rows - (form->symmetry == SKEW);
    const double entries = !form->is_array
                               ? (double)mtn_source_integer(source, "the number of entries")
                           : form->symmetry == GENERAL ? side * (double)columns
                                                       : side * (side + 1) / 2;
    const int shortest_line = form->is_array ? 2 : form->field == PATTERN ? 4 : 6;
    if (rows < 1 || columns < 1 || entries < 0)
        mtn_source_fail(source, "a matrix cannot be %lld x %lld with %.0f entries", rows, columns,
                        entries);
    else if (form->symmetry != GENERAL && rows != columns)
        mtn_source_fail(source, "a matrix with a symmetry must be square, not %lld x %lld", rows,
                        columns);
    else if (entries * shortest_line > (double)mtn_source_remaining(source))
        mtn_source_fail(source,
                        "the header claims %.0f entries, but only %lld bytes follow; the file "
                        "seems truncated",
                        entries, (long long)mtn_source_remaining(source));
    else
        form->entries = (int64_t)entries;
    form->row = first_row(form, 0);
    end_line(source, form->is_array ? "only rows and columns, since the header says array"
                                    : "the end of the line of sizes");
}

static int64_t read_index(mtn_source *source, const char *what, int64_t size) {
    const int64_t index = mtn_source_integer(source, what);
    if (index < 1 || index > size)
        mtn_source_fail(source, "%s must be from 1 to %lld, not %lld%s", what, (long long)size,
                        (long long)index, index == 0 ? "; Matrix Market counts from 1" : "");
    return index - 1;
}

static mtn_market_entry read_entry(const mtn_dense_file *file, market *form) {
    mtn_source *source = file->source;
    mtn_market_entry entry = {form->row, form->column, 1, source->line};
    if (!form->is_array) {
        entry.row = read_index(source, "a row number", file->rows);
        entry.column = read_index(source, "a column number", file->columns);
    } else if (++form->row == file->rows) {
        form->row = first_row(form, ++form->column);
    }
    if (form->field != PATTERN)
        entry.value = mtn_source_real(source, "a value such as -1.5e3");

    const char *fault = NULL;
    if (!isfinite(entry.value))
        fault = "is not finite";
    else if (form->field == INTEGER && entry.value != floor(entry.value))
        fault = "is a fraction, but the header says integer";
    else if (form->symmetry == SKEW && entry.row == entry.column && entry.value != 0)
        fault = "must be 0, since the header says skew-symmetric";
    if (fault)
        mtn_source_fail(source, "the entry at row %lld, column %lld %s", (long long)entry.row + 1,
                        (long long)entry.column + 1, fault);
    end_line(source, form->is_array           ? "one value a line, column after column"
                     : form->field == PATTERN ? "no value, since the header says pattern"
                                              : "the end of the line");
    return entry;
}

static int64_t read_entries(mtn_dense_file *file, int64_t room, mtn_market_entry *entries) {
    market *form = file->format;
    mtn_source *source = file->source;
    int64_t count = 0;
    for (; count + 2 <= room && form->taken < form->entries && mtn_source_remaining(source) > 0;
         form->taken++) {
        const mtn_market_entry entry = entries[count++] = read_entry(file, form);
        if (form->symmetry != GENERAL && entry.row != entry.column)
            entries[count++] = (mtn_market_entry){
                entry.column, entry.row, form->symmetry == SKEW ? -entry.value : entry.value,
                -entry.line};
    }
    const bool ended = mtn_source_remaining(source) == 0;
    if (ended && form->taken < form->entries)
        mtn_source_fail(source, "the file ends after %lld of its %lld entries; it seems truncated",
                        (long long)form->taken, (long long)form->entries);
    else if (!ended && form->taken == form->entries)
        mtn_source_fail(source, "the file goes on after the %lld entries that its header calls for",
                        (long long)form->entries);
    return source->failed ? 0 : count;
}

void mtn_market_open(mtn_dense_file *file) {
    market *form = file->format = mtn_alloc(file->ctx, 1, sizeof *form);
    if (!form || !find_banner(file->source))
        return;
    read_banner(file->source, form);
    read_sizes(file, form);
    file->mirrored = form->symmetry != GENERAL;
    file->read_entries = read_entries;
}
