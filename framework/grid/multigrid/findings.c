/* Keeps what a solver has found out about a grid's loop, for as long as the loop stays the same.
 *
 * A kernel may take a coefficient from anywhere, such as a time step in its user's struct. So each
 * solve applies the loop to noise, and compares the bits with the last solve's. The fields that the
 * loop reads are compared too, since rounding could hide a change in the last bit of one value. */
#include "box_loop.h"
#include "level.h"
#include "probe/probe.h"

struct mtn_findings {
    uint64_t fingerprint; /* of this rank's points */
    mtn_grid_multigrid levels;
};

typedef struct {
    const mtn_field *field;
    _Atomic uint64_t *sum;
} hashing;

static void hash_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const hashing *job = user;
    const size_t size = job->field->entry_size;
    *job->sum += mtn_hash((const char *)job->field->data + (size_t)first * size,
                          (size_t)count * size, (uint64_t)first);
}

static uint64_t hash_owned(const mtn_field *field, uint64_t seed) {
    _Atomic uint64_t sum = 0;
    mtn_sweep(&(mtn_sweeper){field->layout, 1, true}, hash_span, &(hashing){field, &sum}, MTN_SUM,
              0, NULL);
    return mtn_hash(&(uint64_t){sum}, sizeof(uint64_t), seed);
}

static bool changed(mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    const bool first = !solver->findings;
    struct mtn_findings made = {
        .levels = {{system->layout, 1, mtn_grid_multigrid_apply, .ctx = solver->ctx},
                   .solver = solver}};
    if (first && !(solver->findings = mtn_duplicate(solver->ctx, &made, 1, sizeof made)))
        return false;
    mtn_apply_to_noise(solver, NULL);
    uint64_t fingerprint = hash_owned(solver->image, 0);
    const mtn_loop *loop = system->loop;
    for (int k = 0, inputs = 0; loop && k < loop->use_count; k++)
        if (loop->uses[k].read && inputs++ > 0)
            fingerprint = hash_owned(loop->uses[k].field, fingerprint);
    const bool differs = first || fingerprint != solver->findings->fingerprint;
    solver->findings->fingerprint = fingerprint;
    return mtn_all_max(solver->ctx, differs) && mtn_ok(solver->ctx);
}

/* It follows `changed`, whose product it uses. */
static void describe(mtn_solver *solver) {
    MTN_PHASE(solver->ctx, "multigrid set-up");
    mtn_grid_multigrid *levels = &solver->findings->levels;
    const bool wanted = solver->owns_preconditioner && solver->system->components == 1 &&
                        (solver->settings.preconditioner == MTN_MULTIGRID ||
                         solver->settings.preconditioner == MTN_MULTIGRID_ONLY);
    solver->geometric = wanted && mtn_grid_multigrid_fit(levels, solver) ? &levels->base : NULL;
    if (!solver->geometric && mtn_ok(solver->ctx))
        mtn_probe_rows(solver);
}

static void forget(mtn_solver *solver) {
    mtn_grid_level_destroy(solver->findings->levels.finest);
    mtn_free(solver->ctx, solver->findings);
}

void mtn_grid_offer_probing(mtn_operator *op) {
    op->changed = changed;
    op->describe = describe;
    op->forget = forget;
    op->assemble = mtn_probe_matrix;
}
