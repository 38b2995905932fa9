/* Temporary: delete this file when initial.h and the tree are wired into main.c. */
#include "force.h"
#include <stdio.h>

#pragma weak tree_method

typedef struct {
    int64_t count;
    double rows[64][7];
    bool random;
} stand_in;

static stand_in stand_in_open(mtn_context *ctx) {
    const char *path = mtn_option_file(ctx, "input", NULL, "mass,x,y,z,vx,vy,vz with a header");
    stand_in s = {.count = mtn_option_int(ctx, "plummer", 0, "bodies"), .random = !path};
    FILE *file = path ? fopen(path, "r") : NULL;
    if (file && fscanf(file, "%*s") == 0)
        for (double *r = s.rows[0];
             s.count < 64 && fscanf(file, "%lf,%lf,%lf,%lf,%lf,%lf,%lf", r, r + 1, r + 2, r + 3,
                                    r + 4, r + 5, r + 6) == 7;
             r += 7)
            s.count++;
    return s;
}

static void stand_in_fill(const stand_in *s, body_set *bodies) {
    for (int64_t i = 0; i < mtn_layout_owned(bodies->layout); i++) {
        const int64_t id = mtn_layout_id(bodies->layout, i);
        double random[7];
        mtn_random_normal(1, id, 0, 7, random);
        random[0] = 4.0 / (double)s->count;
        const double *row = s->random ? random : s->rows[id];
        ((double *)mtn_field_data(bodies->mass))[i] = row[0];
        ((int64_t *)mtn_field_data(bodies->label))[i] = id;
        for (int k = 0; k < 3; k++) {
            ((double *)mtn_field_data(bodies->position))[3 * i + k] = row[1 + k];
            ((double *)mtn_field_data(bodies->velocity))[3 * i + k] = row[4 + k];
        }
    }
}
