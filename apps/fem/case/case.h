/* A case file, read and checked as far as can be done without its mesh. */
#ifndef FEM_CASE_H
#define FEM_CASE_H

#include "physics/physics.h"

/* One material or boundary. */
typedef struct {
    const mtn_yaml *node;   /* its key names the group */
    bool everywhere;        /* `material:`, or the boundary "*" */
    fem_expression *values; /* one for each property, and then the case's rise in temperature */
} fem_entry;

/* Later entries override earlier ones, so one that applies everywhere comes first. */
typedef struct {
    const mtn_yaml *node; /* where messages about the whole list point */
    const fem_properties *properties;
    int count;
    fem_entry *items;
} fem_entries;

typedef struct {
    const mtn_yaml *node; /* its key is the name */
    double position[3];
} fem_probe;

typedef struct {
    const fem_physics *physics;
    const char *mesh_path;
    bool apart; /* parts that touch are meant to be separate */
    int order;  /* 2 raises first-order cells */
    int modes;  /* how many natural frequencies to find; 0 for none */
    fem_entries materials, boundaries;
    int probe_count;
    fem_probe *probes;
    fem_expression exact, initial, rise;
    const mtn_yaml *root, *time; /* the second is NULL in a steady case */
    double end, step;
    double tolerance; /* 0 for the solver's default */
} fem_case;

/* `mesh_path` replaces the case's mesh unless it is NULL. Collective. */
fem_case fem_case_read(mtn_context *ctx, const char *path, const char *mesh_path);
void fem_case_destroy(fem_case *study);

/* Sets the t of the materials, the boundaries and the exact solution. */
void fem_case_set_time(const fem_case *study, double time);

/* What must be assembled again at each time. */
typedef struct {
    bool matrix, cell_load;
} fem_changes;

fem_changes fem_case_changes(const fem_case *study);

/* A hash of the values that decide each step of a transient case. */
uint64_t fem_case_hash(const fem_case *study, uint64_t seed);

#endif
