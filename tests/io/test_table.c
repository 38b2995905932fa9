/* Tables give the same particles however they were saved, or a message that names the fault. */
#include "parallel.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    mtn_field *positions, *velocities, *masses, *labels;
} bodies;

static bodies read_table(mtn_context *ctx, const char *text, const char *columns) {
    int64_t process = getpid();
    mtn_team_broadcast(ctx, &process, 1, MTN_INT64, 0);
    char path[64];
    snprintf(path, sizeof path, "table_%lld.csv", (long long)process);
    FILE *stream = mtn_rank(ctx) == 0 ? fopen(path, "w") : NULL;
    if (stream) {
        fputs(text, stream);
        fclose(stream);
    }
    mtn_agree(ctx);
    mtn_particle_file *file = mtn_particle_file_open(ctx, path, columns);
    if (stream)
        unlink(path);
    const mtn_particles_desc desc = MTN_PARTICLES(.count = mtn_particle_file_count(file));
    mtn_particles *particles = mtn_particles_create(ctx, &desc);
    mtn_layout *layout = mtn_particles_layout(particles);
    const bodies read = {
        mtn_particles_positions(particles), mtn_field_create(layout, "v", MTN_DOUBLE, 3),
        mtn_field_create(layout, "m", MTN_DOUBLE, 1), mtn_field_create(layout, "i", MTN_INT64, 1)};
    mtn_particle_file_read(file, read.positions, read.velocities, read.masses, read.labels);
    return read;
}

#define HEADER "mass,x,y,z,vx,vy,vz\n"
#define FIRST "1.5,1,2,3,4,5,6\n"
#define ROWS FIRST "0,-1,0.25,0,0,0,1e3\n"
#define SPACED "1.5 1 2 3 4 5 6\n0 -1 0.25 0 0 0 1e3\n"

static void every_form_gives_the_same_rows(void **state) {
    static const struct {
        const char *text, *columns;
    } forms[] = {
        {HEADER ROWS, NULL},
        {ROWS, "mass,x,y,z,vx,vy,vz"},
        {"Run 7 of 2024\n# 2\n" ROWS, "m,x,y,z,vx,vy,vz"},
        {"Two bodies\n" ROWS, "M X Y Z VX VY VZ"},
        {"9,1.5,1,2,3,4,5,6\n9,0,-1,.25,0,0,0,1000", "-,m,x,y,z,vx,vy,vz"},
        {"\xef\xbb\xbfRun 7 of 2024\r\n;;\r\nM;X;Y;Z;VX;VY;VZ;\r\n1,5;1;2;3;4;5;6;\r\n;;;\r\n"
         "0;-1;0,25;0;0;0;1000;\r\n",
         NULL},
        {"m,x,y,z,vx,vy,vz\r1.5,1,2,3,4,5,6\r0,\xe2\x88\x92"
         "1,0.25,0,0,0,1e3\r",
         NULL},
        {"\"Two bodies\nname," HEADER "\"Sol\xe9il\r\n\"\"A\"\"\"," FIRST "B,0,-1,.25,0,0,0,1e3",
         NULL},
        {"# made by hand\n# m x y z vx vy vz\n" ROWS "# end\n", NULL},
        {"# Columns: m x y z vx vy vz\n# x and y are in AU\n" SPACED, NULL},
        {"% mass, x, y, z, vx, vy, vz\n" SPACED, NULL},
        {"Mass [kg]  x (m)  y (m)  z (m)  v_x [m/s]  v_y [m/s]  v_z [m/s]\n" SPACED, NULL},
        {HEADER "kg,m,m,m,m/s,m/s,m/s\n" ROWS, NULL},
        {"m x y z vx vy vz\n  0.15D+01\t1  2 3 4 5 6 # Sun\n0 -1 2.5d-1 0 0 0 +1D3\n", NULL},
        {"\tvel_z\tvel_y\tvel_x\tpos_z\tpos_y\tpos_x\tmass\n0\t6\t5\t4\t3\t2\t1\t1,5\n"
         "1\t1000\t0\t0\t0\t0,25\t-1\t0\n",
         NULL},
        {"\"name\"," HEADER
         "\"Sun, the\",\"1.5\",1,2,3,4,5,6\nBody #2, 0, -1, 0.25, 0, 0, 0, 1e3\n",
         NULL},
    };
    static const double positions[2][3] = {{1, 2, 3}, {-1, 0.25, 0}};
    static const double velocities[2][3] = {{4, 5, 6}, {0, 0, 1000}}, masses[2] = {1.5, 0};
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++) {
        const bodies read = read_table(*state, forms[k].text, forms[k].columns);
        assert_ok(*state);
        const mtn_layout *layout = mtn_field_layout(read.masses);
        assert_int_equal(mtn_layout_total(layout), 2);
        for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++) {
            const int64_t id = mtn_layout_id(layout, slot);
            assert_memory_equal((double *)mtn_field_data(read.positions) + 3 * slot, positions[id],
                                24);
            assert_memory_equal((double *)mtn_field_data(read.velocities) + 3 * slot,
                                velocities[id], 24);
            assert_true(((double *)mtn_field_data(read.masses))[slot] == masses[id]);
            assert_int_equal(((int64_t *)mtn_field_data(read.labels))[slot], id);
        }
    }
}

static void faults_are_named_with_their_line(void **state) {
    static const struct {
        const char *text, *columns, *message;
    } faults[] = {
        {ROWS, NULL, ":1: no header"},
        {HEADER "NA,NA,NA,NA,NA,NA,NA\n" ROWS, NULL, ":2: \"NA,NA,NA,NA,NA,NA,NA\" may be a title"},
        {"name,m,x,y\nSun,,,\nEarth,1,2,3\n", NULL, ":2: \"Sun,,,\" may be a title"},
        {"m,x,y\n1kg,2m,3m\n1,2,3\n", NULL, ":2: \"1kg,2m,3m\" may be a title"},
        {"# m x y\n1 2 O\n1 2 3\n", NULL, ":2: \"1 2 O\" may be a title"},
        {"1,2\n1,2,3\n", "m,x,y", ":1: \"1,2\" may be a title"},
        {HEADER, NULL, "no row of numbers"},
        {HEADER FIRST "\n1,2,3\n", NULL, ":4: the row has 3 cells, but 7"},
        {"name,m,x,y\r\"a\rb\",1,2,3\rc,1,2\r", NULL, ":4: the row has 3 cells"},
        {HEADER "1,5,1,2,3,4,5,6\n", NULL, ":2: the row has 8 cells"},
        {HEADER FIRST "1,nan,0,0,0,0,0\n", NULL, ":3: x \"nan\" is not finite"},
        {HEADER FIRST "-1,0,0,0,0,0,0\n", NULL, ":3: mass \"-1\" is negative"},
        {HEADER FIRST "#DIV/0!,0,0,0,0,0,0\n", NULL, ":3: mass \"#DIV/0!\" is not"},
        {HEADER "#N/A,0,0,0,0,0,0\n" ROWS, NULL, ":2: mass \"#N/A\" is not"},
        {HEADER ROWS HEADER ROWS, NULL, ":4: the header comes again"},
        {"m\tx\ty\n1\t\t2\n", NULL, ":2: x \"\" is empty"},
        {"m\tx\ty\n1,234\t1\t2\n", NULL, ":2: the ',' in \"1,234\" may mark"},
        {"m;x;y\n1.234;1;2\n", NULL, ":2: the '.' in \"1.234\" may mark"},
        {"m;x;y\n1,5;1;2\n1.234;1;2\n", NULL, ":3: \"1.234\" has a '.'"},
        {"m,x,y,z,u,v,w\n" ROWS, NULL, "no column is named vx, and \"u\""},
        {"m,x,y,z,vx,vy\n1,2,3,4,5,6\n", NULL, "no column vz"},
        {"m,x,y,X\n1,2,3,4\n", NULL, "columns 2 and 4"},
        {"x,y,z\n1,2,3\n", NULL, "no column named mass"},
        {"name,m,x,y\nSun,1,2,3\nTotal,1,2,3\n", NULL, ":3: the row \"Total\""},
        {"id,m,x,y\n1.5,1,2,3\n", NULL, ":2: id \"1.5\""},
        {HEADER ROWS, "x,y,z,vx,vy,vz,mass", ":1: column 1 is mass here, but x"},
        {ROWS, "mas,x,y,z,vx,vy,vz", "--columns has \"mas\""},
    };
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) {
        read_table(*state, faults[k].text, faults[k].columns);
        assert_refused(state, faults[k].message);
    }
}

static void a_long_table_keeps_its_order_and_its_ids(void **state) {
    enum { COUNT = 40000 };
    char *text = mtn_alloc(*state, COUNT + 1, 40), *next = text + sprintf(text, "id m x y\n");
    for (long long k = 0; k < COUNT; k++)
        next += sprintf(next, "%lld %lld 0 0\n", INT64_MAX - k, k);
    const bodies read = read_table(*state, text, NULL);
    assert_ok(*state);
    const mtn_layout *layout = mtn_field_layout(read.masses);
    assert_int_equal(mtn_layout_total(layout), COUNT);
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++) {
        const int64_t id = mtn_layout_id(layout, slot);
        assert_true(((double *)mtn_field_data(read.masses))[slot] == (double)id);
        assert_int_equal(((int64_t *)mtn_field_data(read.labels))[slot], INT64_MAX - id);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(every_form_gives_the_same_rows),
        PARALLEL_TEST(faults_are_named_with_their_line),
        PARALLEL_TEST(a_long_table_keeps_its_order_and_its_ids),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
