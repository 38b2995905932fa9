/* Adds the results of a batch of elements to the rows of a matrix and a vector. */
#include "element_loop.h"

#include <string.h>

enum { SEARCH_LANES = 8, LONG_ROW = 512, NODE_ROOM = 32 };
_Static_assert((int)NODE_ROOM >= (int)MTN_MOST_ELEMENT_NODES, "whole searches cover any element");

/* Finds each node's position in a row, counted from 1, with 0 for one that is not there. Comparing
 * every column with several nodes at once beats a search, whose branches cannot be predicted. */
MTN_INLINED void find_positions(const mtn_rows *rows, int64_t row, int n, const int32_t *nodes,
                                int32_t *positions) {
    typedef int32_t lanes __attribute__((vector_size(SEARCH_LANES * sizeof(int32_t))));
    const int32_t *columns = rows->columns + rows->offsets[row];
    const int64_t length = mtn_row_length(rows, row);
    for (int a = 0; a < n; a += SEARCH_LANES) {
        lanes wanted, found = {0}, position = {0};
        memcpy(&wanted, nodes + a, sizeof wanted);
        for (int64_t k = 0; k < length; k++) {
            position += 1;
            found |= (wanted == columns[k]) & position;
        }
        memcpy(positions + a, &found, sizeof found);
    }
}

/* The same by bisection, for the row of a node that very many elements share. */
static void bisect_positions(const mtn_element_loop *job, int64_t row, int n, const int32_t *nodes,
                             int32_t *positions) {
    const mtn_rows *rows = &job->matrix->rows;
    const int64_t *ids = job->mesh->nodes->ids;
    const int32_t *columns = rows->columns + rows->offsets[row];
    for (int a = 0; a < n; a++) {
        int64_t at = 0;
        for (int64_t left = mtn_row_length(rows, row); left > 1; left -= left / 2)
            at += ids[columns[at + left / 2]] <= ids[nodes[a]] ? left / 2 : 0;
        positions[a] = columns[at] == nodes[a] ? (int32_t)at + 1 : 0;
    }
}

/* Adds the `c` lines of an element's matrix that belong to one node. */
MTN_INLINED void add_to_row(const mtn_element_loop *job, int64_t row, int n, int64_t c,
                            const int32_t *nodes, const double *lines) {
    const mtn_rows *rows = &job->matrix->rows;
    int32_t positions[NODE_ROOM];
    if (mtn_row_length(rows, row) > LONG_ROW)
        bisect_positions(job, row, n, nodes, positions);
    else
        find_positions(rows, row, n, nodes, positions);
    double *values = mtn_block_line(rows, rows->offsets[row], 0);
    for (int b = 0; b < n; b++) {
        if (positions[b] == 0) {
            mtn_fail(job->mesh->ctx, MTN_FAILED,
                     "%s: the matrix has no entry for two nodes of an element; make it with "
                     "mtn_mesh_matrix",
                     job->loop.call);
            return;
        }
        double *block = values + (positions[b] - 1) * c * c;
        for (int64_t i = 0; i < c; i++)
            for (int64_t j = 0; j < c; j++)
                block[i * c + j] += lines[(i * n + b) * c + j];
    }
}

MTN_KERNEL static void add_batch(const mtn_element_loop *job, const mtn_element_batch *batch,
                                 mtn_batch rows) {
    const int n = mtn_shape_nodes(batch->shape);
    const int64_t c = job->components;
    double *vector = job->vector ? job->vector->data : NULL;
    int32_t nodes[MTN_BATCH_NODES + NODE_ROOM] = {0};
    for (int64_t at = 0; at < batch->count * n; at++)
        nodes[at] = (int32_t)batch->nodes[at];
    for (int64_t first = 0; first < batch->count * n; first += n)
        for (int64_t at = first; at < first + n; at++) {
            const int64_t row = nodes[at];
            if (row < rows.first || row >= rows.end)
                continue;
            if (job->matrix && c == 1)
                add_to_row(job, row, n, 1, nodes + first, batch->matrices + at * n);
            else if (job->matrix && c == 3)
                add_to_row(job, row, n, 3, nodes + first, batch->matrices + at * n * 9);
            else if (job->matrix)
                add_to_row(job, row, n, c, nodes + first, batch->matrices + at * n * c * c);
            for (int64_t i = 0; vector && i < c; i++)
                vector[row * c + i] += batch->vectors[at * c + i];
        }
}

void mtn_assemble_batch(const mtn_element_loop *job, const mtn_element_batch *batch,
                        mtn_batch rows) {
    add_batch(job, batch, rows);
}
