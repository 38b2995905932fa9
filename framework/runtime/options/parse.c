/* Reads words and numbers as users type them. */
#include "parse.h"

#include "runtime.h"
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 64 };

static int folded(char letter) {
    return letter == '_' ? '-' : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool mtn_same_word(const char *a, const char *b) {
    for (; *a && folded(*a) == folded(*b); a++)
        b++;
    return !*a && !*b;
}

/* Copies out the word at *list and steps past it; false at the end. */
static bool next_word(const char **list, char word[LONGEST_WORD]) {
    const int length = (int)strcspn(*list, "|");
    snprintf(word, LONGEST_WORD, "%.*s", length, *list);
    const bool more = **list;
    *list += length + ((*list)[length] == '|');
    return more;
}

int mtn_find_word(const char *word, const char *list) {
    char candidate[LONGEST_WORD];
    for (int position = 0; next_word(&list, candidate); position++)
        if (mtn_same_word(word, candidate))
            return position;
    return -1;
}

mtn_phrase mtn_word_at(const char *list, int position) {
    mtn_phrase word = {""};
    for (int k = 0; k <= position; k++)
        next_word(&list, word.text);
    return word;
}

/* Insertions, deletions, replacements and swaps of neighbouring letters. */
static int64_t edits_between(const char *a, const char *b) {
    const int rows = (int)strnlen(a, LONGEST_WORD), columns = (int)strnlen(b, LONGEST_WORD);
    int64_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            int64_t best = i + j;
            if (i > 0 && j > 0)
                best = mtn_min(mtn_min(edits[i - 1][j], edits[i][j - 1]) + 1,
                               edits[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = mtn_min(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[rows][columns];
}

mtn_phrase mtn_nearest_word(const char *word, const char *list) {
    mtn_phrase nearest = {""};
    const size_t length = strlen(word);
    int64_t fewest = 2 + (int64_t)length / 4;
    for (char candidate[LONGEST_WORD]; next_word(&list, candidate);) {
        const bool shortened = length >= 3 && !strncasecmp(word, candidate, length);
        const int64_t edits = shortened ? 1 : edits_between(word, candidate);
        if (edits < fewest) {
            fewest = edits;
            snprintf(nearest.text, sizeof nearest.text, "%s", candidate);
        }
    }
    return nearest;
}

mtn_phrase mtn_suggest_word(const char *word, const char *list) {
    mtn_phrase advice = {""};
    const mtn_phrase nearest = mtn_nearest_word(word, list);
    if (*nearest.text) {
        snprintf(advice.text, sizeof advice.text, "did you mean \"%.64s\"?", nearest.text);
        return advice;
    }
    for (char candidate[LONGEST_WORD]; next_word(&list, candidate);) {
        const size_t length = strlen(advice.text);
        const char *joint = !length ? "use " : *list ? ", " : " or ";
        snprintf(advice.text + length, sizeof advice.text - length, "%s%s", joint, candidate);
    }
    return advice;
}

mtn_quotation mtn_quote_bytes(const char *text, size_t length) {
    mtn_quotation quotation;
    char *to = quotation.text;
    for (size_t k = 0; k < length && k < MTN_LONGEST_QUOTE; k++)
        to += sprintf(to, text[k] >= ' ' && text[k] <= '~' ? "%c" : "\\x%02x",
                      (unsigned char)text[k]);
    sprintf(to, "%s", length > MTN_LONGEST_QUOTE ? "..." : "");
    return quotation;
}

mtn_quotation mtn_quote(const char *text) {
    return mtn_quote_bytes(text, strlen(text));
}

void mtn_locale_restore(const locale_t *former) {
    const locale_t plain = uselocale(*former);
    if (plain != *former)
        freelocale(plain);
}

const char *mtn_comma_advice(const char *text) {
    return strchr(text, ',') ? "; write decimals with a point, and thousands with no mark" : "";
}

int mtn_parse_sizes(const char *text, int most, int64_t *sizes) {
    for (int count = 0; count < most; text++) {
        mtn_phrase part;
        const size_t length = strcspn(text, "xX");
        snprintf(part.text, sizeof part.text, "%.*s", (int)length, text);
        if (!mtn_parse_int(part.text, &sizes[count]) || sizes[count++] < 1)
            return 0;
        if (!*(text += length))
            return count;
    }
    return 0;
}
