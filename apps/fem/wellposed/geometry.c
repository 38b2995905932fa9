/* Refuses a mesh whose dimension or place does not suit the case. */
#include "checks.h"

static void check_dimension(const fem_case *study, const fem_domain *domain, bool flat,
                            const fem_box *box) {
    static const char *const cures[] = {"", "elasticity needs a surface or a solid",
                                        "use plane-stress or plane-strain, add \"axisymmetric: "
                                        "true\", or mesh a solid with gmsh -3",
                                        "use elasticity"};
    const mtn_yaml *node = mtn_yaml_find(study->root, "physics");
    if (study->physics->components != domain->dimension)
        mtn_yaml_refuse(domain->ctx, node, "%s needs a %d-D mesh, but %s is %d-D; %s",
                        study->physics->name, study->physics->components, domain->path,
                        domain->dimension, cures[domain->dimension]);
    if (domain->dimension == 2 && !flat)
        mtn_yaml_refuse(domain->ctx, node,
                        "%s needs a mesh in the x-y plane, but z runs from %g to %g in %s; draw it "
                        "in that plane, or mesh a solid with gmsh -3 and use elasticity",
                        study->physics->name, box->lower[2], box->upper[2], domain->path);
}

static void check_section(const fem_case *study, const fem_domain *domain, bool flat,
                          const fem_box *box) {
    const mtn_yaml *node = mtn_yaml_find(study->root, "axisymmetric");
    const double width = FEM_FLAT * box->size;
    if (!flat)
        mtn_yaml_refuse(domain->ctx, node,
                        "an axisymmetric case needs a section in the x-y plane, but z runs from %g "
                        "to %g in %s; draw it in that plane",
                        box->lower[2], box->upper[2], domain->path);
    else if (box->lower[0] < -width || box->upper[0] <= width)
        mtn_yaml_refuse(domain->ctx, node,
                        "in an axisymmetric case x is the radius, but it runs from %g to %g in %s; "
                        "draw only the half of the section at x >= 0, with y as the axis",
                        box->lower[0], box->upper[0], domain->path);
}

void fem_check_geometry(const fem_case *study, const fem_domain *domain) {
    const fem_box box = fem_bounds(domain);
    const bool flat = box.upper[2] - box.lower[2] <= FEM_FLAT * box.size;
    if (study->setting->axisymmetric)
        check_section(study, domain, flat, &box);
    if (study->physics->stress)
        check_dimension(study, domain, flat, &box);
    const fem_properties *properties = study->materials.properties;
    for (int m = 0; !flat && m < study->materials.count; m++)
        for (int p = 0; p < properties->count; p++) {
            const fem_expression *value = &study->materials.items[m].values[p];
            if (properties->items[p].form == FEM_BY_AXIS && value->part_count == 2)
                mtn_yaml_refuse(domain->ctx, value->node,
                                "%s has values for x and y, but %s is not in that plane; add z's",
                                value->name, domain->path);
        }
}
