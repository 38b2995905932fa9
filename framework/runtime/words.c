/* Reads words and numbers as users type them. */
#include "words.h"

#include "runtime.h"
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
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

static bool only_spaces(const char *text) {
    return !text[strspn(text, " \t\r\n")];
}

void mtn_locale_restore(const locale_t *former) {
    const locale_t plain = uselocale(*former);
    if (plain != *former)
        freelocale(plain);
}

bool mtn_parse_real(const char *text, double *value) {
    MTN_PLAIN_NUMBERS;
    char *end;
    const double number = strtod(text, &end);
    if (end == text || !only_spaces(end) || !isfinite(number))
        return false;
    *value = number;
    return true;
}

bool mtn_parse_int(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    const long long whole = strtoll(text, &end, 10);
    if (end != text && only_spaces(end) && !errno) {
        *value = whole;
        return true;
    }
    /* Without an exponent, 1.000 could as well mean a thousand. */
    double number;
    if (!strpbrk(text, "eE") || !mtn_parse_real(text, &number) || number != floor(number) ||
        fabs(number) > 0x1p53)
        return false;
    *value = (int64_t)number;
    return true;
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
