/* A case file, read and checked as far as can be done without its mesh. */
#ifndef FEM_CASE_H
#define FEM_CASE_H

#include "physics/physics.h"

/* One material or boundary. */
typedef struct {
    const mtn_yaml *node;   /* its key names the group */
    bool everywhere;        /* `material:`, or the boundary "*" */
    fem_expression *values; /* one for each property, and then the case's temperature */
} fem_entry;

/* Later entries override earlier ones, so one that applies everywhere comes first. */
typedef struct {
    const mtn_yaml *node; /* where messages about the whole list point */
    const fem_properties *properties;
    int count;
    fem_entry *items;
} fem_entries;

static inline bool fem_any_has(const fem_entries *entries, int property) {
    for (int i = 0; i < entries->count; i++)
        if (entries->items[i].values[property].node)
            return true;
    return false;
}

typedef struct {
    const mtn_yaml *node; /* its key is the name */
    double position[3];
} fem_probe;

typedef struct {
    const fem_physics *physics;
    fem_setting *setting;
    const char *mesh_path;
    double scale;   /* of the mesh */
    bool nonlinear; /* its equations depend on the temperature that they are solved for */
    bool apart;     /* parts that touch are meant to be separate */
    int order;      /* 2 raises first-order cells */
    int modes;      /* how many natural frequencies to find; 0 for none */
    fem_entries materials, boundaries;
    int probe_count;
    fem_probe *probes;
    fem_expression exact, initial;
    const mtn_yaml *root, *time; /* the second is NULL in a steady case */
    double end, step;            /* the step is 0 where the run chooses it */
    double step_tolerance;       /* 0 for the default */
    double tolerance;            /* 0 for the solver's default */
} fem_case;

/* `mesh_path` replaces the case's mesh unless it is NULL. Collective. */
fem_case fem_case_read(mtn_context *ctx, const char *path, const char *mesh_path);
void fem_case_destroy(fem_case *study);

/* Visits each scalar of the materials and boundaries, whether it was given or not. */
typedef void fem_visitor(const fem_expression *value, const fem_property *property, void *user);
void fem_case_visit(const fem_case *study, fem_visitor *visit, void *user);

/* Sets the t of the materials, the boundaries and the exact solution. */
void fem_case_set_time(const fem_case *study, double time);

/* What must be assembled again at each time. */
typedef struct {
    bool matrix, cell_load;
} fem_changes;

fem_changes fem_case_changes(const fem_case *study);

/* The longest step from a time that cannot pass over a change in the case's values. */
double fem_case_longest_step(const fem_case *study, double time);

/* A hash of the values that decide each step of a transient case. */
uint64_t fem_case_hash(const fem_case *study, uint64_t seed);

#endif
