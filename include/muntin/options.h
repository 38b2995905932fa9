/* Options, declared by use. A value comes from the command line, else from the --config file, else
 * from `fallback`. Names are given without the leading dashes. Every rank declares the same ones.
 */
#ifndef MUNTIN_OPTIONS_H
#define MUNTIN_OPTIONS_H

#include <muntin/base.h>

MTN_API int64_t mtn_option_int(mtn_context *ctx, const char *name, int64_t fallback,
                               const char *help);
MTN_API double mtn_option_real(mtn_context *ctx, const char *name, double fallback,
                               const char *help);
MTN_API bool mtn_option_flag(mtn_context *ctx, const char *name, const char *help);

/* `count` positive sizes, written as 640x480, or as one number for them all. On entry `sizes` holds
 * the fallback. */
MTN_API void mtn_option_sizes(mtn_context *ctx, const char *name, int count, int64_t *sizes,
                              const char *help);

/* `count` reals, up to 32, written as -2,0.5. On entry `values` holds the fallback; if it starts
 * with a NaN, --help shows none. */
MTN_API void mtn_option_reals(mtn_context *ctx, const char *name, int count, double *values,
                              const char *help);

/* A real for each of `count` kinds: one number for all, or some by their number, written
 * as 0=0.1,2=5. The others are then NaN. */
MTN_API void mtn_option_reals_by_kind(mtn_context *ctx, const char *name, double fallback,
                                      int count, double *values, const char *help);

/* The context owns the text. `fallback` may be NULL. A file's name must not be empty. */
MTN_API const char *mtn_option_file(mtn_context *ctx, const char *name, const char *fallback,
                                    const char *help);
MTN_API const char *mtn_option_text(mtn_context *ctx, const char *name, const char *fallback,
                                    const char *help);

/* The position of the value among choices written as "slow|fast", in any letter case. */
MTN_API int mtn_option_choice(mtn_context *ctx, const char *name, const char *choices, int fallback,
                              const char *help);

/* Whether the user gave a value to an option that has been declared. */
MTN_API bool mtn_option_given(const mtn_context *ctx, const char *name);

/* Marks a declared option or argument as one that steers the run and does not define the problem,
 * so that a restart may change it, and the contents of a file that it names. */
MTN_API void mtn_option_mark_control(mtn_context *ctx, const char *name);

/* Latches MTN_BAD_INPUT for a declared option's value, as `--size 0: MESSAGE` or with its place in
 * the --config file. */
MTN_API void mtn_option_refuse(mtn_context *ctx, const char *name, const char *format, ...)
    MTN_PRINTF(3);
MTN_API void mtn_option_refuse_text(mtn_context *ctx, const char *name, const char *text);

/* The next word that is not an option or an option's value. It is required: if it is missing the
 * result is "", and closing the options refuses the command. Declare flags before arguments. */
MTN_API const char *mtn_argument(mtn_context *ctx, const char *name, const char *help);

/* Ends the declarations: answers --help and --version, and refuses what was not declared. Returns
 * mtn_ok. The first container, file read or layout does this, so few programs need to. */
MTN_API bool mtn_options_close(mtn_context *ctx);

/* Lets options be declared after they have closed, for a program that makes one problem after
 * another and cannot know them all before the first. Containers, solvers and runs then take their
 * options whenever they are made. Only mtn_finish can refuse an unknown option, and --help lists
 * those declared before the first container. Call it before that container. */
MTN_API void mtn_options_allow_late(mtn_context *ctx);

#endif
