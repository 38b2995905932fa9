/* Builds a model's layout, matrix and vectors. */
#include "shared_model.h"

double noise(int64_t a, int64_t b) {
    uint64_t seed = (uint64_t)a * 1000003 + (uint64_t)b;
    seed = (uint64_t)random_below(&seed, INT64_MAX);
    return 2 * random_unit(&seed) - 1;
}

int64_t chain_columns(const model *self, int64_t id, int64_t *ids) {
    int64_t count = 0;
    for (int64_t other = id - 1; other <= id + 1; other++)
        if (other >= 0 && other < self->size)
            ids[count++] = other;
    return count;
}

int64_t model_unknown(const model *self, int64_t at) {
    return mtn_layout_id(self->layout, at / self->components) * self->components +
           at % self->components;
}

static int owner(const mtn_context *ctx, const model *self, int64_t id) {
    const int rank = (int)(id / (self->size / 13 + 1) % mtn_ranks(ctx));
    return self->gathered || rank == 2 ? 0 : rank;
}

/* Returns each id's slot. */
static int64_t *build_layout(mtn_context *ctx, model *self) {
    int64_t *ids = mtn_alloc(ctx, self->size, sizeof *ids), owned = 0, ghosts = 0;
    int64_t *slots = mtn_alloc(ctx, self->size, sizeof *slots);
    for (int64_t i = 0; i < self->size; i++) {
        const int64_t id = self->gathered ? i : (self->size - 1 - i) * 7919 % self->size;
        slots[id] = owner(ctx, self, id) == mtn_rank(ctx) ? owned++ : self->size - ++ghosts;
        ids[slots[id]] = id;
    }
    self->layout = mtn_layout_create(ctx, owned, ids, ghosts, ids + owned);
    return slots;
}

void model_build(mtn_context *ctx, model *self) {
    const int64_t *slots = build_layout(ctx, self), rows = mtn_layout_owned(self->layout);
    const int c = self->components;
    int64_t *ids = mtn_alloc(ctx, self->size, sizeof *ids);
    int64_t *offsets = mtn_alloc(ctx, rows + 1, sizeof *offsets);
    for (int64_t row = 0; row < rows; row++)
        offsets[row + 1] =
            offsets[row] + self->columns(self, mtn_layout_id(self->layout, row), ids);
    int64_t *columns = mtn_alloc(ctx, offsets[rows], sizeof *columns);
    double *values = mtn_alloc(ctx, offsets[rows] * c * c, sizeof *values), *next = values;
    for (int64_t row = 0, entry = 0; row < rows; row++) {
        const int64_t id = mtn_layout_id(self->layout, row);
        for (int64_t k = self->columns(self, id, ids) - 1; k >= 0; k--) {
            columns[entry++] = slots[ids[k]];
            for (int i = 0; i < c * c; i++)
                *next++ = self->value(self, id * c + i / c, ids[k] * c + i % c);
        }
    }
    const mtn_matrix_desc desc =
        MTN_MATRIX(.components = c, .offsets = offsets, .columns = columns, .values = values);
    self->matrix = mtn_matrix_create(self->layout, &desc);
    self->x = mtn_field_create(self->layout, "x", MTN_DOUBLE, c);
    self->b = mtn_field_create(self->layout, "b", MTN_DOUBLE, c);
    self->xs = mtn_field_data(self->x);
    self->bs = mtn_field_data(self->b);
    self->owned = rows * c;
    assert_ok(ctx);
}
