/* Finds how large the unknowns and the residual are, in whatever units the program uses.
 *
 * An unknown's size is its magnitude, but at least its component's floor. The floor comes from the
 * values. It is raised where a difference would be lost in the rounding of the residual, and comes
 * from the residual alone while all values are zero. */
#include "newton.h"

#include "hash.h"
#include <math.h>

/* The floor as a part of the component's largest magnitude, and of the largest in this solve. The
 * second lets a solution of zero be reached. */
static const double OF_LARGEST = 1.0 / 16, OF_EARLIER = 1e-4;

/* A component's effect on the residual, over the other terms there, should lie between these. */
static const double FAINT = 0.02, STRONG = 100;

static const double LONGEST_LEAP = 1e8; /* by which a floor changes in one round */
enum { ROUNDS = 12 };

static void set_differences(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_newton *newton = user;
    const int64_t width = newton->components;
    const double *u = newton->point->data;
    const uint8_t *fixed = newton->fixed->data;
    double *differences = newton->differences->data;
    for (int c = 0; c < width; c++) {
        const mtn_component_scale scale = newton->scales[c];
        const double middle = scale.inward ? scale.low / 2 + scale.high / 2 : INFINITY;
        for (int64_t i = first * width + c; i < (first + count) * width; i += width) {
            const double size = fabs(u[i]) > scale.floor ? fabs(u[i]) : scale.floor;
            const double moved = u[i] + (u[i] < middle ? size : -size) * MTN_DIFFERENCE;
            differences[i] = fixed[i] ? 0 : moved - u[i];
        }
    }
}

typedef struct {
    const mtn_newton *newton;
    mtn_noise noise;
    double *x;
} noising;

static void set_noise(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const noising *job = user;
    const mtn_noise noise = job->noise;
    const mtn_layout *layout = job->newton->u->layout;
    const int64_t width = job->newton->components;
    const double *differences = job->newton->differences->data;
    for (int64_t slot = first, id = mtn_layout_id(layout, first); slot < first + count; slot++) {
        const int64_t start = (layout->ids ? layout->ids[slot] : id + slot - first) * width;
        for (int c = 0; c < width; c++) {
            const uint64_t bits = mtn_hash_word(8 * (uint64_t)(start + c) + (uint64_t)noise.stream);
            const double part = noise.least + (1 - noise.least) * 0x1p-53 * (double)(bits >> 11);
            const bool chosen = (noise.component < 0 || noise.component == c) &&
                                start + c >= noise.first && start + c < noise.end;
            job->x[slot * width + c] = chosen ? part * differences[slot * width + c] : 0;
        }
    }
}

void mtn_newton_noise(const mtn_newton *newton, mtn_noise noise, mtn_field *x) {
    mtn_sweep(&newton->slots, set_noise, &(noising){newton, noise, x->data}, MTN_SUM, 0, NULL);
    mtn_field_changed(x);
}

/* The search for one component's floor. */
typedef struct {
    bool guessed, settled;
    double below, above; /* floors that were too small and too large; 0 and infinite at first */
    double curvature;    /* x . J x for its noise, whose sign is that of a definite Jacobian */
    double *effects;     /* on each component of the residual; NaN if that was not finite */
} search;

static void probe(mtn_newton *newton, int component, search *own) {
    mtn_newton_noise(newton, (mtn_noise){0, component, 0.1, 0, INT64_MAX}, newton->change);
    const bool sound = mtn_newton_difference(newton, 1, newton->change, newton->trial);
    mtn_newton_norms(newton, newton->trial, own->effects);
    own->curvature = sound ? mtn_field_dot(newton->change, newton->trial) : 0;
    double total = 0;
    for (int r = 0; r < newton->components; r++)
        total += own->effects[r] = sound ? own->effects[r] / MTN_DIFFERENCE : NAN;
    own->settled = total == 0 && mtn_field_norm(newton->change, MTN_NORM_MAX) == 0; /* all held */
}

/* The component's greatest effect on a part of the residual, over the rest of that part. Where
 * there is no rest, any effect will do. */
static double visibility(int width, const search *searches, int component, const double *norms) {
    double best = 0;
    for (int r = 0; r < width; r++) {
        const double effect = searches[component].effects[r];
        double rest = norms[r];
        for (int c = 0; c < width; c++)
            if (c != component && !searches[c].guessed && isfinite(searches[c].effects[r]))
                rest += searches[c].effects[r];
        if (!isfinite(effect))
            return INFINITY;
        best = fmax(best, rest > 0 ? effect / rest : effect > 0);
    }
    return best;
}

static void adjust(mtn_component_scale *scale, search *own, double seen, bool last) {
    const bool sound = !isnan(own->effects[0]);
    if (!sound && !scale->inward) {
        scale->inward = true;
        return;
    }
    const bool may_shrink = own->guessed || own->below > 0 || !sound;
    own->settled = seen >= FAINT && (seen <= STRONG || !may_shrink);
    if (own->settled)
        return;
    *(seen < FAINT ? &own->below : &own->above) = scale->floor;
    const double aim = own->guessed ? 1 : 2.5 * FAINT;
    const double leap = seen > 0 ? aim / seen : LONGEST_LEAP;
    scale->floor *= fmax(fmin(leap, LONGEST_LEAP), 1 / LONGEST_LEAP);
    if (own->below > 0 && isfinite(own->above))
        scale->floor = last ? own->below : sqrt(own->below) * sqrt(own->above);
}

static void take_floors_from_values(mtn_newton *newton, search *searches, double *effects) {
    const int width = newton->components;
    mtn_field_bounds(newton->point, effects, effects + width);
    for (int c = 0; c < width; c++) {
        mtn_component_scale *scale = &newton->scales[c];
        *scale =
            (mtn_component_scale){effects[c], effects[width + c], .floor = newton->settings.scale};
        const double top = fmax(-scale->low, scale->high);
        double *largest = &newton->memory[MTN_LARGEST + c];
        *largest = fmax(*largest, top);
        if (scale->floor == 0)
            scale->floor = fmax(OF_LARGEST * top, OF_EARLIER * *largest);
        searches[c] = (search){!isnormal(scale->floor * MTN_DIFFERENCE), .above = INFINITY,
                               .effects = effects + (int64_t)c * width};
        if (searches[c].guessed)
            scale->floor = 1;
    }
}

bool mtn_newton_measure(mtn_newton *newton) {
    const int width = newton->components;
    MTN_SCRATCH search *searches = mtn_alloc(newton->ctx, width, sizeof *searches);
    MTN_SCRATCH double *effects = mtn_alloc(newton->ctx, width + 1, width * sizeof *effects);
    if (!searches || !effects)
        return false;
    take_floors_from_values(newton, searches, effects);
    double *norms = effects + (int64_t)width * width, curvature = 0;
    mtn_newton_norms(newton, newton->residual, norms);
    for (int round = 1, open = width; open > 0 && round <= ROUNDS; round++) {
        mtn_sweep(&newton->slots, set_differences, newton, MTN_SUM, 0, NULL);
        for (int c = 0; c < width; c++)
            if (!searches[c].settled)
                probe(newton, c, &searches[c]);
        open = 0;
        for (int c = 0; c < width && round < ROUNDS; c++) {
            if (!searches[c].settled)
                adjust(&newton->scales[c], &searches[c], visibility(width, searches, c, norms),
                       round == ROUNDS - 1);
            open += !searches[c].settled;
        }
    }
    mtn_field_changed(newton->differences);
    for (int c = 0; c < width; c++) {
        curvature += searches[c].curvature;
        for (int r = 0; r < width; r++)
            newton->scales[r].sensitivity += searches[c].effects[r];
    }
    newton->sign = curvature < 0 && !newton->settings.preconditioner ? -1 : 1;
    for (int r = 0; r < width; r++)
        if (newton->scales[r].sensitivity == 0)
            newton->scales[r].sensitivity = norms[r] > 0 ? norms[r] : 1;
    return !isnan(newton->scales[0].sensitivity) && mtn_ok(newton->ctx);
}

bool mtn_newton_forgets_start(mtn_newton *newton) {
    double low[newton->components], high[newton->components];
    mtn_field_bounds(newton->point, low, high);
    bool forgets = false;
    for (int c = 0; c < newton->components; c++) {
        double *largest = &newton->memory[MTN_LARGEST + c];
        const double top = fmax(-low[c], high[c]), floor = newton->scales[c].floor;
        if (floor == OF_EARLIER * *largest && top < floor &&
            top > newton->settings.tolerance * floor) {
            *largest = 0;
            forgets = true;
        }
    }
    return forgets;
}

double mtn_newton_merit(const mtn_newton *newton, const mtn_field *residual) {
    double norms[newton->components], merit = 0;
    mtn_newton_norms(newton, residual, norms);
    for (int r = 0; r < newton->components; r++)
        merit += norms[r] / newton->scales[r].sensitivity;
    return merit;
}

typedef struct {
    const double *change, *differences;
} measuring;

static void tally_length(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const measuring *job = user;
    const double *change = job->change + first, *differences = job->differences + first;
    double parts[MTN_SPAN];
    for (int64_t i = 0; i < count; i++)
        parts[i] = differences[i] == 0 ? 0 : fabs(change[i] * MTN_DIFFERENCE / differences[i]);
    mtn_tally_add(tallies, count, parts);
}

double mtn_newton_length(const mtn_newton *newton, const mtn_field *change) {
    double length;
    mtn_sweep(&newton->values, tally_length, &(measuring){change->data, newton->differences->data},
              MTN_MAX, 1, &length);
    return length;
}
