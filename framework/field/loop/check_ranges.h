/* --check for kernels that get ranges of slots, and take their arrays from mtn_field_data. */
#ifndef MTN_LOOP_CHECK_RANGES_H
#define MTN_LOOP_CHECK_RANGES_H

#include "exchange/check_exchange.h"
#include "layout.h"

typedef struct {
    mtn_layout *layout;
    const char *call, *item; /* for messages: the public function, and what a slot holds */
    void (*kernel)(void);    /* the user's, also for messages */
    int count;
    mtn_field *const *reads;    /* whose ghosts are up to date */
    const mtn_field *also_read; /* or NULL */
    const uint8_t *rim;         /* by slot, whether ghosts are within reach; NULL if everywhere */
    mtn_range_kernel *run;      /* runs the user's kernel on some slots */
    void *user;
} mtn_range_loop;

/* Runs the loop once on each owned slot, and fails if it breaks its declarations. Collective. */
void mtn_check_ranges(const mtn_range_loop *loop);

#endif
