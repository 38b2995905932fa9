/* Rosters agree with MPI's groups, and are small. */
#include "parallel.h"

#include "team/roster.h"

enum { MOST = 300 };

/* Strided runs, lone ranks and their mixtures, without repeats. */
static int random_ranks(uint64_t *seed, int end, int *ranks) {
    bool taken[MOST] = {false};
    int count = 0;
    const int64_t longest = 1 + random_below(seed, end);
    for (int64_t runs = random_below(seed, 24); runs > 0; runs--) {
        const int stride = (int)random_below(seed, 9) - 4;
        int rank = (int)random_below(seed, end);
        for (int64_t left = 1 + random_below(seed, longest);
             left > 0 && rank >= 0 && rank < end && !taken[rank]; left--, rank += stride) {
            taken[rank] = true;
            ranks[count++] = rank;
        }
    }
    return count;
}

static int translated(MPI_Group from, int position, MPI_Group to) {
    int result;
    MPI_Group_translate_ranks(from, 1, &position, to, &result);
    return result == MPI_UNDEFINED ? -1 : result;
}

static void assert_same_and_free(mtn_roster *roster, MPI_Group group, MPI_Group world) {
    int size, ranks;
    MPI_Group_size(group, &size);
    MPI_Group_size(world, &ranks);
    assert_int_equal(mtn_roster_size(roster), size);
    for (int k = 0; k < size; k++)
        assert_int_equal(mtn_roster_member(roster, k), translated(group, k, world));
    for (int rank = 0; rank < ranks; rank++)
        assert_int_equal(mtn_roster_position(roster, rank), translated(world, rank, group));
    mtn_roster_destroy(roster);
    if (group != MPI_GROUP_EMPTY)
        MPI_Group_free(&group);
}

static void operations_agree_with_mpi_groups(void **state) {
    mtn_context *ctx = *state;
    MPI_Group world, groups[2], result;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    uint64_t seed = (uint64_t)ctx->rank;
    for (int trial = 0, ranks[MOST]; trial < 300; trial++) {
        mtn_roster *rosters[2];
        for (int k = 0; k < 2; k++) {
            const int count = random_ranks(&seed, ctx->ranks, ranks);
            rosters[k] = mtn_roster_create(ctx, count, ranks);
            MPI_Group_incl(world, count, ranks, &groups[k]);
        }
        mtn_roster *a = rosters[0], *b = rosters[1];
        MPI_Group_union(groups[0], groups[1], &result);
        assert_same_and_free(mtn_roster_union(a, b), result, world);
        MPI_Group_intersection(groups[0], groups[1], &result);
        assert_same_and_free(mtn_roster_intersection(a, b), result, world);
        MPI_Group_difference(groups[0], groups[1], &result);
        assert_same_and_free(mtn_roster_difference(a, b), result, world);
        const int size = mtn_roster_size(a), count = size ? random_ranks(&seed, size, ranks) : 0;
        MPI_Group_incl(groups[0], count, ranks, &result);
        assert_same_and_free(mtn_roster_include(a, mtn_roster_create(ctx, count, ranks)), result,
                             world);
        for (int k = 0; k < size; k++)
            assert_int_equal(mtn_roster_translate(a, k, b), translated(groups[0], k, groups[1]));
        assert_same_and_free(a, groups[0], world);
        assert_same_and_free(b, groups[1], world);
    }
    MPI_Group_free(&world);
}

static void large_rosters_agree_with_plain_lists(void **state) {
    uint64_t seed = (uint64_t)mtn_rank(*state);
    for (int trial = 0, ranks[MOST]; trial < 300; trial++) {
        const int count = random_ranks(&seed, MOST, ranks);
        mtn_roster *roster = mtn_roster_create(*state, count, ranks);
        int members = 0;
        for (int rank = -1; rank <= MOST; rank++)
            members += mtn_roster_position(roster, rank) >= 0;
        assert_int_equal(members, count);
        for (int k = 0; k < count; k++) {
            assert_int_equal(mtn_roster_member(roster, k), ranks[k]);
            assert_int_equal(mtn_roster_position(roster, ranks[k]), k);
        }
        assert_true(mtn_allocated_size((void *)roster) <= 24 + 8 * (size_t)count);
        mtn_roster_destroy(roster);
    }
}

static void a_line_of_a_million_ranks_takes_under_100_bytes(void **state) {
    const mtn_roster *row = mtn_roster_range(*state, 5 * 1024, 1024, 1);
    const mtn_roster *column = mtn_roster_range(*state, 9, 1024, 1024);
    assert_in_range(mtn_allocated_size((void *)row), 1, 99);
    assert_in_range(mtn_allocated_size((void *)column), 1, 99);
    assert_int_equal(mtn_roster_member(mtn_roster_intersection(row, column), 0), 5 * 1024 + 9);
    assert_int_equal(mtn_roster_translate(row, 9, column), 5);
}

static void a_repeated_rank_is_refused(void **state) {
    assert_null(mtn_roster_create(*state, 4, (int[]){1, 2, 3, 2}));
    assert_refused(state, "rank 2 twice");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(operations_agree_with_mpi_groups),
        PARALLEL_TEST(large_rosters_agree_with_plain_lists),
        PARALLEL_TEST(a_line_of_a_million_ranks_takes_under_100_bytes),
        PARALLEL_TEST(a_repeated_rank_is_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
