/* Lays the summary out for a person, in 80 columns. */
#include "process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Values start in the same column, unless their names need more room, up to a limit. */
enum { WIDTH = 80, INDENT = 2, VALUE_COLUMN = 16, LAST_VALUE_COLUMN = 28 };

/* `labels` has the names of components, by the member of the summary's key that they are for. */
static const char *labels_for(json_t *labels, const char *name) {
    json_t *own = json_object_get(labels, name);
    return json_string_value(own ? own : json_object_get(labels, ""));
}

static void spell(FILE *out, const char *name, json_t *value, json_t *labels) {
    const char *key, *joint = "";
    json_t *item;
    size_t position;
    if (json_is_object(value)) {
        json_object_foreach(value, key, item) {
            fprintf(out, "%s%s ", joint, key);
            spell(out, key, item, labels);
            joint = ", ";
        }
        fputs(*joint ? "" : "none", out);
    } else if (json_is_array(value)) {
        const char *label = labels_for(labels, name);
        fputc('(', out);
        json_array_foreach(value, position, item) {
            fputs(position ? ", " : "", out);
            if (label && *label) {
                const int length = (int)strcspn(label, ",");
                fprintf(out, "%.*s ", length, label);
                label += length + (label[length] == ',');
            }
            spell(out, name, item, labels);
        }
        fputc(')', out);
    } else if (json_is_string(value)) {
        fputs(json_string_value(value), out);
    } else {
        json_dumpf(value, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    }
}

/* A value on one line, from malloc; NULL without memory. */
static char *text_of(const char *name, json_t *value, json_t *labels) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        spell(out, name, value, labels);
        fclose(out);
    }
    return text;
}

/* Of UTF-8. A character of three bytes or more may be a wide one. */
static int columns_of(const char *text, size_t bytes) {
    int columns = 0;
    for (const unsigned char *at = (const unsigned char *)text; bytes-- > 0; at++)
        columns += *at >= 0xe0 ? 2 : (*at & 0xc0) != 0x80;
    return columns;
}

static int new_line(int indent) {
    printf("\n%*s", indent, "");
    return indent;
}

/* Prints from `column` on, and returns the column after. Further lines start at `indent`. A line
 * ends after a comma if it can. */
static int print_wrapped(const char *text, int column, int indent) {
    for (const char *end; *text; text = end) {
        end = strstr(text, ", ");
        end = end ? end + 1 : text + strlen(text);
        if (column > indent && column + columns_of(text, (size_t)(end - text)) > WIDTH) {
            column = new_line(indent);
            text += *text == ' ';
        }
        for (; text < end; text++) {
            if (column + columns_of(text, 1) > WIDTH)
                column = new_line(indent);
            putchar(*text);
            column += columns_of(text, 1);
        }
    }
    return column;
}

static bool has_members(json_t *value) {
    return json_object_size(value) > 0 || json_is_object(json_array_get(value, 0));
}

static int value_column(json_t *object, int indent) {
    int column = json_is_object(object) ? VALUE_COLUMN : indent;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        const int wanted = indent + columns_of(key, strlen(key)) + 1;
        column = wanted > column && wanted <= LAST_VALUE_COLUMN ? wanted : column;
    }
    return column;
}

/* Returns whether it had the memory. */
static bool print_line(const char *name, json_t *value, json_t *labels, int indent, int column) {
    char *text = text_of(name, value, labels);
    if (!text)
        return false;
    int at = print_wrapped(name, printf("%*s", indent, ""), indent);
    if (*name && at >= column)
        at = at + 1 + columns_of(text, strlen(text)) > WIDTH ? new_line(column) : at + printf(" ");
    at += printf("%*s", at < column ? column - at : 0, "");
    if (indent == 0 && json_is_string(value)) /* a path must stay whole */
        fputs(text, stdout);
    else
        print_wrapped(text, at, column + json_is_array(value));
    putchar('\n');
    free(text);
    return true;
}

static bool objects_fit_a_line_each(json_t *object, json_t *labels, int column) {
    const char *key;
    json_t *item;
    bool fit = true;
    json_object_foreach(object, key, item) {
        char *text = fit && json_is_object(item) ? text_of(key, item, labels) : NULL;
        fit &= !text || column + columns_of(text, strlen(text)) <= WIDTH;
        free(text);
    }
    return fit;
}

/* An object, or a list of objects, gets a heading and then a line for each item. */
static bool print_block(const char *name, json_t *value, json_t *labels, int indent) {
    print_wrapped(name, printf("%*s", indent, ""), indent);
    putchar('\n');
    indent += INDENT;
    const int column = value_column(value, indent);
    const bool flat =
        indent > LAST_VALUE_COLUMN / 4 || objects_fit_a_line_each(value, labels, column);
    const char *key;
    json_t *item;
    size_t position;
    bool printed = true;
    json_object_foreach(value, key, item)
        printed &= !flat && has_members(item) ? print_block(key, item, labels, indent)
                                              : print_line(key, item, labels, indent, column);
    json_array_foreach(value, position, item)
        printed &= print_line("", item, labels, indent, column);
    return printed;
}

bool mtn_summary_print_text(const mtn_job *job) {
    const int column = value_column(job->summary, 0);
    const char *key;
    json_t *value;
    bool printed = true;
    json_object_foreach(job->summary, key, value) {
        json_t *labels = json_object_get(job->summary_labels, key);
        printed &= has_members(value) ? print_block(key, value, labels, 0)
                                      : print_line(key, value, labels, 0, column);
    }
    return printed;
}
