/* Writes Matrix Market files in id order, a round of ids at a time, shared among all ranks. */
#include "fields/write.h"
#include "files/atomic_write.h"
#include "matrix/matrix.h"
#include <inttypes.h>
#include <muntin/files.h>
#include <stdio.h>
#include <string.h>

enum { ROUND_ROWS = 16384 }; /* that one rank prints in a round */
enum { LINE_ROOM = 72, LINE_GRAIN = 1024 };

/* One line of the file. Rows and columns count from 1, and a vector's terms have column 0. */
typedef struct {
    int64_t row, column;
    double value;
} term;

/* Returns the number of an owned slot's terms, and lists them in order unless `terms` is NULL. */
typedef int64_t term_lister(const void *source, int64_t slot, term *terms);

typedef struct {
    const mtn_layout *layout;
    int components;
    term_lister *list;
    const void *source;
} contents;

static int64_t list_matrix_terms(const void *source, int64_t slot, term *terms) {
    const mtn_matrix *matrix = source;
    const mtn_rows *rows = &matrix->rows;
    const int64_t *ids = matrix->nodes->ids;
    int64_t count = 0;
    for (int i = 0; i < rows->height; i++)
        for (int64_t entry = rows->offsets[slot]; entry < rows->offsets[slot + 1]; entry++)
            for (int j = 0; j < rows->width; j++) {
                const double value = mtn_block_line(rows, entry, i)[j];
                if (terms && value != 0)
                    terms[count] = (term){ids[slot] * rows->height + i + 1,
                                          ids[rows->columns[entry]] * rows->width + j + 1, value};
                count += value != 0;
            }
    return count;
}

static int64_t list_vector_terms(const void *source, int64_t slot, term *terms) {
    const mtn_field *vector = source;
    const int components = vector->entry.components;
    const double *values = (const double *)vector->data + slot * components;
    for (int k = 0; terms && k < components; k++)
        terms[k] = (term){mtn_layout_id(vector->layout, slot) * components + k + 1, 0, values[k]};
    return components;
}

typedef struct {
    const term *terms;
    const mtn_keyed *order;
    char *text; /* LINE_ROOM bytes for each line */
} printing;

static void print_lines(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    MTN_PLAIN_NUMBERS;
    const printing *job = user;
    for (int64_t line = first; line < end; line++) {
        const term *next = &job->terms[job->order[line].value];
        char *text = job->text + line * LINE_ROOM;
        if (next->column)
            snprintf(text, LINE_ROOM, "%" PRId64 " %" PRId64 " %.17g\n", next->row, next->column,
                     next->value);
        else
            snprintf(text, LINE_ROOM, "%.17g\n", next->value);
    }
}

/* A row's terms come from one rank, already in order, so a stable sort by row is enough. */
static void append_terms(mtn_staged *file, int64_t count, const term *terms) {
    mtn_context *ctx = file->ctx;
    MTN_SCRATCH mtn_keyed *order = mtn_order_by(ctx, count, sizeof *terms, terms, 0);
    printing job = {terms, order, mtn_alloc(ctx, count, LINE_ROOM)};
    if (!mtn_ok(ctx))
        return;
    mtn_parallel_for(ctx, count, LINE_GRAIN, print_lines, &job);
    size_t size = 0;
    for (int64_t line = 0; line < count; line++) {
        const size_t length = strlen(job.text + line * LINE_ROOM);
        memmove(job.text + size, job.text + line * LINE_ROOM, length);
        size += length;
    }
    mtn_staged_append(file, job.text, (int64_t)size);
    mtn_free(ctx, job.text);
}

/* Sends the terms of some owned slots, whose ids are among the `span` from `first`, to the ranks
 * that print them. */
static void write_round(mtn_staged *file, const contents *what, int64_t first, int64_t span,
                        int64_t slot_count, const mtn_keyed *slots) {
    mtn_context *ctx = file->ctx;
    int64_t count = 0, received = 0;
    for (int64_t i = 0; i < slot_count; i++)
        count += what->list(what->source, slots[i].value, NULL);
    term *terms = mtn_alloc(ctx, count, sizeof *terms);
    int *printers = mtn_alloc(ctx, count, sizeof *printers);
    if (!mtn_ok(ctx))
        return;
    for (int64_t i = 0, at = 0; i < slot_count; i++) {
        const int printer = mtn_block_of(span, ctx->ranks, (int64_t)slots[i].key - first);
        for (int64_t left = what->list(what->source, slots[i].value, terms + at); left > 0; left--)
            printers[at++] = printer;
    }
    MTN_SCRATCH term *mine = mtn_route(ctx, count, sizeof *terms, terms, printers, &received);
    mtn_free(ctx, printers);
    mtn_free(ctx, terms);
    append_terms(file, received, mine);
}

static void write_terms(mtn_staged *file, const contents *what) {
    const mtn_layout *layout = what->layout;
    mtn_context *ctx = layout->ctx;
    MTN_SCRATCH mtn_keyed *slots = mtn_alloc(ctx, layout->owned, sizeof *slots);
    if (!slots)
        return;
    mtn_keyed *next = slots;
    MTN_FOR_OWNED(layout, slot)
        *next++ = (mtn_keyed){mtn_layout_id(layout, slot), slot};
    mtn_sort_keyed(ctx, layout->owned, slots);
    const int64_t round = ctx->ranks * mtn_max(1, ROUND_ROWS / what->components / what->components);
    for (int64_t first = 0, done = 0; first < layout->total && mtn_ok(ctx); first += round) {
        const int64_t span = mtn_min(round, layout->total - first), start = done;
        while (done < layout->owned && (int64_t)slots[done].key < first + span)
            done++;
        write_round(file, what, first, span, done - start, slots + start);
    }
}

static void write_file(const char *call, const char *path, const char *header,
                       const contents *what) {
    mtn_context *ctx = what->layout->ctx;
    if (!mtn_check_file_name(ctx, call, path))
        return;
    mtn_check_suffix(ctx, path, "a Matrix Market file", ".mtx|.txt");
    if (what->layout->id_end != what->layout->total)
        mtn_fail(ctx, MTN_FAILED, "cannot write %s: the layout's ids have gaps", path);
    if (!mtn_ok(ctx))
        return;
    mtn_file_region_begin(ctx, "write Matrix Market");
    mtn_staged *file = mtn_stage(ctx, path);
    if (file) {
        mtn_staged_append(file, header, ctx->rank == 0 ? (int64_t)strlen(header) : 0);
        write_terms(file, what);
        mtn_staged_commit(file);
    }
    mtn_region_end(ctx);
}

void mtn_matrix_write(const char *path, mtn_matrix *matrix) {
    if (!mtn_matrix_usable(matrix, __func__))
        return;
    mtn_context *ctx = matrix->ctx;
    MTN_COLLECTIVE(ctx);
    const contents what = {matrix->nodes, matrix->rows.width, list_matrix_terms, matrix};
    const int64_t size = what.layout->total * what.components;
    int64_t count = 0;
    for (int64_t slot = 0; slot < what.layout->owned; slot++)
        count += list_matrix_terms(matrix, slot, NULL);
    MTN_SCRATCH char *header = mtn_format(
        ctx,
        "%%%%MatrixMarket matrix coordinate real general\n%" PRId64 " %" PRId64 " %" PRId64 "\n",
        size, size, mtn_all_sum(ctx, count));
    write_file(__func__, path, header, &what);
}

void mtn_field_write_column(const char *path, const mtn_field *vector) {
    mtn_field_note(vector, MTN_READ);
    if (!vector)
        return;
    mtn_context *ctx = vector->layout->ctx;
    MTN_COLLECTIVE(ctx);
    const contents what = {vector->layout, vector->entry.components, list_vector_terms, vector};
    const mtn_entry entry = {MTN_DOUBLE, what.components};
    if (!mtn_vector_fits(what.layout, entry, vector, __func__, "the vector"))
        return;
    MTN_SCRATCH char *header =
        mtn_format(ctx, "%%%%MatrixMarket matrix array real general\n%" PRId64 " 1\n",
                   what.layout->total * what.components);
    write_file(__func__, path, header, &what);
}
