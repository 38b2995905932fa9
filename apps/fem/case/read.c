/* Reads a case file. */
#include "entries.h"

#include "values/paths.h"

enum { MOST_MODES = 1000 };

static const char case_keys[] =
    "mesh|scale|axisymmetric|order|touching|modes|physics|material|materials|boundaries|probes|"
    "exact|tolerance|time|initial|temperature|reference_temperature|radiation";

static const char *read_mesh_path(mtn_context *ctx, const mtn_yaml *root) {
    const mtn_yaml *node = mtn_yaml_find(root, "mesh");
    if (node && *node->text)
        return fem_path_of(ctx, node);
    mtn_yaml_refuse(ctx, node ? node : root,
                    "the case names no mesh; add \"mesh: FILE.msh\", or use --mesh");
    return "";
}

static void read_probes(mtn_context *ctx, const mtn_yaml *map, fem_case *study) {
    const int count = fem_count_named(ctx, map, "middle: [0.5, 0.5]");
    study->probes = mtn_alloc(ctx, count, sizeof *study->probes);
    while (study->probe_count < count && mtn_ok(ctx)) {
        const mtn_yaml *node = map->items[study->probe_count];
        fem_probe *probe = &study->probes[study->probe_count++];
        probe->node = node;
        if (node->kind != MTN_YAML_LIST || node->count < 1 || node->count > 3)
            mtn_yaml_refuse(ctx, node,
                            "probe \"%s\" needs a list of up to 3 coordinates, such as [0.6, 0.2]",
                            node->key);
        for (int i = 0; i < node->count && mtn_ok(ctx); i++)
            probe->position[i] = mtn_yaml_real(ctx, node->items[i], 0);
    }
}

static double read_tolerance(mtn_context *ctx, const mtn_yaml *node) {
    const double tolerance = mtn_yaml_real(ctx, node, 0);
    if (node && !(tolerance > 0 && tolerance < 1))
        mtn_yaml_refuse(ctx, node, "tolerance must be between 0 and 1, but it is %s", node->text);
    return tolerance;
}

/* A number that may be written as a formula, such as 1/25.4. */
static double read_number(const fem_case *study, const mtn_yaml *node, fem_range range,
                          double fallback) {
    fem_expression value = fem_expression_read(study->setting, node, range);
    fem_expression_destroy(&value);
    if (node && fem_varies(&value))
        mtn_yaml_refuse(study->setting->ctx, node, "%s must be one number", node->key);
    return node ? value.constant : fallback;
}

static double read_span(mtn_context *ctx, const mtn_yaml *node) {
    const double span = mtn_yaml_real(ctx, node, 0);
    if (node && !(span > 0))
        mtn_yaml_refuse(ctx, node, "%s must be positive, but it is %s", node->key, node->text);
    return span;
}

static void read_time(mtn_context *ctx, fem_case *study) {
    const mtn_yaml *initial = mtn_yaml_find(study->root, "initial");
    const mtn_yaml *time = study->time = mtn_yaml_find(study->root, "time");
    if ((time || initial) && study->physics->stress)
        mtn_yaml_refuse(ctx, time ? time : initial, "%s is static; remove time and initial",
                        study->physics->name);
    if (!time)
        return;
    study->setting->transient = true;
    fem_count_named(ctx, time, "end: 32, step: 0.1");
    fem_refuse_split_values(ctx, time);
    mtn_yaml_check_keys(ctx, time, "end|step|tolerance");
    if (!mtn_yaml_find(time, "end"))
        mtn_yaml_refuse(ctx, time, "time needs an end, as in {end: 32}");
    study->end = read_span(ctx, mtn_yaml_find(time, "end"));
    study->step = read_span(ctx, mtn_yaml_find(time, "step"));
    const mtn_yaml *tolerance = mtn_yaml_find(time, "tolerance");
    study->step_tolerance = read_tolerance(ctx, tolerance);
    if (tolerance && study->step > 0)
        mtn_yaml_refuse(ctx, tolerance, "time has both step and tolerance; keep one of them");
}

static int read_modes(mtn_context *ctx, const fem_case *study) {
    const mtn_yaml *node = mtn_yaml_find(study->root, "modes");
    const double count = mtn_yaml_real(ctx, node, 0);
    if (node && !study->physics->stress)
        mtn_yaml_refuse(ctx, node, "modes is for elasticity, but this case is heat; set physics");
    else if (node && !(count >= 1 && count <= MOST_MODES && count == floor(count)))
        mtn_yaml_refuse(ctx, node, "modes must be a whole number from 1 to %d, but it is %s",
                        MOST_MODES, node->text);
    return mtn_ok(ctx) ? (int)count : 0;
}

static void read_axisymmetry(mtn_context *ctx, fem_case *study) {
    const mtn_yaml *node = mtn_yaml_find(study->root, "axisymmetric");
    study->setting->axisymmetric = mtn_yaml_choice(ctx, node, "false|true|no|yes", 0) % 2;
    if (!study->setting->axisymmetric || !study->physics->stress)
        return;
    if (study->physics != &fem_elasticity)
        mtn_yaml_refuse(ctx, node, "a case cannot be both axisymmetric and %s; use elasticity",
                        study->physics->name);
    study->physics = &fem_axisymmetric_elasticity;
}

/* Refuses a key that is for the other kind of physics. */
static const mtn_yaml *find_for(const fem_case *study, const char *key, bool elasticity) {
    const mtn_yaml *node = mtn_yaml_find(study->root, key);
    if (node && study->physics->stress != elasticity)
        mtn_yaml_refuse(study->setting->ctx, node,
                        "%s is for %s, but this case is %s; remove it, or set physics", key,
                        elasticity ? "elasticity" : "heat", study->physics->name);
    return node;
}

static void read_radiation(mtn_context *ctx, const fem_case *study) {
    const mtn_yaml *map = find_for(study, "radiation", false);
    if (!map)
        return;
    fem_count_named(ctx, map, "constant: 5.670374419e-8, absolute_zero: 0");
    fem_refuse_split_values(ctx, map);
    mtn_yaml_check_keys(ctx, map, "constant|absolute_zero");
    const mtn_yaml *constant = mtn_yaml_find(map, "constant");
    const mtn_yaml *zero = mtn_yaml_find(map, "absolute_zero");
    if (!constant || !zero)
        mtn_yaml_refuse(ctx, map, "radiation lacks %s, as the case's units are its own",
                        constant ? "absolute_zero, which is 0 for kelvins and -273.15 for degrees "
                                   "Celsius; it has no default"
                                 : "constant, which is 5.670374419e-8 in SI; it has no default");
    study->setting->radiation_constant = read_number(study, constant, FEM_POSITIVE, 0);
    study->setting->absolute_zero = read_number(study, zero, FEM_FINITE, 0);
    if (zero && study->setting->absolute_zero > 0)
        mtn_yaml_refuse(ctx, zero,
                        "absolute_zero is a temperature, such as -273.15 for degrees Celsius, so "
                        "it cannot be %s",
                        zero->text);
}

/* A number, a formula, or {from: RESULT}. */
static fem_expression read_temperature(const fem_case *study, const char *key) {
    mtn_context *ctx = study->setting->ctx;
    const mtn_yaml *node = mtn_yaml_find(study->root, key), *from = mtn_yaml_find(node, "from");
    if (!node || node->kind != MTN_YAML_MAP)
        return fem_read_value(study, study->root,
                              &(fem_property){key, .range = FEM_ABOVE_ABSOLUTE_ZERO});
    if (mtn_yaml_check_keys(ctx, node, "from") && (!from || !*from->text))
        mtn_yaml_refuse(ctx, node, "%s needs a number, a formula, or {from: RESULT.vtkhdf}", key);
    return (fem_expression){study->setting, node, key, .uses = 1 << FEM_HEAT_LEVEL,
                            .result = from ? fem_path_of(ctx, from) : ""};
}

static void read_temperatures(mtn_context *ctx, fem_case *study) {
    fem_setting *setting = study->setting;
    const mtn_yaml *node = mtn_yaml_find(study->root, "temperature");
    if (node && !study->physics->stress)
        mtn_yaml_refuse(ctx, node,
                        "in a heat case, temperature goes inside a boundary; the one at the start "
                        "is called initial");
    const mtn_yaml *reference = find_for(study, "reference_temperature", true);
    if (reference && !node)
        mtn_yaml_refuse(ctx, reference,
                        "the case has a reference_temperature, but no temperature to compare it "
                        "with; add one, or remove this");
    setting->reference_temperature = read_number(study, reference, FEM_FINITE, 0);
    setting->temperature = read_temperature(study, "temperature");
    study->initial = read_temperature(study, "initial");
}

static void note_dependence(const fem_expression *value, const fem_property *property, void *user) {
    *(bool *)user |= value->node && (property->radiates || fem_depends_on(value, FEM_HEAT_LEVEL));
}

static void check_temperatures(mtn_context *ctx, fem_case *study) {
    bool matters = false;
    fem_case_visit(study, note_dependence, &matters);
    study->nonlinear = matters && !study->physics->stress;
    if (study->initial.node && !study->time && !study->nonlinear)
        mtn_yaml_refuse(ctx, study->initial.node,
                        "initial is for a transient case, or one whose values depend on T; add "
                        "\"time: {end: ...}\"");
    for (int m = 0; m < study->materials.count; m++)
        matters |= mtn_yaml_find(study->materials.items[m].node, "expansion") != NULL;
    const mtn_yaml *node = study->setting->temperature.node;
    if (node && !matters && mtn_ok(ctx))
        mtn_warn(ctx, "%s:%d: temperature has no effect, since no material has an expansion",
                 node->file, node->line);
}

fem_case fem_case_read(mtn_context *ctx, const char *path, const char *mesh_path) {
    const mtn_yaml *root = mtn_yaml_read(ctx, path);
    fem_case study = {.root = root,
                      .physics = fem_read_physics(ctx, mtn_yaml_find(root, "physics")),
                      .setting = mtn_alloc(ctx, 1, sizeof(fem_setting))};
    if (!mtn_yaml_check_keys(ctx, root, case_keys) || !study.setting)
        return study;
    *study.setting = (fem_setting){ctx, .absolute_zero = -INFINITY};
    study.mesh_path = mesh_path ? mesh_path : read_mesh_path(ctx, root);
    study.scale = read_number(&study, mtn_yaml_find(root, "scale"), FEM_POSITIVE, 1);
    study.order =
        1 + mtn_yaml_choice(ctx, mtn_yaml_find(root, "order"), "1|2", study.physics->stress);
    study.apart = mtn_yaml_choice(ctx, mtn_yaml_find(root, "touching"), "apart", -1) == 0;
    read_axisymmetry(ctx, &study);
    read_time(ctx, &study);
    study.modes = read_modes(ctx, &study);
    read_radiation(ctx, &study);
    read_temperatures(ctx, &study);
    study.materials = fem_read_materials(ctx, &study);
    study.boundaries = fem_read_boundaries(ctx, &study);
    check_temperatures(ctx, &study);
    read_probes(ctx, mtn_yaml_find(root, "probes"), &study);
    const fem_property exact = {"exact", FEM_FINITE,
                                .form = study.physics->stress ? FEM_VECTOR : FEM_SCALAR};
    study.exact = fem_read_value(&study, root, &exact);
    study.tolerance = read_tolerance(ctx, mtn_yaml_find(root, "tolerance"));
    return study;
}
