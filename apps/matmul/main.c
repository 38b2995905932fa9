/* muntin-matmul: the product of two dense matrices, from files or random numbers. */
#include "factors.h"
#include "residual.h"

static mtn_product_desc choose_method(mtn_context *ctx) {
    const int algorithm = mtn_option_choice(ctx, "algorithm", "summa|hsumma|scatter",
                                            MTN_DENSE_SUMMA, "how the factors travel");
    const int64_t groups =
        mtn_option_int(ctx, "groups", 0, "groups of ranks for hsumma; by default Muntin chooses");
    if (groups < 0 || groups > INT32_MAX)
        mtn_option_refuse(ctx, "groups", "must be from 0 to %d", INT32_MAX);
    else if (groups && algorithm != MTN_DENSE_HSUMMA)
        mtn_option_refuse(ctx, "groups", "it needs --algorithm hsumma");
    return (mtn_product_desc)MTN_PRODUCT(.algorithm = (mtn_dense_algorithm)algorithm,
                                         .groups = (int)groups);
}

static mtn_dense *create_factor(mtn_context *ctx, const char *name, const factor *source,
                                int64_t block) {
    const mtn_dense_desc shape =
        MTN_DENSE(.name = name, .rows = source->rows, .columns = source->columns, .block = block);
    return mtn_dense_create(ctx, &shape);
}

/* Returns the seconds from when all ranks are ready until all are done. */
static double multiply(mtn_context *ctx, mtn_dense *c, const mtn_dense *a, const mtn_dense *b,
                       const mtn_product_desc *method) {
    mtn_agree(ctx);
    mtn_region_begin(ctx, "product");
    mtn_dense_multiply(c, a, b, method);
    mtn_agree(ctx);
    return mtn_region_end(ctx);
}

int main(int argc, char **argv) {
    const mtn_program_desc program =
        MTN_PROGRAM(.purpose = "Multiplies two dense matrices, C = A B, and checks the product.",
                    .output_suffix = ".h5", .other_suffix = ".npy");
    mtn_context *ctx = mtn_start_program(&argc, &argv, &program);
    const mtn_product_desc method = choose_method(ctx);
    const int64_t block = mtn_option_int(
        ctx, "block", 0, "rows and columns dealt to a rank at a time; one compute tile by default");
    if (block < 0)
        mtn_option_refuse(ctx, "block", "must not be negative");
    const bool write_inputs =
        mtn_option_flag(ctx, "write-inputs", "also store the factors, as /A and /B");
    factor left, right;
    factors_choose(ctx, &left, &right);

    const mtn_dense_desc shape =
        MTN_DENSE(.name = "C", .rows = left.rows, .columns = right.columns, .block = block);
    mtn_report_int(ctx, "bytes_per_rank",
                   mtn_dense_check_memory(ctx, &shape, left.columns, &method));
    mtn_dense *a = create_factor(ctx, "A", &left, block);
    mtn_dense *b = create_factor(ctx, "B", &right, block);
    mtn_dense *c = mtn_dense_create(ctx, &shape);
    mtn_dense_result *result =
        mtn_dense_result_open(write_inputs ? 3 : 1, (mtn_dense *[]){c, a, b});
    factor_load(&left, a);
    factor_load(&right, b);

    const double operations = 2 * (double)left.rows * (double)left.columns * (double)right.columns;
    mtn_report(ctx, "gflops", operations / multiply(ctx, c, a, b, &method) / 1e9);
    mtn_region_begin(ctx, "check");
    residual_check(ctx, c, a, b, left.seed);
    mtn_region_end(ctx);
    mtn_dense_result_write(result);
    return mtn_finish(ctx);
}
