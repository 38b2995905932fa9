/* Options that are declared by use, from the command line and the --config file. */
#include "process.h"

#include "parse.h"
#include "signals/signals.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] == '-';
}

/* One dash and a letter, as in -h or a mistyped -threads. */
static bool is_short_option(const char *word) {
    return word[0] == '-' && isalpha((unsigned char)word[1]);
}

/* Options end at a word of two dashes. */
static int options_end(const mtn_options *options) {
    int end = 0;
    while (end < options->count && strcmp(options->words[end], "--") != 0)
        end++;
    return end;
}

mtn_option *mtn_option_find(const mtn_options *options, const char *name) {
    mtn_option *option = options->declared;
    while (option && (option->positional || !mtn_same_word(option->name, name)))
        option = option->next;
    return option;
}

/* The last mention wins, so that a script can override what it was given. `all`, unless NULL, gets
 * every mention's value. */
static void read_command_line(mtn_context *ctx, mtn_option *option, const char **all) {
    mtn_options *options = &ctx->job->options;
    const size_t length = strlen(option->name);
    for (int at = 0, end = options_end(options); at < end; at++) {
        const char *word = options->words[at];
        if (!is_option(word) || strncmp(word + 2, option->name, length) != 0)
            continue;
        const char *rest = word + 2 + length;
        if (*rest && *rest != '=')
            continue;
        options->used[at] = true;
        if (*rest) {
            option->value = rest + 1;
        } else if (!option->placeholder) {
            option->value = "true";
        } else if (at + 1 < end && !is_option(options->words[at + 1])) {
            options->used[++at] = true;
            option->value = options->words[at];
        } else {
            ctx->job->errors.lasting = true;
            mtn_fail(ctx, MTN_BAD_INPUT, "--%s needs a value", option->name);
        }
        if (all)
            *all++ = option->value;
    }
}

/* A list stands for its items with commas between them. */
static void read_config(mtn_context *ctx, mtn_option *option) {
    const mtn_yaml *node = mtn_yaml_find(ctx->job->options.config, option->name);
    if (!node && !(node = mtn_yaml_find(ctx->job->options.tuned, option->name)))
        return;
    bool plain = node->kind != MTN_YAML_MAP;
    size_t size = strlen(node->text) + 1;
    for (int64_t k = 0; k < node->count; k++) {
        plain &= node->items[k]->kind == MTN_YAML_TEXT;
        size += strlen(node->items[k]->text) + 1;
    }
    if (!plain) {
        ctx->job->errors.lasting = true;
        mtn_yaml_refuse(ctx, node, "%s needs a plain value", option->name);
    }
    char *value = mtn_alloc_always(ctx->job, size);
    if (!value)
        return;
    option->source = node;
    option->value = value;
    value = stpcpy(value, node->text);
    for (int64_t k = 0; k < node->count; k++)
        value = stpcpy(stpcpy(value, k ? "," : ""), node->items[k]->text);
}

static mtn_option *append(mtn_job *job, const char *name, const char *help) {
    mtn_option **link = &job->options.declared;
    while (*link)
        link = &(*link)->next;
    const mtn_option made = {.name = mtn_text_always(job, "%s", name),
                             .help = mtn_text_always(job, "%s", help ? help : "")};
    if (made.name && made.help && (*link = mtn_alloc_always(job, sizeof made)))
        **link = made;
    return *link;
}

const char *mtn_option_declare(mtn_context *ctx, const char *name, const char *placeholder,
                               const char *fallback, const char *help) {
    if (!ctx)
        return NULL;
    mtn_job *job = ctx->job;
    mtn_option *option = mtn_option_find(&job->options, name);
    if (option && strcmp(option->name, name) != 0)
        mtn_fail(ctx, MTN_FAILED, "--config cannot tell --%s from --%s; rename one", name,
                 option->name);
    if (option)
        return option->value;
    if (job->options.closed && !job->options.late)
        mtn_fail(ctx, MTN_FAILED, "declare --%s before making the first container", name);
    if (!(option = append(job, name, help)))
        return NULL;
    option->placeholder = placeholder ? mtn_text_always(job, "%s", placeholder) : NULL;
    option->fallback = fallback ? mtn_text_always(job, "%s", fallback) : NULL;
    read_command_line(ctx, option, NULL);
    if (!option->value)
        read_config(ctx, option);
    return option->value;
}

void mtn_option_refuse(mtn_context *ctx, const char *name, const char *format, ...) {
    if (!mtn_ok(ctx))
        return;
    ctx->job->errors.lasting = true;
    mtn_phrase reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    const mtn_option *option = mtn_option_find(&ctx->job->options, name);
    if (option && option->source)
        mtn_yaml_refuse(ctx, option->source, "%s \"%.200s\": %s", name, option->value, reason.text);
    else if (option && option->value)
        mtn_fail(ctx, MTN_BAD_INPUT, "--%s %.200s: %s", name, option->value, reason.text);
    else
        mtn_fail(ctx, MTN_BAD_INPUT, "--%s: %s", name, reason.text);
}

const char *const *mtn_option_texts(mtn_context *ctx, const char *name, const char *help) {
    const char *last = mtn_option_declare(ctx, name, "TEXT", NULL, help);
    const char **all = last ? mtn_alloc(ctx, ctx->job->options.count + 2, sizeof *all) : NULL;
    if (!all)
        return NULL;
    all[0] = last;
    read_command_line(ctx, mtn_option_find(&ctx->job->options, name), all);
    return all;
}

bool mtn_option_given(const mtn_context *ctx, const char *name) {
    const mtn_option *option = ctx ? mtn_option_find(&ctx->job->options, name) : NULL;
    return option && option->value;
}

void mtn_option_mark_control(mtn_context *ctx, const char *name) {
    mtn_option *option = ctx ? ctx->job->options.declared : NULL;
    while (option && strcmp(option->name, name) != 0)
        option = option->next;
    if (option)
        option->control = true;
    else
        mtn_fail(ctx, MTN_FAILED, "mtn_option_mark_control: --%s is not declared", name);
}

bool mtn_options_closed(const mtn_context *ctx) {
    return !ctx || ctx->job->options.closed;
}

bool mtn_option_available(const mtn_context *ctx, const char *name) {
    return ctx && (!ctx->job->options.closed || ctx->job->options.late ||
                   mtn_option_find(&ctx->job->options, name));
}

const char *mtn_argument(mtn_context *ctx, const char *name, const char *help) {
    mtn_option *argument = ctx ? append(ctx->job, name, help) : NULL;
    if (!argument)
        return "";
    mtn_options *options = &ctx->job->options;
    if (options->closed && !options->late)
        mtn_fail(ctx, MTN_FAILED, "declare %s before making the first container", name);
    argument->positional = true;
    for (int at = 0, end = options_end(options); at < options->count; at++) {
        const char *word = options->words[at];
        if (options->used[at] || at == end || (at < end && is_short_option(word)))
            continue;
        if (at < end && is_option(word)) {
            /* It may yet be declared, and then the next word is its value. */
            at += !strchr(word, '=') && at + 1 < end && !is_option(options->words[at + 1]);
            continue;
        }
        options->used[at] = true;
        return argument->value = word;
    }
    return "";
}

static void refuse_word(mtn_context *ctx, const char *word, const char *names) {
    mtn_phrase bare;
    const char *name = word + strspn(word, "-");
    snprintf(bare.text, sizeof bare.text, "%.*s", (int)strcspn(name, "="), name);
    const bool as_for_mpiexec =
        mtn_find_word(word, "-n|-np") >= 0 && mtn_find_word("ranks", names) >= 0;
    const mtn_phrase nearest = mtn_nearest_word(as_for_mpiexec ? "ranks" : bare.text, names);
    if (word[0] != '-')
        mtn_fail(ctx, MTN_BAD_INPUT, "unexpected argument \"%.200s\"; see --help", word);
    else if (*nearest.text)
        mtn_fail(ctx, MTN_BAD_INPUT, "unknown option %.200s; did you mean --%s?", word,
                 nearest.text);
    else
        mtn_fail(ctx, MTN_BAD_INPUT, "unknown option %.200s; see --help", word);
}

static void refuse_leftovers(mtn_context *ctx) {
    const mtn_options *options = &ctx->job->options;
    char *names = NULL;
    for (const mtn_option *option = options->declared; option; option = option->next)
        if (!option->positional)
            names = mtn_format(ctx, "%s%s%s", names ? names : "", names ? "|" : "", option->name);
    for (int at = 0, end = options_end(options); names && at < options->count; at++)
        if (!options->used[at] && at != end)
            refuse_word(ctx, options->words[at], names);
    mtn_yaml_check_keys(ctx, options->config, names);
    mtn_yaml_check_keys(ctx, options->tuned, names);
    for (const mtn_option *option = options->declared; option; option = option->next)
        if (option->positional && !option->value)
            mtn_fail(ctx, MTN_BAD_INPUT, "%s is missing (%s); see --help", option->name,
                     option->help);
}

bool mtn_options_close(mtn_context *ctx) {
    if (!ctx || ctx->job->options.closed)
        return mtn_ok(ctx);
    mtn_options *options = &ctx->job->options;
    for (int at = 0, end = options_end(options); at < end; at++)
        options->help |= !options->used[at] && strcmp(options->words[at], "-h") == 0;
    /* They stay open behind an error, so that they are still checked if it is cleared. */
    if (!mtn_ok(ctx) && !options->help && !options->version)
        return false;
    options->closed = true;
    if (options->version && ctx->job->program->rank == 0)
        printf("%s (Muntin) " MTN_VERSION "\n", options->program);
    else if (options->help && ctx->job->program->rank == 0)
        mtn_options_print_help(options);
    if (options->help || options->version)
        mtn_errors_stop(ctx->job);
    if (options->late)
        return mtn_ok(ctx);
    refuse_leftovers(ctx);
    if (!mtn_option_find(options, "checkpoint-every") && ctx->job->owns_mpi &&
        !mtn_is_team(ctx->job->program))
        mtn_signals_set_mode(MTN_SIGNALS_END); /* any --checkpoint is not a run's */
    ctx->job->errors.lasting |= !mtn_ok(ctx);
    return mtn_ok(ctx);
}

void mtn_options_allow_late(mtn_context *ctx) {
    if (!mtn_options_closed(ctx))
        ctx->job->options.late = true;
    else if (ctx && !ctx->job->options.late)
        mtn_fail(ctx, MTN_FAILED, "call %s before making the first container", __func__);
}

void mtn_options_finish(mtn_context *ctx) {
    if (mtn_options_close(ctx) && ctx->job->options.late)
        refuse_leftovers(ctx);
}
