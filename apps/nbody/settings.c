/* Reads and checks the options, and chooses the defaults. */
#include "settings.h"
#include <math.h>

enum { MOST_FOR_DIRECT = 10000, MOST_FOR_FINE_STEPS = 100 };

/* Places in the options' lists of choices. */
enum { AUTO, DIRECT = 1, TREE = 2, MIXED = 2, PARTICLE = 1, HERMITE = 2 };

static double read_positive(mtn_context *ctx, const char *name, double fallback, const char *help) {
    const double value = mtn_option_real(ctx, name, fallback, help);
    if (mtn_option_given(ctx, name) && !(value > 0))
        mtn_option_refuse(ctx, name, "must be above 0");
    return value;
}

static force_law read_law(mtn_context *ctx) {
    force_law law = {.G = read_positive(ctx, "G", 1, "the constant of gravitation")};
    law.softening = mtn_option_real(ctx, "softening", 0, "Plummer's softening length");
    if (law.softening < 0 || law.softening > FORCE_FARTHEST)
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
    return log;
}

static bool implies_direct(const settings *chosen) {
    if (chosen->asked.force)
        return chosen->asked.force == DIRECT;
    return chosen->asked.integrator == HERMITE || chosen->stepping.eta > 0 ||
           chosen->asked.decomposition == PARTICLE;
}

settings settings_read(mtn_context *ctx) {
    settings chosen = {.law = read_law(ctx)};
    chosen.asked.force = mtn_option_choice(ctx, "force", "auto|direct|tree", AUTO,
                                           "auto is direct up to 10,000 bodies");
    chosen.asked.precision = mtn_option_choice(ctx, "precision", "auto|double|mixed", AUTO,
                                               "auto is double for direct, and mixed for tree");
    chosen.asked.decomposition =
        mtn_option_choice(ctx, "decomposition", "auto|particle|spatial", AUTO,
                          "auto is particle if options ask for direct");
    mtn_option_mark_control(ctx, "decomposition");
    mtn_option_rebalance(ctx);
    chosen.asked.integrator = mtn_option_choice(ctx, "integrator", "auto|leapfrog|hermite", AUTO,
                                                "auto is leapfrog with --dt or tree");
    chosen.stepping.dt = read_positive(ctx, "dt", 0, "the time step; without it, hermite adapts");
    chosen.stepping.eta = read_positive(
        ctx, "eta", 0, "accuracy of the adaptive step; else 1e-5, or 0.02 above 100 bodies");
    read_duration(ctx, &chosen);
    chosen.log = read_log(ctx);
    chosen.check_forces =
        mtn_option_flag(ctx, "check-forces", "report the last forces' errors on a sample");
    mtn_option_mark_control(ctx, "check-forces");
    const int split = chosen.asked.decomposition;
    const bool by_id = split ? split == PARTICLE : implies_direct(&chosen);
    chosen.decomposition = by_id ? MTN_BY_ID : MTN_BY_PLACE;
    return chosen;
}

static void choose(mtn_context *ctx, settings *chosen, int64_t count) {
    const bool suits_tree = count > MOST_FOR_DIRECT || mtn_option_given(ctx, "theta");
    const bool tree = chosen->asked.force == TREE || (suits_tree && !implies_direct(chosen));
    chosen->tree = tree;
    chosen->law.mixed = chosen->asked.precision ? chosen->asked.precision == MIXED : tree;
    step_rule *rule = &chosen->stepping;
    rule->hermite =
        chosen->asked.integrator ? chosen->asked.integrator == HERMITE : !tree && rule->dt == 0;
    if (rule->eta == 0)
        rule->eta = count <= MOST_FOR_FINE_STEPS ? 1e-5 : 0.02;
}

static void refuse_conflicts(mtn_context *ctx, const settings *chosen) {
    const step_rule *rule = &chosen->stepping;
    if (chosen->tree && rule->hermite)
        mtn_option_refuse(ctx, "integrator", "needs --force direct");
    if (chosen->tree && chosen->decomposition == MTN_BY_ID)
        mtn_option_refuse(ctx, "decomposition", "needs --force direct");
    if (!rule->hermite && rule->dt == 0 && chosen->steps > 0 && rule->end > 0)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "leapfrog needs --dt to take a step; give it, or use "
                 "--integrator hermite with --force direct");
    if (!mtn_ok(ctx))
        return;
    if (!chosen->tree && mtn_option_given(ctx, "theta"))
        mtn_warn(ctx, "--theta has no effect on a direct sum");
    if ((!rule->hermite || rule->dt > 0) && mtn_option_given(ctx, "eta"))
        mtn_warn(ctx, "--eta has no effect on a fixed step");
    if (!mtn_option_given(ctx, "steps") && !mtn_option_given(ctx, "time"))
        mtn_note(ctx, "without --time or --steps, only the forces are computed");
}

static void report(mtn_context *ctx, const settings *chosen) {
    const step_rule *rule = &chosen->stepping;
    mtn_report_text(ctx, "force", chosen->tree ? "tree" : "direct");
    if (chosen->tree)
        mtn_report(ctx, "theta", chosen->law.theta);
    mtn_report_text(ctx, "precision", chosen->law.mixed ? "mixed" : "double");
    mtn_report_text(ctx, "decomposition",
                    chosen->decomposition == MTN_BY_ID ? "particle" : "spatial");
    mtn_report_text(ctx, "integrator", rule->hermite ? "hermite" : "leapfrog");
    if (rule->dt > 0)
        mtn_report(ctx, "dt", rule->dt);
    else if (rule->hermite)
        mtn_report(ctx, "eta", rule->eta);
}

void settings_complete(mtn_context *ctx, settings *chosen, int64_t count) {
    choose(ctx, chosen, count);
    refuse_conflicts(ctx, chosen);
    mtn_report_int(ctx, "bodies", count);
    report(ctx, chosen);
}
