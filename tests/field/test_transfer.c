/* Transfers and sums of terms between random layouts of every container, against a serial model. */
#include "shared_split.h"

#include "layout.h"
#include "transfer/small_sum.h"
#include <float.h>

enum { LISTED, GRID, DENSE, PARTICLES, KINDS };
enum { UNTOUCHED = -7 };

static int64_t allocations;
/* NOLINTBEGIN: the linker's names */
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size) {
    __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED);
    return __real_calloc(count, size);
}
/* NOLINTEND */

/* A layout of the ids below width * height. Small ones leave ranks empty. */
static mtn_layout *layout_of(mtn_context *ctx, uint64_t *seed, int kind, int64_t width,
                             int64_t height) {
    const bool across = random_below(seed, 2);
    const int ranks[2] = {across ? ctx->ranks : 1, across ? 1 : ctx->ranks};
    if (kind == LISTED)
        return random_layout(ctx, seed, width * height, 1);
    if (kind == DENSE) {
        const mtn_dense_desc desc = MTN_DENSE(.rows = height, .columns = width, .block = 1,
                                              .process_grid = {ranks[0], ranks[1]});
        return mtn_field_layout(mtn_dense_field(mtn_dense_create(ctx, &desc)));
    }
    if (kind == GRID) {
        mtn_grid_desc desc = MTN_GRID(.size = {width, height});
        if (mtn_min(width, height) >= ctx->ranks)
            memcpy(desc.process_grid, ranks, sizeof ranks);
        return mtn_field_layout(mtn_grid_field(mtn_grid_create(ctx, &desc), "u"));
    }
    return mtn_particles_layout(
        mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = width * height)));
}

static double value_of(int64_t id, int component) {
    return (double)(4 * id + component);
}

static mtn_field *field_on(mtn_layout *layout, mtn_entry entry, bool numbered) {
    mtn_field *field = mtn_field_create(layout, "f", entry.type, entry.components);
    assert_non_null(field);
    for (int64_t k = 0; k < layout->slots * entry.components; k++)
        mtn_field_set(field, k, UNTOUCHED);
    MTN_FOR_OWNED(layout, slot) {
        for (int c = 0; numbered && c < entry.components; c++)
            mtn_field_set(field, slot * entry.components + c,
                          value_of(mtn_layout_id(layout, slot), c));
    }
    return field;
}

/* `origins` gives, by id, the id whose value it should have, or -1; NULL is the identity. */
static void assert_holds(const mtn_field *field, const int64_t *origins) {
    const int components = field->entry.components;
    MTN_FOR_OWNED(field->layout, slot) {
        const int64_t id = mtn_layout_id(field->layout, slot), origin = origins ? origins[id] : id;
        double room[3];
        const double *values = mtn_field_as_doubles(field, slot * components, components, room);
        for (int c = 0; c < components; c++)
            assert_true(values[c] == (origin < 0 ? UNTOUCHED : value_of(origin, c)));
    }
}

static int64_t *map_by_slot(const mtn_layout *layout, const int64_t *origins) {
    int64_t *map = mtn_alloc(layout->ctx, layout->slots, sizeof *map);
    MTN_FOR_OWNED(layout, slot) {
        map[slot] = origins[mtn_layout_id(layout, slot)];
    }
    return layout->owned ? map : NULL;
}

static void values_go_forth_and_back_between_any_layouts(void **state) {
    static const mtn_entry entries[] = {{MTN_DOUBLE, 3}, {MTN_INT32, 1}};
    mtn_context *ctx = *state;
    uint64_t seed = 1;
    for (int round = 0; round < KINDS * KINDS; round++) {
        const int64_t most = round % 3 ? 60 : 3;
        const int64_t width = 1 + random_below(&seed, most), height = 1 + random_below(&seed, most);
        mtn_layout *source = layout_of(ctx, &seed, round / KINDS, width, height);
        mtn_layout *target = layout_of(ctx, &seed, round % KINDS, height, width);
        int64_t origins[3600], kept[3600]; /* a transpose with holes */
        for (int64_t id = 0; id < width * height; id++) {
            const int64_t origin = id % height * width + id / height;
            origins[id] = kept[origin] = random_below(&seed, 9) ? origin : -1;
        }
        for (int mapped = 0; mapped < 2; mapped++) {
            const mtn_transfer_desc desc =
                MTN_TRANSFER(.source = source, .target = target, .fields = 2, .entries = entries,
                             .source_ids = mapped ? map_by_slot(target, origins) : NULL);
            mtn_transfer *transfer = mtn_transfer_create(ctx, &desc);
            mtn_field *from[2], *to[2], *back[2];
            for (int k = 0; k < 2; k++) {
                from[k] = field_on(source, entries[k], true);
                to[k] = field_on(target, entries[k], false);
                back[k] = field_on(source, entries[k], false);
            }
            to[1]->fresh_halo = MTN_HALO_FOR_A_STEP;
            const int64_t before = allocations;
            mtn_transfer_forward(transfer, to, from);
            mtn_transfer_backward(transfer, back, to);
            assert_int_equal(allocations, before);
            assert_ok(ctx);
            assert_int_equal(to[1]->fresh_halo, MTN_HALO_STALE);
            for (int k = 0; k < 2; k++) {
                assert_holds(to[k], mapped ? origins : NULL);
                assert_holds(back[k], mapped ? kept : NULL);
            }
            mtn_transfer_destroy(transfer);
        }
    }
}

static void a_field_may_be_its_own_target(void **state) {
    enum { SIDE = 200, COUNT = SIDE * SIDE };
    static int64_t origins[COUNT];
    uint64_t seed = 2;
    for (int64_t id = 0; id < COUNT; id++)
        origins[id] = random_below(&seed, COUNT);
    mtn_layout *layout = layout_of(*state, &seed, GRID, SIDE, SIDE);
    mtn_field *field = field_on(layout, (mtn_entry){MTN_DOUBLE, 1}, true);
    const mtn_transfer_desc desc = MTN_TRANSFER(.source = layout, .target = layout,
                                                .source_ids = map_by_slot(layout, origins));
    mtn_transfer_forward(mtn_transfer_create(*state, &desc), &field, &field);
    assert_holds(field, origins);
}

static void transfers_and_accumulators_last_through_moves_by_owners(void **state) {
    mtn_context *ctx = *state;
    uint64_t seed = 3;
    mtn_particles *particles =
        mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = 99));
    mtn_layout *source = mtn_particles_layout(particles),
               *target = layout_of(ctx, &seed, GRID, 9, 11);
    mtn_transfer *transfer = mtn_transfer_create(
        ctx, &(mtn_transfer_desc)MTN_TRANSFER(.source = source, .target = target));
    mtn_accumulator *accumulator = mtn_accumulator_create(source, 1);
    for (int round = 0; round < 3; round++) {
        mtn_field *from = field_on(source, (mtn_entry){MTN_DOUBLE, 1}, false);
        mtn_field *to = field_on(target, (mtn_entry){MTN_DOUBLE, 1}, false);
        int owner_of[99], owners[99], mine = 0;
        for (int64_t id = 0; id < 99; id++) {
            mine +=
                (owner_of[id] = round == 1 ? 0 : (int)random_below(&seed, ctx->ranks)) == ctx->rank;
            mtn_accumulator_add(accumulator, 0, ctx->rank == 0, &id,
                                &(double){value_of(id, 0) - UNTOUCHED});
        }
        MTN_FOR_OWNED(source, slot) {
            owners[slot] = owner_of[source->ids[slot]];
        }
        mtn_particles_move(particles, owners);
        assert_int_equal(source->owned, mine);
        MTN_FOR_OWNED(source, slot) {
            assert_int_equal(owner_of[source->ids[slot]], ctx->rank);
        }
        mtn_accumulator_flush(accumulator, from);
        mtn_transfer_forward(transfer, &to, &from);
        assert_ok(ctx);
        assert_holds(to, NULL);
    }
}

/* Terms are whole multiples of their id's own unit, so integers give the exact sums. */
static void sums_are_exact_at_each_ids_own_scale_on_any_layout(void **state) {
    enum { TERMS = 6000, MOST = 40, COMPONENTS = 2 };
    mtn_context *ctx = *state;
    uint64_t seed = 4;
    for (int round = 0; round < 2 * KINDS + 1; round++) {
        const int64_t side = round < KINDS ? 2 : MOST,
                      spacing = round < 2 * KINDS ? 1 : INT64_C(1) << 50;
        mtn_layout *layout = spacing > 1 ? random_layout(ctx, &seed, side * side, spacing)
                                         : layout_of(ctx, &seed, round % KINDS, side, side);
        mtn_field *field = mtn_field_create(layout, "sums", MTN_DOUBLE, COMPONENTS);
        mtn_accumulator *accumulator = mtn_accumulator_create(layout, COMPONENTS);
        for (int flush = 0; flush < 2; flush++) {
            int64_t exact[MOST * MOST][COMPONENTS] = {{0}}, ids[TERMS], count = 0;
            double terms[TERMS][COMPONENTS];
            for (int k = 0; k < TERMS; k++) {
                const int64_t id = random_below(&seed, side * side);
                for (int c = 0; c < COMPONENTS; c++) {
                    const int64_t units = (random_below(&seed, 1 << 21) - (1 << 20)) *
                                          (INT64_C(1) << random_below(&seed, 36));
                    exact[id][c] += units;
                    terms[count][c] = ldexp((double)units, (int)id + 400 * c - 1074);
                }
                ids[count] = id * spacing;
                count +=
                    random_below(&seed, flush ? (ctx->ranks + 1) / 2 : ctx->ranks) == ctx->rank;
            }
            memset(field->data, 0, (size_t)layout->slots * field->entry_size);
#pragma omp parallel for schedule(static, 1) num_threads(ctx->threads)
            for (int64_t k = 0; k < count; k += 7)
                mtn_accumulator_add(accumulator, mtn_thread_index(), mtn_min(7, count - k), ids + k,
                                    terms[k]);
            mtn_accumulator_flush(accumulator, field);
            assert_ok(ctx);
            const double(*sums)[COMPONENTS] = mtn_field_view(field);
            MTN_FOR_OWNED(layout, slot) {
                const int64_t id = mtn_layout_id(layout, slot) / spacing;
                for (int c = 0; c < COMPONENTS; c++)
                    assert_true(sums[slot][c] ==
                                ldexp((double)exact[id][c], (int)id + 400 * c - 1074));
            }
        }
        mtn_accumulator_destroy(accumulator);
    }
}

static void sums_of_any_range_have_the_same_bits_in_any_order_and_keep_their_bound(void **state) {
    enum { TERMS = 12 };
    uint64_t seed = 5 + (uint64_t)mtn_rank(*state);
    for (int round = 0; round < 2000; round++) {
        double terms[TERMS], largest = 0;
        mtn_small_sum serial = {0}, parts[3] = {0};
        mtn_tally tally = MTN_TALLY(MTN_SUM);
        for (int k = 0; k < TERMS; k++) {
            terms[k] = k % 3 == 1 ? -terms[k - 1]
                                  : ldexp(random_unit(&seed) - 0.5,
                                          round - 1100 + (int)random_below(&seed, 120));
            largest = fmax(largest, fabs(terms[k]));
            mtn_small_sum_add(&serial, terms[k]);
        }
        for (int k = 0; k < TERMS; k++)
            mtn_small_sum_add(&parts[random_below(&seed, 3)], terms[5 * k % TERMS]);
        mtn_small_sum_merge(parts, parts[2]);
        mtn_small_sum_merge(parts, parts[1]);
        const double sum = mtn_small_sum_value(&serial);
        assert_true(sum == mtn_small_sum_value(parts));
        mtn_tally_add(&tally, TERMS, terms);
        assert_true(fabs(sum - mtn_tally_value(&tally)) <=
                    ldexp(TERMS * largest, -64) + DBL_EPSILON * fabs(sum));
    }
}

static void extreme_terms_affect_their_own_id_only(void **state) {
    static const double cases[][4] = {/* the field's value, two terms, and the result */
                                      {1, NAN, 2, NAN},
                                      {1, INFINITY, -INFINITY, NAN},
                                      {NAN, 1, 2, NAN},
                                      {1, -INFINITY, DBL_MAX, -INFINITY},
                                      {DBL_MAX, DBL_MAX, -DBL_MAX, DBL_MAX},
                                      {0, DBL_MAX, DBL_MAX, INFINITY},
                                      {0x1p-1074, 0x1p-1074, 0, 0x1p-1073},
                                      {1, 0x1p-53, 0x1p-53, 1 + 0x1p-52},
                                      {0, 0, 0, 0}};
    const int64_t count = sizeof cases / sizeof *cases;
    mtn_context *ctx = *state;
    mtn_layout *layout = mtn_layout_of_blocks(ctx, count);
    mtn_field *field = mtn_field_create(layout, "sums", MTN_DOUBLE, 1);
    mtn_accumulator *accumulator = mtn_accumulator_create(layout, 1);
    double *values = mtn_field_edit(field);
    MTN_FOR_OWNED(layout, slot) {
        values[slot] = cases[layout->ids[slot]][0];
    }
    for (int64_t id = 0; id < count; id++) {
        mtn_accumulator_add(accumulator, 0, ctx->rank == 0, &id, &cases[id][1]);
        mtn_accumulator_add(accumulator, ctx->threads - 1, ctx->rank == ctx->ranks - 1, &id,
                            &cases[id][2]);
    }
    mtn_accumulator_flush(accumulator, field);
    MTN_FOR_OWNED(layout, slot) {
        const double wanted = cases[layout->ids[slot]][3];
        assert_true(isnan(wanted) ? isnan(values[slot]) : values[slot] == wanted);
    }
    mtn_small_sum full = {.terms = 1 << 30};
    mtn_small_sum_merge(&full, full);
    assert_int_equal(full.flags, MTN_SUM_OVERFULL);
}

static void mistakes_are_refused_by_name(void **state) {
    enum {
        LACKING,
        REPEATED,
        MOVED,
        SWAPPED,
        WIDE,
        STRAY,
        NEGATIVE,
        THREAD,
        ELSEWHERE,
        OWNER,
        MISTAKES
    };
    static const char *const words[MISTAKES] = {"no rank owns id 12 in the source",
                                                "names id 5 more than once",
                                                "has moved since",
                                                "is not on the transfer's target",
                                                "`entries[0]`",
                                                "no rank owns id 12, to which terms",
                                                "no rank owns id -1, to which terms",
                                                "from thread 99",
                                                "must be on the accumulator's layout",
                                                "to rank -1"};
    for (int mistake = 0; mistake < MISTAKES; mistake++) {
        mtn_context *ctx = *state;
        mtn_particles *particles =
            mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = 12));
        mtn_layout *source = mtn_particles_layout(particles),
                   *target = mtn_layout_of_blocks(ctx, 2);
        mtn_field *from = mtn_field_create(source, "from", MTN_DOUBLE, 1);
        mtn_field *to = mtn_field_create(target, "to", MTN_DOUBLE, mistake == WIDE ? 2 : 1);
        const int64_t origins[] = {5, mistake == LACKING ? 12 : mistake == REPEATED ? 5 : 6};
        const mtn_transfer_desc desc = MTN_TRANSFER(.source = source, .target = target,
                                                    .source_ids = map_by_slot(target, origins));
        mtn_transfer *transfer = mtn_transfer_create(ctx, &desc);
        if (mistake == MOVED || mistake == OWNER)
            mtn_particles_move(particles, (int[12]){mistake == OWNER ? -1 : 0});
        mtn_transfer_forward(transfer, mistake == SWAPPED ? &from : &to,
                             mistake == SWAPPED ? &to : &from);
        mtn_transfer_backward(transfer, &from, &to);
        mtn_accumulator *accumulator = mtn_accumulator_create(source, 1);
        const int64_t id = mistake == STRAY ? 12 : mistake == NEGATIVE ? -1 : 0;
        mtn_accumulator_add(accumulator, mistake == THREAD ? 99 : 0, 1, &id, &(double){0});
        mtn_accumulator_flush(accumulator, mistake == ELSEWHERE ? to : from);
        mtn_accumulator_destroy(accumulator);
        mtn_transfer_destroy(transfer);
        assert_refused(state, words[mistake]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(values_go_forth_and_back_between_any_layouts),
        PARALLEL_TEST(a_field_may_be_its_own_target),
        PARALLEL_TEST(transfers_and_accumulators_last_through_moves_by_owners),
        PARALLEL_TEST(sums_are_exact_at_each_ids_own_scale_on_any_layout),
        PARALLEL_TEST(sums_of_any_range_have_the_same_bits_in_any_order_and_keep_their_bound),
        PARALLEL_TEST(extreme_terms_affect_their_own_id_only),
        PARALLEL_TEST(mistakes_are_refused_by_name)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
