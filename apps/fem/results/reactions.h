/* What each boundary supplies to the body: heat, or force. All calls but the last are collective.
 */
#ifndef FEM_RESULTS_REACTIONS_H
#define FEM_RESULTS_REACTIONS_H

#include "case/model.h"

typedef struct {
    double flow[3];
    double gross; /* the sum of the sizes of the elements' shares, which may cancel in the flow */
} fem_reaction;

/* One for each boundary, from mtn_alloc. */
fem_reaction *fem_reactions(const fem_model *model);
void fem_report_reactions(const fem_model *model);

/* The greatest change of a reaction: over its own gross flow, and over the largest one. */
typedef struct {
    double of_each, of_largest;
} fem_reaction_change;

/* The largest gross flow counts as at least `least`. */
fem_reaction_change fem_compare_reactions(const fem_model *model, const fem_reaction *before,
                                          const fem_reaction *after, double least);

#endif
