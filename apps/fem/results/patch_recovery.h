/* Superconvergent patch recovery (Zienkiewicz and Zhu, 1992): round a corner inside quadratic cells
 * of one region, a quadratic in space is fitted to a field's values at their Gauss points. */
#ifndef FEM_RESULTS_PATCH_RECOVERY_H
#define FEM_RESULTS_PATCH_RECOVERY_H

#include "cell_field.h"

/* Patches are rows of a field on the corners of quadratic cells. */
typedef struct {
    mtn_layout *corners; /* NULL if no cell is quadratic */
    int32_t *places;     /* by node slot: its corner's slot plus 1, or 0 */
    double *rows;
    int components;
} fem_patches;

/* Both are collective. */
fem_patches fem_fit_patches(const fem_cell_field *field);
void fem_patches_destroy(mtn_context *ctx, fem_patches *patches);

/* The patch round a node, which may be a ghost, or NULL. */
const double *fem_patch_at(const fem_patches *patches, int64_t node);

/* Adds `weight` times the values that the patch round `centre` has at `point`. */
void fem_patch_add(const double *patch, int components, const double centre[3],
                   const double point[3], double weight, double *values);

typedef struct {
    int64_t count;
    struct fem_listed_cell {
        int64_t id, slot;
    } * items;
} fem_cell_list;

/* This rank's cells that are wanted, ghosts too, in ascending id. The caller frees the items. */
fem_cell_list fem_cells_by_id(const fem_domain *domain, bool wanted(int64_t, const void *),
                              const void *user);

#endif
