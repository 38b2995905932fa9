/* A serial model of a grid, which works out each ghost from the definitions when it is read. */
#include "shared_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { READS_WITH_A_HALO = 5 };

static uint64_t mix(uint64_t hash, int64_t value) {
    hash = (hash ^ (uint64_t)value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 31;
}

static uint64_t mix_place(const int64_t point[3], int64_t step) {
    return mix(mix(mix(mix(1, point[0]), point[1]), point[2]), step);
}

static int pick(uint64_t bits, int count) {
    return (int)((bits & 255) * (uint64_t)count >> 8);
}

static void choose_offset(const model_field *field, const int64_t point[3], uint64_t bits,
                          int offset[3]) {
    const model_grid *grid = field->grid;
    for (int axis = 0; axis < grid->dimension; axis++) {
        if (!grid->diagonals && axis != pick(bits >> 24, grid->dimension))
            continue;
        offset[axis] = pick(bits >> 8 * axis, 2 * grid->halo + 1) - grid->halo;
        /* From a face on the high side, the last centre lies half a cell beyond the halo. */
        offset[axis] -= point[axis] + offset[axis] == field->points[axis] + grid->halo;
    }
}

uint64_t hash_of_point(const model_loop *loop, const int64_t point[3], int64_t step, reader *read,
                       const void *source) {
    uint64_t hash = mix_place(point, step), bits = hash;
    for (int f = 0; f < FIELDS; f++) {
        const int reads = loop->roles[f] == POINTWISE ? 1 : READS_WITH_A_HALO;
        for (int k = 0; is_read(loop->roles[f]) && k < reads; k++) {
            int offset[3] = {0};
            bits = mix(bits, k);
            if (k > 0)
                choose_offset(&loop->fields[f], point, bits, offset);
            const double value =
                read(source, f, offset, pick(bits >> 32, loop->fields[f].components));
            int64_t pattern;
            memcpy(&pattern, &value, sizeof pattern);
            hash = mix(hash, pattern);
        }
    }
    return hash;
}

double output_from(uint64_t hash, int field, int component) {
    return (double)(mix(hash, 8 * field + component) >> 54) / 4;
}

/* Small integers, so that a plain sum of them is exact. */
double term_from(uint64_t hash) {
    return (double)(hash >> 36) - 0x1p27;
}

double called_back(const int64_t point[3], int64_t step, int side, double inside) {
    return output_from(mix(mix_place(point, step), (int64_t)inside), side, 0);
}

static double rounded(mtn_type type, double value) {
    if (type == MTN_BYTE)
        return (uint8_t)(int64_t)value;
    return type == MTN_INT32 || type == MTN_INT64 ? (double)(int64_t)value : value;
}

static int64_t position_of(const model_field *field, const int64_t point[3], int component) {
    const int64_t id = point[0] + field->points[0] * (point[1] + field->points[1] * point[2]);
    return id * field->components + component;
}

/* Beyond an edge or a corner, the side of the highest axis has the last word. */
double model_value(const model_field *field, const int64_t point[3], int component, int64_t step) {
    int64_t at[3] = {point[0], point[1], point[2]};
    int beyond = -1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t points = field->points[axis];
        if (at[axis] >= 0 && at[axis] < points)
            continue;
        if (field->sides[component][2 * axis].kind == MTN_PERIODIC)
            at[axis] = (at[axis] % points + points) % points;
        else
            beyond = axis;
    }
    if (beyond < 0)
        return field->values[position_of(field, at, component)];
    const int high = at[beyond] > 0, side = 2 * beyond + high;
    const mtn_boundary_kind kind = field->sides[component][side].kind;
    const double value = field->sides[component][side].value;
    if (kind == MTN_FIXED)
        return value;
    int64_t from[3] = {at[0], at[1], at[2]};
    if (kind == MTN_CALLBACK)
        from[beyond] = high * (field->points[beyond] - 1);
    else
        from[beyond] =
            2 * field->grid->cells[beyond] * high - at[beyond] - !(field->staggered >> beyond & 1);
    const double inside = model_value(field, from, component, step);
    if (kind == MTN_CALLBACK)
        return rounded(field->type, called_back(at, step, side, inside));
    return kind == MTN_EVEN ? inside : rounded(field->type, 2 * value - inside);
}

void model_store(const model_field *field, double *values, const int64_t point[3], int component,
                 double value) {
    for (int side = 0; side < 2 * field->grid->dimension; side++) {
        const int axis = side / 2;
        const mtn_boundary_kind kind = field->sides[component][side].kind;
        if (point[axis] >= field->points[axis])
            return;
        if (field->staggered >> axis & 1 && (kind == MTN_FIXED || kind == MTN_ODD) &&
            point[axis] == side % 2 * field->grid->cells[axis])
            value = field->sides[component][side].value;
    }
    values[position_of(field, point, component)] = rounded(field->type, value);
}

unsigned model_closed_axes(const model_loop *loop) {
    unsigned closed = 0;
    for (int f = 0; f < FIELDS; f++)
        for (int axis = 0; is_written(loop->roles[f]) && axis < 3; axis++)
            closed |= (unsigned)(loop->fields[f].points[axis] > loop->fields->grid->cells[axis])
                      << axis;
    return closed;
}

typedef struct {
    const model_loop *loop;
    int64_t point[3];
} place;

static double read_model(const void *source, int field, const int offset[3], int component) {
    const place *at = source;
    const int64_t point[] = {at->point[0] + offset[0], at->point[1] + offset[1],
                             at->point[2] + offset[2]};
    return model_value(&at->loop->fields[field], point, component, at->loop->step);
}

static void step_at(model_loop *loop, const place *at, double *const next[FIELDS]) {
    const uint64_t hash = hash_of_point(loop, at->point, loop->step, read_model, at);
    for (int f = 0; f < FIELDS; f++)
        for (int k = 0; next[f] && k < loop->fields[f].components; k++)
            model_store(&loop->fields[f], next[f], at->point, k, output_from(hash, f, k));
    loop->results[MTN_SUM] += term_from(hash);
    loop->results[MTN_MIN] = fmin(loop->results[MTN_MIN], term_from(hash));
    loop->results[MTN_MAX] = fmax(loop->results[MTN_MAX], term_from(hash));
}

void model_step(model_loop *loop) {
    double *next[FIELDS] = {0};
    for (int f = 0; f < FIELDS; f++) {
        const model_field *field = &loop->fields[f];
        const int64_t count = field->points[0] * field->points[1] * field->points[2];
        if (is_written(loop->roles[f]))
            next[f] = calloc((size_t)(count * field->components), sizeof(double));
    }
    int64_t end[3];
    for (int axis = 0; axis < 3; axis++)
        end[axis] = loop->fields->grid->cells[axis] + (model_closed_axes(loop) >> axis & 1);
    loop->results[MTN_SUM] = 0;
    loop->results[MTN_MIN] = INFINITY;
    loop->results[MTN_MAX] = -INFINITY;
    for (int64_t k = 0; k < end[2]; k++)
        for (int64_t j = 0; j < end[1]; j++)
            for (int64_t i = 0; i < end[0]; i++)
                step_at(loop, &(place){loop, {i, j, k}}, next);
    for (int f = 0; f < FIELDS; f++)
        if (next[f]) {
            free(loop->fields[f].values);
            loop->fields[f].values = next[f];
        }
    loop->step++;
}
