/* Finds a snapshot's time, units, softenings and space, wherever Gadget's descendants state them.
 */
#include "gadget.h"

#include "hdf5/copy.h"
#include <math.h>
#include <stdio.h>

static const double G_IN_CGS = 6.6743e-8; /* CODATA 2018 */

/* NaN if the group has no such number. */
static double number_in(mtn_h5_source *source, const char *group, const char *name) {
    double value = NAN;
    mtn_h5_numbers(source, group, name, 1, &value);
    return value;
}

/* The same for a group, or with NULL for the first of the usual groups that has it. */
static double number(mtn_h5_source *source, const char *group, const char *name) {
    static const char *const usual[] = {"/Units", "/Header", "/Parameters", "/RuntimePars",
                                        "/Cosmology"};
    double value = group ? number_in(source, group, name) : NAN;
    for (size_t k = 0; !group && isnan(value) && k < sizeof usual / sizeof *usual; k++)
        value = number_in(source, usual[k], name);
    return value;
}

/* G in the file's units over G in cgs: 0 if it states none or zeros, and NaN if it states too few.
 */
static double unit_factor(mtn_h5_source *source, const char *group) {
    static const char *const names[][4] = {
        /* Gadget, AREPO, Illustris and EAGLE; GIZMO; SWIFT */
        {"UnitLength_in_cm", "UnitMass_in_g", "UnitVelocity_in_cm_per_s", "UnitTime_in_s"},
        {"UnitLength_In_CGS", "UnitMass_In_CGS", "UnitVelocity_In_CGS", "UnitTime_In_CGS"},
        {"Unit length in cgs (U_L)", "Unit mass in cgs (U_M)", "Unit velocity in cgs (U_V)",
         "Unit time in cgs (U_t)"}};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        const double length = number(source, group, names[k][0]);
        const double mass = number(source, group, names[k][1]);
        const double stated = number(source, group, names[k][2]);
        const double speed = isnan(stated) ? length / number(source, group, names[k][3]) : stated;
        const double factor = mass / (length * speed * speed);
        if (fabs(length) > 0 || fabs(mass) > 0 || fabs(stated) > 0)
            return factor > 0 && isfinite(factor) ? factor : NAN;
    }
    return 0;
}

/* A constant that the run was given overrides its units. SWIFT states it in the units of the run,
 * which need not be the snapshot's. */
static double gravitational_constant(mtn_h5_source *source) {
    static const char *const names[] = {"GravityConstantInternal",
                                        "Gravitational_Constant_In_Code_Inits" /* GIZMO's, sic */};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        const double stated = number(source, NULL, names[k]);
        if (stated > 0 && isfinite(stated))
            return stated;
    }
    const double swift = number(source, "/PhysicalConstants/InternalUnits", "newton_G") /
                         unit_factor(source, "/InternalCodeUnits");
    return (swift > 0 && isfinite(swift) ? swift : G_IN_CGS) * unit_factor(source, NULL);
}

/* Without a flag, a snapshot at redshift 0 shows itself by a time of 1, its scale factor, in
 * a box. */
static bool is_comoving(mtn_h5_source *source, double time) {
    const double flag = fmax(number(source, NULL, "ComovingIntegrationOn"),
                             number(source, "/Cosmology", "Cosmological run"));
    if (!isnan(flag))
        return flag != 0;
    return number(source, "/Header", "Redshift") > 0 ||
           (number(source, "/Header", "Omega0") > 0 && fabs(time - 1) < 1e-6 &&
            number(source, "/Header", "BoxSize") > 0);
}

/* A dataset whose first rows differ holds adaptive lengths. Without one, Gadget-4's parameters give
 * each type a class. */
static double softening_of(mtn_h5_source *source, int type) {
    enum { SAMPLE = 1024 };
    char name[64];
    snprintf(name, sizeof name, "/PartType%d/Softening", type);
    if (mtn_h5_has(source, name, NULL)) {
        double lengths[SAMPLE] = {0};
        const int64_t count = mtn_min(mtn_h5_describe(source, name).count, SAMPLE);
        mtn_h5_read_flat(source, name, MTN_DOUBLE, 0, count, lengths);
        for (int64_t k = 1; k < count; k++)
            if (lengths[k] != lengths[0])
                return 0;
        return lengths[0];
    }
    snprintf(name, sizeof name, "SofteningClassOfPartType%d", type);
    const double class = number(source, "/Parameters", name);
    snprintf(name, sizeof name, "SofteningComovingClass%g", class);
    return number(source, "/Parameters", name);
}

void mtn_gadget_read_info(mtn_h5_source *source, mtn_particle_info *info) {
    info->is_snapshot = true;
    mtn_h5_numbers(source, "/Header", "Time", 1, &info->time);
    if (!isfinite(info->time))
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s: the header's Time is not finite", source->path);
    info->G = gravitational_constant(source);
    for (int type = 0; type < MTN_PARTICLE_TYPES; type++)
        info->softenings[type] = fmax(softening_of(source, type), 0);
    info->comoving = is_comoving(source, info->time);
    const bool open = number(source, NULL, "PeriodicBoundariesOn") == 0 ||
                      mtn_h5_has(source, "/Config", "GRAVITY_NOT_PERIODIC");
    if (!open && mtn_h5_numbers(source, "/Header", "BoxSize", 3, info->box) == 1)
        info->box[1] = info->box[2] = info->box[0];
}
