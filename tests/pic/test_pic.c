/* Deposits and samples against a serial model, the owners of a grid's particles, and misuse. */
#include "parallel.h"

#include "owners.h"
#include <math.h>

enum { MOST_COMPONENTS = 2, STEPS_IN_CELL = 64 };
static const double LOWER = -1, SPACING = 0.25;

/* Positions are whole steps, so that the weights are exact and ties and walls are often hit. */
typedef struct {
    int dimension, components, first;
    int64_t cells[3], points[3], count;
    bool periodic[3], staggered[3], crowded;
    mtn_cloud cloud;
    mtn_boundary sides[MOST_COMPONENTS][6];
    uint64_t seed;
} problem;

static uint64_t seed_of(const problem *p, int64_t id, uint64_t purpose) {
    return mtn_hash(&id, sizeof id, p->seed + purpose);
}

/* In cells from the low side. */
static void place_of(const problem *p, int64_t id, double at[3]) {
    uint64_t seed = seed_of(p, id, 0);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t cells = p->crowded && id % 8 ? (p->cells[axis] + 3) / 4 : p->cells[axis];
        const int64_t coarse = id % 3 ? 1 : STEPS_IN_CELL / 2;
        const int64_t steps = random_below(&seed, cells * STEPS_IN_CELL / coarse + 1) * coarse;
        at[axis] = axis < p->dimension ? (double)steps / STEPS_IN_CELL : 0;
    }
}

static double amount_of(const problem *p, int64_t id, int component) {
    uint64_t seed = seed_of(p, id, 1 + (uint64_t)component);
    const double digits = random_unit(&seed) - 0.3;
    return ldexp(digits, p->seed % 2 ? 0 : (int)random_below(&seed, 400) - 200);
}

/* The B-spline of the cloud, at a particle that is `d` cells above the point. */
static double spline(mtn_cloud cloud, double d) {
    if (cloud == MTN_NEAREST_POINT)
        return d >= -0.5 && d < 0.5;
    if (cloud == MTN_CLOUD_IN_CELL)
        return fmax(1 - fabs(d), 0);
    return fabs(d) < 0.5 ? 0.75 - d * d : 0.5 * pow(fmax(1.5 - fabs(d), 0), 2);
}

typedef struct {
    int64_t index[3];
    double weight;
} share;

static int shares_of(const problem *p, int64_t id, share shares[27]) {
    double at[3];
    place_of(p, id, at);
    int count = 1;
    shares[0] = (share){.weight = 1};
    for (int axis = 0; axis < p->dimension; axis++) {
        share before[9];
        const int known = count;
        for (int k = 0; k < known; k++)
            before[k] = shares[k];
        count = 0;
        if (!p->periodic[axis] && p->cloud == MTN_NEAREST_POINT) /* a tie at a wall goes inside */
            at[axis] = fmin(at[axis], (double)p->cells[axis] - 0.001);
        for (int64_t i = (int64_t)at[axis] - 2; i <= (int64_t)at[axis] + 2; i++) {
            const double w =
                spline(p->cloud, at[axis] - (double)i - (p->staggered[axis] ? 0 : 0.5));
            for (int k = 0; k < known && w > 0; k++, count++) {
                shares[count] = before[k];
                shares[count].index[axis] = i;
                shares[count].weight *= w;
            }
        }
    }
    return count;
}

static int64_t image_of(const problem *p, int axis, int64_t i) {
    const int64_t n = p->cells[axis], gap = !p->staggered[axis];
    if (p->periodic[axis])
        return (i + 2 * n) % n;
    return i < 0 ? -i - gap : i >= p->points[axis] ? 2 * n - i - gap : i;
}

static int64_t id_of_image(const problem *p, const int64_t index[3]) {
    int64_t id = 0;
    for (int axis = 2; axis >= 0; axis--)
        id = id * p->points[axis] + image_of(p, axis, index[axis]);
    return id;
}

static double value_of(const problem *p, const int64_t index[3], int component) {
    uint64_t seed = seed_of(p, id_of_image(p, index), 7 + (uint64_t)component);
    double value = random_unit(&seed);
    for (int axis = 0; axis < p->dimension; axis++) {
        const mtn_boundary *side = &p->sides[component][2 * axis + (index[axis] > 0)];
        if (index[axis] < 0 || index[axis] >= p->points[axis])
            value = side->kind == MTN_FIXED ? side->value
                    : side->kind == MTN_ODD ? 2 * side->value - value
                                            : value;
    }
    return value;
}

static problem random_problem(uint64_t seed) {
    static const int64_t sizes[][6] = {
        {1, 2, 3, 7, 40, 1500}, {1, 2, 3, 7, 40, 70}, {1, 2, 3, 5, 9, 19}};
    problem p = {1 + (int)(seed % 3), .cloud = (mtn_cloud)(1 + seed / 3 % 3), .seed = seed};
    const bool threaded = seed % 4 == 0;
    p.components = 1 + (int)random_below(&seed, MOST_COMPONENTS);
    p.first = (int)random_below(&seed, 2);
    p.count = threaded ? 52000 : random_below(&seed, 4) * random_below(&seed, 100);
    p.crowded = random_below(&seed, 2);
    for (int axis = 0; axis < 3; axis++) {
        p.cells[axis] = p.points[axis] = 1;
        if (axis >= p.dimension)
            continue;
        p.cells[axis] = sizes[p.dimension - 1][threaded ? 5 : random_below(&seed, 6)];
        p.periodic[axis] = random_below(&seed, 2);
        p.staggered[axis] = random_below(&seed, 2);
        p.points[axis] = p.cells[axis] + (p.staggered[axis] && !p.periodic[axis]);
        static const mtn_boundary_kind kinds[] = {MTN_EVEN, MTN_FIXED, MTN_ODD};
        for (int k = 0; k < 2 * p.components; k++) {
            const mtn_boundary_kind kind = kinds[p.staggered[axis] ? 0 : random_below(&seed, 3)];
            p.sides[k / 2][2 * axis + k % 2] =
                (mtn_boundary){p.periodic[axis] ? MTN_PERIODIC : kind, .value = k + 1};
        }
    }
    return p;
}

typedef struct {
    mtn_grid *grid;
    mtn_particles *particles;
    mtn_field *on_grid, *on_particles;
} scene;

/* `mirrored` reverses the ids, and cuts the grid along its last axis alone. */
static scene build(mtn_context *ctx, const problem *p, bool mirrored) {
    mtn_grid_desc box = MTN_GRID(.sides = p->sides[0]);
    mtn_boundary sides[MOST_COMPONENTS * 6];
    unsigned location = 0;
    for (int axis = 0; axis < p->dimension; axis++) {
        box.size[axis] = p->cells[axis];
        box.lower[axis] = LOWER;
        box.upper[axis] = LOWER + SPACING * (double)p->cells[axis];
        location |= (unsigned)p->staggered[axis] << axis;
    }
    for (int axis = 0; mirrored && axis < 3; axis++)
        box.process_grid[axis] = axis == p->dimension - 1 ? mtn_ranks(ctx) : 1;
    for (int k = 0; k < 2 * p->dimension * p->components; k++)
        sides[k] = p->sides[k / (2 * p->dimension)][k % (2 * p->dimension)];
    scene made = {.grid = mtn_grid_create(ctx, &box)};
    made.on_grid = mtn_grid_field_create(
        made.grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.name = "u", .components = p->components,
                                                        .location = (mtn_location)location,
                                                        .component_sides = sides));
    made.particles = mtn_grid_particles(made.grid, p->count);
    mtn_layout *layout = mtn_particles_layout(made.particles);
    made.on_particles = mtn_field_create(layout, "q", MTN_DOUBLE, 3);
    assert_ok(ctx);
    double(*x)[3] = mtn_field_edit(mtn_particles_positions(made.particles));
    double(*q)[3] = mtn_field_edit(made.on_particles);
    MTN_FOR_OWNED(layout, slot) {
        const int64_t id = mirrored ? p->count - 1 - layout->ids[slot] : layout->ids[slot];
        place_of(p, id, x[slot]);
        for (int axis = 0; axis < 3; axis++) {
            x[slot][axis] += (double)(p->periodic[axis] * (id % 5 - 2) * p->cells[axis]);
            x[slot][axis] = LOWER + SPACING * x[slot][axis];
            q[slot][axis] = amount_of(p, id, axis);
        }
    }
    return made;
}

static void take_down(scene s) {
    mtn_particles_destroy(s.particles);
    mtn_grid_destroy(s.grid);
}

static void check_deposit(mtn_context *ctx, const problem *p, scene s) {
    const mtn_layout *points = mtn_field_layout(s.on_grid);
    MTN_SCRATCH struct {
        long double sum, size;
    }(*model)[MOST_COMPONENTS] = mtn_alloc(ctx, points->total, sizeof *model);
    long double total = 0, size = 0;
    for (int64_t id = 0; id < p->count; id++) {
        share shares[27];
        const int count = shares_of(p, id, shares);
        for (int c = 0; c < p->components; c++) {
            const long double amount = -2 * amount_of(p, id, p->first + c);
            total += amount;
            size += fabsl(amount);
            for (int k = 0; k < count; k++) {
                const int64_t point = id_of_image(p, shares[k].index);
                model[point][c].sum += amount * shares[k].weight;
                model[point][c].size += fabsl(amount) * shares[k].weight;
            }
        }
    }
    assert_true(fabsl(mtn_field_sum(s.on_grid) - total) <= 1e-15 * size);
    const double *u = mtn_field_view(s.on_grid);
    MTN_FOR_OWNED(points, slot)
        for (int c = 0; c < p->components; c++) {
            const int64_t id = mtn_layout_id(points, slot);
            assert_true(fabsl(u[slot * p->components + c] - model[id][c].sum) <=
                        1e-15 * model[id][c].size);
        }
}

static void check_sample(mtn_context *ctx, const problem *p, scene s) {
    const mtn_box *owned = mtn_grid_owned(s.on_grid);
    double *u = mtn_field_edit(s.on_grid);
    MTN_FOR_CELLS_AT(owned, slot, i, j, k)
        for (int c = 0; c < p->components; c++)
            u[slot * p->components + c] = value_of(p, (int64_t[]){i, j, k}, c);
    mtn_particles_sample(s.particles, p->cloud, s.on_grid, s.on_particles, p->first);
    assert_ok(ctx);
    const mtn_layout *layout = mtn_particles_layout(s.particles);
    const double *q = mtn_field_view(s.on_particles);
    MTN_FOR_OWNED(layout, slot) {
        share shares[27];
        const int count = shares_of(p, layout->ids[slot], shares);
        for (int c = 0; c < 3; c++) {
            const bool set = c >= p->first && c < p->first + p->components;
            double wanted = set ? 0 : amount_of(p, layout->ids[slot], c);
            for (int k = 0; set && k < count; k++)
                wanted += shares[k].weight * value_of(p, shares[k].index, c - p->first);
            assert_true(fabs(q[3 * slot + c] - wanted) < 1e-14);
        }
    }
}

static void deposits_and_samples_match_a_serial_model_in_any_order(void **state) {
    mtn_context *ctx = *state;
    for (uint64_t seed = 0; seed < 36; seed++) {
        const problem p = random_problem(seed);
        const scene s = build(ctx, &p, false), other = build(ctx, &p, true);
        mtn_particles_deposit(s.particles, p.cloud, s.on_grid, -2, s.on_particles, p.first);
        mtn_particles_deposit(other.particles, p.cloud, other.on_grid, -2, other.on_particles,
                              p.first);
        assert_ok(ctx);
        assert_true(mtn_field_digest(1, &s.on_grid) == mtn_field_digest(1, &other.on_grid));
        check_deposit(ctx, &p, s);
        check_sample(ctx, &p, s);
        take_down(s);
        take_down(other);
    }
}

static double ramp(const double x[3], void *user) {
    (void)user;
    return 1 + 2 * x[0] - 3 * x[1];
}

static void set_ramp(const mtn_box *box, void *user) {
    const double offset = *(const double *)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->out[0][c] = ramp((double[3]){(double)i + offset, (double)j + offset}, NULL);
}

/* Each of the 9 x 5 half-cell positions of a grid of 4 x 2 cells. */
static mtn_particles *on_lattice(mtn_grid *grid) {
    mtn_particles *particles = mtn_grid_particles(grid, 45);
    const mtn_layout *layout = mtn_particles_layout(particles);
    double(*x)[3] = mtn_field_edit(mtn_particles_positions(particles));
    MTN_FOR_OWNED(layout, slot) {
        const int64_t column = layout->ids[slot] % 9, row = layout->ids[slot] / 9;
        x[slot][0] = 0.5 * (double)column;
        x[slot][1] = 0.5 * (double)row;
    }
    return particles;
}

static void a_sample_follows_callbacks_into_the_corners(void **state) {
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {4, 2}));
    mtn_particles *particles = on_lattice(grid);
    mtn_field *found = mtn_field_create(mtn_particles_layout(particles), "found", MTN_DOUBLE, 1);
    for (int k = 0; k < 4; k++) {
        double offset = k % 2 ? 0 : 0.5;
        const mtn_boundary side = {MTN_CALLBACK, .kernel = set_ramp, .user = &offset};
        mtn_field *u = mtn_grid_field_at(grid, "u", k % 2 ? MTN_CORNERS : MTN_CENTERS,
                                         (mtn_boundary[]){side, side, side, side});
        mtn_grid_fill(grid, u, ramp, NULL);
        mtn_particles_sample(particles, k / 2 ? MTN_TRIANGULAR_CLOUD : MTN_CLOUD_IN_CELL, u, found,
                             0);
        assert_ok(*state);
        const double *x = mtn_field_view(mtn_particles_positions(particles));
        MTN_FOR_OWNED(mtn_field_layout(found), slot)
            assert_true(((const double *)mtn_field_view(found))[slot] == ramp(x + 3 * slot, NULL));
        mtn_field_destroy(u);
    }
}

static void a_moving_beam_keeps_all_ranks_busy_and_each_within_two_blocks(void **state) {
    mtn_context *ctx = *state;
    enum { COUNT = 21000, CELLS = 840 };
    const int ranks = mtn_ranks(ctx);
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {CELLS}));
    mtn_field *rho = mtn_grid_field(grid, "rho");
    mtn_particles *particles = mtn_grid_particles(grid, COUNT);
    const mtn_layout *layout = mtn_particles_layout(particles);
    particles->balance.timed = false;                         /* as --move-cost does */
    static const double beams[] = {-1, 3.5, CELLS - 0.5, -1}; /* in one place, or none */
    for (int phase = 0; phase < 4; phase++) {
        for (int step = 0; step < 12; step++) {
            double(*x)[3] = mtn_field_data(mtn_particles_positions(particles));
            MTN_FOR_OWNED(layout, slot) {
                const int64_t id = layout->ids[slot];
                x[slot][0] = id % 20 && beams[phase] > 0 ? beams[phase] : ((double)id + 0.5) / 25;
            }
            mtn_particles_update(particles);
        }
        assert_true(mtn_particles_imbalance(particles) < 1.01);
        const double *x = mtn_field_view(mtn_particles_positions(particles));
        unsigned blocks = 0;
        MTN_FOR_OWNED(layout, slot)
            blocks |= 1U << (int)x[3 * slot] / (CELLS / ranks);
        blocks &= ~(1U << mtn_grid_owned(rho)->first[0] / (CELLS / ranks));
        assert_true(__builtin_popcount(blocks) <= (phase > 0));
        mtn_particles_deposit(particles, MTN_NEAREST_POINT, rho, 1, NULL, 0);
        assert_true(mtn_field_sum(rho) == COUNT * (phase + 1));
        assert_ptr_equal(x, mtn_field_view(mtn_particles_positions(particles)));
    }
}

static void a_deposit_finds_particles_that_moved_unannounced_came_or_went(void **state) {
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {49}, .upper = {1}));
    mtn_field *rho = mtn_grid_field(grid, "rho");
    mtn_particles *particles = mtn_grid_particles(grid, 10);
    mtn_particles_update(particles);
    double(*x)[3] = mtn_field_data(mtn_particles_positions(particles));
    MTN_FOR_OWNED(mtn_particles_layout(particles), slot)
        x[slot][0] = 1; /* on the wall, although 49 * (1 / 49.) is less */
    mtn_particles_deposit(particles, MTN_TRIANGULAR_CLOUD, rho, 1, NULL, 0);
    mtn_particles_add(particles, 4);
    bool gone[14];
    MTN_FOR_OWNED(mtn_particles_layout(particles), slot)
        gone[slot] = mtn_layout_id(mtn_particles_layout(particles), slot) < 3;
    mtn_particles_remove(particles, gone);
    mtn_particles_deposit(particles, MTN_TRIANGULAR_CLOUD, rho, 1, NULL, 0);
    assert_ok(*state);
    const double *u = mtn_field_view(rho);
    MTN_FOR_CELLS_AT(mtn_grid_owned(rho), c, i, j, k)
        assert_true(u[c] == (i == 48 ? 17 : i == 0 ? 4 : 0));
}

static void the_first_particle_that_is_lost_is_named(void **state) {
    static const struct {
        int axis;
        double x;
        const char *words;
    } cases[] = {{0, -1e-300, "particle 17 has left the grid at step 0: its x is -1"},
                 {1, 2.25, "its y is 2.25, and the walls are at 0 and 2"},
                 {0, 1e300, "particle 17 has left"},
                 {1, NAN, "particle 17 is not finite"},
                 {2, INFINITY, "particle 17 is not finite"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {4, 2}));
        mtn_field *rho = mtn_grid_field(grid, "rho");
        mtn_particles *particles = on_lattice(grid);
        mtn_particles_update(particles);
        const mtn_layout *layout = mtn_particles_layout(particles);
        double(*x)[3] = mtn_field_data(mtn_particles_positions(particles));
        MTN_FOR_OWNED(layout, slot)
            if (layout->ids[slot] >= 17)
                x[slot][cases[k].axis] = cases[k].x;
        mtn_particles_deposit(particles, MTN_CLOUD_IN_CELL, rho, 1, NULL, 0);
        assert_refused(state, cases[k].words);
    }
}

static void misuse_is_refused(void **state) {
    static const char *const words[] = {"needs particles from mtn_grid_particles",
                                        "a cloud is",
                                        "\"q\" is not on this grid",
                                        "\"rho\" is not on these particles",
                                        "from component 1, but that has 1 in all",
                                        "must be of MTN_DOUBLE",
                                        "give the field MTN_EVEN",
                                        "field \"vague\" cross a wall",
                                        "needs a field of the particles"};
    for (int k = 0; k < 9; k++) {
        mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {4, 2}));
        mtn_field *rho = mtn_grid_field_at(grid, "rho", k == 6 ? MTN_Y_FACES : MTN_CENTERS, NULL);
        mtn_particles *particles = k == 0 ? mtn_particles_create(*state, NULL) : on_lattice(grid);
        mtn_field *q = mtn_field_create(mtn_particles_layout(particles), "q",
                                        k == 5 ? MTN_FLOAT : MTN_DOUBLE, 1);
        mtn_particles_deposit(particles, (mtn_cloud)(k != 1), k == 2 ? q : rho, 1, k == 3 ? rho : q,
                              k == 4);
        mtn_field *vague = mtn_grid_field_create(
            grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.name = "vague", .components = 3,
                                                       .boundary = MTN_SLIP));
        mtn_particles_sample(particles, MTN_NEAREST_POINT, vague,
                             k == 7 ? mtn_particles_positions(particles) : NULL, 0);
        assert_refused(state, words[k]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(deposits_and_samples_match_a_serial_model_in_any_order),
        PARALLEL_TEST(a_sample_follows_callbacks_into_the_corners),
        PARALLEL_TEST(a_moving_beam_keeps_all_ranks_busy_and_each_within_two_blocks),
        PARALLEL_TEST(a_deposit_finds_particles_that_moved_unannounced_came_or_went),
        PARALLEL_TEST(the_first_particle_that_is_lost_is_named),
        PARALLEL_TEST(misuse_is_refused)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
