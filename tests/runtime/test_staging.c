/* A staged file replaces an older one whole, or not at all. */
#include "files/atomic_write.h"
#include "parallel.h"

#include <glob.h>
#include <muntin/team.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Moves every rank into a new folder whose file "result" holds "old". */
static int enter_folder(void **state) {
    char folder[] = P_tmpdir "/muntin-staging-XXXXXX";
    assert_int_equal(open_context(state), 0);
    if (mtn_rank(*state) == 0) {
        assert_int_equal(chdir(mkdtemp(folder)), 0);
        FILE *file = fopen("result", "w");
        fputs("old", file);
        fclose(file);
    }
    mtn_broadcast_small(*state, folder, sizeof folder, 0);
    assert_ok(*state);
    return chdir(folder);
}

static int leave_folder(void **state) {
    char folder[FILENAME_MAX];
    if (mtn_agree(*state) && mtn_rank(*state) == 0) {
        unlink("link");
        unlink("result");
        assert_int_equal(rmdir(getcwd(folder, sizeof folder)), 0);
    }
    return close_context(state);
}

static void assert_result_is(mtn_context *ctx, const char *expected) {
    char text[64] = "";
    FILE *file = fopen("result", "r");
    assert_non_null(fgets(text, sizeof text, file));
    fclose(file);
    assert_string_equal(text, expected);
    assert_ok(ctx);
}

static void assert_nothing_lies_aside(mtn_context *ctx) {
    glob_t found;
    assert_ok(ctx);
    assert_int_equal(glob("*.part", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static void a_commit_follows_links_and_keeps_rank_order_and_permissions(void **state) {
    mtn_context *ctx = *state;
    const int rank = mtn_rank(ctx);
    if (rank == 0)
        assert_false(chmod("result", 0640) || symlink("result", "link"));
    mtn_staged *file = mtn_stage(ctx, "link");
    char expected[64] = "";
    for (int round = 0, length = 0; round < 2; round++) {
        const char letter = (char)('a' + rank % 26);
        mtn_staged_append(file, &letter, rank != 1 && rank < 26);
        for (int other = 0; other < mtn_min(mtn_ranks(ctx), 26); other++)
            if (other != 1)
                expected[length++] = (char)('a' + other);
    }
    assert_result_is(ctx, "old");
    assert_true(mtn_staged_commit(file));
    assert_result_is(ctx, expected);
    struct stat facts;
    assert_int_equal(stat("result", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
    assert_nothing_lies_aside(ctx);
}

static char byte_at(int64_t at) {
    return (char)(1 + at % 251);
}

/* Blocks are empty, tiny, or about a piece long. In the last case a rank cannot open the file. */
static void blocks_of_any_size_land_in_rank_order(void **state) {
    mtn_context *ctx = *state;
    const int64_t ranks = mtn_ranks(ctx), long_block = MTN_PIECE * mtn_max(3 / ranks, 1);
    const int64_t sizes[] = {0, 5, long_block, long_block + 4097, MTN_PIECE / 3};
    for (int64_t trial = 0; trial < 3; trial++) {
        const int64_t at = trial * 1000,
                      size = sizes[(mtn_rank(ctx) * (trial + 1) + 3 - trial) % 5];
        const int64_t first = at + mtn_sum_before(ctx, size), total = mtn_all_sum(ctx, size);
        char *bytes = mtn_alloc(ctx, size, 1), *found = mtn_alloc(ctx, size, 1);
        for (int64_t k = 0; k < size; k++)
            bytes[k] = byte_at(first + k);
        mtn_staged *file = mtn_stage(ctx, "result");
        file->inode += trial == 2 && mtn_rank(ctx) > 0;
        assert_int_equal(mtn_staged_put(file, at, bytes, size), at + total);
        FILE *written = fopen(file->aside, "r");
        assert_ok(ctx);
        assert_int_equal(pread(fileno(written), found, (size_t)size, first), size);
        assert_memory_equal(found, bytes, (size_t)size);
        fclose(written);
        assert_ok(ctx);
        mtn_staged_discard(file);
        mtn_free(ctx, bytes);
        mtn_free(ctx, found);
    }
}

static void the_old_file_survives_a_failed_write(void **state) {
    mtn_staged *file = mtn_stage(*state, "result");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    if (mtn_rank(*state) == 0)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, usual.rlim_max});
    mtn_staged_append(file, "newer", 5);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(mtn_staged_commit(file));
    assert_refused(state, "cannot write result: File too large");
    assert_result_is(*state, "old");
    assert_nothing_lies_aside(*state);
}

static void finishing_removes_a_file_that_was_never_committed(void **state) {
    mtn_staged_append(mtn_stage(*state, "result"), "new", 3);
    assert_int_equal(close_context(state), 0);
    assert_int_equal(open_context(state), 0);
    assert_result_is(*state, "old");
    assert_nothing_lies_aside(*state);
}

static void a_path_that_cannot_be_a_file_is_refused(void **state) {
    assert_null(mtn_stage(*state, "absent/result"));
    assert_refused(state, "cannot write absent/result: its folder does not exist");
    assert_null(mtn_stage(*state, "."));
    assert_refused(state, "cannot write .: it is a folder");
}

static void two_writers_of_one_name_do_not_mix_and_the_later_wins(void **state) {
    mtn_staged *first = mtn_stage(*state, "result"), *second = mtn_stage(*state, "result");
    const bool last = mtn_rank(*state) == mtn_ranks(*state) - 1;
    mtn_staged_append(first, "first", last ? 5 : 0);
    mtn_staged_append(second, "2nd", last ? 3 : 0);
    assert_true(mtn_staged_commit(first));
    assert_result_is(*state, "first");
    assert_true(mtn_staged_commit(second));
    assert_result_is(*state, "2nd");
    assert_nothing_lies_aside(*state);
}

static void a_link_to_a_file_yet_to_be_made_is_followed_and_a_loop_refused(void **state) {
    const bool first = mtn_rank(*state) == 0;
    if (first)
        assert_false(unlink("result") || symlink("result", "link"));
    mtn_staged *file = mtn_stage(*state, "link");
    mtn_staged_append(file, "new", first ? 3 : 0);
    assert_true(mtn_staged_commit(file));
    assert_result_is(*state, "new");
    assert_ok(*state);
    if (first)
        assert_false(unlink("result") || symlink("link", "result"));
    assert_null(mtn_stage(*state, "link"));
    assert_refused(state, "Too many levels of symbolic links");
}

static void a_file_aside_that_another_job_took_over_is_not_put_in_place(void **state) {
    mtn_staged *file = mtn_stage(*state, "result");
    const bool first = mtn_rank(*state) == 0;
    if (first)
        assert_false(unlink(file->aside) || fclose(fopen(file->aside, "w")));
    mtn_agree(*state);
    mtn_staged_append(file, "new", 3);
    assert_false(mtn_staged_commit(file));
    assert_refused(state, "taken over by another job");
    assert_result_is(*state, "old");
    if (first)
        assert_int_equal(unlink("result.0.part"), 0);
}

static void a_file_that_one_team_holds_is_refused_to_another(void **state) {
    mtn_hold_file(*state, "result");
    assert_ok(*state);
    mtn_hold_file(mtn_team_by_color(*state, mtn_rank(*state)), "./result");
    assert_refused(state, "another team or job is writing ./result");
}

/* This program links nothing that can read HDF5. */
static void without_hdf5_any_file_in_that_format_is_spared(void **state) {
    mtn_staged *file = mtn_stage(*state, "result");
    mtn_staged_append(file, "\211HDF\r\n\032\n", mtn_rank(*state) == 0 ? 8 : 0);
    assert_true(mtn_staged_commit(file));
    assert_ok(*state);
    assert_null(mtn_stage(*state, "result"));
    assert_refused(state, "would be lost");
}

#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_commit_follows_links_and_keeps_rank_order_and_permissions),
        FOLDER_TEST(blocks_of_any_size_land_in_rank_order),
        FOLDER_TEST(the_old_file_survives_a_failed_write),
        FOLDER_TEST(finishing_removes_a_file_that_was_never_committed),
        FOLDER_TEST(a_path_that_cannot_be_a_file_is_refused),
        FOLDER_TEST(two_writers_of_one_name_do_not_mix_and_the_later_wins),
        FOLDER_TEST(a_link_to_a_file_yet_to_be_made_is_followed_and_a_loop_refused),
        FOLDER_TEST(a_file_aside_that_another_job_took_over_is_not_put_in_place),
        FOLDER_TEST(a_file_that_one_team_holds_is_refused_to_another),
        FOLDER_TEST(without_hdf5_any_file_in_that_format_is_spared),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
