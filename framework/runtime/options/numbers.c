/* The one grammar of numbers, for options, YAML, tables, meshes and matrices. */
#include "parse.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* The C library keeps one "C" locale for all, so asking for it takes no memory and cannot fail. */
static locale_t plain_locale;
__attribute__((constructor)) static void find_plain_locale(void) {
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static const char *scan_plain(const char *text, double *value) {
    char *end;
    *value = strtod_l(text, &end, plain_locale);
    return end;
}

/* Fortran drops the E of an exponent with three digits, as in 0.15-100. */
static bool is_bare_exponent(const char *text, const char *sign) {
    return sign > text && (*sign == '+' || *sign == '-') && is_digit(sign[-1]) &&
           strspn(sign + 1, "0123456789") == 3 && strchr("123", sign[1]) &&
           memchr(text, '.', (size_t)(sign - text));
}

/* Spells the number as C does, and returns its end; NULL if that does not make it one. */
__attribute__((noinline)) static const char *scan_respelt(const char *text, mtn_number_form form,
                                                          double *value) {
    char plain[MTN_LONGEST_NUMBER + 2], *to = plain;
    const bool printed = form != MTN_TYPED;
    const char *at = text;
    for (; to < plain + MTN_LONGEST_NUMBER; at++) {
        if (printed && is_bare_exponent(text, at))
            *to++ = 'e';
        if (strncmp(at, "\xe2\x88\x92", 3) == 0) { /* a typeset minus sign */
            *to++ = '-';
            at += 2;
        } else if (printed && (*at == 'D' || *at == 'd')) {
            *to++ = 'e';
        } else if (form == MTN_IN_CELL && *at == ',') {
            *to++ = '.';
        } else if (*at && strchr("0123456789+-.eE", *at)) {
            *to++ = *at;
        } else {
            break;
        }
    }
    *to = '\0';
    return to > plain && scan_plain(plain, value) == to ? at : NULL;
}

const char *mtn_scan_real(const char *text, mtn_number_form form, double *value) {
    if ((unsigned char)*text <= ' ') /* strtod would skip a line end */
        return NULL;
    const char *end = scan_plain(text, value);
    return (unsigned char)*end <= ' ' ? end : scan_respelt(text, form, value);
}

const char *mtn_scan_rare_int(const char *text, mtn_number_form form, int64_t *value) {
    if ((unsigned char)*text <= ' ')
        return NULL;
    char *last;
    errno = 0;
    *value = strtoll(text, &last, 10);
    if ((unsigned char)*last <= ' ')
        return errno ? NULL : last;
    /* Without an exponent 1.000 could as well mean a thousand, unless a whole table tells. */
    double real;
    const char *end = mtn_scan_real(text, form, &real);
    if (!end || real != floor(real) || fabs(real) >= 0x1p53 ||
        (form != MTN_IN_CELL && text + strcspn(text, "eE") >= end))
        return NULL;
    *value = (int64_t)real;
    return end;
}

static const char *past_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

bool mtn_parse_real(const char *text, double *value) {
    double number;
    const char *end = mtn_scan_real(past_spaces(text), MTN_TYPED, &number);
    if (!end || *past_spaces(end) || !isfinite(number))
        return false;
    *value = number;
    return true;
}

bool mtn_parse_int(const char *text, int64_t *value) {
    int64_t number;
    const char *end = mtn_scan_int(past_spaces(text), MTN_TYPED, &number);
    if (!end || *past_spaces(end))
        return false;
    *value = number;
    return true;
}
