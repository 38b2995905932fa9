/* Turns what the user wrote for an option into a number, a flag, a text or a choice. */
#include "process.h"

#include "parse.h"
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Noted even behind another error, whose clearing would leave the fallback in force unseen. */
#define REFUSE_VALUE(ctx, ...)                                                                     \
    ((ctx)->job->errors.lasting = true, mtn_option_refuse(ctx, __VA_ARGS__))

static void note_meaning(mtn_context *ctx, const char *name, const char *meaning) {
    mtn_option *option = ctx ? mtn_option_find(&ctx->job->options, name) : NULL;
    if (option && !option->meaning)
        option->meaning = mtn_text_always(ctx->job, "%s", meaning);
}

int64_t mtn_option_int(mtn_context *ctx, const char *name, int64_t fallback, const char *help) {
    char shown[24];
    snprintf(shown, sizeof shown, "%lld", (long long)fallback);
    const char *text =
        mtn_option_declare(ctx, name, "N", fallback == INT64_MAX ? "unlimited" : shown, help);
    if (text && !mtn_parse_int(text, &fallback))
        REFUSE_VALUE(ctx, name, "not a whole number, such as 1000 or 1e3%s",
                     mtn_comma_advice(text));
    snprintf(shown, sizeof shown, "%lld", (long long)fallback);
    note_meaning(ctx, name, shown);
    return fallback;
}

/* Each in the fewest digits that read back as the same number, whatever the locale. */
static mtn_phrase spell_reals(int count, const double *values) {
    mtn_phrase shown = {""};
    MTN_PLAIN_NUMBERS;
    for (int k = 0, length = 0; k < count; k++) {
        char number[32];
        for (int digits = 15; digits <= 17; digits++) {
            snprintf(number, sizeof number, "%.*g", digits, values[k]);
            if (strtod(number, NULL) == values[k])
                break;
        }
        length += snprintf(shown.text + length, sizeof shown.text - (size_t)length, "%s%s",
                           k ? "," : "", number);
    }
    return shown;
}

double mtn_option_real(mtn_context *ctx, const char *name, double fallback, const char *help) {
    char shown[32];
    snprintf(shown, sizeof shown, "%.15g", fallback);
    const char *text = mtn_option_declare(ctx, name, "X", shown, help);
    if (text && !mtn_parse_real(text, &fallback))
        REFUSE_VALUE(ctx, name, "not a finite number, such as 0.25 or 1e-3%s",
                     mtn_comma_advice(text));
    note_meaning(ctx, name, spell_reals(1, &fallback).text);
    return fallback;
}

static bool parse_reals(const char *text, int count, double *values) {
    for (int k = 0; k < count; k++) {
        mtn_phrase part;
        const size_t length = strcspn(text, ",");
        snprintf(part.text, sizeof part.text, "%.*s", (int)length, text);
        if (length >= sizeof part.text || !mtn_parse_real(part.text, &values[k]) ||
            (text[length] == ',') != (k + 1 < count))
            return false;
        text += length + 1;
    }
    return true;
}

void mtn_option_reals(mtn_context *ctx, const char *name, int count, double *values,
                      const char *help) {
    enum { MOST = 32 };
    if (count < 1 || count > MOST) {
        mtn_fail(ctx, MTN_FAILED, "--%s can hold 1 to %d numbers, not %d", name, MOST, count);
        return;
    }
    char form[2 * MOST];
    for (int k = 0; k < 2 * count; k++)
        form[k] = k % 2 ? ',' : 'X';
    form[2 * count - 1] = '\0';
    const mtn_phrase shown = spell_reals(count, values);
    const char *text =
        mtn_option_declare(ctx, name, form, isnan(values[0]) ? NULL : shown.text, help);
    double given[MOST];
    if (text && parse_reals(text, count, given)) {
        memcpy(values, given, (size_t)count * sizeof *values);
    } else if (text) {
        REFUSE_VALUE(ctx, name, "write it as %s, in finite numbers such as -0.25", form);
    }
    note_meaning(ctx, name, spell_reals(count, values).text);
}

/* Says whether the text is a list such as 0=0.1,2=5, with no kind twice. */
static bool parse_kinds(const char *text, int count, double *values) {
    for (int k = 0; k < count; k++)
        values[k] = NAN;
    do {
        mtn_phrase part;
        const size_t length = strcspn(text, ",");
        snprintf(part.text, sizeof part.text, "%.*s", (int)length, text);
        char *value = part.text;
        int64_t kind;
        if (length >= sizeof part.text || !mtn_parse_int(strsep(&value, "="), &kind) || !value ||
            kind < 0 || kind >= count || !isnan(values[kind]) ||
            !mtn_parse_real(value, &values[kind]))
            return false;
        text += length;
    } while (*text++);
    return true;
}

void mtn_option_reals_by_kind(mtn_context *ctx, const char *name, double fallback, int count,
                              double *values, const char *help) {
    const char *text =
        mtn_option_declare(ctx, name, "X|K=X,...", spell_reals(1, &fallback).text, help);
    if (!text || !strchr(text, '=')) {
        const double all = mtn_option_real(ctx, name, fallback, help);
        for (int k = 0; k < count; k++)
            values[k] = all;
    } else if (!parse_kinds(text, count, values)) {
        REFUSE_VALUE(ctx, name,
                     "write one number, or a list such as 0=0.1,1=2 that has each of 0 to %d "
                     "at most once",
                     count - 1);
    }
}

void mtn_option_settle(mtn_context *ctx, const char *name, const char *meaning) {
    mtn_option *option = mtn_option_find(&ctx->job->options, name);
    if (option)
        option->meaning = mtn_text_always(ctx->job, "%s", meaning);
    else
        mtn_fail(ctx, MTN_FAILED, "--%s is not declared", name);
}

void mtn_option_settle_real(mtn_context *ctx, const char *name, double value) {
    mtn_option_settle(ctx, name, spell_reals(1, &value).text);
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
    const char *text =
        mtn_option_declare(ctx, name, forms[count - 1], spell_sizes(count, sizes).text, help);
    int64_t given[3];
    const int found = text ? mtn_parse_sizes(text, count, given) : 0;
    if (found == 1 || found == count) {
        for (int k = 0; k < count; k++)
            sizes[k] = given[k % found];
    } else if (text) {
        REFUSE_VALUE(ctx, name, "write it as %s, in whole numbers from 1 up", forms[count - 1]);
    }
    note_meaning(ctx, name, spell_sizes(count, sizes).text);
}

bool mtn_option_flag(mtn_context *ctx, const char *name, const char *help) {
    const char *text = mtn_option_declare(ctx, name, NULL, NULL, help);
    const int position = text ? mtn_find_word(text, "false|true|no|yes|off|on|0|1") : 0;
    if (position < 0)
        REFUSE_VALUE(ctx, name, "use true or false");
    note_meaning(ctx, name, position % 2 == 1 ? "true" : "false");
    return position % 2 == 1;
}

const char *mtn_option_text(mtn_context *ctx, const char *name, const char *fallback,
                            const char *help) {
    const char *text = mtn_option_declare(ctx, name, "TEXT", fallback, help);
    const mtn_option *option = ctx ? mtn_option_find(&ctx->job->options, name) : NULL;
    return text ? text : option && option->fallback ? option->fallback : fallback;
}

const char *mtn_option_file(mtn_context *ctx, const char *name, const char *fallback,
                            const char *help) {
    const char *path = mtn_option_declare(ctx, name, "PATH", fallback, help);
    if (path && !*path)
        REFUSE_VALUE(ctx, name, "the file name is empty");
    return mtn_option_text(ctx, name, fallback, help);
}

int mtn_option_choice(mtn_context *ctx, const char *name, const char *choices, int fallback,
                      const char *help) {
    const char *text =
        mtn_option_declare(ctx, name, choices, mtn_word_at(choices, fallback).text, help);
    const int position = text ? mtn_find_word(text, choices) : fallback;
    if (text && position < 0)
        REFUSE_VALUE(ctx, name, "%s", mtn_suggest_word(text, choices).text);
    note_meaning(ctx, name, mtn_word_at(choices, position < 0 ? fallback : position).text);
    return position < 0 ? fallback : position;
}
