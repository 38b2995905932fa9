/* The reference elements, complete with their quadrature rules. */
#ifndef FEM_ELEMENTS_QUADRATURE_H
#define FEM_ELEMENTS_QUADRATURE_H

#include "reference.h"

/* All of them, indexed by mtn_shape, in memory that the context owns. */
const fem_reference *fem_references_create(mtn_context *ctx);

#endif
