/* Groups nodes round roots that are more than two strong links apart (Bell, Dalton and Olson,
 * 2012). Each round reads only the one before, so the layout changes nothing. */
#include "multigrid.h"
#include "plan.h"
#include <math.h>
#include <string.h>

/* A link is strong if it has this part of the strength of the strongest in its row. Across
 * flattened bricks, a slanting link has a quarter, and must not count. */
static const double STRONG = 0.27;

/* A node whose links add up to less than this part of its diagonal is left to the smoother. */
static const double LOOSE = 0.1;

/* A level with fewer unknowns than this for each rank is gathered on fewer ranks. */
enum { UNKNOWNS_WORTH_A_RANK = 500, ROW_GRAIN = 2048 };

/* Between these two, a bid is the priority of a node that is still undecided. */
enum { BEATEN = 0, ROOT = INT32_MAX };

typedef struct {
    const mtn_level *level;
    const mtn_rows *rows;
    uint8_t *strengths; /* by entry; 0 for a weak link */
    int32_t *bids;      /* by slot */
    int32_t *nearby;    /* by slot: the highest bid within one link */
    int32_t *waiting;   /* the rows that a pass visits */
    int64_t *aggregates, *joined;
} grouping;

/* Of an entry, next to the diagonal. A positive scalar pulls no two values together. */
MTN_INLINED double strength_of(const mtn_rows *rows, int64_t entry, const double *weights,
                               int constants) {
    if (constants == 1)
        return -rows->values[entry] * weights[0];
    double squares = 0;
    for (int i = 0; i < constants; i++)
        for (int j = 0; j < constants; j++) {
            const double value = mtn_block_line(rows, entry, i)[j];
            squares += (value * weights[i]) * (value * weights[j]);
        }
    return sqrt(squares / constants);
}

MTN_INLINED void weigh_row(const grouping *job, int64_t row, int constants) {
    const mtn_rows rows = *job->rows;
    const double *weights = job->level->weights + row * rows.height;
    const int64_t first = rows.offsets[row], end = rows.offsets[row + 1];
    double strongest = 0, sum = 0;
    for (int64_t entry = first; entry < end; entry++) {
        const double strength =
            (rows.columns[entry] != row) * strength_of(&rows, entry, weights, constants);
        strongest = strength > strongest ? strength : strongest;
        sum += strength + fabs(strength);
    }
    if (!(sum >= 2 * LOOSE && isfinite(sum)))
        return;
    const double scale = UINT8_MAX / strongest;
    const int least = (int)(STRONG * UINT8_MAX);
    uint8_t *strengths = job->strengths;
    for (int64_t entry = first; entry < end; entry++) {
        const double strength = scale * strength_of(&rows, entry, weights, constants);
        const int grade = (int)(strength > -UINT8_MAX ? strength : 0);
        strengths[entry] = (uint8_t)(grade * ((grade >= least) & (rows.columns[entry] != row)));
    }
    const uint64_t bits =
        mtn_hash_word((uint64_t)job->level->nodes->ids[row] * 64 + job->level->depth);
    job->bids[row] = 1 + (int32_t)(bits % (ROOT - 1));
}

static void weigh_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const grouping *job = user;
    for (int64_t row = first; row < end; row++)
        if (job->level->constants == 1)
            weigh_row(job, row, 1);
        else
            weigh_row(job, row, job->level->constants);
}

static inline int32_t highest_linked(const grouping *job, int64_t row, const int32_t *bids) {
    int32_t highest = bids[row];
    for (int64_t entry = job->rows->offsets[row]; entry < job->rows->offsets[row + 1]; entry++) {
        const int32_t bid = bids[job->rows->columns[entry]] & -(job->strengths[entry] > 0);
        highest = bid > highest ? bid : highest;
    }
    return highest;
}

static bool undecided(int32_t bid) {
    return bid != BEATEN && bid != ROOT;
}

static void hear_bids(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const grouping *job = user;
    for (const int32_t *row = job->waiting + first; row < job->waiting + end; row++)
        job->nearby[*row] = highest_linked(job, *row, job->bids);
}

static void decide(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const grouping *job = user;
    for (const int32_t *row = job->waiting + first; row < job->waiting + end; row++) {
        if (!undecided(job->bids[*row]))
            continue;
        const int32_t highest =
            job->nearby[*row] == ROOT ? ROOT : highest_linked(job, *row, job->nearby);
        if (highest == ROOT || highest == job->bids[*row])
            job->bids[*row] = highest == ROOT ? BEATEN : ROOT;
    }
}

static void elect_roots(grouping *job) {
    mtn_context *ctx = job->level->ctx;
    const mtn_exchange_desc desc = MTN_EXCHANGE(.arrays = 1, .entries = &(mtn_entry){MTN_INT32, 1});
    mtn_exchange *exchange = mtn_exchange_create(job->level->matrix.plan, &desc);
    int64_t count = job->rows->count;
    for (int64_t row = 0; row < count; row++)
        job->waiting[row] = (int32_t)row;
    do {
        mtn_exchange_array(exchange, job->bids);
        mtn_parallel_for(ctx, count, ROW_GRAIN, hear_bids, job);
        mtn_exchange_array(exchange, job->nearby);
        mtn_parallel_for(ctx, count, ROW_GRAIN, decide, job);
        const int64_t visited = count;
        count = 0;
        for (int64_t k = 0; k < visited; k++) {
            job->waiting[count] = job->waiting[k];
            count += undecided(job->nearby[job->waiting[k]]);
        }
    } while (mtn_all_sum(ctx, count) > 0 && mtn_ok(ctx));
    mtn_exchange_destroy(exchange);
}

typedef struct {
    int64_t id;
    double position[3];
} root;

/* The roots that a rank is given. */
typedef struct {
    mtn_level *coarser;
    int64_t count, *ids;
} arrivals;

static void settle_roots(int64_t count, const void *questions, void *answers, void *user) {
    arrivals *here = user;
    mtn_level *coarser = here->coarser;
    const root *roots = questions;
    coarser->positions = mtn_alloc(coarser->ctx, count, sizeof *coarser->positions);
    here->ids = mtn_alloc(coarser->ctx, count, sizeof *here->ids);
    here->count = count;
    for (int64_t slot = 0; here->ids && slot < count; slot++) {
        here->ids[slot] = roots[slot].id;
        memcpy(coarser->positions[slot], roots[slot].position, sizeof roots->position);
        ((int64_t *)answers)[slot] = mtn_address(coarser->ctx->rank, slot);
    }
}

/* The rank that takes this one's aggregates, when there are so many unknowns in all. */
static int coarse_owner(const mtn_context *ctx, int64_t unknowns) {
    int64_t stride = 1;
    while (stride < ctx->ranks && (unknowns <= MTN_MOST_COARSEST ||
                                   unknowns * stride < (int64_t)UNKNOWNS_WORTH_A_RANK * ctx->ranks))
        stride *= 2;
    return (int)(ctx->rank / stride * stride);
}

static void found_aggregates(const grouping *job, mtn_level *coarser) {
    const mtn_level *level = job->level;
    mtn_context *ctx = level->ctx;
    int64_t count = 0;
    for (int64_t row = 0; row < job->rows->count; row++) {
        job->waiting[count] = (int32_t)row;
        count += job->bids[row] == ROOT;
    }
    int64_t total = mtn_all_sum(ctx, count);
    /* Links that point one way can make nearly every node a root, and such a level is no help. */
    if (total > level->nodes->total * 3 / 4)
        count = total = 0;
    MTN_SCRATCH root *roots = mtn_alloc(ctx, count, sizeof *roots);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, count, sizeof *owners);
    const int owner = coarse_owner(ctx, total * coarser->sweeper.components);
    for (int64_t k = 0; owners && k < count; k++) {
        owners[k] = owner;
        roots[k].id = level->nodes->ids[job->waiting[k]];
        if (level->positions)
            memcpy(roots[k].position, level->positions[job->waiting[k]], sizeof roots->position);
    }
    arrivals here = {.coarser = coarser};
    MTN_SCRATCH int64_t *addresses =
        mtn_ask(ctx, count, owners, sizeof *roots, roots, sizeof *addresses, settle_roots, &here);
    for (int64_t slot = 0; slot < level->matrix.columns.slots; slot++)
        job->aggregates[slot] = MTN_NOWHERE;
    for (int64_t k = 0; k < count && mtn_ok(ctx); k++)
        job->aggregates[job->waiting[k]] = addresses[k];
    coarser->nodes = mtn_layout_of_distinct(ctx, here.count, here.ids, 0, NULL);
    mtn_free(ctx, here.ids);
}

/* A node without an aggregate takes that of its strongest neighbour with one. */
static void join(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const grouping *job = user;
    const mtn_rows *rows = job->rows;
    for (int64_t row = first; row < end; row++) {
        int64_t chosen = job->aggregates[row];
        const int64_t stop = rows->offsets[row + (chosen == MTN_NOWHERE)];
        for (int64_t entry = rows->offsets[row], best = 0; entry < stop; entry++) {
            const int64_t other = job->aggregates[rows->columns[entry]];
            const int64_t strength = job->strengths[entry] & -(other != MTN_NOWHERE);
            chosen = strength > best ? other : chosen;
            best = mtn_max(best, strength);
        }
        job->joined[row] = chosen;
    }
}

int64_t *mtn_level_aggregate(const mtn_level *level, mtn_level *coarser) {
    mtn_context *ctx = level->ctx;
    const mtn_rows *rows = &level->matrix.rows;
    const int64_t slots = level->matrix.columns.slots;
    grouping job = {level,
                    rows,
                    mtn_alloc(ctx, rows->offsets[rows->count], sizeof(uint8_t)),
                    mtn_alloc(ctx, slots, sizeof(int32_t)),
                    mtn_alloc(ctx, slots, sizeof(int32_t)),
                    mtn_alloc(ctx, rows->count, sizeof(int32_t)),
                    mtn_alloc(ctx, slots, sizeof(int64_t)),
                    mtn_alloc(ctx, rows->count, sizeof(int64_t))};
    if (!mtn_ok(ctx))
        return NULL;
    mtn_parallel_for(ctx, rows->count, ROW_GRAIN, weigh_rows, &job);
    elect_roots(&job);
    found_aggregates(&job, coarser);
    for (int links = 0; links < 2; links++) {
        mtn_plan_copy(level->matrix.plan, sizeof(int64_t), job.aggregates, job.aggregates);
        mtn_parallel_for(ctx, rows->count, ROW_GRAIN, join, &job);
        memcpy(job.aggregates, job.joined, rows->count * sizeof(int64_t));
    }
    mtn_plan_copy(level->matrix.plan, sizeof(int64_t), job.aggregates, job.aggregates);
    MTN_FREE_ALL(ctx, job.strengths, job.bids, job.nearby, job.waiting, job.joined);
    return job.aggregates;
}
