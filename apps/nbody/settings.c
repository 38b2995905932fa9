/* Reads and checks the options, and chooses the defaults. */
#include "settings.h"
#include <math.h>
#include <stdio.h>

enum { MOST_FOR_DIRECT = 10000, MOST_FOR_FINE_STEPS = 100 };

/* Places in the options' lists of choices. */
enum { AUTO, DIRECT = 1, TREE = 2, MIXED = 2, PARTICLE = 1, DOUBLE = 1, BLOCK = 1, SHARED = 2 };
static const char FORCES[] = "auto|direct|tree", PRECISIONS[] = "auto|double|mixed",
                  INTEGRATORS[] = "auto|leapfrog|hermite|radau", TIME_STEPS[] = "auto|block|shared";

static double read_positive(mtn_context *ctx, const char *name, double fallback, const char *help) {
    const double value = mtn_option_real(ctx, name, fallback, help);
    if (mtn_option_given(ctx, name) && !(value > 0))
        mtn_option_refuse(ctx, name, "must be above 0");
    return value;
}

static force_law read_law(mtn_context *ctx, double softenings[MTN_PARTICLE_TYPES]) {
    force_law law = {
        .G = read_positive(ctx, "G", 1,
                           "the constant of gravitation, unless a snapshot's units give it")};
    mtn_option_reals_by_kind(ctx, "softening", 0, MTN_PARTICLE_TYPES, softenings,
                             "Plummer's softening length, for all bodies or by type");
    for (int type = 0; type < MTN_PARTICLE_TYPES; type++)
        if (softenings[type] < 0 || softenings[type] > FORCE_FARTHEST)
            mtn_option_refuse(ctx, "softening", "must be from 0 to %g", FORCE_FARTHEST);
    law.theta = mtn_option_real(ctx, "theta", 0.6, "the tree's opening angle");
    if (law.theta < 0 || law.theta > 1)
        mtn_option_refuse(ctx, "theta", "must be from 0 to 1");
    law.vector_bits =
        128 << mtn_option_choice(ctx, "simd", "128|256|512", 2, "the widest vectors, in bits");
    return law;
}

static void read_duration(mtn_context *ctx, settings *chosen) {
    const double end = mtn_option_real(ctx, "time", 0, "the time at which to end");
    if (end < 0)
        mtn_option_refuse(ctx, "time", "must not be negative");
    mtn_option_mark_control(ctx, "time");
    chosen->steps = mtn_option_steps(ctx, 0);
    const bool timed = mtn_option_given(ctx, "time");
    chosen->stepping.end = timed ? end : INFINITY;
    if (timed && !mtn_option_given(ctx, "steps"))
        chosen->steps = MTN_ENDLESS;
}

static log_rule read_log(mtn_context *ctx) {
    log_rule log = {.path = mtn_option_file(ctx, "log", NULL,
                                            "write energy and momenta over time to this CSV file")};
    log.every = mtn_option_int(ctx, "log-every", 10, "steps between the log's rows");
    if (log.every < 1)
        mtn_option_refuse(ctx, "log-every", "must be at least 1");
    if (!log.path && mtn_option_given(ctx, "log-every"))
        mtn_option_refuse(ctx, "log-every", "needs --log FILE");
    mtn_option_mark_control(ctx, "log");
    mtn_option_mark_control(ctx, "log-every");
    log.most_error =
        read_positive(ctx, "max-energy-error", 0.01, "stop when energy_error passes this");
    mtn_option_mark_control(ctx, "max-energy-error");
    return log;
}

static bool needs_direct(const settings *chosen) {
    if (chosen->asked.force)
        return chosen->asked.force == DIRECT;
    return chosen->asked.integrator >= HERMITE || chosen->asked.decomposition == PARTICLE;
}

settings settings_read(mtn_context *ctx) {
    settings chosen = {0};
    chosen.law = read_law(ctx, chosen.softenings);
    chosen.asked.force =
        mtn_option_choice(ctx, "force", FORCES, AUTO, "auto is direct up to 10,000 bodies");
    chosen.asked.precision = mtn_option_choice(ctx, "precision", PRECISIONS, AUTO,
                                               "auto is double for direct, and mixed for tree");
    chosen.asked.decomposition =
        mtn_option_choice(ctx, "decomposition", "auto|particle|spatial", AUTO,
                          "auto is particle if options ask for direct");
    mtn_option_mark_control(ctx, "decomposition");
    mtn_option_rebalance(ctx);
    chosen.asked.integrator =
        mtn_option_choice(ctx, "integrator", INTEGRATORS, AUTO,
                          "auto is leapfrog with --dt or tree, else radau up to 100 bodies");
    chosen.asked.time_steps = mtn_option_choice(
        ctx, "time-steps", TIME_STEPS, AUTO, "auto is block, a step for each body, without --dt");
    chosen.stepping.dt = read_positive(ctx, "dt", 0, "a fixed time step; without it, steps adapt");
    chosen.stepping.eta = read_positive(
        ctx, "eta", 0, "accuracy of the steps; else 0.02, or 1e-5 for hermite up to 100 bodies");
    read_duration(ctx, &chosen);
    chosen.log = read_log(ctx);
    chosen.check_forces =
        mtn_option_flag(ctx, "check-forces", "report the last forces' errors on a sample");
    mtn_option_mark_control(ctx, "check-forces");
    const int split = chosen.asked.decomposition;
    const bool by_id = split ? split == PARTICLE : needs_direct(&chosen);
    chosen.decomposition = by_id ? MTN_BY_ID : MTN_BY_PLACE;
    return chosen;
}

/* `eta_is_hermites` says that --eta, if it is given, asks for Hermite's method. */
static bool wants_tree(mtn_context *ctx, const settings *chosen, int64_t count,
                       bool eta_is_hermites) {
    if (chosen->asked.force)
        return chosen->asked.force == TREE;
    const bool suits_tree = count > MOST_FOR_DIRECT || mtn_option_given(ctx, "theta");
    return suits_tree && !needs_direct(chosen) && !(eta_is_hermites && chosen->stepping.eta > 0);
}

static step_method usual_method(const settings *chosen, bool tree) {
    return tree || chosen->stepping.dt > 0 ? LEAPFROG : HERMITE;
}

/* Puts the defaults in the checkpoints, and takes a restart's from there. Those of release 1.0 say
 * "auto", which `choose` reads as that release did. */
static void settle(mtn_context *ctx, settings *chosen, int64_t count, mtn_run *run) {
    const bool tree = wants_tree(ctx, chosen, count,
                                 !chosen->asked.integrator && !mtn_option_given(ctx, "theta"));
    if (!tree && !mtn_run_restarted(run) && wants_tree(ctx, chosen, count, false))
        mtn_warn(ctx,
                 "--eta chooses Hermite's method and direct sums, which are slow for %lld "
                 "bodies; give --force tree, or --force direct to keep them",
                 (long long)count);
    const bool suits_radau = count <= MOST_FOR_FINE_STEPS && chosen->stepping.eta == 0 &&
                             chosen->asked.time_steps != BLOCK && chosen->asked.precision != MIXED;
    const step_method usual = usual_method(chosen, tree);
    if (!chosen->asked.force)
        chosen->asked.force = mtn_run_default_choice(run, "force", FORCES, tree ? TREE : DIRECT);
    if (!chosen->asked.precision)
        chosen->asked.precision =
            mtn_run_default_choice(run, "precision", PRECISIONS, tree ? MIXED : DOUBLE);
    if (!chosen->asked.integrator)
        chosen->asked.integrator = mtn_run_default_choice(
            run, "integrator", INTEGRATORS, usual == HERMITE && suits_radau ? RADAU : (int)usual);
    const bool shared = chosen->stepping.dt > 0 || chosen->asked.integrator == RADAU;
    if (!chosen->asked.time_steps)
        chosen->asked.time_steps =
            mtn_run_default_choice(run, "time-steps", TIME_STEPS, shared ? SHARED : BLOCK);
}

static void choose(mtn_context *ctx, settings *chosen, int64_t count) {
    const bool tree = chosen->tree = wants_tree(ctx, chosen, count, true);
    chosen->law.mixed = chosen->asked.precision ? chosen->asked.precision == MIXED : tree;
    step_rule *rule = &chosen->stepping;
    rule->method = chosen->asked.integrator ? (step_method)chosen->asked.integrator
                                            : usual_method(chosen, tree);
    rule->blocks = chosen->asked.time_steps == BLOCK;
    rule->guarded = chosen->asked.time_steps != AUTO;
    if (rule->eta == 0)
        rule->eta = count <= MOST_FOR_FINE_STEPS && rule->method != LEAPFROG ? 1e-5 : 0.02;
}

/* With Hermite's method a check of the energy costs an evaluation of the forces. */
static void choose_checks(settings *chosen) {
    const step_rule *rule = &chosen->stepping;
    if (rule->blocks)
        chosen->log.check_every = rule->method == HERMITE ? 4 : 1;
    else
        chosen->log.check_every = chosen->tree ? 10 : 100;
    if (rule->dt > 0)
        chosen->log.remedy = chosen->tree ? "a lower --dt or --theta" : "a lower --dt";
    else if (rule->method == RADAU)
        chosen->log.remedy =
            chosen->law.mixed ? "--precision double" : "the origin among the bodies";
    else
        chosen->log.remedy =
            chosen->tree ? "--force tree and a lower --eta or --theta" : "a lower --eta";
}

static void choose_constant(mtn_context *ctx, force_law *law, const origin *from, mtn_run *run) {
    if (mtn_option_given(ctx, "G"))
        return;
    const double stated = from->info.G;
    law->G = mtn_run_default_real(run, "G", stated == 0 ? 1 : stated);
    if (isnan(law->G))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "the snapshot lacks a unit of length, mass or speed above 0; give --G");
    else if (stated > 0 && law->G != stated)
        mtn_note(ctx, "G stays %g as in the first run, though the snapshot's units give %g", law->G,
                 stated);
    else if (from->info.is_snapshot && stated == 0 && law->G == 1)
        mtn_note(ctx, "the snapshot states no units, so G is 1; for Gadget's usual kpc, km/s and "
                      "1e10 solar masses, give --G 43022");
}

static bool takes_steps(const settings *chosen) {
    return chosen->steps > 0 && chosen->stepping.end > 0;
}

/* The tree cannot step without softenings, so it takes the snapshot's if that has one for each
 * type. A checkpoint knows them by the greatest. */
static void adopt_softenings(mtn_context *ctx, settings *chosen, const origin *from, mtn_run *run) {
    if (!chosen->tree || mtn_option_given(ctx, "softening"))
        return;
    double greatest = 0;
    bool whole = takes_steps(chosen);
    for (int type = 0; type < MTN_PARTICLE_TYPES; type++) {
        if (from->info.counts[type] == 0)
            continue;
        greatest = fmax(greatest, from->info.softenings[type]);
        whole &= from->info.softenings[type] > 0 && greatest <= FORCE_FARTHEST;
    }
    const double kept = mtn_run_default_real(run, "softening", whole ? greatest : 0);
    for (int type = 0; type < MTN_PARTICLE_TYPES; type++)
        chosen->softenings[type] = kept == greatest ? from->info.softenings[type] : kept;
}

static void soften(settings *chosen, body_set *bodies, const origin *from) {
    force_law *law = &chosen->law;
    double least = INFINITY;
    for (int type = 0; type < MTN_PARTICLE_TYPES; type++) {
        if (from->info.counts[type] == 0)
            continue;
        if (isnan(chosen->softenings[type]))
            mtn_option_refuse(bodies->ctx, "softening",
                              "there are bodies of type %d too; add %d=LENGTH", type, type);
        least = fmin(least, chosen->softenings[type]);
        law->softening = fmax(law->softening, chosen->softenings[type]);
    }
    law->by_type = least < law->softening;
    if (!law->by_type)
        return;
    bodies->softened = mtn_field_create(bodies->layout, "Softened", MTN_DOUBLE, 1);
    double *softened = mtn_field_edit(bodies->softened);
    const uint8_t *types = mtn_field_view(from->types);
    for (int64_t slot = 0; softened && slot < mtn_layout_owned(bodies->layout); slot++)
        softened[slot] = chosen->softenings[types[slot]] * chosen->softenings[types[slot]];
}

static void report_softening(mtn_context *ctx, const settings *chosen, const origin *from) {
    char object[40 * MTN_PARTICLE_TYPES], *end = object;
    for (int type = 0; type < MTN_PARTICLE_TYPES; type++)
        if (from->info.counts[type] > 0)
            end += sprintf(end, "%s\"%d\": %.15g", end == object ? "{" : ", ", type,
                           chosen->softenings[type]);
    sprintf(end, "}");
    if (chosen->law.by_type)
        mtn_report_json(ctx, "softening", object);
    else
        mtn_report(ctx, "softening", chosen->law.softening);
}

static void refuse_conflicts(mtn_context *ctx, const settings *chosen, bool restarted) {
    const step_rule *rule = &chosen->stepping;
    if (chosen->tree && rule->method != LEAPFROG)
        mtn_option_refuse(ctx, "integrator", "needs --force direct");
    if (chosen->tree && chosen->decomposition == MTN_BY_ID)
        mtn_option_refuse(ctx, "decomposition", "needs --force direct");
    if (rule->blocks && rule->dt > 0)
        mtn_option_refuse(ctx, "dt", "it is one step for all; leave it out for --time-steps block");
    if (rule->blocks && rule->method == RADAU)
        mtn_option_refuse(ctx, "integrator", "it has one step for all; use --time-steps shared");
    const bool moves = takes_steps(chosen), soft = chosen->law.softening > 0;
    if (chosen->tree && moves && !soft && !restarted && !mtn_option_given(ctx, "softening"))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "the tree cannot follow close encounters; give --softening, such as the distance "
                 "between neighbours where the bodies are densest, or --softening 0 and --dt if "
                 "none come close");
    if (rule->method == LEAPFROG && rule->dt == 0 && moves && !soft)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "leapfrog needs --dt or a --softening above 0 to take a step; give one, or use "
                 "--integrator hermite with --force direct");
    if (!mtn_ok(ctx))
        return;
    if (!chosen->tree && mtn_option_given(ctx, "theta"))
        mtn_warn(ctx, "--theta has no effect on a direct sum");
    if (rule->dt > 0 && mtn_option_given(ctx, "eta"))
        mtn_warn(ctx, "--eta has no effect on a fixed step");
    else if (rule->method == RADAU && mtn_option_given(ctx, "eta"))
        mtn_warn(ctx, "--eta has no effect on radau, whose errors are those of rounding");
    if (!mtn_option_given(ctx, "steps") && !mtn_option_given(ctx, "time"))
        mtn_note(ctx, "without --time or --steps, only the forces are computed");
}

static void report(mtn_context *ctx, const settings *chosen) {
    const step_rule *rule = &chosen->stepping;
    static const char *const methods[] = {
        [LEAPFROG] = "leapfrog", [HERMITE] = "hermite", [RADAU] = "radau"};
    mtn_report_text(ctx, "force", chosen->tree ? "tree" : "direct");
    if (chosen->tree)
        mtn_report(ctx, "theta", chosen->law.theta);
    mtn_report_text(ctx, "precision", chosen->law.mixed ? "mixed" : "double");
    mtn_report_text(ctx, "decomposition",
                    chosen->decomposition == MTN_BY_ID ? "particle" : "spatial");
    mtn_report_text(ctx, "integrator", methods[rule->method]);
    mtn_report_text(ctx, "time_steps", rule->blocks ? "block" : "shared");
    if (rule->dt > 0)
        mtn_report(ctx, "dt", rule->dt);
    else if (rule->method != RADAU)
        mtn_report(ctx, "eta", rule->eta);
}

void settings_complete(settings *chosen, body_set *bodies, const origin *from, mtn_run *run) {
    mtn_context *ctx = bodies->ctx;
    settle(ctx, chosen, bodies->count, run);
    choose(ctx, chosen, bodies->count);
    choose_checks(chosen);
    adopt_softenings(ctx, chosen, from, run);
    soften(chosen, bodies, from);
    choose_constant(ctx, &chosen->law, from, run);
    refuse_conflicts(ctx, chosen, mtn_run_restarted(run));
    if (!mtn_ok(ctx))
        return;
    mtn_report_int(ctx, "bodies", bodies->count);
    mtn_report(ctx, "G", chosen->law.G);
    report_softening(ctx, chosen, from);
    report(ctx, chosen);
}
