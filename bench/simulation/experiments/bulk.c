/* The dense product and the broadcast, with their data or hollow. */
#include "experiment.h"

#include "collectives/collective.h"
#include "options/parse.h"

/* Ranks share the model, so they change it together. */
static void set_hollow(mtn_context *ctx, bool hollow) {
    stretch_begin(ctx);
    sim_model.hollow = hollow;
}

static void fill_tile(const mtn_dense_tile *tile, void *user) {
    (void)user;
    for (int64_t i = 0; i < tile->rows; i++)
        for (int64_t j = 0; j < tile->columns; j++)
            tile->values[i * tile->stride + j] =
                1.0 / (double)(1 + (tile->first_row + i) * 7 + (tile->first_column + j) * 3);
}

void simulate_summa(mtn_context *ctx) {
    int64_t size[3] = {1024, 1024, 1024};
    mtn_option_sizes(ctx, "size", 3, size, "C's rows and columns, and the inner size");
    const bool hollow = mtn_option_flag(ctx, "hollow", "move and multiply no data");
    if (mtn_option_flag(ctx, "free-arithmetic", "charge nothing for dgemm"))
        sim_model.flop_seconds = 0;
    const mtn_product_desc product =
        MTN_PRODUCT(.algorithm =
                        mtn_option_choice(ctx, "algorithm", "summa|hsumma", 0, "of the product"));
    const mtn_dense_desc shapes[] = {MTN_DENSE(.rows = size[0], .columns = size[2]),
                                     MTN_DENSE(.rows = size[2], .columns = size[1]),
                                     MTN_DENSE(.rows = size[0], .columns = size[1])};
    mtn_dense *matrices[3];
    for (int k = 0; k < 3; k++) {
        matrices[k] = mtn_dense_create(ctx, &shapes[k]);
        if (k < 2 && !hollow)
            mtn_dense_for_tiles(matrices[k], fill_tile, NULL);
    }
    set_hollow(ctx, hollow);
    mtn_dense_multiply(matrices[2], matrices[0], matrices[1], &product);
    const int64_t flops = (int64_t)stretch_end(ctx, "product", 1).flops;
    if (mtn_all_sum(ctx, flops) != 2 * size[0] * size[1] * size[2])
        mtn_fail(ctx, MTN_FAILED, "the product took the wrong number of operations");
    if (!hollow)
        report_digest(ctx, mtn_dense_field(matrices[2]));
}

static void broadcast(mtn_context *ctx, int64_t words, mtn_algorithm algorithm, bool hollow) {
    int64_t *data = mtn_alloc(ctx, words, sizeof *data);
    for (int64_t k = 0; data && !hollow && mtn_rank(ctx) == 0 && k < words; k++)
        data[k] = k + 1;
    set_hollow(ctx, hollow);
    mtn_collective_end(mtn_broadcast_begin(ctx, data, 8 * words, 0, algorithm));
    stretch_end(ctx, mtn_word_at(MTN_ALGORITHM_NAMES, (int)algorithm).text, 1);
    for (int64_t k = 0; data && !hollow && k < words; k++)
        if (data[k] != k + 1)
            mtn_fail(ctx, MTN_FAILED, "word %lld of the broadcast is wrong", (long long)k);
    mtn_free(ctx, data);
}

void simulate_broadcast(mtn_context *ctx) {
    const int64_t words = mtn_option_int(ctx, "bytes", 1 << 20, "to broadcast") / 8;
    const bool hollow = mtn_option_flag(ctx, "hollow", "move no data");
    const mtn_algorithm chosen = mtn_collective_choice(ctx, MTN_BROADCAST, 8 * words);
    mtn_report_text(ctx, "chosen", mtn_word_at(MTN_ALGORITHM_NAMES, (int)chosen).text);
    static const mtn_algorithm algorithms[] = {MTN_NATIVE, MTN_PIPELINED, MTN_TWO_LEVEL};
    for (size_t k = 0; k < sizeof algorithms / sizeof *algorithms; k++)
        broadcast(ctx, words, algorithms[k], hollow);
}
