/* What every program has: a name, a command line, the standard options and a help page. */
#include "process.h"

#include "files/overwrite_guard.h"
#include "parse.h"
#include <stdio.h>
#include <string.h>

char *mtn_shell_quote(mtn_context *ctx, int count, char *const *words) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=%@:,./";
    size_t most = 1;
    for (int at = 0; at < count; at++)
        most += 4 * strlen(words[at]) + 3;
    char *line = mtn_alloc(ctx, 1, most), *end = line;
    for (int at = 0; line && at < count; at++) {
        const char *word = words[at];
        const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
        end += sprintf(end, "%s%s", at ? " " : "", quote);
        for (; *word; word++)
            end += *word == '\'' ? sprintf(end, "'\\''") : sprintf(end, "%c", *word);
        end += sprintf(end, "%s", quote);
    }
    return line;
}

static void keep_words(mtn_job *job, int argc, char **argv) {
    mtn_options *options = &job->options;
    options->words = mtn_alloc_always(job, (size_t)argc * sizeof(char *));
    options->used = mtn_alloc_always(job, (size_t)argc * sizeof(bool));
    for (int at = 1; options->words && options->used && at < argc; at++) {
        char *word = mtn_text_always(job, "%s", argv[at]);
        if (word)
            options->words[options->count++] = word;
    }
}

static void read_file_options(mtn_context *ctx, const mtn_program_desc *program) {
    mtn_job *job = ctx->job;
    mtn_options *options = &job->options;
    const char *config = mtn_option_file(ctx, "config", NULL, "more options, in YAML");
    mtn_option_mark_control(ctx, "config");
    if (config)
        options->config = mtn_yaml_read(ctx, config);
    for (const mtn_option *early = options->declared; early; early = early->next) {
        const mtn_yaml *too_late = mtn_yaml_find(options->config, early->name);
        if (too_late)
            mtn_yaml_refuse(ctx, too_late, "give --%s on the command line", early->name);
    }
    const char *suffix = program->output_suffix ? program->output_suffix : ".vtkhdf";
    options->output =
        mtn_option_file(ctx, "output", mtn_text_always(job, "%s%s", options->program, suffix),
                        "where the result goes; none writes nothing");
    if (options->output && mtn_same_word(options->output, "none"))
        options->output = NULL;
    const char *written = mtn_text_always(job, "%s|%s", MTN_HDF5_SUFFIXES,
                                          program->other_suffix ? program->other_suffix : "");
    if (options->output && written)
        mtn_check_suffix(ctx, options->output, "the result", written);
}

void mtn_options_start(mtn_context *ctx, int argc, char **argv, const mtn_program_desc *program) {
    mtn_job *job = ctx->job;
    mtn_options *options = &job->options;
    const char *name = argc > 0 ? mtn_text_always(job, "%s", basename(argv[0])) : NULL;
    options->program = name ? name : "muntin";
    options->purpose = program->purpose ? mtn_text_always(job, "%s", program->purpose) : NULL;
    options->command_line = mtn_shell_quote(ctx, argc, argv);
    keep_words(job, argc, argv);

    options->help = mtn_option_flag(ctx, "help", "show this page");
    options->version = mtn_option_flag(ctx, "version", "show the version");
    if (!job->alone)
        read_file_options(ctx, program);
    options->json = mtn_option_flag(ctx, "json", "print the summary as one line of JSON");
    options->quiet = mtn_option_flag(ctx, "quiet", "print only warnings, errors and JSON");
}

static bool comes_from_profile(const mtn_options *options, const char *name) {
    const mtn_yaml *tuned = mtn_yaml_find(options->tuned, name);
    for (const mtn_option *option = options->declared; tuned && option; option = option->next)
        if (option->source == tuned)
            return true;
    return false;
}

/* A profile's process grid was tuned for one number of ranks, and others pass it over. */
bool mtn_option_process_grid(mtn_context *ctx, int size[3]) {
    static const char name[] = "process-grid";
    if (!mtn_option_available(ctx, name))
        return false;
    const char *text = mtn_option_text(ctx, name, NULL, "ranks along each axis, such as 4x2");
    mtn_option_mark_control(ctx, name);
    if (ctx->job->trial.on && !mtn_options_closed(ctx))
        mtn_report_int(ctx, "process_axes", 2); /* unless a container knows better */
    int64_t given[3] = {1, 1, 1};
    if (text && !mtn_parse_sizes(text, 3, given))
        mtn_option_refuse(ctx, name, "write it as PxQ or PxQxR, such as 4x2");
    const bool fits = (double)given[0] * (double)given[1] * (double)given[2] == ctx->ranks;
    if (text && !fits && !comes_from_profile(&ctx->job->options, name))
        mtn_option_refuse(ctx, name, "the product must be the number of ranks, %d", ctx->ranks);
    for (int axis = 0; axis < 3; axis++)
        size[axis] = (int)given[axis];
    return text && fits && mtn_ok(ctx);
}

void mtn_options_mark_standard(mtn_job *job) {
    for (mtn_option *option = job->options.declared; option; option = option->next)
        option->standard = true;
}

static void print_options(const mtn_options *options, bool standard, const char *heading) {
    for (const mtn_option *option = options->declared; option; option = option->next) {
        if (option->standard != standard || (standard && !option->help))
            continue;
        fputs(heading, stdout);
        heading = "";
        const int width = printf("  %s%s %s", option->positional ? "" : "--", option->name,
                                 option->placeholder ? option->placeholder : "");
        printf("%s%*s%s", width < 28 ? "" : "\n", width < 28 ? 28 - width : 28, "", option->help);
        /* A fallback of 0 mostly stands for "not given", which the option's help explains. */
        if (option->fallback && *option->fallback && strcmp(option->fallback, "0") != 0)
            printf(" (default %s)", option->fallback);
        putchar('\n');
    }
}

void mtn_options_print_help(const mtn_options *options) {
    printf("usage: %s", options->program);
    for (const mtn_option *option = options->declared; option; option = option->next)
        if (option->positional)
            printf(" %s", option->name);
    printf(" [options]\n");
    if (options->purpose)
        printf("\n%s\n", options->purpose);
    print_options(options, false, "\n");
    print_options(options, true, "\nOptions of every Muntin program:\n");
}

const char *mtn_program_name(const mtn_context *ctx) {
    return ctx->job->options.program;
}

const char *mtn_command_line(const mtn_context *ctx) {
    return ctx->job->options.command_line;
}

const char *mtn_output_path(const mtn_context *ctx) {
    return ctx->job->options.output;
}

bool mtn_checking(const mtn_context *ctx) {
    return mtn_ok(ctx) && ctx->job->options.check;
}

bool mtn_quiet(const mtn_context *ctx) {
    return ctx->job->options.quiet;
}

bool mtn_owns_mpi(const mtn_context *ctx) {
    return ctx->job->owns_mpi;
}

char *mtn_problem_options(mtn_context *ctx) {
    char *lines = mtn_format(ctx, "%s", "");
    for (const mtn_option *option = ctx->job->options.declared; option && lines;
         option = option->next) {
        const char *text = option->value ? option->value : option->fallback;
        const char *value = option->meaning ? option->meaning : text;
        if (option->standard || option->control || !value)
            continue;
        char *longer = mtn_format(ctx, "%s%s%s=%s\n", lines, option->positional ? "" : "--",
                                  option->name, value);
        /* A line break inside a value would start another option. */
        for (char *letter = longer ? longer + strlen(lines) : NULL; letter && letter[1]; letter++)
            if (*letter == '\n')
                *letter = ' ';
        mtn_free(ctx, lines);
        lines = longer;
    }
    return lines;
}
