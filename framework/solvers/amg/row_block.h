/* A rank's strip of a distributed matrix of any shape, and the algebra that multigrid does on them.
 *
 * Columns are known by address, which is an owner's rank and slot, so nothing looks an id up. The
 * order of a row's entries never depends on the layout, and sums follow that order. */
#ifndef MTN_AMG_ROW_BLOCK_H
#define MTN_AMG_ROW_BLOCK_H

#include "matrix/packed.h"

enum { MTN_NOWHERE = -1 };

static inline int64_t mtn_address(int rank, int64_t slot) {
    return (int64_t)rank << 32 | slot;
}

static inline int mtn_address_rank(int64_t address) {
    return (int)(address >> 32);
}

static inline int32_t mtn_address_slot(int64_t address) {
    return (int32_t)(address & INT32_MAX);
}

/* The columns that a rank knows: its own, and then ghosts in the order in which it met them. */
typedef struct {
    mtn_context *ctx;
    int64_t owned, slots, room;
    int64_t *ghosts; /* addresses; MTN_NOWHERE for one that nothing uses */
    mtn_id_map map;
} mtn_columns;

/* The slot of an address, which becomes a ghost if it is new. One thread at a time. */
int32_t mtn_columns_slot(mtn_columns *columns, int64_t address);
int64_t mtn_columns_address(const mtn_columns *columns, int64_t slot);
void mtn_columns_free(mtn_columns *columns);

/* A plan that fills the ghosts. Collective. */
mtn_plan *mtn_columns_plan(const mtn_columns *columns);

typedef struct {
    mtn_rows rows;
    mtn_columns columns;
    mtn_plan *plan;
    mtn_exchange *halo;
    mtn_packed *packed; /* in single precision */
    bool borrowed;      /* the rows and their packed copy are a user's matrix's */
} mtn_row_block;

/* Makes the plan and the halo for the ghosts that the strip's rows use, and packs them. The strip
 * must not move afterwards. Collective. */
void mtn_row_block_open(mtn_row_block *strip, const mtn_columns *columns);

/* Frees what products with vectors do not need. */
void mtn_row_block_trim(mtn_row_block *strip);
void mtn_row_block_free(mtn_row_block *strip);

/* Rows whose lengths are not known beforehand, kept in slabs as they are made. */
typedef struct {
    double *blocks; /* followed by the columns */
    int64_t length;
} mtn_built_row;

/* Where a thread adds up one row at a time. */
typedef struct {
    _Alignas(64) int32_t *places; /* by column: one more than its place in the row, or 0 */
    int32_t *columns;             /* in the order in which they were met */
    double *sums;                 /* their blocks */
    int64_t length;
    double *slab; /* starts with a pointer to the one before */
    int64_t slab_used, slab_size;
} mtn_row_sum;

typedef struct {
    mtn_context *ctx;
    int64_t count;
    int height, width;
    mtn_built_row *rows;
    mtn_row_sum *sums; /* by thread */
} mtn_row_builder;

static inline int32_t *mtn_row_builder_columns(mtn_built_row row, int64_t block) {
    return (int32_t *)(row.blocks + row.length * block);
}

/* The block of a column, to add to. Whether it is new is hard to foresee, so this has no branch. */
static inline double *mtn_row_sum_at(mtn_row_sum *sum, int32_t column, int64_t block) {
    const int32_t known = sum->places[column], is_new = known == 0;
    sum->columns[sum->length] = column;
    sum->length += is_new;
    const int32_t place = sum->places[column] = known | ((int32_t)sum->length & -is_new);
    return sum->sums + (place - 1) * block;
}

void mtn_row_sum_clear(mtn_row_sum *sum, int64_t block);

mtn_row_builder mtn_row_builder_create(mtn_context *ctx, int64_t count, int height, int width,
                                       int64_t columns);
void mtn_row_builder_free(mtn_row_builder *draft);

/* Makes a thread's sum into a row, and clears it. */
void mtn_row_builder_keep(const mtn_row_builder *draft, mtn_row_sum *sum, int64_t row);

/* The strip's rows for the ghosts in `wanted`. Their columns join `columns`. Collective. */
mtn_row_builder mtn_row_block_fetch(const mtn_row_block *strip, const mtn_columns *wanted,
                                    mtn_columns *columns);

/* Frees the draft, and returns its rows. */
mtn_rows mtn_row_builder_finish(mtn_row_builder *draft);

/* An entry on its way to another rank. */
typedef struct {
    int64_t row, column, key; /* a slot there, an address, and what orders the row */
    double block[];
} mtn_entry_record;

static inline size_t mtn_entry_record_size(int64_t block) {
    return sizeof(mtn_entry_record) + (size_t)block * sizeof(double);
}

/* Opens the transpose of a strip whose rows have these ids, which order its entries. Collective. */
void mtn_row_block_transpose(const mtn_row_block *strip, const int64_t *ids,
                             mtn_row_block *transpose);

/* R A P. `columns` start as those of P, and grow to those of the result. Collective. */
mtn_row_builder mtn_galerkin(const mtn_row_block *r, const mtn_row_block *a, const mtn_row_block *p,
                             mtn_columns *columns);

#endif
