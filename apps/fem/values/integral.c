/* Adaptive Simpson's rule, between knots that leave it no peak to step over. A table has its knots,
 * and a formula gets them from one fine scan of all temperatures. */
#include "integral.h"

#include <math.h>
#include <string.h>

/* The scan goes by octaves of T, in each of which it takes 4 << halvings samples: many in those of
 * everyday temperatures, and few in the rest. */
enum { LOWEST = -20, HIGHEST = 30, LOWEST_USUAL = -4, HIGHEST_USUAL = 14 };
enum { USUAL_HALVINGS = 12, OTHER_HALVINGS = 6 };

/* A formula of x or t too may have its peak elsewhere than its outline. It is sampled at this part
 * of T, in at most so many halvings. */
static const double MOVING_SPACING = 1e-3;
enum { MOVING_HALVINGS = 7 };

/* The further halvings of one interval that may lead to a jump, and that may be made in all. */
enum { DEEPEST = 36, BUDGET = 2000 };

/* As many as all those halvings can leave. */
enum {
    MOST_KNOTS = 2 * ((HIGHEST - LOWEST + 2) * ((1 << OTHER_HALVINGS) + BUDGET + 1) +
                      ((HIGHEST_USUAL - LOWEST_USUAL) << USUAL_HALVINGS))
};

/* Where halving changes an integral by less than this part, a scan or an integration is content. */
static const double PLAIN = 1e-4, EXACT = 1e-9;

typedef struct {
    const fem_expression *first, *second; /* a scan has no second */
    int thread;
    const double *position;
    double tolerance;
    int budget;
    fem_table *outline; /* that a scan adds to */
} integration;

/* NaN where a scanned formula is out of range, which is no error until a solution goes there. */
static double sample(const integration *job, double temperature) {
    const fem_expression *first = job->first;
    const double *x = job->position;
    if (job->second)
        return fem_value_when(first, job->thread, x, temperature) *
               fem_value_when(job->second, job->thread, x, temperature);
    const double variables[] = {x[0], x[1], x[2], first->setting->time, temperature};
    const double value = fem_formula_value(first->formula, job->thread, variables);
    return fem_in_range(first->setting, first->range, value) ? value : NAN;
}

static void add_knot(fem_table *outline, double knot) {
    if (outline)
        outline->knots[outline->count++] = knot;
}

static double simpson(double width, const double values[3]) {
    return width * (values[0] + 4 * values[1] + values[2]) / 6;
}

/* `known` has the values at the ends and the middle. It halves at least `due` times, and a scan
 * keeps the knots that made a difference. */
static double halve(integration *job, double low, double high, const double known[3], int due) {
    const double middle = (low + high) / 2, whole = simpson(high - low, known);
    const double values[] = {known[0], sample(job, (low + middle) / 2), known[1],
                             sample(job, (middle + high) / 2), known[2]};
    const double halves = simpson(middle - low, values) + simpson(high - middle, values + 2);
    if (due <= 0 && (!(fabs(halves - whole) > job->tolerance * fabs(halves)) || due == -DEEPEST ||
                     --job->budget < 0))
        return halves + (halves - whole) / 15;
    const int64_t before = job->outline ? job->outline->count : 0;
    const double left = halve(job, low, middle, values, due - 1);
    add_knot(job->outline, middle);
    const double right = halve(job, middle, high, values + 2, due - 1), sum = left + right;
    if (job->outline && job->outline->count == before + 1 &&
        (fabs(sum - whole) <= job->tolerance * sum || (isnan(left) && isnan(right))))
        job->outline->count = before;
    return sum;
}

static double integrate(integration *job, double low, double high, int halvings) {
    const double known[] = {sample(job, low), sample(job, (low + high) / 2), sample(job, high)};
    job->budget = BUDGET;
    return halve(job, low, high, known, halvings);
}

/* An octave that is not plain keeps its ends too. */
static void scan_octave(integration *job, int octave, double sign) {
    const double near = octave < LOWEST ? 0 : ldexp(sign, octave), far = ldexp(sign, octave + 1);
    const bool usual = octave >= LOWEST_USUAL && octave < HIGHEST_USUAL;
    const int64_t before = job->outline->count;
    add_knot(job->outline, fmin(near, far));
    integrate(job, fmin(near, far), fmax(near, far), usual ? USUAL_HALVINGS : OTHER_HALVINGS);
    if (job->outline->count == before + 1)
        job->outline->count = before;
    else
        add_knot(job->outline, fmax(near, far));
}

void fem_trace_outline(fem_expression *value, const double position[3]) {
    if (!value->formula || !fem_depends_on(value, FEM_HEAT_LEVEL))
        return;
    mtn_context *ctx = value->setting->ctx;
    fem_table found = {.knots = mtn_alloc(ctx, MOST_KNOTS, sizeof(double))};
    integration job = {value, .position = position, .tolerance = PLAIN, .outline = &found};
    for (int octave = HIGHEST; octave >= LOWEST - 1 && mtn_ok(ctx); octave--)
        scan_octave(&job, octave, -1);
    for (int octave = LOWEST - 1; octave <= HIGHEST && mtn_ok(ctx); octave++)
        scan_octave(&job, octave, 1);
    fem_table *kept = value->outline = mtn_alloc(ctx, 1, sizeof *kept);
    double *knots = mtn_alloc(ctx, found.count, sizeof *knots);
    if (kept && knots && found.knots)
        *kept =
            (fem_table){FEM_HEAT_LEVEL, found.count,
                        .knots = memcpy(knots, found.knots, (size_t)found.count * sizeof *knots)};
    mtn_free(ctx, found.knots);
}

/* The least knot above a temperature. */
static double next_knot(const fem_expression *value, double temperature) {
    const fem_table *table = value->table ? value->table : value->outline;
    if (!table || !fem_depends_on(value, FEM_HEAT_LEVEL))
        return INFINITY;
    const int64_t next = fem_table_rank(table, temperature);
    return next < table->count ? table->knots[next] : INFINITY;
}

static bool may_move(const fem_expression *value) {
    return fem_depends_on(value, FEM_HEAT_LEVEL) && value->uses != 1U << FEM_HEAT_LEVEL;
}

double fem_integral_over_t(const fem_expression *first, const fem_expression *second, int thread,
                           const double position[3], double from, double to) {
    integration job = {first, second, thread, position, .tolerance = EXACT};
    const double last = fmax(from, to);
    double low = fmin(from, to), sum = 0;
    if (!(low < last && isfinite(last - low)) ||
        !(fem_depends_on(first, FEM_HEAT_LEVEL) || fem_depends_on(second, FEM_HEAT_LEVEL)))
        return (to - from) * sample(&job, to);
    const bool moving = may_move(first) || may_move(second);
    const double spacing =
        fmax(MOVING_SPACING * fmax(fabs(from), fabs(to)), ldexp(last - low, -2 - MOVING_HALVINGS));
    while (low < last) {
        const double high = fmin(last, fmin(next_knot(first, low), next_knot(second, low)));
        int halvings = 0;
        while (moving && halvings < MOVING_HALVINGS && high - low > ldexp(4 * spacing, halvings))
            halvings++;
        sum += integrate(&job, low, high, halvings);
        low = high;
    }
    return to > from ? sum : -sum;
}
