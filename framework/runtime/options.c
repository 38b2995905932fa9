/* Options that are declared by use, from the command line and the --config file. */
#include "job.h"

#include "words.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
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

static mtn_option *find_declared(const mtn_options *options, const char *name) {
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

/* Returns what the user wrote, or NULL. A flag has no placeholder. */
static const char *declare(mtn_context *ctx, const char *name, const char *placeholder,
                           const char *fallback, const char *help) {
    if (!ctx)
        return NULL;
    mtn_job *job = ctx->job;
    mtn_option *option = find_declared(&job->options, name);
    if (option && strcmp(option->name, name) != 0)
        mtn_fail(ctx, MTN_FAILED, "--config cannot tell --%s from --%s; rename one", name,
                 option->name);
    if (option)
        return option->value;
    if (job->options.closed)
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
    const mtn_option *option = find_declared(&ctx->job->options, name);
    if (option && option->source)
        mtn_yaml_refuse(ctx, option->source, "%s \"%.200s\": %s", name, option->value, reason.text);
    else if (option && option->value)
        mtn_fail(ctx, MTN_BAD_INPUT, "--%s %.200s: %s", name, option->value, reason.text);
    else
        mtn_fail(ctx, MTN_BAD_INPUT, "--%s: %s", name, reason.text);
}

/* Noted even behind another error, whose clearing would leave the fallback in force unseen. */
static void refuse_value(mtn_context *ctx, const char *name, const char *reason) {
    ctx->job->errors.lasting = true;
    mtn_option_refuse(ctx, name, "%s", reason);
}

static void note_meaning(mtn_context *ctx, const char *name, const char *meaning) {
    mtn_option *option = ctx ? find_declared(&ctx->job->options, name) : NULL;
    if (option && !option->meaning)
        option->meaning = mtn_text_always(ctx->job, "%s", meaning);
}

int64_t mtn_option_int(mtn_context *ctx, const char *name, int64_t fallback, const char *help) {
    char shown[24];
    snprintf(shown, sizeof shown, "%lld", (long long)fallback);
    const char *text = declare(ctx, name, "N", fallback == INT64_MAX ? "unlimited" : shown, help);
    if (text && !mtn_parse_int(text, &fallback))
        refuse_value(ctx, name, "not a whole number, such as 1000 or 1e3");
    snprintf(shown, sizeof shown, "%lld", (long long)fallback);
    note_meaning(ctx, name, shown);
    return fallback;
}

double mtn_option_real(mtn_context *ctx, const char *name, double fallback, const char *help) {
    char shown[32];
    snprintf(shown, sizeof shown, "%.15g", fallback);
    const char *text = declare(ctx, name, "X", shown, help);
    if (text && !mtn_parse_real(text, &fallback))
        refuse_value(ctx, name, "not a finite number, such as 0.25 or 1e-3");
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(shown, sizeof shown, "%.*g", digits, fallback);
        if (strtod(shown, NULL) == fallback)
            break;
    }
    note_meaning(ctx, name, shown);
    return fallback;
}

static mtn_phrase spell_sizes(int count, const int64_t *sizes) {
    mtn_phrase shown;
    const bool equal = sizes[0] == sizes[count / 2] && sizes[0] == sizes[count - 1];
    for (int k = 0, length = 0; k < (equal ? 1 : count); k++)
        length += snprintf(shown.text + length, sizeof shown.text - (size_t)length, "%s%lld",
                           k ? "x" : "", (long long)sizes[k]);
    return shown;
}

void mtn_option_sizes(mtn_context *ctx, const char *name, int count, int64_t *sizes,
                      const char *help) {
    static const char *const forms[] = {"N", "N[xM]", "N[xMxK]"};
    if (count < 1 || count > 3) {
        mtn_fail(ctx, MTN_FAILED, "--%s can hold 1 to 3 sizes, not %d", name, count);
        return;
    }
    const char *text = declare(ctx, name, forms[count - 1], spell_sizes(count, sizes).text, help);
    int64_t given[3];
    const int found = text ? mtn_parse_sizes(text, count, given) : 0;
    if (found == 1 || found == count) {
        for (int k = 0; k < count; k++)
            sizes[k] = given[k % found];
    } else if (text) {
        ctx->job->errors.lasting = true;
        mtn_option_refuse(ctx, name, "write it as %s, in whole numbers from 1 up",
                          forms[count - 1]);
    }
    note_meaning(ctx, name, spell_sizes(count, sizes).text);
}

bool mtn_option_flag(mtn_context *ctx, const char *name, const char *help) {
    const char *text = declare(ctx, name, NULL, NULL, help);
    const int position = text ? mtn_find_word(text, "false|true|no|yes|off|on|0|1") : 0;
    if (position < 0)
        refuse_value(ctx, name, "use true or false");
    note_meaning(ctx, name, position % 2 == 1 ? "true" : "false");
    return position % 2 == 1;
}

const char *mtn_option_text(mtn_context *ctx, const char *name, const char *fallback,
                            const char *help) {
    const char *text = declare(ctx, name, "TEXT", fallback, help);
    const mtn_option *option = ctx ? find_declared(&ctx->job->options, name) : NULL;
    return text ? text : option && option->fallback ? option->fallback : fallback;
}

const char *const *mtn_option_texts(mtn_context *ctx, const char *name, const char *help) {
    const char *last = declare(ctx, name, "TEXT", NULL, help);
    const char **all = last ? mtn_alloc(ctx, ctx->job->options.count + 2, sizeof *all) : NULL;
    if (!all)
        return NULL;
    all[0] = last;
    read_command_line(ctx, find_declared(&ctx->job->options, name), all);
    return all;
}

const char *mtn_option_file(mtn_context *ctx, const char *name, const char *fallback,
                            const char *help) {
    const char *path = declare(ctx, name, "FILE", fallback, help);
    if (path && !*path)
        refuse_value(ctx, name, "the file name is empty");
    return mtn_option_text(ctx, name, fallback, help);
}

int mtn_option_choice(mtn_context *ctx, const char *name, const char *choices, int fallback,
                      const char *help) {
    const char *text = declare(ctx, name, choices, mtn_word_at(choices, fallback).text, help);
    const int position = text ? mtn_find_word(text, choices) : fallback;
    if (text && position < 0)
        refuse_value(ctx, name, mtn_suggest_word(text, choices).text);
    note_meaning(ctx, name, mtn_word_at(choices, position < 0 ? fallback : position).text);
    return position < 0 ? fallback : position;
}

bool mtn_option_given(const mtn_context *ctx, const char *name) {
    const mtn_option *option = ctx ? find_declared(&ctx->job->options, name) : NULL;
    return option && option->value;
}

void mtn_option_mark_control(mtn_context *ctx, const char *name) {
    mtn_option *option = ctx ? find_declared(&ctx->job->options, name) : NULL;
    if (option)
        option->control = true;
    else
        mtn_fail(ctx, MTN_FAILED, "mtn_option_mark_control: --%s is not declared", name);
}

bool mtn_options_closed(const mtn_context *ctx) {
    return !ctx || ctx->job->options.closed;
}

bool mtn_option_available(const mtn_context *ctx, const char *name) {
    return ctx && (!ctx->job->options.closed || find_declared(&ctx->job->options, name));
}

const char *mtn_argument(mtn_context *ctx, const char *name, const char *help) {
    mtn_option *argument = ctx ? append(ctx->job, name, help) : NULL;
    if (!argument)
        return "";
    mtn_options *options = &ctx->job->options;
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
    const mtn_phrase nearest = mtn_nearest_word(bare.text, names);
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
    if (options->version && ctx->rank == 0)
        printf("%s (Muntin) " MTN_VERSION "\n", options->program);
    else if (options->help && ctx->rank == 0)
        mtn_options_print_help(options);
    if (options->help || options->version)
        mtn_errors_stop(ctx->job);
    refuse_leftovers(ctx);
    ctx->job->errors.lasting |= !mtn_ok(ctx);
    return mtn_ok(ctx);
}
