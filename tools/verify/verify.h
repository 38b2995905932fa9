/* What the parts of muntin verify share. */
#ifndef TOOL_VERIFY_H
#define TOOL_VERIFY_H

#include "launch/study.h"
#include "report/verify_digests.h"

typedef struct {
    tool_job job;
    study_layouts layouts;
    json_t *summaries[STUDY_MOST_LAYOUTS];
    const char *const *ignored;
    bool cuts_axes;       /* one more layout is to cut every axis */
    int64_t restart_step; /* from which a restart was tried, or 0 */
} verify_comparison;

/* Where a layout first parts from the first one. */
typedef struct {
    const char *name; /* NULL if it does not */
    int layout;
    size_t position;   /* in the audit */
    int64_t run, step; /* the step is MTN_AUDIT_RESULT outside a run loop */
    int64_t agreed;    /* the last step of that loop known to agree, or -1 */
    bool reported;     /* it is a value in the summary */
    bool batched;      /* it comes from the sizes of batches, and not from the layout */
    bool restarted;    /* it comes from the restart */
    bool uneven;       /* the two did not take the same steps */
} verify_difference;

static inline int64_t verify_integer_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* compare.c */

/* The first layout with another number of ranks than the first has, or else that with one more. */
study_layout verify_on_other_ranks(const verify_comparison *work);

/* Compares the summaries of all layouts, then long batches, then a restart. It runs the job again
 * where it needs to. */
verify_difference verify_first_difference(verify_comparison *work);

/* report.c */
void verify_print_verdict(const verify_comparison *work, const verify_difference *found);
void verify_report_json(const verify_comparison *work, const verify_difference *found);

#endif
