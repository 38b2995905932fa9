/* Reads a case file, by the tables of its physics. */
#include "case.h"

#include "text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const fem_physics *const all_physics[] = {&fem_heat, &fem_elasticity, &fem_plane_stress,
                                                 &fem_plane_strain};

enum { MOST_MODES = 1000 };

static const char case_keys[] =
    "mesh|order|touching|modes|"
    "physics|material|materials|boundaries|probes|exact|tolerance|time|initial|temperature";

static const char *add_choice(mtn_context *ctx, const char *choices, const char *name) {
    return fem_format(ctx, "%s%s%s", choices, *choices ? "|" : "", name);
}

static const fem_physics *read_physics(mtn_context *ctx, const mtn_yaml *node) {
    const char *choices = "";
    for (size_t i = 0; i < sizeof all_physics / sizeof all_physics[0]; i++)
        choices = add_choice(ctx, choices, all_physics[i]->name);
    const int choice = mtn_yaml_choice(ctx, node, choices, 0);
    return all_physics[mtn_ok(ctx) ? choice : 0];
}

static const char *read_mesh_path(mtn_context *ctx, const mtn_yaml *root, const char *case_path) {
    const mtn_yaml *node = mtn_yaml_find(root, "mesh");
    if (!node || !*node->text) {
        mtn_yaml_refuse(ctx, node ? node : root,
                        "the case names no mesh; add \"mesh: FILE.msh\", or use --mesh");
        return "";
    }
    const size_t size = strlen(node->text) + 1;
    char *name = mtn_alloc(ctx, 1, size);
    if (!name)
        return "";
    for (size_t i = 0; i < size; i++) /* Windows parts folders with backslashes */
        name[i] = (char)(node->text[i] == '\\' ? '/' : node->text[i]);
    const char *slash = strrchr(case_path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash - case_path) + 1 : 0;
    return fem_format(ctx, "%.*s%s", folder, case_path, name);
}

/* The number of items in a map that may be absent or left blank. */
static int count_named(mtn_context *ctx, const mtn_yaml *map, const char *example) {
    if (!map)
        return 0;
    if (map->kind == MTN_YAML_LIST || *map->text)
        mtn_yaml_refuse(ctx, map, "%s must be a map, such as {%s}", map->key, example);
    return (int)map->count;
}

/* Inside braces YAML ends a value at any comma, so {flux: 1,5} has a key "5" with no value. */
static void refuse_split_values(mtn_context *ctx, const mtn_yaml *map) {
    for (int64_t i = 1; map->kind == MTN_YAML_MAP && i < map->count; i++) {
        const mtn_yaml *before = map->items[i - 1], *item = map->items[i];
        if (*item->text || item->line != before->line)
            continue;
        if (strchr(before->text, '('))
            mtn_yaml_refuse(ctx, before, "a comma cuts %s short at \"%s\"; put it in quotes",
                            before->key, before->text);
        else if (isdigit((unsigned char)item->key[0]))
            mtn_yaml_refuse(ctx, before, "cannot read %s \"%s,%s\"; " FEM_DECIMAL_CURE, before->key,
                            before->text, item->key);
    }
}

static void check_company(mtn_context *ctx, const fem_case *study, const fem_properties *properties,
                          const fem_entry *entry, int which) {
    const fem_property *property = &properties->items[which];
    const mtn_yaml *node = entry->values[which].node;
    if (!node && (property->required || (property->required_in_time && study->time)))
        mtn_yaml_refuse(ctx, entry->node, "\"%s\" needs a %s%s", entry->node->key, property->name,
                        property->required ? " value" : " value, since the case has a time");
    if (!node && property->required_for_modes && study->modes)
        mtn_yaml_refuse(ctx, entry->node, "\"%s\" needs a %s value, since the case has modes",
                        entry->node->key, property->name);
    for (int other = 0; node && other < properties->count; other++) {
        const char *name = properties->items[other].name;
        if (entry->values[other].node && property->excludes >> other & 1)
            mtn_yaml_refuse(ctx, entry->values[other].node,
                            "\"%s\" sets both %s and %s; keep one of them", entry->node->key,
                            property->name, name);
        if (!entry->values[other].node && property->needs >> other & 1)
            mtn_yaml_refuse(ctx, node, "\"%s\" sets %s, so it needs %s too", entry->node->key,
                            property->name, name);
    }
}

/* Keys one level too high or too low come of a slip in indenting, or a missing or extra "s". */
static void refuse_wrong_level(mtn_context *ctx, const fem_entries *entries, const mtn_yaml *node) {
    const fem_properties *properties = entries->properties;
    for (int p = 0; *node->text && p < properties->count; p++)
        if (strcasecmp(node->key, properties->items[p].name) == 0)
            mtn_yaml_refuse(ctx, node,
                            "under %s, %s goes inside a group, as in \"GROUP: {%s: %s}\"",
                            entries->node->key, node->key, node->key, node->text);
    if (node == entries->node && node->kind == MTN_YAML_MAP && node->count > 0 &&
        node->items[0]->kind == MTN_YAML_MAP)
        mtn_yaml_refuse(ctx, node, "material is for all cells; write materials to name groups");
}

static bool has_key(const fem_physics *physics, const char *key) {
    const fem_properties lists[] = {physics->material, physics->boundary};
    for (int list = 0; list < 2; list++)
        for (int p = 0; p < lists[list].count; p++)
            if (strcasecmp(key, lists[list].items[p].name) == 0)
                return true;
    return false;
}

static void refuse_other_physics(mtn_context *ctx, const fem_physics *physics,
                                 const mtn_yaml *map) {
    for (int64_t i = 0; i < map->count; i++)
        for (size_t other = 0; other < sizeof all_physics / sizeof all_physics[0]; other++) {
            const mtn_yaml *item = map->items[i];
            if (!has_key(physics, item->key) && has_key(all_physics[other], item->key))
                mtn_yaml_refuse(ctx, item,
                                "%s is for %s, but this case is %s; remove it, or set physics",
                                item->key, all_physics[other]->name, physics->name);
        }
}

static fem_expression read_value(mtn_context *ctx, const fem_physics *physics, const mtn_yaml *map,
                                 const fem_property *property) {
    const mtn_yaml *node = mtn_yaml_find(map, property->name);
    if (property->form == FEM_VECTOR)
        return fem_vector_read(ctx, node, physics->components);
    if (property->form == FEM_SCALAR)
        return fem_expression_read(ctx, node, property->range);
    const bool on = mtn_yaml_choice(ctx, node, "false|true|no|yes", 0) % 2;
    return (fem_expression){.ctx = ctx, .node = on ? node : NULL};
}

static void add_entry(mtn_context *ctx, const fem_case *study, fem_entries *entries,
                      const mtn_yaml *node, bool everywhere) {
    const fem_properties *properties = entries->properties;
    const char *keys = "";
    for (int p = 0; p < properties->count; p++)
        keys = add_choice(ctx, keys, properties->items[p].name);
    refuse_wrong_level(ctx, entries, node);
    refuse_split_values(ctx, node);
    refuse_other_physics(ctx, study->physics, node);
    mtn_yaml_check_keys(ctx, node, keys);
    fem_expression *values = mtn_alloc(ctx, properties->count + 1, sizeof *values);
    if (!values)
        return;
    fem_entry *entry = &entries->items[entries->count++];
    *entry = (fem_entry){node, everywhere, values};
    for (int p = 0; p < properties->count; p++)
        values[p] = read_value(ctx, study->physics, node, &properties->items[p]);
    values[properties->count] = study->rise;
    for (int p = 0; p < properties->count; p++)
        check_company(ctx, study, properties, entry, p);
}

static fem_entries read_materials(mtn_context *ctx, const fem_case *study) {
    const fem_physics *physics = study->physics;
    const mtn_yaml *root = study->root;
    const mtn_yaml *one = mtn_yaml_find(root, "material"), *map = mtn_yaml_find(root, "materials");
    const char *first = physics->material.items[0].name;
    const int count = count_named(ctx, map, fem_format(ctx, "plate: {%s: 1}", first));
    if (one && map)
        mtn_yaml_refuse(ctx, one->line > map->line ? one : map,
                        "give either material, for all cells, or materials, by group; not both");
    if (!one && count == 0)
        mtn_yaml_refuse(ctx, map ? map : root,
                        "the case has no material; add \"material: {%s: ...}\"", first);
    fem_entries materials = {one ? one : map, &physics->material, 0,
                             mtn_alloc(ctx, count + 1, sizeof(fem_entry))};
    if (one)
        add_entry(ctx, study, &materials, one, true);
    for (int i = 0; i < count && mtn_ok(ctx); i++)
        add_entry(ctx, study, &materials, map->items[i], false);
    return materials;
}

static fem_entries read_boundaries(mtn_context *ctx, const fem_case *study) {
    const fem_physics *physics = study->physics;
    const mtn_yaml *root = study->root;
    const mtn_yaml *map = mtn_yaml_find(root, "boundaries");
    const int count =
        count_named(ctx, map, physics->stress ? "left: {fixed: true}" : "left: {temperature: 0}");
    if (count == 0 && !study->time && !study->modes)
        mtn_yaml_refuse(ctx, map ? map : root,
                        "nothing fixes the %s; add boundaries, and give one of them %s",
                        physics->unknown, physics->anchors);
    fem_entries boundaries = {map, &physics->boundary, 0, mtn_alloc(ctx, count, sizeof(fem_entry))};
    const mtn_yaml *outer = mtn_yaml_find(map, "*");
    if (outer)
        add_entry(ctx, study, &boundaries, outer, true);
    for (int i = 0; i < count && mtn_ok(ctx); i++)
        if (map->items[i] != outer)
            add_entry(ctx, study, &boundaries, map->items[i], false);
    return boundaries;
}

static void read_probes(mtn_context *ctx, const mtn_yaml *map, fem_case *study) {
    const int count = count_named(ctx, map, "middle: [0.5, 0.5]");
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

static double read_span(mtn_context *ctx, const mtn_yaml *time, const char *key) {
    const mtn_yaml *node = mtn_yaml_find(time, key);
    const double span = mtn_yaml_real(ctx, node, 0);
    if (!node)
        mtn_yaml_refuse(ctx, time, "time needs both end and step, as in {end: 32, step: 0.1}");
    else if (!(span > 0))
        mtn_yaml_refuse(ctx, node, "%s must be positive, but it is %s", key, node->text);
    return span;
}

static void read_time(mtn_context *ctx, fem_case *study) {
    const mtn_yaml *initial = mtn_yaml_find(study->root, "initial");
    const mtn_yaml *time = study->time = mtn_yaml_find(study->root, "time");
    if ((time || initial) && study->physics->stress)
        mtn_yaml_refuse(ctx, time ? time : initial, "%s is static; remove time and initial",
                        study->physics->name);
    if (initial && !time)
        mtn_yaml_refuse(ctx, initial,
                        "initial is for a transient case; add \"time: {end: ..., step: ...}\"");
    if (!time)
        return;
    count_named(ctx, time, "end: 32, step: 0.1");
    refuse_split_values(ctx, time);
    mtn_yaml_check_keys(ctx, time, "end|step");
    study->end = read_span(ctx, time, "end");
    study->step = read_span(ctx, time, "step");
    study->initial = fem_expression_read(ctx, initial, FEM_FINITE);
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

static fem_expression read_rise(mtn_context *ctx, const fem_case *study) {
    const mtn_yaml *node = mtn_yaml_find(study->root, "temperature");
    if (node && !study->physics->stress)
        mtn_yaml_refuse(ctx, node,
                        "in a heat case, temperature goes inside a boundary; the one at the start "
                        "is called initial");
    return fem_expression_read(ctx, node, FEM_FINITE);
}

static void warn_if_nothing_expands(mtn_context *ctx, const fem_case *study) {
    const mtn_yaml *rise = study->rise.node;
    for (int m = 0; m < study->materials.count; m++)
        if (mtn_yaml_find(study->materials.items[m].node, "expansion"))
            return;
    if (rise && mtn_ok(ctx))
        mtn_warn(ctx, "%s:%d: temperature has no effect, since no material has an expansion",
                 rise->file, rise->line);
}

fem_case fem_case_read(mtn_context *ctx, const char *path, const char *mesh_path) {
    const mtn_yaml *root = mtn_yaml_read(ctx, path);
    fem_case study = {.root = root, .physics = read_physics(ctx, mtn_yaml_find(root, "physics"))};
    if (!mtn_yaml_check_keys(ctx, root, case_keys))
        return study;
    study.mesh_path = mesh_path ? mesh_path : read_mesh_path(ctx, root, path);
    study.order =
        1 + mtn_yaml_choice(ctx, mtn_yaml_find(root, "order"), "1|2", study.physics->stress);
    study.apart = mtn_yaml_choice(ctx, mtn_yaml_find(root, "touching"), "apart", -1) == 0;
    read_time(ctx, &study);
    study.modes = read_modes(ctx, &study);
    study.rise = read_rise(ctx, &study);
    study.materials = read_materials(ctx, &study);
    study.boundaries = read_boundaries(ctx, &study);
    warn_if_nothing_expands(ctx, &study);
    read_probes(ctx, mtn_yaml_find(root, "probes"), &study);
    const fem_property exact = {"exact", FEM_FINITE,
                                .form = study.physics->stress ? FEM_VECTOR : FEM_SCALAR};
    study.exact = read_value(ctx, study.physics, root, &exact);
    study.tolerance = read_tolerance(ctx, mtn_yaml_find(root, "tolerance"));
    return study;
}

static void destroy_entries(const fem_entries *entries) {
    for (int i = 0; i < entries->count; i++)
        for (int p = 0; p < entries->properties->count; p++)
            fem_expression_destroy(&entries->items[i].values[p]);
}

void fem_case_destroy(fem_case *study) {
    destroy_entries(&study->materials);
    destroy_entries(&study->boundaries);
    fem_expression_destroy(&study->exact);
    fem_expression_destroy(&study->initial);
    fem_expression_destroy(&study->rise);
}
