/* Adds the results of a batch of elements to the rows of a matrix and a vector. */
#include "element_loop.h"

#include <string.h>

enum { SEARCH_COLUMNS = 32, LONG_ROW = UINT8_MAX, NODE_ROOM = 32, ROWS_AHEAD = 8, FOUND_AHEAD = 3 };
_Static_assert((int)NODE_ROOM >= (int)MTN_MOST_ELEMENT_NODES, "whole searches cover any element");

/* Finds each node's position in a row, counted from 1, with 0 for one that is not there. Comparing
 * many columns at once beats a search, whose branches cannot be predicted. Four positions share a
 * word. It reads up to SEARCH_COLUMNS past the row. */
MTN_INLINED void find_positions(const int32_t *columns, int32_t length, int n, const int32_t *nodes,
                                int32_t *positions) {
    for (int a = 0; a < n; a += 4) {
        const int32_t wanted[4] = {nodes[a], nodes[a + 1], nodes[a + 2], nodes[a + 3]};
        uint32_t found = 0;
        for (int32_t first = 0; first < length; first += SEARCH_COLUMNS)
#pragma omp simd reduction(| : found)
            for (int32_t k = 0; k < SEARCH_COLUMNS; k++) {
                const int32_t column = (columns + first)[k];
                const uint32_t position = first + k < length ? (uint32_t)(first + k + 1) : 0;
                found |= (column == wanted[0] ? position : 0) |
                         (column == wanted[1] ? position << 8 : 0) |
                         (column == wanted[2] ? position << 16 : 0) |
                         (column == wanted[3] ? position << 24 : 0);
            }
        for (int k = 0; k < 4; k++)
            positions[a + k] = (int32_t)(found >> 8 * k & UINT8_MAX);
    }
}

/* The same by bisection, for the last rows, and that of a node which very many elements share. */
static void bisect_positions(const mtn_element_loop *job, int64_t row, int n, const int32_t *nodes,
                             int32_t *positions) {
    const mtn_rows *rows = &job->matrix->rows;
    const int64_t *ids = job->mesh->nodes->ids;
    const int32_t *columns = rows->columns + rows->offsets[row];
    const int64_t length = mtn_row_length(rows, row);
    for (int a = 0; a < n; a++) {
        int64_t at = 0;
        for (int64_t left = length; left > 1; left -= left / 2)
            at += ids[columns[at + left / 2]] <= ids[nodes[a]] ? left / 2 : 0;
        positions[a] = length > 0 && columns[at] == nodes[a] ? (int32_t)at + 1 : 0;
    }
}

MTN_INLINED void find_in_row(const mtn_element_loop *job, int64_t row, int n, const int32_t *nodes,
                             int32_t *positions) {
    const mtn_rows *rows = &job->matrix->rows;
    const int64_t first = rows->offsets[row], length = mtn_row_length(rows, row);
    if (length > LONG_ROW || first + length + SEARCH_COLUMNS > rows->offsets[rows->count])
        bisect_positions(job, row, n, nodes, positions);
    else
        find_positions(rows->columns + first, (int32_t)length, n, nodes, positions);
}

/* Adds the `c` lines of an element's matrix that belong to one node. */
MTN_INLINED void add_to_row(const mtn_element_loop *job, int64_t row, int n, int64_t c,
                            const int32_t *positions, const double *restrict lines) {
    const mtn_rows *rows = &job->matrix->rows;
    double *values = mtn_block_line(rows, rows->offsets[row], 0);
    for (int b = 0; b < n; b++) {
        if (positions[b] == 0) {
            mtn_fail(job->mesh->ctx, MTN_FAILED,
                     "%s: the matrix has no entry for two nodes of an element; make it with "
                     "mtn_mesh_matrix",
                     job->loop.call);
            return;
        }
        double *restrict block = values + (positions[b] - 1) * c * c;
        for (int64_t i = 0; i < c; i++)
            for (int64_t j = 0; j < c; j++)
                block[i * c + j] += lines[(i * n + b) * c + j];
    }
}

MTN_INLINED void prefetch_row(const mtn_rows *rows, int64_t row) {
    const int64_t first = rows->offsets[row], last = rows->offsets[row + 1] - 1;
    __builtin_prefetch(rows->columns + first);
    __builtin_prefetch(rows->columns + last);
    __builtin_prefetch(mtn_block_line(rows, first, 0));
    __builtin_prefetch(mtn_block_line(rows, (first + last) / 2, 0));
    __builtin_prefetch(mtn_block_line(rows, last, 0));
}

/* The places in a batch's nodes whose rows are to be added to, and where their elements start. */
typedef struct {
    int count;
    const int32_t *nodes, *places, *firsts;
} own_rows;

/* Rows come in no order in memory, so each is fetched, and then its blocks, ahead of its turn. */
MTN_INLINED void add_rows(const mtn_element_loop *job, const mtn_element_batch *batch,
                          const own_rows *list, int n, int64_t c) {
    const mtn_rows *rows = &job->matrix->rows;
    int32_t positions[FOUND_AHEAD + 1][NODE_ROOM] = {{0}};
    for (int k = 0; k < list->count + FOUND_AHEAD; k++) {
        if (k + ROWS_AHEAD < list->count)
            prefetch_row(rows, list->nodes[list->places[k + ROWS_AHEAD]]);
        if (k < list->count) {
            const int64_t row = list->nodes[list->places[k]];
            int32_t *found = positions[k % (FOUND_AHEAD + 1)];
            find_in_row(job, row, n, list->nodes + list->firsts[k], found);
            for (int b = 0; c > 1 && b < n; b++) {
                const double *block =
                    mtn_block_line(rows, rows->offsets[row] + mtn_max(found[b] - 1, 0), 0);
                __builtin_prefetch(block);
                __builtin_prefetch(block + c * c - 1);
            }
        }
        const int due = k - FOUND_AHEAD;
        if (due >= 0)
            add_to_row(job, list->nodes[list->places[due]], n, c,
                       positions[due % (FOUND_AHEAD + 1)],
                       batch->matrices + list->places[due] * c * c * n);
    }
}

MTN_KERNEL static void add_batch(const mtn_element_loop *job, const mtn_element_batch *batch,
                                 mtn_batch rows) {
    const int n = mtn_shape_nodes(batch->shape);
    const int64_t c = job->components;
    double *vector = job->vector ? job->vector->data : NULL;
    int32_t nodes[MTN_BATCH_NODES + NODE_ROOM], own[MTN_BATCH_NODES], firsts[MTN_BATCH_NODES];
    int count = 0; /* of the places in `nodes` whose rows are these, listed without a branch */
    for (int32_t first = 0; first < batch->count * n; first += n)
        for (int32_t at = first; at < first + n; at++) {
            nodes[at] = (int32_t)batch->nodes[at];
            own[count] = at;
            firsts[count] = first;
            count += (uint64_t)(nodes[at] - rows.first) < (uint64_t)(rows.end - rows.first);
        }
    memset(nodes + batch->count * n, 0, NODE_ROOM * sizeof *nodes);
    for (int k = 0; vector && k < count; k++)
        for (int64_t i = 0; i < c; i++)
            vector[nodes[own[k]] * c + i] += batch->vectors[own[k] * c + i];
    const own_rows list = {count, nodes, own, firsts};
    if (job->matrix && c == 1 && n == 4)
        add_rows(job, batch, &list, 4, 1);
    else if (job->matrix && c == 1)
        add_rows(job, batch, &list, n, 1);
    else if (job->matrix && c == 3)
        add_rows(job, batch, &list, n, 3);
    else if (job->matrix)
        add_rows(job, batch, &list, n, c);
}

void mtn_assemble_batch(const mtn_element_loop *job, const mtn_element_batch *batch,
                        mtn_batch rows) {
    add_batch(job, batch, rows);
}
