/* Turns a spool of raw rows into a PNG file. All threads of all ranks compress bands of
 * rows, each into a chunk of its own that ends on a byte, so that the chunks join into one stream.
 * The bands follow from the picture's size alone, and so the file is the same on any layout.
 * libpng cannot do this: it compresses one stream, on one thread. */
#include "png.h"

#include <string.h>
#include <zlib.h>

/* By default libpng, and so most viewers, refuse a longer side. */
enum { LONGEST_SIDE = 1000000 };

enum { BAND_BYTES = 1 << 18, BANDS_A_THREAD = 16 };

/* A chunk is its length and type, its data, and a CRC. */
enum { CHUNK_HEAD = 8, CHUNK_FRAME = 12 };
enum { FILTER_UP = 2, ADLER_MODULUS = 65521 };

typedef struct {
    uint8_t *chunk;
    int64_t size;
    int64_t adler[2]; /* what it adds to the two halves of the stream's checksum */
} band;

typedef struct {
    mtn_staged *file;
    int64_t row_size, height, band_rows;
    int64_t first_band; /* of this rank's `bands` in this round */
    band *bands;
    uint8_t *rows; /* of those bands, from the one above the first; above the picture are zeros */
} encoder;

mtn_spool *mtn_png_begin(mtn_context *ctx, const char *path, int64_t width, int64_t height) {
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s cannot be %lld x %lld: a side has at most %d pixels", path,
                 (long long)width, (long long)height, LONGEST_SIDE);
    mtn_spare_others(ctx, path, "the picture");
    mtn_check_suffix(ctx, path, "the picture", ".png");
    mtn_try_room(ctx, path, MTN_PIXEL_SIZE * width * height);
    return mtn_spool_create(mtn_stage(ctx, path), MTN_PIXEL_SIZE * width * height);
}

static void put_number(uint8_t bytes[4], uint64_t number) {
    for (int k = 0; k < 4; k++)
        bytes[k] = (uint8_t)(number >> (24 - 8 * k));
}

/* Frames data that are in place after the chunk's head, and returns the chunk's size. */
static int64_t frame_chunk(uint8_t *chunk, const char type[4], int64_t size) {
    put_number(chunk, (uint64_t)size);
    memcpy(chunk + 4, type, 4);
    put_number(chunk + CHUNK_HEAD + size, crc32(0, chunk + 4, (uInt)size + 4));
    return size + CHUNK_FRAME;
}

static int64_t copy_chunk(uint8_t *chunk, const char type[4], const uint8_t *data, int64_t size) {
    memcpy(chunk + CHUNK_HEAD, data, (size_t)size);
    return frame_chunk(chunk, type, size);
}

static void append_head(mtn_staged *file, int64_t width, int64_t height) {
    uint8_t head[64] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    uint8_t format[13] = {[8] = 8, [9] = 2}; /* 8 bits each of red, green and blue */
    const uint8_t zlib_header[] = {0x78, 0x01};
    put_number(format, (uint64_t)width);
    put_number(format + 4, (uint64_t)height);
    int64_t size = 8;
    size += copy_chunk(head + size, "IHDR", format, sizeof format);
    size += copy_chunk(head + size, "IDAT", zlib_header, sizeof zlib_header);
    mtn_staged_append(file, head, file->ctx->rank == 0 ? size : 0);
}

static void append_tail(mtn_staged *file, const int64_t adler[2]) {
    uint8_t tail[64], ending[6] = {0x03, 0x00}; /* an empty last block */
    put_number(ending + 2, (uint64_t)(adler[1] % ADLER_MODULUS << 16 | adler[0] % ADLER_MODULUS));
    int64_t size = copy_chunk(tail, "IDAT", ending, sizeof ending);
    size += frame_chunk(tail + size, "IEND", 0);
    mtn_staged_append(file, tail, file->ctx->rank == 0 ? size : 0);
}

MTN_KERNEL static void filter_row(const uint8_t *restrict above, int64_t size,
                                  uint8_t *restrict line) {
    line[0] = FILTER_UP;
    for (int64_t k = 0; k < size; k++)
        line[1 + k] = (uint8_t)(above[size + k] - above[k]);
}

static void deflate_band(const encoder *job, uint8_t *lines, int64_t size, band *out) {
    enum { FLUSH_BYTES = 16 };
    mtn_context *ctx = job->file->ctx;
    z_stream stream = {.avail_in = (uInt)size};
    stream.next_in = lines;
    int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    const int64_t room = (int64_t)deflateBound(&stream, (uLong)size) + FLUSH_BYTES;
    out->chunk = mtn_alloc(ctx, room + CHUNK_FRAME, 1);
    if (status == Z_OK && out->chunk) {
        stream.next_out = out->chunk + CHUNK_HEAD;
        stream.avail_out = (uInt)room;
        status = deflate(&stream, Z_SYNC_FLUSH);
        out->size = frame_chunk(out->chunk, "IDAT", room - stream.avail_out);
    }
    if (status != Z_OK || stream.avail_out == 0)
        mtn_fail(ctx, MTN_FAILED, "cannot write %s: %s", job->file->path,
                 status == Z_MEM_ERROR ? "out of memory" : "zlib cannot compress it");
    deflateEnd(&stream);
}

static void encode_band(int64_t index, int64_t next, int thread, void *subject) {
    (void)next;
    (void)thread;
    const encoder *job = subject;
    mtn_context *ctx = job->file->ctx;
    const int64_t first = (job->first_band + index) * job->band_rows;
    const int64_t end = mtn_min(first + job->band_rows, job->height);
    const int64_t line_size = job->row_size + 1, size = (end - first) * line_size;
    const uint8_t *rows = job->rows + index * job->band_rows * job->row_size;
    MTN_SCRATCH uint8_t *lines = mtn_alloc(ctx, size, 1);
    if (!lines)
        return;
    for (int64_t row = 0; row < end - first; row++)
        filter_row(rows + row * job->row_size, job->row_size, lines + row * line_size);
    band *out = &job->bands[index];
    deflate_band(job, lines, size, out);
    /* Adler-32 adds up the bytes, and then the running sum at every byte, later ones too. */
    const int64_t sums = (int64_t)adler32(0, lines, (uInt)size);
    const int64_t later = (job->height - end) * line_size % ADLER_MODULUS;
    out->adler[0] = sums & 0xffff;
    out->adler[1] = ((sums >> 16) + out->adler[0] * later) % ADLER_MODULUS;
}

static void append_bands(const encoder *job, int64_t count, int64_t adler[2]) {
    mtn_context *ctx = job->file->ctx;
    int64_t size = 0;
    for (int64_t k = 0; k < count; k++)
        size += job->bands[k].size;
    uint8_t *joined = mtn_alloc(ctx, size, 1), *next = joined;
    for (const band *done = job->bands; joined && done < job->bands + count; done++) {
        next = mempcpy(next, done->chunk, (size_t)done->size);
        adler[0] += done->adler[0];
        adler[1] += done->adler[1];
        mtn_free(ctx, done->chunk);
    }
    mtn_staged_append(job->file, joined, size);
    mtn_free(ctx, joined);
}

static void encode_bands(encoder *job, mtn_spool *spool, int64_t count) {
    mtn_context *ctx = job->file->ctx;
    const int64_t above = job->first_band * job->band_rows - 1, first = mtn_max(above, 0);
    const int64_t end = count ? mtn_min(above + 1 + count * job->band_rows, job->height) : first;
    if (!(job->rows = mtn_alloc(ctx, end - above, (size_t)job->row_size)))
        return;
    mtn_scattered_fetch(ctx, mtn_spool_contents(spool),
                        (mtn_stretch){first * job->row_size, (end - first) * job->row_size},
                        job->rows + (first - above) * job->row_size);
    mtn_parallel_for(ctx, count, 1, encode_band, job);
    mtn_free(ctx, job->rows);
}

static void encode(mtn_staged *file, mtn_spool *spool, int64_t width, int64_t height) {
    mtn_context *ctx = file->ctx;
    encoder job = {file, MTN_PIXEL_SIZE * width, height, .first_band = 0};
    job.band_rows = mtn_max(BAND_BYTES / job.row_size, 1);
    const int64_t bands = (height - 1) / job.band_rows + 1;
    const int64_t share = BANDS_A_THREAD * mtn_all_max(ctx, ctx->threads);
    job.bands = mtn_alloc(ctx, share, sizeof *job.bands);
    append_head(file, width, height);
    int64_t adler[2] = {0};
    for (int64_t done = 0; done < bands && mtn_ok(ctx); done += share * ctx->ranks) {
        const int64_t round = mtn_min(share * ctx->ranks, bands - done);
        const int64_t count = mtn_block_size(round, ctx->ranks, ctx->rank);
        job.first_band = done + mtn_block_start(round, ctx->ranks, ctx->rank);
        encode_bands(&job, spool, count);
        append_bands(&job, count, adler);
    }
    mtn_all_reduce(ctx, adler, 2, MPI_INT64_T, MPI_SUM);
    /* The running sum starts at 1. */
    adler[0] += 1;
    adler[1] += height * (job.row_size + 1);
    append_tail(file, adler);
    mtn_free(ctx, job.bands);
}

void mtn_png_end(mtn_spool *rows, int64_t width, int64_t height) {
    if (!rows)
        return;
    mtn_staged *file = mtn_spool_file(rows);
    encode(file, rows, width, height);
    mtn_spool_destroy(rows);
    mtn_staged_commit(file);
}
