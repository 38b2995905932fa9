/* Reading words and numbers as users type them. Lists of words are written as "slow|fast". */
#ifndef MTN_OPTIONS_PARSE_H
#define MTN_OPTIONS_PARSE_H

#include <locale.h>
#include <muntin/base.h>

/* Letter case is ignored, and '_' counts as '-'. */
bool mtn_same_word(const char *a, const char *b);

/* The word's position in the list, or -1. */
int mtn_find_word(const char *word, const char *list);

typedef struct {
    char text[1024];
} mtn_phrase;

/* The word at a position, or "". */
mtn_phrase mtn_word_at(const char *list, int position);

/* The list's word nearest in spelling, or "" if none is near. */
mtn_phrase mtn_nearest_word(const char *word, const char *list);

/* `did you mean "fast"?` if a word is near, and otherwise `use slow or fast`. */
mtn_phrase mtn_suggest_word(const char *word, const char *list);

enum { MTN_LONGEST_QUOTE = 40 };

/* The first bytes of a text for a message, with those that may not show written as \xNN. */
typedef struct {
    char text[4 * MTN_LONGEST_QUOTE + sizeof "..."];
} mtn_quotation;
mtn_quotation mtn_quote_bytes(const char *text, size_t length);
mtn_quotation mtn_quote(const char *text);

/* Gives this thread's numbers a decimal point until the end of the enclosing block, whatever locale
 * the program has set. */
#define MTN_PLAIN_NUMBERS                                                                          \
    const locale_t users_locale __attribute__((cleanup(mtn_locale_restore), unused)) =             \
        uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))
void mtn_locale_restore(const locale_t *former);

enum { MTN_LONGEST_NUMBER = 400 }; /* in bytes */

/* Each form takes what the one before does. A person may mean something else by 1d3 or 1.5-100, so
 * Fortran's exponents count only in what programs print; a table's cell may have a decimal comma.
 */
typedef enum { MTN_TYPED, MTN_PRINTED, MTN_IN_CELL } mtn_number_form;

/* Each returns the end of the number that starts the text, or NULL, whatever the locale. A real may
 * be infinite or NaN. */
const char *mtn_scan_real(const char *text, mtn_number_form form, double *value);
const char *mtn_scan_rare_int(const char *text, mtn_number_form form, int64_t *value);

/* A mesh is mostly short runs of digits, which are read here without a call. */
static inline const char *mtn_scan_int(const char *text, mtn_number_form form, int64_t *value) {
    uint64_t size = 0;
    const char *end = text;
    for (; *end >= '0' && *end <= '9'; end++)
        size = 10 * size + (uint64_t)(*end - '0');
    *value = (int64_t)size;
    const bool plain = end > text && end - text < 19 && (unsigned char)*end <= ' ';
    return plain ? end : mtn_scan_rare_int(text, form, value);
}

/* Whether the whole text, spaces aside, is a finite number. 1e6 counts as an integer. */
bool mtn_parse_real(const char *text, double *value);
bool mtn_parse_int(const char *text, int64_t *value);

/* What to add to the refusal of a number that has a comma; else "". */
const char *mtn_comma_advice(const char *text);

/* Reads up to `most` positive integers written as "4x2", and returns how many; 0 if it cannot. */
int mtn_parse_sizes(const char *text, int most, int64_t *sizes);

#endif
