/* What the files of muntin doctor share. */
#ifndef TOOL_DOCTOR_H
#define TOOL_DOCTOR_H

#include "platform/placement.h"
#include "process.h"

/* ranks.c. Collective. Adds `cores`, `nodes` and `ranks` to the report, and what they show
 * to its `warnings` and `advice`. */
void doctor_examine_ranks(mtn_context *ctx, json_t *report);

/* software.c. Adds `mpi` and `blas` in the same way. */
void doctor_examine_software(mtn_context *ctx, json_t *report);

/* print.c */
void doctor_print(const json_t *report);

/* Adds a sentence to the report's "warnings" or "advice". */
static inline void doctor_add(json_t *report, const char *list, const char *sentence) {
    if (sentence && *sentence)
        json_array_append_new(json_object_get(report, list), mtn_json_name(sentence));
}

static inline int doctor_number(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

#endif
