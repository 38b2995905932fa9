/* Times a plain vectorised sum of forces and potentials, and checks Muntin's forces: COUNT FILE. */
#include "bench.h"
#include <math.h>

/* The columns. The file has those up to FORCE, and its own accelerations are Muntin's. */
enum { MASS, X, VELOCITY = X + 3, EXPECTED = VELOCITY + 3, FORCE = EXPECTED + 3 };
enum { POTENTIAL = FORCE + 3, COLUMNS };

typedef struct {
    int count;
    double *column[COLUMNS];
} bodies;

static void attract(void *user) {
    const bodies *b = user;
    const double *mass = b->column[MASS], *x = b->column[X], *y = b->column[X + 1],
                 *z = b->column[X + 2];
    for (int i = 0; i < b->count; i++) {
        double ax = 0, ay = 0, az = 0, potential = 0;
        for (int after = 0; after < 2; after++) {
            const int first = after ? i + 1 : 0, end = after ? b->count : i;
#pragma omp simd reduction(+ : ax, ay, az, potential)
            for (int j = first; j < end; j++) {
                const double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
                const double inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz);
                const double depth = mass[j] * inverse, pull = depth * inverse * inverse;
                ax += pull * dx;
                ay += pull * dy;
                az += pull * dz;
                potential -= depth;
            }
        }
        b->column[FORCE][i] = ax;
        b->column[FORCE + 1][i] = ay;
        b->column[FORCE + 2][i] = az;
        b->column[POTENTIAL][i] = potential;
    }
}

/* The energy, or 0 if a force differs from the file's by over 1e-12 of itself. */
static double answer(const bodies *b) {
    double energy = 0;
    for (int i = 0; i < b->count; i++) {
        double speed = 0, force = 0, error = 0; /* all squared */
        for (int axis = 0; axis < 3; axis++) {
            speed += pow(b->column[VELOCITY + axis][i], 2);
            force += pow(b->column[FORCE + axis][i], 2);
            error += pow(b->column[FORCE + axis][i] - b->column[EXPECTED + axis][i], 2);
        }
        if (error > 1e-24 * force)
            return 0;
        energy += 0.5 * b->column[MASS][i] * (speed + b->column[POTENTIAL][i]);
    }
    return energy;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    MPI_Init(&argc, &argv);
    bodies b = {.count = atoi(argv[1])};
    const size_t count = (size_t)b.count;
    double *values = aligned_alloc(64, COLUMNS * count * sizeof *values);
    FILE *file = fopen(argv[2], "rb");
    if (!values || !file || fread(values, sizeof *values, FORCE * count, file) != FORCE * count)
        abort();
    fclose(file);
    for (int column = 0; column < COLUMNS; column++)
        b.column[column] = values + column * count;
    const double seconds = bench_repeat(attract, &b, 0.5);
    bench_print("simd", seconds, answer(&b));
    free(values);
    return MPI_Finalize();
}
