/* Opens a matrix's file by what it holds, and brings its entries to their owners. */
#include "dense_file.h"

#include "dense.h"
#include "files/atomic_write.h"
#include "text/formats.h"
#include <errno.h>
#include <math.h>
#include <muntin/algebra.h>
#include <string.h>
#include <unistd.h>

enum { BATCH = 1 << 16 }; /* entries that travel at a time */
enum { STRIP = 1 << 13 }; /* values that a thread places at a time; several rows of any tile */

void mtn_dense_file_shape(mtn_dense_file *file, mtn_h5_shape shape) {
    file->rows = shape.size[0];
    file->columns = shape.axes == 1 ? 1 : shape.size[1];
    if (shape.axes < 1 || shape.axes > 2)
        mtn_fail(file->ctx, MTN_BAD_INPUT, "%s has %d axes; a matrix has 2, and a column 1",
                 file->name, shape.axes);
    else if (file->rows < 1 || file->columns < 1)
        mtn_fail(file->ctx, MTN_BAD_INPUT, "%s is empty: its shape is %s", file->name,
                 mtn_h5_shape_text(shape).text);
}

void mtn_dense_file_by_columns(mtn_dense_file *file) {
    const int64_t rows = file->rows;
    file->rows = file->columns;
    file->columns = rows;
    file->by_columns = true;
}

/* A list of entries that has lost its header would pass for a table of three columns. */
static bool is_market(const mtn_dense_file *file) {
    const char *text = file->source->next;
    return text[strspn(text, " \t\r\n")] == '%' || strcasestr(text, "%MatrixMarket") ||
           strcasestr(basename(file->path), ".mtx");
}

static void read_header(mtn_dense_file *file) {
    mtn_context *ctx = file->ctx;
    const char *dataset = mtn_h5_split_name(file->path);
    mtn_protect_input(ctx, file->path);
    if (!dataset)
        file->source = mtn_source_open(ctx, file->path);
    if (!mtn_agree(ctx))
        return;
    if (dataset || mtn_is_h5(file->path))
        mtn_dense_h5_open(file, dataset);
    else if (mtn_is_npy(file->source))
        mtn_npy_open(file);
    else if (!mtn_check_format(ctx, file->path, MTN_FOR_ARRAY))
        return;
    else if (is_market(file))
        mtn_market_open(file);
    else
        mtn_dense_table_open(file);
}

mtn_dense_file *mtn_dense_file_open(mtn_context *ctx, const char *name, bool transpose) {
    MTN_COLLECTIVE(ctx);
    mtn_cyclic axes[2];
    if (!ctx || !mtn_dense_choose_axes(ctx, &(mtn_dense_desc){.rows = 1, .columns = 1}, axes))
        return NULL;
    if (!name || !*name)
        mtn_fail(ctx, MTN_BAD_INPUT, "the name of the matrix's file is empty");
    const mtn_dense_file named = {.ctx = ctx,
                                  .path = mtn_format(ctx, "%s", name ? name : ""),
                                  .name = mtn_format(ctx, "%s", name ? name : ""),
                                  .transpose = transpose};
    mtn_dense_file *file = mtn_duplicate(ctx, &named, 1, sizeof named);
    if (!file)
        return NULL;
    mtn_file_region_begin(ctx, "read");
    read_header(file);
    mtn_region_end(ctx);
    if (mtn_agree(ctx))
        return file;
    mtn_dense_file_close(file);
    return NULL;
}

void mtn_dense_file_close(mtn_dense_file *file) {
    if (!file)
        return;
    mtn_context *ctx = file->ctx;
    mtn_free(ctx, file->format);
    mtn_h5_close(file->h5);
    mtn_free(ctx, file->source);
    mtn_free(ctx, file->name);
    mtn_free(ctx, file->path);
    mtn_free(ctx, file);
}

/* Whether the stored rows are the columns that the caller sees. */
static bool is_flipped(const mtn_dense_file *file) {
    return file->by_columns != file->transpose;
}

int64_t mtn_dense_file_rows(const mtn_dense_file *file) {
    return !file || !mtn_ok(file->ctx) ? 0 : is_flipped(file) ? file->columns : file->rows;
}

int64_t mtn_dense_file_columns(const mtn_dense_file *file) {
    return !file || !mtn_ok(file->ctx) ? 0 : is_flipped(file) ? file->rows : file->columns;
}

static void read_bytes(const mtn_dense_file *file, int64_t offset, int64_t size, char *bytes) {
    for (int64_t done = 0; done < size && mtn_ok(file->ctx);) {
        const ssize_t got =
            pread(file->descriptor, bytes + done, (size_t)(size - done), offset + done);
        if (got > 0)
            done += got;
        else if (got == 0 || errno != EINTR)
            mtn_fail(file->ctx, MTN_BAD_INPUT, "cannot read %s: %s", file->name,
                     got ? strerror(errno) : "the file has shrunk");
    }
}

void mtn_dense_file_bytes(const mtn_dense_file *file, mtn_stored_box box, int64_t size,
                          void *values) {
    const int64_t rows_at_once = box.columns == file->columns ? box.rows : 1;
    for (int64_t i = 0; i < box.rows; i += rows_at_once)
        read_bytes(file, file->offset + ((box.row + i) * file->columns + box.column) * size,
                   rows_at_once * box.columns * size, (char *)values + i * box.columns * size);
}

static mtn_stored_box box_of(const mtn_dense_file *file, const mtn_dense_tile *tile) {
    return is_flipped(file)
               ? (mtn_stored_box){tile->first_column, tile->first_row, tile->columns, tile->rows}
               : (mtn_stored_box){tile->first_row, tile->first_column, tile->rows, tile->columns};
}

/* Puts some of the stored rows of a tile's box in their places. */
static void place_rows(const mtn_dense_file *file, const mtn_dense_tile *tile, int64_t first,
                       int64_t count, const double *stored) {
    if (is_flipped(file))
        for (int64_t i = 0; i < tile->rows; i++)
            for (int64_t k = 0; k < count; k++)
                tile->values[i * tile->stride + first + k] = stored[k * tile->rows + i];
    else
        for (int64_t k = 0; k < count; k++)
            memcpy(tile->values + (first + k) * tile->stride, stored + k * tile->columns,
                   (size_t)tile->columns * sizeof *stored);
}

static void read_native_tile(const mtn_dense_tile *tile, void *file) {
    const mtn_stored_box box = box_of(file, tile);
    double stored[STRIP];
    for (int64_t first = 0, count; first < box.rows; first += count) {
        count = mtn_min(STRIP / box.columns, box.rows - first);
        const mtn_stored_box strip = {box.row + first, box.column, count, box.columns};
        mtn_dense_file_bytes(file, strip, sizeof *stored, stored);
        place_rows(file, tile, first, count, stored);
    }
}

/* Only the main thread may call HDF5, which unpacks and converts. */
static void convert_tile(mtn_dense_file *file, mtn_dense_tile tile, int threads, double *stored) {
    const mtn_stored_box box = box_of(file, &tile);
    const int64_t count = STRIP / box.columns;
    file->read_box(file, box, stored);
#pragma omp parallel for schedule(static) num_threads(box.rows > count ? threads : 1)
    for (int64_t first = 0; first < box.rows; first += count)
        place_rows(file, &tile, first, mtn_min(count, box.rows - first),
                   stored + first * box.columns);
}

/* Tiles are taken in the file's order, which suits its caches. */
static void convert_own_tiles(mtn_dense_file *file, mtn_dense *matrix) {
    const int64_t height = mtn_dense_tile_side(MTN_ROWS, mtn_dense_rows(matrix));
    const int64_t width = mtn_dense_tile_side(MTN_COLUMNS, mtn_dense_columns(matrix));
    const int64_t tiles = mtn_dense_tile_count(matrix);
    const int64_t down = (mtn_dense_axis(matrix, MTN_ROWS)->held + height - 1) / height;
    MTN_SCRATCH double *stored = mtn_alloc(file->ctx, height * width, sizeof *stored);
    for (int64_t k = 0; k < tiles && mtn_ok(file->ctx); k++) {
        const int64_t index = is_flipped(file) ? k % down * (tiles / down) + k / down : k;
        convert_tile(file, mtn_dense_tile_at(matrix, index), mtn_layout_threads(&matrix->layout),
                     stored);
    }
}

static void read_own_tiles(mtn_dense_file *file, mtn_dense *matrix) {
    if (file->native)
        mtn_dense_for_tiles(matrix, read_native_tile, file);
    else
        convert_own_tiles(file, matrix);
    const int64_t id = mtn_field_first_non_finite(matrix->field);
    if (id < 0)
        return;
    const int64_t columns = mtn_dense_axis(matrix, MTN_COLUMNS)->size;
    const long long index[] = {id / columns, id % columns};
    mtn_fail(file->ctx, MTN_BAD_INPUT, "%s[%lld, %lld] is not finite", file->name,
             index[file->transpose], index[!file->transpose]);
}

/* `mirrored` has a bit for each slot, set if its value came from the other triangle. A file that
 * claims a symmetry and yet lists both triangles would otherwise be read as twice its matrix. */
static void add_entry(const mtn_dense_file *file, const mtn_dense *matrix, mtn_market_entry entry,
                      uint8_t *mirrored) {
    const int64_t slot = file->transpose ? mtn_dense_slot(matrix, entry.column, entry.row)
                                         : mtn_dense_slot(matrix, entry.row, entry.column);
    double *value = mtn_dense_values(matrix) + slot;
    const bool is_image = entry.line < 0;
    const long long line = entry.line, row = entry.row + 1, column = entry.column + 1;
    if (entry.value == 0)
        return;
    if (mirrored && is_image) {
        mirrored[slot / 8] |= 1 << slot % 8;
    } else if (mirrored && mirrored[slot / 8] >> slot % 8 & 1) {
        mtn_fail(file->ctx, MTN_BAD_INPUT,
                 "%s:%lld: row %lld, column %lld is given in both triangles; list only one, or "
                 "make the header say general",
                 file->name, line, row, column);
    }
    *value += entry.value;
    if (!isfinite(*value) && !is_image)
        mtn_fail(file->ctx, MTN_BAD_INPUT,
                 "%s:%lld: the entries at row %lld, column %lld add up to more than a double holds",
                 file->name, line, row, column);
}

/* Rank 0 parses. The router keeps its order, so duplicates add up alike on any layout. */
static void deal_entries(mtn_dense_file *file, mtn_dense *matrix) {
    mtn_context *ctx = file->ctx;
    const int64_t room = ctx->rank == 0 ? BATCH : 0;
    MTN_SCRATCH mtn_market_entry *entries = mtn_alloc(ctx, room, sizeof *entries);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, room, sizeof *owners);
    MTN_SCRATCH uint8_t *mirrored =
        file->mirrored ? mtn_alloc(ctx, matrix->layout.slots / 8 + 1, 1) : NULL;
    mtn_field_fill(matrix->field, 0);
    while (mtn_ok(ctx)) {
        const int64_t count = room ? file->read_entries(file, room, entries) : 0;
        if (mtn_all_max(ctx, count) == 0)
            break;
        for (int64_t k = 0; k < count; k++)
            owners[k] = file->transpose
                            ? mtn_dense_owner(matrix, entries[k].column, entries[k].row)
                            : mtn_dense_owner(matrix, entries[k].row, entries[k].column);
        int64_t received = 0;
        MTN_SCRATCH mtn_market_entry *mine =
            mtn_route(ctx, count, sizeof *entries, entries, owners, &received);
        for (int64_t k = 0; k < received && mtn_ok(ctx); k++)
            add_entry(file, matrix, mine[k], mirrored);
    }
}

void mtn_dense_file_read(mtn_dense_file *file, mtn_dense *matrix) {
    mtn_context *ctx = file ? file->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!file)
        return;
    const long long rows = mtn_dense_file_rows(file), columns = mtn_dense_file_columns(file);
    if (rows != mtn_dense_rows(matrix) || columns != mtn_dense_columns(matrix))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s gives %lld x %lld entries, but the matrix has %lld x %lld",
                 file->name, rows, columns, (long long)mtn_dense_rows(matrix),
                 (long long)mtn_dense_columns(matrix));
    if (mtn_ok(ctx)) {
        mtn_file_region_begin(ctx, "read");
        (file->read_box ? read_own_tiles : deal_entries)(file, matrix);
        mtn_agree(ctx);
        mtn_region_end(ctx);
    }
    mtn_dense_file_close(file);
}
