/* The nine patterns of the halo benchmark, and how both sides run and check one.
 * Each of two ranks has one array, in which its ghosts copy entries of the other's. */
#ifndef BENCH_HALO_H
#define BENCH_HALO_H

#include "bench.h"

typedef enum { CONTIGUOUS, STRIDED, SCATTERED } halo_kind;

typedef struct {
    const char *name;
    halo_kind kind;
    int64_t size; /* cells along a block's edge, or scattered entries */
} halo_row;

static const halo_row halo_rows[] = {
    {"contiguous-16", CONTIGUOUS, 16},    {"contiguous-64", CONTIGUOUS, 64},
    {"contiguous-256", CONTIGUOUS, 256},  {"strided-16", STRIDED, 16},
    {"strided-64", STRIDED, 64},          {"strided-256", STRIDED, 256},
    {"scattered-1e2", SCATTERED, 100},    {"scattered-1e4", SCATTERED, 10000},
    {"scattered-1e6", SCATTERED, 1000000}};
enum { HALO_ROWS = sizeof halo_rows / sizeof *halo_rows, HALO_SPREAD = 8 };

typedef struct {
    const char *name;
    int other; /* rank */
    int64_t length, ghosts;
    int64_t *slots, *owner_slots;
    double *values;
} halo_pattern;

static inline void *halo_allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)count, size);
    if (!memory)
        abort();
    return memory;
}

/* A block of n^3 cells, x fastest, with a ghost layer at both ends of the axis that is cut: z for
 * contiguous faces, x for strided ones. Rank 0 has the lower block. */
static inline void halo_face(halo_pattern *halo, int64_t n, halo_kind kind) {
    const int64_t across = kind == CONTIGUOUS ? n * n : 1, along = kind == CONTIGUOUS ? 1 : n + 2;
    for (int64_t i = 0; i < halo->ghosts; i++) {
        halo->slots[i] = i * along + (halo->other == 1 ? n + 1 : 0) * across;
        halo->owner_slots[i] = i * along + (halo->other == 1 ? 1 : n) * across;
    }
}

/* As on a mesh: one owned entry in HALO_SPREAD, at random, with the ghosts after the owned. */
static inline void halo_scatter(halo_pattern *halo) {
    uint64_t state = 1 + (uint64_t)halo->other;
    for (int64_t i = 0; i < halo->ghosts; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator */
        halo->slots[i] = halo->ghosts * HALO_SPREAD + i;
        halo->owner_slots[i] = i * HALO_SPREAD + (int64_t)(state >> 40) % HALO_SPREAD;
    }
}

static inline halo_pattern halo_create(const halo_row *row) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int64_t n = row->size;
    halo_pattern halo = {.name = row->name, .other = 1 - rank};
    halo.ghosts = row->kind == SCATTERED ? n : n * n;
    halo.length = halo.ghosts * (row->kind == SCATTERED ? HALO_SPREAD + 1 : n + 2);
    halo.slots = halo_allocate(halo.ghosts, sizeof *halo.slots);
    halo.owner_slots = halo_allocate(halo.ghosts, sizeof *halo.owner_slots);
    halo.values = halo_allocate(halo.length, sizeof *halo.values);
    if (row->kind == SCATTERED)
        halo_scatter(&halo);
    else
        halo_face(&halo, n, row->kind);
    return halo;
}

static inline void halo_destroy(halo_pattern *halo) {
    free(halo->slots);
    free(halo->owner_slots);
    free(halo->values);
}

static inline double halo_value(int rank, int64_t slot, int pass) {
    return (double)(4 * slot + 2 * rank + pass);
}

static inline void halo_fill(halo_pattern *halo, int pass) {
    for (int64_t slot = 0; slot < halo->length; slot++)
        halo->values[slot] = halo_value(1 - halo->other, slot, pass);
}

/* The slots that the other rank copies, in the order of its ghosts. Collective. */
static inline int64_t *halo_sent_slots(const halo_pattern *halo) {
    int64_t *sent = halo_allocate(halo->ghosts, sizeof *sent);
    MPI_Sendrecv(halo->owner_slots, (int)halo->ghosts, MPI_INT64_T, halo->other, 0, sent,
                 (int)halo->ghosts, MPI_INT64_T, halo->other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return sent;
}

typedef struct {
    const halo_pattern *halo;
    int64_t *sent;
    double value, seconds; /* the last that was written; spent in exchanges */
    bench_work *exchange;
    void *user;
} halo_step;

/* Values that never change would stay in the other core's cache, as a solver's do not. */
static inline void halo_take_step(void *user) {
    halo_step *step = user;
    const double value = ++step->value;
    for (int64_t i = 0; i < step->halo->ghosts; i++)
        step->halo->values[step->sent[i]] = value;
    const double start = MPI_Wtime();
    step->exchange(step->user);
    step->seconds += MPI_Wtime() - start;
}

/* Seconds for an exchange, without the writing: the median of several batches. Collective. */
static inline double halo_time(halo_step *step, double budget) {
    enum { BATCHES = 7 };
    const double whole = bench_repeat(halo_take_step, step, budget / 4);
    const int64_t calls = 1 + (int64_t)(budget / BATCHES / whole);
    double seconds[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        step->seconds = 0;
        bench_batch(halo_take_step, step, calls);
        seconds[batch] = step->seconds / (double)calls;
    }
    MPI_Allreduce(MPI_IN_PLACE, seconds, BATCHES, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    qsort(seconds, BATCHES, sizeof *seconds, bench_ascending);
    return seconds[BATCHES / 2];
}

/* Times an exchange. The answer is the number of wrong ghosts after one more, on new values. */
static inline void halo_measure(halo_pattern *halo, bench_work *exchange, void *user,
                                double budget) {
    halo_fill(halo, 0);
    halo_step step = {halo, halo_sent_slots(halo), .exchange = exchange, .user = user};
    const double seconds = halo_time(&step, budget);
    free(step.sent);
    halo_fill(halo, 1);
    exchange(user);
    double wrong = 0;
    for (int64_t i = 0; i < halo->ghosts; i++)
        wrong += halo->values[halo->slots[i]] != halo_value(halo->other, halo->owner_slots[i], 1);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    bench_print(halo->name, seconds, wrong);
}

#endif
