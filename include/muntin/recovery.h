/* Recovers smooth values at a mesh's nodes from a quantity that jumps between cells, such as a
 * gradient or a stress. Cells of second order use superconvergent patches, and others the mean of
 * the cells' own values. The results have the same bits on any ranks and threads. */
#ifndef MUNTIN_RECOVERY_H
#define MUNTIN_RECOVERY_H

#include <muntin/probes.h>
#include <muntin/reference.h>

/* The short form, for a field of up to three doubles on the nodes. Component 3 * i + j of
 * `gradient`, on the same nodes, becomes the derivative of component i along axis j. Collective. */
MTN_API void mtn_field_gradient(mtn_field *gradient, mtn_field *field);

typedef struct mtn_recovery mtn_recovery;

enum { MTN_MOST_RECOVERED = 9 };

/* Gives a cell's own values at each point of a rule in turn. It runs on several threads at once,
 * and on ghost cells too. */
typedef void mtn_sampler(const mtn_element *cell, const mtn_rule *rule, double *values, void *user);

typedef struct {
    size_t struct_size;
    int components; /* up to MTN_MOST_RECOVERED */
    mtn_sampler *sampler;
    void *user;
    int read_count; /* fields that the sampler reads by mtn_field_view; their ghosts are fetched */
    mtn_field *const *reads;
    /* NULL, or an MTN_INT32 field on the cells that numbers, from 0 or above, the regions between
     * which the quantity truly jumps. It has one component, or one for each node of a cell. */
    mtn_field *regions;
} mtn_recovery_desc;
#define MTN_RECOVERY(...)                                                                          \
    { .struct_size = sizeof(mtn_recovery_desc), __VA_ARGS__ }

/* Recovers each region from its own cells, so a node has values for every region that meets there.
 * They serve until the mesh moves or is refined, and `regions` is copied. Collective. */
MTN_API mtn_recovery *mtn_recovery_create(mtn_mesh *mesh, const mtn_recovery_desc *desc);
MTN_API void mtn_recovery_destroy(mtn_recovery *recovery);

/* The size of one node's values, such as a von Mises stress. It runs on several threads at once. */
typedef double mtn_magnitude(const double *values);

/* Sets a field of doubles on the nodes. Where regions meet, it takes the values of greatest
 * magnitude or, if that is NULL, those of the least region. Collective. */
MTN_API void mtn_recovery_at_nodes(const mtn_recovery *recovery, mtn_magnitude *magnitude,
                                   mtn_field *field);

/* Gives the values at each node of a cell in turn, as the cell's region has them. Any thread may
 * call it, and a kernel that does need declare nothing. */
MTN_API void mtn_recovery_in_cell(const mtn_recovery *recovery, const mtn_element *cell,
                                  double *values);

/* As mtn_probes_evaluate, with the values of the region that each point is in. Collective. */
MTN_API void mtn_recovery_at_probes(const mtn_recovery *recovery, mtn_probes *probes,
                                    double *values);

#endif
