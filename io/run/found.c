/* Finds the state that a program has not named: its other fields, less those that are proved to be
 * scratch or to be as the set-up leaves them. */
#include "run.h"

#include <stdio.h>

static bool is_taken(const mtn_run *run, const char *name) {
    for (int k = 0; k < run->found_count; k++)
        if (strcmp(run->found[k].item.name, name) == 0)
            return true;
    return mtn_run_has_name(run, name);
}

static bool is_known(const mtn_run *run, const mtn_field *field) {
    for (int k = 0; k < run->found_count; k++)
        if (run->found[k].item.field == field)
            return true;
    return mtn_run_keeps(run, field);
}

/* Namesakes are told apart by their order. Their number is in the name, so that a program which has
 * one more or less gives none of them the values of another. */
static char *stored_name(const mtn_run *run, const mtn_field *field) {
    int place = 0, count = 0;
    for (const mtn_field *other = run->ctx->fields; other; other = other->life.newer) {
        count += strcmp(other->name, field->name) == 0;
        place = other == field ? count : place;
    }
    const char *plain = *field->name && strcmp(field->name, ".") != 0 ? field->name : "unnamed";
    char *name = count > 1 ? mtn_format(run->ctx, "%s (%d of %d)", plain, place, count)
                           : mtn_format(run->ctx, "%s", plain);
    for (char *bad = name; bad && (bad = strpbrk(bad, "/=\n"));)
        *bad = '_';
    while (name && is_taken(run, name)) {
        MTN_SCRATCH char *shorter = name;
        name = mtn_format(run->ctx, "%s'", shorter);
    }
    return name;
}

/* A field that replaces one of its name takes that one's place. */
static mtn_found *place_for(mtn_run *run, const mtn_field *field) {
    const uint64_t name_hash = mtn_hash(field->name, strlen(field->name), 0);
    for (mtn_found *one = run->found; one < run->found + run->found_count; one++)
        if (!one->item.field && one->name_hash == name_hash)
            return one;
    const char *name = stored_name(run, field);
    mtn_found *longer = mtn_resize(run->ctx, run->found, run->found_count + 1, sizeof *longer);
    if (!longer)
        return NULL;
    run->found = longer;
    longer[run->found_count] = (mtn_found){.item.name = name, .name_hash = name_hash};
    return &longer[run->found_count++];
}

static void add_new_fields(mtn_run *run) {
    for (mtn_field *field = run->ctx->fields; field && mtn_ok(run->ctx);
         field = field->life.newer) {
        mtn_found *one = is_known(run, field) ? NULL : place_for(run, field);
        if (one) {
            one->item.field = field;
            one->from_set_up = !run->has_begun;
        }
    }
}

void mtn_found_begin(mtn_run *run) {
    add_new_fields(run);
    for (mtn_found *one = run->found; one < run->found + run->found_count; one++) {
        one->item.field->life.handed_on = false;
        if (run->controls.checkpoint)
            one->set_up_digest = mtn_field_checksum(one->item.field);
    }
}

void mtn_found_forget(mtn_run *run, const mtn_field *field) {
    for (mtn_found *one = run->found; one < run->found + run->found_count; one++)
        if (one->item.field == field)
            one->item.field = NULL;
}

/* One overwrite proves nothing, as it may be the first value of a field that later steps read. A
 * restart that takes no step goes straight to the program's last lines, which may read anything.
 */
static bool is_scratch(const mtn_run *run, const mtn_field *field) {
    const mtn_lifetime *life = &field->life;
    const bool no_step_follows = run->ended || (run->controls.resume && mtn_run_at_the_end(run));
    const bool overwritten = life->overwrites > 1 && life->written_round >= run->step_round;
    return life->not_saved ||
           (overwritten && !life->handed_on && !life->unwatched && !no_step_follows);
}

static mtn_fate fate_of(const mtn_run *run, const mtn_found *one) {
    const mtn_field *field = one->item.field;
    if (!field)
        return MTN_AS_SET_UP;
    if (mtn_all_min(run->ctx, is_scratch(run, field)))
        return MTN_LEFT_OUT;
    const mtn_layout *layout = field->layout;
    const bool has_gaps =
        layout->ids && layout->id_end != layout->total && !layout->type->population;
    if (!one->from_set_up || mtn_field_checksum(field) != one->set_up_digest)
        return has_gaps ? MTN_LEFT_OUT : MTN_SAVED;
    return !has_gaps && mtn_all_max(run->ctx, run->may_skip_set_up) ? MTN_SAVED_FOR_BLANK
                                                                    : MTN_AS_SET_UP;
}

void mtn_found_judge(mtn_run *run) {
    add_new_fields(run);
    for (mtn_found *one = run->found; one < run->found + run->found_count; one++)
        one->fate = fate_of(run, one);
}

static const char *const FATES[] = {
    [MTN_LEFT_OUT] = "scratch", [MTN_SAVED] = "state", [MTN_SAVED_FOR_BLANK] = "constant"};

static mtn_phrase describe(const mtn_found *one, mtn_fate fate) {
    mtn_phrase words;
    snprintf(words.text, sizeof words.text, "%s, %.120s", FATES[fate],
             mtn_describe_field(one->item.field).text);
    return words;
}

char *mtn_found_list(const mtn_run *run) {
    char *list = mtn_format(run->ctx, "%s", "");
    for (const mtn_found *one = run->found; list && one < run->found + run->found_count; one++) {
        if (one->fate == MTN_AS_SET_UP)
            continue;
        MTN_SCRATCH char *shorter = list;
        list = mtn_format(run->ctx, "%s%s=%s\n", shorter, one->item.name,
                          describe(one, one->fate).text);
    }
    return list;
}

static bool is_blank(const mtn_field *field) {
    bool blank = true;
    for (int64_t k = 0; blank && k < mtn_layout_span_count(field->layout); k++) {
        const mtn_span span = mtn_layout_span(field->layout, k);
        const char *bytes = (const char *)field->data + (size_t)span.slot * field->entry_size;
        for (size_t at = 0; blank && at < (size_t)span.count * field->entry_size; at++)
            blank = bytes[at] == 0;
    }
    return mtn_all_min(field->layout->ctx, blank);
}

static bool names(const char *line, const char *name) {
    return strncmp(line, name, strlen(name)) == 0 && line[strlen(name)] == '=';
}

/* Whether the program has the field of a line. */
static bool match(mtn_run *run, const char *line, const char *value) {
    for (int k = 0; k < run->kept_count; k++)
        if (names(line, run->kept[k].name))
            return true;
    for (mtn_found *one = run->found; one < run->found + run->found_count; one++)
        for (mtn_fate fate = MTN_LEFT_OUT; fate <= MTN_SAVED_FOR_BLANK; fate++) {
            if (!names(line, one->item.name) || !mtn_same_line(value, describe(one, fate).text))
                continue;
            mtn_field *field = one->item.field;
            one->fate = fate == MTN_SAVED_FOR_BLANK && !is_blank(field) ? MTN_AS_SET_UP : fate;
            field->life.not_saved = fate == MTN_LEFT_OUT;
            field->life.handed_on = fate == MTN_SAVED;
            return true;
        }
    return false;
}

void mtn_found_match(mtn_run *run, const char *path, const char *list) {
    for (const char *line = list; *line && mtn_ok(run->ctx); line = mtn_next_line(line)) {
        const int length = (int)strcspn(line, "=\n");
        const char *value = line + length + (line[length] == '=');
        if (!match(run, line, value) &&
            strncmp(value, FATES[MTN_SAVED], strlen(FATES[MTN_SAVED])) == 0)
            mtn_warn(run->ctx,
                     "%s holds field \"%.*s\" (%.*s), which is not restored, as the program has no "
                     "such field yet; if a step reads what an earlier one left in it, make it "
                     "before the run's first step",
                     path, length, line, mtn_line_length(value), value);
    }
}
