/* Reads materials and boundaries, by the tables of the case's physics. */
#include "entries.h"

#include "text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const fem_physics *const all_physics[] = {&fem_heat, &fem_elasticity, &fem_plane_stress,
                                                 &fem_plane_strain};

static const char *add_choice(mtn_context *ctx, const char *choices, const char *name) {
    return fem_format(ctx, "%s%s%s", choices, *choices ? "|" : "", name);
}

const fem_physics *fem_read_physics(mtn_context *ctx, const mtn_yaml *node) {
    const char *choices = "";
    for (size_t i = 0; i < sizeof all_physics / sizeof all_physics[0]; i++)
        choices = add_choice(ctx, choices, all_physics[i]->name);
    const int choice = mtn_yaml_choice(ctx, node, choices, 0);
    return all_physics[mtn_ok(ctx) ? choice : 0];
}

int fem_count_named(mtn_context *ctx, const mtn_yaml *map, const char *example) {
    if (!map)
        return 0;
    if (map->kind == MTN_YAML_LIST || *map->text)
        mtn_yaml_refuse(ctx, map, "%s must be a map, such as {%s}", map->key, example);
    return (int)map->count;
}

void fem_refuse_split_values(mtn_context *ctx, const mtn_yaml *map) {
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
    const char *companions = "";
    bool accompanied = false;
    for (int other = 0; node && other < properties->count; other++) {
        const char *name = properties->items[other].name;
        if (entry->values[other].node && property->excludes >> other & 1)
            mtn_yaml_refuse(ctx, entry->values[other].node,
                            "\"%s\" sets both %s and %s; keep one of them", entry->node->key,
                            property->name, name);
        if (property->needs >> other & 1) {
            accompanied |= entry->values[other].node != NULL;
            if (!accompanied)
                companions = fem_format(ctx, "%s%s%s", companions, *companions ? " or " : "", name);
        }
    }
    if (*companions && !accompanied)
        mtn_yaml_refuse(ctx, node, "\"%s\" sets %s, so it needs %s too", entry->node->key,
                        property->name, companions);
    if (entry->values[which].parts && property->list_needs &&
        !mtn_yaml_find(entry->node, property->list_needs))
        mtn_yaml_refuse(ctx, node,
                        "\"%s\" has a list for %s, so it is orthotropic and needs %s too",
                        entry->node->key, property->name, property->list_needs);
    if (node && property->radiates && study->setting->radiation_constant == 0)
        mtn_yaml_refuse(ctx, node,
                        "\"%s\" has %s, so the case needs the constants of radiation in its own "
                        "units; for SI, add \"radiation: {constant: 5.670374419e-8, absolute_zero: "
                        "0}\", with -273.15 for degrees Celsius",
                        entry->node->key, property->name);
}

static bool has_key(const fem_physics *physics, const char *key) {
    const fem_properties lists[] = {physics->material, physics->boundary};
    for (int list = 0; list < 2; list++)
        for (int p = 0; p < lists[list].count; p++)
            if (strcasecmp(key, lists[list].items[p].name) == 0)
                return true;
    return false;
}

/* Keys one level too high or too low come of a slip in indenting, or a missing or extra "s". */
static void refuse_wrong_level(mtn_context *ctx, const fem_physics *physics,
                               const fem_entries *entries, const mtn_yaml *node) {
    const fem_properties *properties = entries->properties;
    for (int p = 0; *node->text && p < properties->count; p++)
        if (strcasecmp(node->key, properties->items[p].name) == 0)
            mtn_yaml_refuse(ctx, node,
                            "under %s, %s goes inside a group, as in \"GROUP: {%s: %s}\"",
                            entries->node->key, node->key, node->key, node->text);
    if (node == entries->node && node->kind == MTN_YAML_MAP && node->count > 0 &&
        node->items[0]->kind == MTN_YAML_MAP && !mtn_yaml_find(node->items[0], "t") &&
        !has_key(physics, node->items[0]->key))
        mtn_yaml_refuse(ctx, node, "material is for all cells; write materials to name groups");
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

static fem_expression read_form(const fem_case *study, const mtn_yaml *map, const mtn_yaml *node,
                                const fem_property *property) {
    const fem_setting *setting = study->setting;
    const fem_form form = property->form;
    if (form == FEM_VECTOR || form == FEM_TOTAL)
        return fem_vector_read(setting, node, study->physics->components);
    if (form == FEM_SWITCH) {
        const bool on = mtn_yaml_choice(setting->ctx, node, "false|true|no|yes", 0) % 2;
        return (fem_expression){setting, .node = on ? node : NULL};
    }
    /* An orthotropic material's ratios are limited only together with its moduli. */
    const bool listed = node->kind == MTN_YAML_LIST && form != FEM_SCALAR;
    const bool free = property->range == FEM_POISSON_RATIO &&
                      (listed || mtn_yaml_find(map, property->list_needs));
    const fem_range range = free ? FEM_FINITE : property->range;
    if (!listed)
        return fem_expression_read(setting, node, range);
    return form == FEM_BY_AXIS
               ? fem_list_read(setting, node, range, study->physics->least_axes, "x, y and z")
               : fem_list_read(setting, node, range, 3, "xy, yz and xz");
}

fem_expression fem_read_value(const fem_case *study, const mtn_yaml *map,
                              const fem_property *property) {
    mtn_context *ctx = study->setting->ctx;
    const mtn_yaml *node = mtn_yaml_find(map, property->name);
    if (!node)
        return (fem_expression){0};
    const fem_expression value = read_form(study, map, node, property);
    if (fem_depends_on(&value, FEM_HEAT_LEVEL) && !property->thermal)
        mtn_yaml_refuse(ctx, node, "%s cannot depend on the temperature T; time is a small t",
                        property->name);
    if (fem_depends_on(&value, FEM_HEAT_LEVEL) && study->physics->stress &&
        !study->setting->temperature.node)
        mtn_yaml_refuse(ctx, node,
                        "%s depends on T, but the case has no temperature; add \"temperature: "
                        "20\", or \"temperature: {from: RESULT.vtkhdf}\"",
                        property->name);
    if (property->form == FEM_TOTAL && fem_varies(&value))
        mtn_yaml_refuse(ctx, node, "%s is a total, so it cannot vary; give a traction",
                        property->name);
    if (property->thermal && fem_depends_on(&value, FEM_TIME) && !study->time && mtn_ok(ctx))
        mtn_warn(ctx, "%s:%d: %s has the time t, which is 0 here; the temperature is a capital T",
                 node->file, node->line, property->name);
    return value;
}

static void add_entry(mtn_context *ctx, const fem_case *study, fem_entries *entries,
                      const mtn_yaml *node, bool everywhere) {
    const fem_properties *properties = entries->properties;
    const char *keys = "";
    for (int p = 0; p < properties->count; p++)
        keys = add_choice(ctx, keys, properties->items[p].name);
    refuse_wrong_level(ctx, study->physics, entries, node);
    fem_refuse_split_values(ctx, node);
    refuse_other_physics(ctx, study->physics, node);
    mtn_yaml_check_keys(ctx, node, keys);
    fem_expression *values = mtn_alloc(ctx, properties->count + 1, sizeof *values);
    if (!values)
        return;
    fem_entry *entry = &entries->items[entries->count++];
    *entry = (fem_entry){node, everywhere, values};
    for (int p = 0; p < properties->count; p++)
        values[p] = fem_read_value(study, node, &properties->items[p]);
    values[properties->count] = study->setting->temperature;
    for (int p = 0; p < properties->count; p++)
        check_company(ctx, study, properties, entry, p);
}

fem_entries fem_read_materials(mtn_context *ctx, const fem_case *study) {
    const fem_physics *physics = study->physics;
    const mtn_yaml *root = study->root;
    const mtn_yaml *one = mtn_yaml_find(root, "material"), *map = mtn_yaml_find(root, "materials");
    const char *first = physics->material.items[0].name;
    const int count = fem_count_named(ctx, map, fem_format(ctx, "plate: {%s: 1}", first));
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

fem_entries fem_read_boundaries(mtn_context *ctx, const fem_case *study) {
    const fem_physics *physics = study->physics;
    const mtn_yaml *root = study->root;
    const mtn_yaml *map = mtn_yaml_find(root, "boundaries");
    const int count = fem_count_named(
        ctx, map, physics->stress ? "left: {fixed: true}" : "left: {temperature: 0}");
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
