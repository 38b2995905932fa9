/* Defaults that a program chooses for its options, which a restart takes from the first run. */
#include "identity.h"

/* The option's value in the checkpoint of a restart, or an empty text. A file that is no checkpoint
 * of this problem is refused when the run begins. */
static mtn_phrase first_value(const mtn_run *run, const char *option) {
    mtn_context *ctx = run->ctx;
    mtn_h5_source *source = run->controls.restart ? mtn_h5_open(ctx, run->controls.restart) : NULL;
    MTN_SCRATCH char *options =
        mtn_h5_has(source, "/", "options") ? mtn_h5_read_text(source, "/", "options") : NULL;
    mtn_phrase text;
    snprintf(text.text, sizeof text.text, "--%s=", option);
    const char *stored = options ? mtn_line_value(options, text.text) : NULL;
    stored = stored ? stored : "";
    snprintf(text.text, sizeof text.text, "%.*s", mtn_line_length(stored), stored);
    mtn_h5_close(source);
    return text;
}

double mtn_run_default_real(mtn_run *run, const char *option, double value) {
    if (!mtn_run_still_open(run, __func__))
        return value;
    MTN_COLLECTIVE(run->ctx);
    const mtn_phrase stored = first_value(run, option);
    if (*stored.text)
        mtn_parse_real(stored.text, &value);
    mtn_option_settle_real(run->ctx, option, value);
    return value;
}

int mtn_run_default_choice(mtn_run *run, const char *option, const char *choices, int value) {
    if (!mtn_run_still_open(run, __func__))
        return value;
    MTN_COLLECTIVE(run->ctx);
    if (run->controls.restart)
        value = (int)mtn_max(mtn_find_word(first_value(run, option).text, choices), 0);
    mtn_option_settle(run->ctx, option, mtn_word_at(choices, value).text);
    return value;
}
