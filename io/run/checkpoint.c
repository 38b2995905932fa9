/* Saves a run's state in id order, and restores it on any layout once it has proved to be whole and
 * of the same problem. */
#include "identity.h"

/* Collective. */
static uint64_t checksum_of(const mtn_kept *item) {
    return item->scalar ? mtn_hash(item->scalar, sizeof(int64_t), mtn_hash_text(item->name, 0))
                        : mtn_field_checksum(item->field);
}

static void restore_field(mtn_h5_source *source, const char *name, mtn_field *field) {
    MTN_SCRATCH char *dataset = mtn_format(field->layout->ctx, "/fields/%s", name);
    if (dataset)
        mtn_h5_read_field(source, dataset, field);
}

/* What a checkpoint holds: the kept items, and then the fields that were found. */
typedef struct {
    mtn_kept *first, *found, *end;
} items;

static items items_of(const mtn_run *run) {
    mtn_kept *first = mtn_alloc(run->ctx, run->kept_count + run->found_count, sizeof *first);
    items all = {first, first, first};
    for (int k = 0; first && k < run->kept_count; k++)
        if (!run->kept[k].absent)
            *all.end++ = run->kept[k];
    all.found = all.end;
    for (int k = 0; first && k < run->found_count; k++)
        if (run->found[k].fate >= MTN_SAVED)
            *all.end++ = run->found[k].item;
    return all;
}

/* Ids that come and go are stored once, under the name of the first field kept on them. */
static bool brings_ids(items all, const mtn_kept *item) {
    for (const mtn_kept *earlier = all.first; item->field && earlier < item; earlier++)
        if (earlier->field && earlier->field->layout == item->field->layout)
            return false;
    return item->field && item->field->layout->type->population;
}

/* `ids` is this rank's block of them. Collective. */
static uint64_t ids_checksum(mtn_context *ctx, int64_t total, const int64_t *ids, int64_t next_id) {
    uint64_t sum = 0;
    if (mtn_ok(ctx))
        sum =
            mtn_hash_entries("ids", ids, sizeof *ids, mtn_block_start(total, ctx->ranks, ctx->rank),
                             mtn_block_size(total, ctx->ranks, ctx->rank));
    mtn_all_reduce(ctx, &sum, 1, MPI_UINT64_T, MPI_SUM);
    return mtn_hash(&next_id, sizeof next_id, sum);
}

static void save_ids(mtn_h5 *file, const char *name, const mtn_layout *whole) {
    const mtn_population population = whole->type->population(whole);
    mtn_layout members = *population.members;
    members.type = whole->type; /* which lets the ids have gaps */
    const mtn_layout *layout = &members;
    mtn_context *ctx = layout->ctx;
    const int64_t next_id = population.next_id;
    MTN_SCRATCH int64_t *ids = mtn_layout_to_id_order(layout, sizeof *ids, layout->ids);
    mtn_h5_rows(file, "/ids", name, MTN_INT64, 1,
                mtn_block_size(layout->total, ctx->ranks, ctx->rank), ids);
    const uint64_t next_and_checksum[] = {(uint64_t)next_id,
                                          ids_checksum(ctx, layout->total, ids, next_id)};
    mtn_h5_attribute(file, "/ids", name, MTN_INT64, 2, next_and_checksum);
}

/* Only rank 0's value is stored, so any other would be lost without a word. */
static void save_scalar(mtn_context *ctx, mtn_h5 *file, const mtn_kept *item) {
    int64_t bits;
    memcpy(&bits, item->scalar, sizeof bits);
    if (mtn_all_min(ctx, bits) != mtn_all_max(ctx, bits))
        mtn_fail(ctx, MTN_FAILED, "\"%s\" differs between ranks; keep such values in a field",
                 item->name);
    mtn_h5_attribute(file, "/scalars", item->name, item->type, 0, item->scalar);
}

/* What a restart needs to know of the run, beyond its state. It is stored as 64-bit words, up to
 * the last bookmark. A checkpoint of release 1.0 has none. */
typedef struct {
    uint64_t checksum, ended;
    mtn_bookmark bookmarks[MTN_MOST_BOOKMARKS];
} history;

static int history_words(int64_t bookmarks) {
    return (int)(2 + 3 * bookmarks);
}

static uint64_t history_checksum(const history *past, int64_t bookmarks) {
    return mtn_hash(past->bookmarks, (size_t)bookmarks * sizeof(mtn_bookmark), past->ended);
}

static void save_history(const mtn_run *run, mtn_h5 *file) {
    history past = {.ended = run->ended ? mtn_run_hash_own_controls(run) : 0};
    int64_t bookmarks =
        mtn_logs_bookmark(run, mtn_series_bookmark(run, past.bookmarks)) - past.bookmarks;
    /* A series or log that this start leaves out may be taken up again by a later one. */
    for (int k = 0; k < run->bookmark_count && bookmarks < MTN_MOST_BOOKMARKS; k++)
        if (!run->recognised[k])
            past.bookmarks[bookmarks++] = run->bookmarks[k];
    past.checksum = history_checksum(&past, bookmarks);
    mtn_h5_attribute(file, "/", "history", MTN_INT64, history_words(bookmarks), &past);
}

/* The list of the fields that were found, and the library's own numbers. */
static void save_found(const mtn_run *run, mtn_h5 *file) {
    mtn_context *ctx = run->ctx;
    int count = 0;
    for (const mtn_kept_number *number = ctx->numbers; number; number = number->next)
        count++;
    MTN_SCRATCH char *list = mtn_found_list(run);
    MTN_SCRATCH double *values = mtn_alloc(ctx, count, sizeof *values);
    if (!values)
        return;
    for (int k = 0; k < count; k++)
        values[k] = mtn_kept_number_at(ctx, k)->value;
    const uint64_t checksum =
        mtn_hash(values, (size_t)count * sizeof *values, mtn_hash_text(list, 0));
    mtn_h5_text(file, "/", "found", list);
    if (count > 0)
        mtn_h5_attribute(file, "/", "numbers", MTN_DOUBLE, count, values);
    mtn_h5_attribute(file, "/", "found_checksum", MTN_INT64, 0, &checksum);
}

void mtn_checkpoint_save(mtn_run *run, const char *path) {
    mtn_context *ctx = run->ctx;
    mtn_found_judge(run);
    const items all = items_of(run);
    mtn_h5 *file = mtn_h5_create(ctx, path);
    uint64_t digest = mtn_identity_save(run, file);
    if (run->clock)
        mtn_h5_attribute(file, "/", "time", MTN_DOUBLE, 0, run->clock);
    save_history(run, file);
    save_found(run, file);
    for (const mtn_kept *item = all.first; item < all.end; item++) {
        if (brings_ids(all, item))
            save_ids(file, item->name, item->field->layout);
        if (item->field)
            mtn_write_in_id_order(file, "/fields", item->name, item->field);
        else
            save_scalar(ctx, file, item);
        const uint64_t checksum = checksum_of(item);
        mtn_h5_attribute(file, "/checksums", item->name, MTN_INT64, 0, &checksum);
        digest += item < all.found ? checksum : 0;
    }
    mtn_h5_commit(file, digest);
    mtn_free(ctx, all.first);
}

/* A run that has converged goes on only under another control, such as a finer tolerance. */
static void restore_history(mtn_run *run, const char *path, mtn_h5_source *source) {
    if (!mtn_h5_has(source, "/", "history"))
        return;
    history past;
    const int64_t words = mtn_h5_attribute_size(source, "/", "history");
    const int64_t bookmarks = mtn_min(mtn_max((words - 2) / 3, 0), MTN_MOST_BOOKMARKS);
    if (!mtn_h5_read_attribute(source, "/", "history", MTN_INT64, history_words(bookmarks), &past))
        return;
    mtn_verify_checksum(run->ctx, path, "its history", past.checksum,
                        history_checksum(&past, bookmarks));
    run->has_history = true;
    run->ended = past.ended == mtn_run_hash_own_controls(run);
    run->bookmark_count = (int)bookmarks;
    memcpy(run->bookmarks, past.bookmarks, (size_t)bookmarks * sizeof(mtn_bookmark));
}

static void restore_ids(const char *path, mtn_h5_source *source, const char *name,
                        mtn_layout *layout) {
    mtn_context *ctx = layout->ctx;
    int64_t next_and_checksum[2] = {0};
    mtn_h5_read_attribute(source, "/ids", name, MTN_INT64, 2, next_and_checksum);
    MTN_SCRATCH char *dataset = mtn_format(ctx, "/ids/%s", name);
    const int64_t total = dataset ? mtn_h5_describe(source, dataset).count : 0;
    const int64_t count = mtn_block_size(total, ctx->ranks, ctx->rank);
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, count, sizeof *ids);
    if (ids)
        mtn_h5_read_flat(source, dataset, MTN_INT64, mtn_block_start(total, ctx->ranks, ctx->rank),
                         count, ids);
    mtn_phrase what;
    snprintf(what.text, sizeof what.text, "the ids of the %s",
             layout->type->population(layout).noun);
    mtn_verify_checksum(ctx, path, what.text, (uint64_t)next_and_checksum[1],
                        ids_checksum(ctx, total, ids, next_and_checksum[0]));
    layout->type->set_ids(layout, count, ids, next_and_checksum[0]);
}

static void restore_item(mtn_context *ctx, const char *path, mtn_h5_source *source,
                         const mtn_kept *item) {
    if (!mtn_h5_has(source, "/checksums", item->name) ||
        (item->scalar && !mtn_h5_has(source, "/scalars", item->name)))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is damaged: it has lost \"%s\"; use an earlier checkpoint",
                 path, item->name);
    if (item->field)
        restore_field(source, item->name, item->field);
    else
        mtn_h5_read_attribute(source, "/scalars", item->name, item->type, 0, item->scalar);
    uint64_t checksum = 0;
    mtn_h5_read_attribute(source, "/checksums", item->name, MTN_INT64, 0, &checksum);
    mtn_phrase quoted;
    snprintf(quoted.text, sizeof quoted.text, "\"%s\"", item->name);
    mtn_verify_checksum(ctx, path, quoted.text, checksum, checksum_of(item));
}

/* Returns the list, or NULL for a checkpoint of release 1.0, which has none. */
static char *restore_found(mtn_context *ctx, const char *path, mtn_h5_source *source) {
    if (!mtn_h5_has(source, "/", "found") && !mtn_h5_has(source, "/", "found_checksum"))
        return NULL;
    char *list = mtn_h5_read_text(source, "/", "found");
    const int count = (int)mtn_h5_attribute_size(source, "/", "numbers");
    MTN_SCRATCH double *values = mtn_alloc(ctx, count, sizeof *values);
    uint64_t checksum = 0;
    if (count > 0 && values)
        mtn_h5_read_attribute(source, "/", "numbers", MTN_DOUBLE, count, values);
    if (!mtn_h5_read_attribute(source, "/", "found_checksum", MTN_INT64, 0, &checksum) || !values)
        return NULL;
    mtn_verify_checksum(ctx, path, "its list of found fields", checksum,
                        mtn_hash(values, (size_t)count * sizeof *values, mtn_hash_text(list, 0)));
    for (int k = 0; k < count; k++) {
        mtn_kept_number *number = mtn_kept_number_at(ctx, k);
        if (number)
            number->value = values[k];
    }
    return list;
}

void mtn_checkpoint_restore(mtn_run *run, const char *path) {
    mtn_context *ctx = run->ctx;
    mtn_h5_source *source = mtn_h5_open(ctx, path);
    MTN_SCRATCH char *found = restore_found(ctx, path, source);
    /* An optional field may be there as one that was found, which the contents do not list. */
    for (mtn_kept *item = run->kept; item < run->kept + run->kept_count; item++)
        item->absent =
            item->derived || (item->optional && (!mtn_h5_has(source, "/checksums", item->name) ||
                                                 (found && mtn_line_value(found, item->name))));
    mtn_identity_restore(run, path, source);
    restore_history(run, path, source);
    for (mtn_kept *item = run->kept; item < run->kept + run->kept_count; item++)
        item->absent &= item->derived || !mtn_h5_has(source, "/checksums", item->name);
    if (found)
        mtn_found_match(run, path, found);
    const items all = items_of(run);
    /* Fields come last, since the boundaries that fill their ghosts may use the step or a scalar.
     */
    ctx->step = run->step;
    mtn_clock_follow_steps(run);
    for (const mtn_kept *item = all.first; item < all.end; item++)
        if (brings_ids(all, item) && (item < all.found || mtn_h5_has(source, "/ids", item->name)))
            restore_ids(path, source, item->name, item->field->layout);
    for (const mtn_kept *item = all.first; item < all.end && mtn_ok(ctx); item++)
        if (item->scalar)
            restore_item(ctx, path, source, item);
    for (const mtn_kept *item = all.first; item < all.end && mtn_ok(ctx); item++)
        if (item->field)
            restore_item(ctx, path, source, item);
    mtn_free(ctx, all.first);
    for (int k = 0; k < run->kept_count; k++)
        run->kept[k].absent &= !run->kept[k].field || run->kept[k].derived;
    mtn_h5_close(source);
}
