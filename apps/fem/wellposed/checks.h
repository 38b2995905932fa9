/* Refusing a model that has no single, sensible solution. `parts` are from mtn_mesh_parts. */
#ifndef FEM_WELLPOSED_CHECKS_H
#define FEM_WELLPOSED_CHECKS_H

#include "case/model.h"

/* Refuses parts that touch but are not joined, unless the case means them to. Collective. */
void fem_check_touching(const fem_model *model, const mtn_field *parts);

/* Refuse a body whose temperature, or whose displacement, no boundary makes unique. Collective. */
void fem_check_anchors(const fem_model *model);
void fem_check_supports(const fem_model *model, const mtn_field *parts);

/* Refuses a pressure or a held normal on anything but the outside of the body. Local. */
void fem_check_normals(const fem_model *model);

/* Refuses a mesh of the wrong dimension, or in the wrong place, for the case. Collective. */
void fem_check_geometry(const fem_case *study, const fem_domain *domain);

/* Refuses a solution below absolute zero, and warns once of each table that T leaves. One that is
 * not `settled` may undershoot, as a sudden change makes it. Collective. */
void fem_check_temperatures(const fem_model *model, bool settled);

#endif
