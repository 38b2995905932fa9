/* Time integrators against exact solutions, bounds, and SciPy's answer to Robertson's problem. */
#include "parallel.h"
#include <math.h>

enum { CELLS = 5 };

/* A few independent copies of a small system, so that some ranks own none. */
typedef struct {
    mtn_field *u, *rate;
    double time;
} system_of;

static system_of small_system(mtn_context *ctx, int components, mtn_type type) {
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {2}));
    mtn_grid_field_desc desc = MTN_GRID_FIELD(.name = "u", .type = type, .components = components);
    mtn_field *u = mtn_grid_field_create(grid, &desc);
    desc.name = "rate";
    return (system_of){u, mtn_grid_field_create(grid, &desc), 0};
}

static mtn_integrator *integrator_for(system_of *it, mtn_slot_kernel *kernel,
                                      mtn_integrator_desc desc) {
    mtn_loop *loop = mtn_layout_loop(mtn_field_layout(it->u), kernel, &it->time);
    mtn_loop_reads_pointwise(loop, it->u);
    mtn_loop_writes(loop, it->rate);
    desc.time = &it->time;
    return mtn_loop_integrator(loop, &desc);
}

/* From u = 1 it gives 1 / (1 + sin t). */
static void riccati(const mtn_range *at, void *time) {
    for (int64_t i = at->first; i < at->end; i++)
        at->out[0][i] = -cos(*(double *)time) * at->in[0][i] * at->in[0][i];
}

static void each_method_has_its_order(void **state) {
    static const int orders[] = {4, 1, 2, 3, 4, 3, 5, 1, 2, 4};
    for (int method = 0; method <= MTN_SDIRK4; method++) {
        system_of it = small_system(uncrowded(*state), 1, MTN_DOUBLE);
        if (!takes_case(*state, method))
            continue;
        mtn_integrator *by =
            integrator_for(&it, riccati, (mtn_integrator_desc)MTN_INTEGRATOR(.method = method));
        double errors[2] = {0};
        for (int k = 0; k < 2; k++) {
            mtn_field_fill(it.u, 1 / (1 + sin(0.25)));
            for (int quarter = 2; quarter <= 5; quarter++) {
                mtn_integrator_advance(by, (quarter - 1) / 4.0, quarter / 4.0, 0.25 / (3 << k));
                errors[k] =
                    fmax(errors[k], fabs(mtn_field_max(it.u) - 1 / (1 + sin(quarter / 4.0))));
            }
        }
        assert_int_equal(mtn_integrator_steps(by), 36);
        const double order = log2(errors[0] / errors[1]);
        assert_true(order > orders[method] - 0.2);
        mtn_integrator_destroy(by);
    }
}

static void error_follows_the_tolerance(void **state) {
    static const struct {
        mtn_time_method method;
        double tolerance;
        int most_steps;
    } cases[] = {{MTN_DEFAULT_METHOD, 1e-9, 45},
                 {MTN_BOGACKI_SHAMPINE, 1e-6, 70},
                 {MTN_SDIRK2, 1e-3, 50},
                 {MTN_SDIRK4, 1e-6, 35}};
    for (int k = 0; k < 4; k++) {
        system_of it = small_system(uncrowded(*state), 1, MTN_DOUBLE);
        if (!takes_case(*state, k))
            continue;
        mtn_integrator *by =
            integrator_for(&it, riccati,
                           (mtn_integrator_desc)MTN_INTEGRATOR(.method = cases[k].method,
                                                               .tolerance = cases[k].tolerance));
        mtn_field_fill(it.u, 1);
        mtn_integrator_advance(by, 0, 2, INFINITY);
        assert_true(fabs(mtn_field_max(it.u) - 1 / (1 + sin(2))) < 10 * cases[k].tolerance);
        assert_in_range(mtn_integrator_steps(by), 5, cases[k].most_steps);
    }
}

static void robertson(const mtn_range *at, void *time) {
    (void)time;
    for (int64_t i = at->first; i < at->end; i++) {
        const double *y = at->in[0] + 3 * i;
        double *rate = at->out[0] + 3 * i;
        rate[0] = -0.04 * y[0] + 1e4 * y[1] * y[2];
        rate[2] = 3e7 * y[1] * y[1];
        rate[1] = -rate[0] - rate[2];
    }
}

/* solve_ivp(f, (0, 1e5), [1, 0, 0], "Radau", rtol=1e-10, atol=1e-16) */
static void robertsons_problem_meets_scipy(void **state) {
    static const double scipy[] = {1.786592114e-02, 7.274751468e-08, 9.821340061e-01};
    system_of it = small_system(uncrowded(*state), 3, MTN_DOUBLE);
    if (!takes_case(*state, 0))
        return;
    MTN_FOR_OWNED(mtn_field_layout(it.u), slot)
        ((double *)mtn_field_data(it.u))[3 * slot] = 1;
    const mtn_integrator_desc desc =
        MTN_INTEGRATOR(.method = MTN_SDIRK4, .tolerance = 1e-4, .absolute_tolerance = 1e-9);
    mtn_integrator *by = integrator_for(&it, robertson, desc);
    mtn_integrator_advance(by, 0, 1e5, INFINITY);
    double low[3], high[3];
    mtn_field_bounds(it.u, low, high);
    for (int k = 0; k < 3; k++)
        assert_true(fabs(high[k] / scipy[k] - 1) < 2e-4);
    assert_in_range(mtn_integrator_steps(by), 10, 300);
}

static double minmod(double a, double b) {
    return a * b <= 0 ? 0 : fabs(a) < fabs(b) ? a : b;
}

/* Forward Euler keeps its bounds up to a step of 2/3. */
static void limited_advection(const mtn_box *box, void *user) {
    (void)user;
    const double *u = box->in[0];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = u[c - 1] + minmod(u[c - 1] - u[c - 2], u[c] - u[c - 1]) / 2 -
                         (u[c] + minmod(u[c] - u[c - 1], u[c + 1] - u[c]) / 2);
}

static double spikes(const double x[3], void *user) {
    (void)user;
    return x[0] < 8 || (x[0] > 15 && x[0] < 16);
}

static void ssp_methods_keep_bounds_that_others_break(void **state) {
    const mtn_grid_desc desc = MTN_GRID(.size = {28}, .halo = 2, .boundary = MTN_PERIODIC);
    mtn_grid *grid = mtn_grid_create(*state, &desc);
    mtn_field *u = mtn_grid_field(grid, "u"), *rate = mtn_grid_field(grid, "rate");
    mtn_loop *loop = MTN_GRID_LOOP(grid, limited_advection, NULL, MTN_READS(u), MTN_WRITES(rate));
    for (int method = MTN_FORWARD_EULER; method <= MTN_DORMAND_PRINCE; method++) {
        mtn_integrator *by =
            mtn_loop_integrator(loop, &(mtn_integrator_desc)MTN_INTEGRATOR(.method = method));
        mtn_grid_fill(grid, u, spikes, NULL);
        double breach = 0;
        for (int step = 0; step < 10; step++) {
            mtn_integrator_advance(by, 0, 2.0 / 3, 2.0 / 3);
            breach = fmax(breach, fmax(-mtn_field_min(u), mtn_field_max(u) - 1));
        }
        assert_true(fabs(mtn_field_sum(u) - 9) < 1e-13);
        assert_true(method > MTN_SSP_RK3 || breach < 1e-15);
        assert_true(method != MTN_DORMAND_PRINCE || breach > 1e-6);
    }
}

typedef struct {
    mtn_particles *particles;
    mtn_field *fields[3], *rates[3];
} crowd;

/* Particles speed up along a ring, and a field elsewhere follows the time. */
static void move_crowd(double time, void *user) {
    const crowd *it = user;
    if (it->particles)
        mtn_particles_update(it->particles);
    mtn_field_copy(it->rates[0], it->fields[1]);
    mtn_field_fill(it->rates[1], 2);
    mtn_field_fill(it->rates[2], time);
}

static void fields_follow_containers_that_move_and_wrap_within_a_step(void **state) {
    for (int method = MTN_SSP_RK2; method <= MTN_RK4; method++) {
        const mtn_particles_desc ring = MTN_PARTICLES(.count = 12, .upper = {12}, .cutoff = 1.5);
        crowd it = {.particles = mtn_particles_create(*state, &ring)};
        mtn_layout *layout = mtn_particles_layout(it.particles);
        const system_of other = small_system(*state, 1, MTN_FLOAT);
        it.fields[0] = mtn_particles_positions(it.particles);
        it.fields[1] = mtn_field_create(layout, "velocity", MTN_DOUBLE, 3);
        it.fields[2] = other.u;
        for (int k = 0; k < 3; k++)
            it.rates[k] = k < 2 ? mtn_field_create(layout, "rate", MTN_DOUBLE, 3) : other.rate;
        double *x = mtn_field_edit(it.fields[0]);
        MTN_FOR_OWNED(layout, slot)
            x[3 * slot] = (double)mtn_layout_id(layout, slot) + 0.5;
        const mtn_integrator_desc desc =
            MTN_INTEGRATOR(.method = method, .rate = move_crowd, .user = &it);
        mtn_integrator_advance(mtn_integrator_create(3, it.fields, it.rates, &desc), 0, 4, 0.5);
        mtn_particles_update(it.particles);
        const double *end = mtn_field_view(it.fields[0]);
        MTN_FOR_OWNED(layout, slot)
            assert_true(fabs(end[3 * slot] - fmod((double)mtn_layout_id(layout, slot) + 16.5, 12)) <
                        1e-12);
        assert_true(fabs(mtn_field_max(other.u) - 8) < 1e-5);
    }
}

static void implicit_method_takes_fields_on_several_layouts(void **state) {
    const system_of one = small_system(*state, 1, MTN_DOUBLE);
    const system_of other = small_system(*state, 2, MTN_DOUBLE);
    mtn_layout *layout = mtn_field_layout(one.u);
    crowd it = {NULL,
                {one.u, mtn_field_create(layout, "v", MTN_DOUBLE, 1), other.u},
                {one.rate, mtn_field_create(layout, "a", MTN_DOUBLE, 1), other.rate}};
    const mtn_integrator_desc desc =
        MTN_INTEGRATOR(.method = MTN_SDIRK2, .rate = move_crowd, .user = &it);
    mtn_integrator_advance(mtn_integrator_create(3, it.fields, it.rates, &desc), 1, 3, 1);
    assert_true(fabs(mtn_field_min(one.u) - 4) < 1e-8 && fabs(mtn_field_max(other.u) - 4) < 1e-8);
}

/* A bar of linear elements with both ends held, whose exact nodal values are sin(t) (1 + x). */
typedef struct {
    mtn_field *u, *load, *origin;
    double time, span;
    bool capacity_varies;
} bar;

static void stiffness_kernel(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = 2 * box->in[0][c] - box->in[0][c - 1] - box->in[0][c + 1];
}

static void mass_kernel(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = (4 * box->in[0][c] + box->in[0][c - 1] + box->in[0][c + 1]) / 3;
}

static void load_kernel(const mtn_box *box, void *user) {
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->out[0][c] = 2 * cos(((const bar *)user)->time) * (double)(1 + i);
}

/* K u - f, and with a capacity of 1 + u^2 also the rate's term. */
static void residual_kernel(const mtn_box *box, void *user) {
    const bar *it = user;
    const double *u = box->in[0], *origin = box->in[1];
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const double exact = sin(it->time) * (double)(1 + i),
                     speed = cos(it->time) * (double)(1 + i);
        box->out[0][c] = 2 * u[c] - u[c - 1] - u[c + 1] +
                         (it->capacity_varies ? (1 + u[c] * u[c]) * (u[c] - origin[c]) / it->span -
                                                    (1 + exact * exact) * speed
                                              : -2 * speed);
    }
}

static void hold_ends(double time, void *user) {
    mtn_field *field = ((const bar *)user)->u;
    double *u = mtn_field_edit(field);
    MTN_FOR_OWNED(mtn_field_layout(field), slot) {
        const int64_t id = mtn_layout_id(mtn_field_layout(field), slot);
        u[slot] = id % (CELLS - 1) == 0 ? sin(time) * (double)(1 + id) : u[slot];
    }
}

typedef enum { LINEAR, NEWTON, VARYING_MASS } form;

static double error_of_bar(mtn_context *ctx, form by, int steps, double tolerance) {
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {CELLS}));
    bar it = {mtn_grid_field(grid, "u"), mtn_grid_field(grid, "load"),
              mtn_grid_field(grid, "origin"), .capacity_varies = by == VARYING_MASS};
    mtn_layout *layout = mtn_field_layout(it.u);
    mtn_field *held = mtn_field_create(layout, "held", MTN_BYTE, 1);
    uint8_t *flags = mtn_field_edit(held);
    MTN_FOR_OWNED(layout, slot)
        flags[slot] = mtn_layout_id(layout, slot) % (CELLS - 1) == 0;
    mtn_integrator_desc desc = MTN_INTEGRATOR(.user = &it, .time = &it.time, .hold = hold_ends,
                                              .held = &held, .tolerance = tolerance);
    if (by == VARYING_MASS) {
        desc.origin = it.origin;
        desc.span = &it.span;
    } else {
        desc.mass = mtn_loop_matrix(
            MTN_GRID_LOOP(grid, mass_kernel, NULL, MTN_READS(it.u), MTN_WRITES(it.load)));
    }
    if (by == LINEAR) {
        desc.stiffness = mtn_loop_matrix(
            MTN_GRID_LOOP(grid, stiffness_kernel, NULL, MTN_READS(it.u), MTN_WRITES(it.load)));
        desc.loop = MTN_GRID_LOOP(grid, load_kernel, &it, MTN_WRITES(it.load));
    } else {
        mtn_loop *loop = MTN_GRID_LOOP(grid, residual_kernel, &it, MTN_READS(it.u, it.origin),
                                       MTN_WRITES(it.load));
        desc.newton =
            mtn_newton_create(it.u, &(mtn_newton_desc)MTN_NEWTON(.loop = loop, .held = held));
    }
    mtn_integrator *integrator = mtn_integrator_create(1, &it.u, &it.load, &desc);
    mtn_integrator_advance(integrator, 0, 1, 1.0 / steps);
    mtn_integrator_destroy(integrator);
    return fabs(mtn_field_sum(it.u) - sin(1) * CELLS * (CELLS + 1) / 2);
}

static void masses_and_moving_held_values_keep_the_order(void **state) {
    mtn_context *team = uncrowded(*state);
    for (form by = LINEAR; by <= VARYING_MASS; by++) {
        const double coarse = error_of_bar(by == LINEAR ? *state : team, by, 8, 0);
        const double fine = error_of_bar(team, by, 16, 0);
        assert_ok(*state);
        assert_true(fine < 1e-3 && log2(coarse / fine) > 1.8);
    }
    assert_true(error_of_bar(team, LINEAR, 1, 1e-4) < 1e-3);
}

static void switch_on(const mtn_range *at, void *time) {
    for (int64_t i = at->first; i < at->end; i++)
        at->out[0][i] = *(double *)time > 1 ? 1e-20 : 0;
}

static void jump_from_rest_is_passed_in_any_units(void **state) {
    system_of it = small_system(*state, 1, MTN_DOUBLE);
    const mtn_integrator_desc desc = MTN_INTEGRATOR(.tolerance = 1e-6);
    mtn_integrator_advance(integrator_for(&it, switch_on, desc), 0, 3, INFINITY);
    assert_true(fabs(mtn_field_max(it.u) / 2e-20 - 1) < 1e-5);
}

static void mistakes_and_singularities_are_named(void **state) {
    static const struct {
        mtn_integrator_desc desc;
        double dt;
        const char *words;
    } cases[] = {
        {MTN_INTEGRATOR(.tolerance = 1e-9), INFINITY, "at time 0.52359"}, /* where sin t is 1/2 */
        {MTN_INTEGRATOR(.method = MTN_BACKWARD_EULER), 1, "from time 0 to 1 cannot be solved"},
        {MTN_INTEGRATOR(.method = MTN_RK4, .tolerance = 1e-3), 1, "cannot estimate its error"},
        {MTN_INTEGRATOR(.method = MTN_DORMAND_PRINCE), INFINITY, "give a finite step"},
        {MTN_INTEGRATOR(.tolerance = 1e-20), 1, "tolerance must lie between"},
        {MTN_INTEGRATOR(.absolute_tolerance = 1e-6), 1, "needs .tolerance too"},
        {MTN_INTEGRATOR(.method = 99), 1, "no method 99"},
        {MTN_INTEGRATOR(.method = MTN_RK4), 0, "in steps of 0"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        system_of it = small_system(k < 2 ? uncrowded(*state) : *state, 1, MTN_DOUBLE);
        mtn_field_fill(it.u, -2);
        mtn_integrator_advance(integrator_for(&it, riccati, cases[k].desc), 0, 1, cases[k].dt);
        assert_refused(state, cases[k].words);
    }
}

static void a_mass_of_zeros_is_refused(void **state) {
    for (int lumped = 0; lumped < 2; lumped++) {
        mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {CELLS}));
        mtn_field *u = mtn_grid_field(grid, "u"), *rate = mtn_grid_field(grid, "rate");
        mtn_loop *loop = MTN_GRID_LOOP(grid, mass_kernel, NULL, MTN_READS(u), MTN_WRITES(rate));
        const mtn_integrator_desc desc =
            MTN_INTEGRATOR(.mass = lumped ? NULL : mtn_loop_matrix(loop),
                           .lumped_mass = lumped ? mtn_grid_field(grid, "mass") : NULL);
        if (!lumped)
            mtn_matrix_scale(desc.mass, 0);
        mtn_integrator_advance(mtn_loop_integrator(loop, &desc), 0, 1, 0.5);
        assert_refused(state, "mass is all zeros");
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(each_method_has_its_order),
        PARALLEL_TEST(error_follows_the_tolerance),
        PARALLEL_TEST(robertsons_problem_meets_scipy),
        PARALLEL_TEST(ssp_methods_keep_bounds_that_others_break),
        PARALLEL_TEST(fields_follow_containers_that_move_and_wrap_within_a_step),
        PARALLEL_TEST(implicit_method_takes_fields_on_several_layouts),
        PARALLEL_TEST(masses_and_moving_held_values_keep_the_order),
        PARALLEL_TEST(a_mass_of_zeros_is_refused),
        PARALLEL_TEST(jump_from_rest_is_passed_in_any_units),
        PARALLEL_TEST(mistakes_and_singularities_are_named)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
