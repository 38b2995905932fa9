/* Counter-based deviates from Philox4x64-10 (Salmon, Moraes, Dror and Shaw, SC 2011). */
#include <muntin/random.h>

#include <Random123/philox.h>
#include <math.h>

enum { UNIFORM, NORMAL };
enum { BLOCK = 4 };

/* The middles of 2^52 equal cells, which a double holds exactly. */
static void draw_block(uint64_t seed, int kind, int64_t id, int64_t stream, int64_t block,
                       double uniform[BLOCK]) {
    const philox4x64_ctr_t counter = {{(uint64_t)block, (uint64_t)id, (uint64_t)stream, 0}};
    const philox4x64_key_t key = {{seed, (uint64_t)kind}};
    const philox4x64_ctr_t bits = philox4x64(counter, key);
    for (int k = 0; k < BLOCK; k++)
        uniform[k] = ((double)(int64_t)(bits.v[k] >> 12) + 0.5) * 0x1p-52;
}

void mtn_random_uniform(uint64_t seed, int64_t id, int64_t stream, int64_t count, double *values) {
    for (int64_t first = 0; first < count; first += BLOCK) {
        double uniform[BLOCK];
        draw_block(seed, UNIFORM, id, stream, first / BLOCK, uniform);
        for (int k = 0; k < BLOCK && first + k < count; k++)
            values[first + k] = uniform[k];
    }
}

/* Box and Muller's transform. */
void mtn_random_normal(uint64_t seed, int64_t id, int64_t stream, int64_t count, double *values) {
    for (int64_t first = 0; first < count; first += BLOCK) {
        double uniform[BLOCK];
        draw_block(seed, NORMAL, id, stream, first / BLOCK, uniform);
        for (int k = 0; k < BLOCK && first + k < count; k += 2) {
            const double radius = sqrt(-2 * log(uniform[k])), angle = 2 * M_PI * uniform[k + 1];
            const double x = radius * cos(angle), y = radius * sin(angle);
            values[first + k] = x;
            if (first + k + 1 < count)
                values[first + k + 1] = y;
        }
    }
}
