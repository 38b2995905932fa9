/* Fits the patches by least squares. The owner of a node holds all its cells, and takes them in
 * ascending id, so the bits are the same on any layout. */
#include "patch_recovery.h"

#include <stdlib.h>
#include <string.h>

enum { TERMS = 10, ROW = TERMS + FEM_MOST_COMPONENTS, POINTS_AT_ONCE = 32 };

/* A patch has the inverse of its unit of distance, or 0 if it was dropped; the axis that it takes
 * for x; and the coefficients, by component and then by term. */
enum { SCALE, AXIS, COEFFICIENTS };

/* A patch is dropped if its points hardly determine a term, or if the fit leaves more than this
 * part of the values' variance, as at a singularity or in a thin, curved wall. */
static const double LEAST_PIVOT = 1e-8, MOST_UNEXPLAINED = 0.02;

/* Corners and cells are numbered by their slots. */
typedef struct {
    const fem_cell_field *field;
    const double *coordinates;
    fem_patches patches;
    int64_t owned;  /* corners */
    int32_t *nodes; /* by corner */
    int64_t *ends;  /* corner c has the cells from ends[c - 1] to ends[c] - 1 */
    int32_t *cells;
    uint64_t *unpaired; /* by corner: the sides that meet at an inner one cancel in pairs */
    int64_t *starts;    /* cell c has the Gauss points from starts[c] to starts[c + 1] - 1 */
    double *positions, *values; /* by Gauss point */
} fitting;

/* Each row has the products of one term with all the terms, and then with the values. */
typedef struct {
    double rows[TERMS][ROW];
    double squares;
} normal_equations;

static int by_id(const void *a, const void *b) {
    const struct fem_listed_cell *left = a, *right = b;
    return (left->id > right->id) - (left->id < right->id);
}

fem_cell_list fem_cells_by_id(const fem_domain *domain, bool wanted(int64_t, const void *),
                              const void *user) {
    const mtn_layout *cells = mtn_mesh_elements(domain->mesh, domain->dimension);
    const int64_t slots = mtn_layout_slots(cells);
    fem_cell_list list = {0, mtn_alloc(domain->ctx, slots, sizeof *list.items)};
    if (!list.items)
        return list;
    for (int64_t slot = 0; slot < slots; slot++)
        if (wanted(slot, user))
            list.items[list.count++] = (struct fem_listed_cell){mtn_layout_id(cells, slot), slot};
    qsort(list.items, (size_t)list.count, sizeof *list.items, by_id);
    return list;
}

static double *row_of(const fem_patches *patches, int64_t corner) {
    return &patches->rows[corner * (COEFFICIENTS + TERMS * patches->components)];
}

const double *fem_patch_at(const fem_patches *patches, int64_t node) {
    const double *patch = patches->places[node] ? row_of(patches, patches->places[node] - 1) : NULL;
    return patch && patch[SCALE] > 0 ? patch : NULL;
}

/* A line takes the first 3 terms, and a surface the first 6. */
FEM_INLINE void find_terms(const double *patch, const double centre[3], const double point[3],
                           double terms[TERMS]) {
    static const int axes[] = {0, 1, 2, 0, 1};
    const int *axis = &axes[(int)patch[AXIS]];
    const double x = (point[axis[0]] - centre[axis[0]]) * patch[SCALE],
                 y = (point[axis[1]] - centre[axis[1]]) * patch[SCALE],
                 z = (point[axis[2]] - centre[axis[2]]) * patch[SCALE];
    const double all[TERMS] = {1, x, x * x, y, x * y, y * y, z, x * z, y * z, z * z};
    for (int i = 0; i < TERMS; i++)
        terms[i] = all[i];
}

void fem_patch_add(const double *patch, int components, const double centre[3],
                   const double point[3], double weight, double *values) {
    double terms[TERMS];
    find_terms(patch, centre, point, terms);
    for (int s = 0; s < components; s++) {
        double sum = 0;
        for (int i = 0; i < TERMS; i++)
            sum += terms[i] * patch[COEFFICIENTS + s * TERMS + i];
        values[s] += weight * sum;
    }
}

static void sample_range(int64_t first, int64_t end, int thread, void *user) {
    const fitting *fit = user;
    const fem_cell_field *field = fit->field;
    for (int64_t k = first; k < end; k++) {
        if (fit->starts[k] == fit->starts[k + 1])
            continue;
        mtn_element_room room;
        mtn_element cell =
            mtn_mesh_element_at(field->domain->mesh, field->domain->dimension, k, &room);
        if (!mtn_ok(field->domain->ctx))
            return;
        cell.thread = thread;
        const mtn_rule *rule = &cell.reference->rules[MTN_STRAIGHT_RULE];
        for (int q = 0; q < rule->count; q++)
            mtn_element_position(&cell, &rule->samples[q],
                                 &fit->positions[3 * (fit->starts[k] + q)]);
        field->sample(&cell, rule, &fit->values[fit->starts[k] * field->components], field->user);
    }
}

/* A line or a surface may lie anywhere in space, so it takes the axes that are most along it. */
static void choose_axes(const fem_domain *domain, int64_t slot, double *patch) {
    mtn_element_room room;
    const mtn_element cell = mtn_mesh_element_at(domain->mesh, domain->dimension, slot, &room);
    const mtn_frame frame =
        mtn_element_frame(&cell, cell.reference->rules[MTN_CENTRE_RULE].samples);
    int most = 0;
    for (int i = 1; i < 3; i++)
        most = fabs(frame.orientation[i]) > fabs(frame.orientation[most]) ? i : most;
    patch[SCALE] = pow(frame.measure, -1.0 / domain->dimension);
    patch[AXIS] = (most + (domain->dimension == 2)) % 3;
}

MTN_KERNEL static void add_rows(int count, double rows[restrict][ROW],
                                normal_equations *restrict system) {
    typedef double lanes
        __attribute__((vector_size(ROW * sizeof(double) / 4), aligned(8), may_alias));
    for (int i = 0; i < TERMS; i++) {
        lanes *total = (lanes *)system->rows[i], sums[4] = {total[0], total[1], total[2], total[3]};
        for (int k = 0; k < count; k++)
            for (int j = 0; j < 4; j++)
                sums[j] += rows[k][i] * ((lanes *)rows[k])[j];
        for (int j = 0; j < 4; j++)
            total[j] = sums[j];
    }
}

static void add_cells(const fitting *fit, const int32_t *cells, int64_t count,
                      const double centre[3], const double *patch, normal_equations *system) {
    const int components = fit->field->components;
    double rows[POINTS_AT_ONCE][ROW] = {{0}};
    int waiting = 0;
    for (const int32_t *cell = cells; cell < cells + count; cell++)
        for (int64_t point = fit->starts[*cell]; point < fit->starts[*cell + 1]; point++) {
            const double *values = &fit->values[point * components];
            double square = 0;
            find_terms(patch, centre, &fit->positions[3 * point], rows[waiting]);
            for (int s = 0; s < components; s++) {
                rows[waiting][TERMS + s] = values[s];
                square += values[s] * values[s];
            }
            system->squares += square;
            if (++waiting == POINTS_AT_ONCE) {
                add_rows(waiting, rows, system);
                waiting = 0;
            }
        }
    add_rows(waiting, rows, system);
}

/* Says whether the fit is good. The first term is the constant, so its share leaves the variance.
 */
static bool solve_fit(const normal_equations *system, int terms, int components,
                      double *coefficients) {
    double factors[TERMS * TERMS], variance = system->squares, unexplained = system->squares;
    for (int k = 0; k < terms; k++)
        memcpy(&factors[(ptrdiff_t)k * terms], system->rows[k], (size_t)terms * sizeof *factors);
    if (mtn_lu_factor(terms, factors, LEAST_PIVOT) > 0)
        return false;
    for (int s = TERMS; s < TERMS + components; s++, coefficients += TERMS) {
        for (int k = 0; k < terms; k++)
            coefficients[k] = system->rows[k][s];
        mtn_lu_solve(terms, factors, coefficients);
        for (int k = 0; k < terms; k++)
            unexplained -= coefficients[k] * system->rows[k][s];
        variance -= system->rows[0][s] * system->rows[0][s] / system->rows[0][0];
    }
    return unexplained < MOST_UNEXPLAINED * variance;
}

static int32_t region_at(const fem_cell_field *field, int64_t cell, int64_t node) {
    int64_t nodes[MTN_MOST_ELEMENT_NODES];
    int n = 0;
    if (field->stride > 1)
        for (n = mtn_shape_nodes(
                     mtn_mesh_element(field->domain->mesh, field->domain->dimension, cell, nodes)) -
                 1;
             n > 0 && nodes[n] != node;)
            n--;
    return fem_region(field, cell, n);
}

static bool in_one_region(const fitting *fit, int64_t node, const int32_t *cells, int64_t count) {
    for (int64_t k = 1; k < count; k++)
        if (region_at(fit->field, cells[k], node) != region_at(fit->field, cells[0], node))
            return false;
    return count > 0;
}

static void fit_range(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const fitting *fit = user;
    const fem_domain *domain = fit->field->domain;
    const int components = fit->field->components;
    const int terms = (domain->dimension + 1) * (domain->dimension + 2) / 2;
    for (int64_t c = first; c < end; c++) {
        const int64_t start = c > 0 ? fit->ends[c - 1] : 0, count = fit->ends[c] - start;
        const int32_t *cells = &fit->cells[start];
        if (fit->unpaired[c] != 0 || !in_one_region(fit, fit->nodes[c], cells, count))
            continue;
        double *patch = row_of(&fit->patches, c);
        choose_axes(domain, cells[0], patch);
        normal_equations system = {0};
        add_cells(fit, cells, count, &fit->coordinates[3 * (int64_t)fit->nodes[c]], patch, &system);
        if (!solve_fit(&system, terms, components, &patch[COEFFICIENTS]))
            patch[SCALE] = 0;
    }
}

static const mtn_reference *reference_of(const fem_domain *domain, int64_t slot, int64_t *nodes) {
    return mtn_shape_reference(mtn_mesh_element(domain->mesh, domain->dimension, slot, nodes));
}

static bool is_quadratic(int64_t slot, const void *domain) {
    return reference_of(domain, slot, NULL)->order > 1;
}

/* Numbers the corners in the order of their nodes, so that the owned ones come first. */
static void lay_out_corners(fitting *fit) {
    const fem_domain *domain = fit->field->domain;
    const mtn_layout *layout = mtn_mesh_nodes(domain->mesh);
    const int64_t slots = mtn_layout_slots(layout), cells = fem_slots(domain, domain->dimension);
    int32_t *places = fit->patches.places = mtn_alloc(domain->ctx, slots, sizeof *places);
    int64_t *ids = mtn_alloc(domain->ctx, slots, sizeof *ids);
    fit->nodes = mtn_alloc(domain->ctx, slots, sizeof *fit->nodes);
    if (!mtn_ok(domain->ctx))
        return;
    for (int64_t cell = 0; cell < cells; cell++) {
        int64_t nodes[MTN_MOST_ELEMENT_NODES] = {0};
        const mtn_reference *reference = reference_of(domain, cell, nodes);
        for (int c = 0; reference->order > 1 && c < reference->corners; c++)
            places[nodes[c]] = 1;
    }
    int32_t count = 0;
    for (int32_t node = 0; node < slots; node++) {
        if (!places[node])
            continue;
        ids[count] = mtn_layout_id(layout, node);
        fit->nodes[count] = node;
        places[node] = ++count;
        fit->owned += node < mtn_layout_owned(layout);
    }
    fit->patches.corners =
        mtn_layout_create(domain->ctx, fit->owned, ids, count - fit->owned, &ids[fit->owned]);
    mtn_free(domain->ctx, ids);
}

/* A hash of the nodes at some corners, in any order, by which two cells know a side as the same. */
static uint64_t side_key(unsigned corners, const int64_t *nodes) {
    uint64_t key = 0;
    for (; corners; corners &= corners - 1)
        key += XXH3_64bits(&nodes[__builtin_ctz(corners)], sizeof *nodes);
    return key;
}

/* Numbers the Gauss points, pairs the sides, and sets each corner's end to where its cells start.
 * Returns the length of all the corners' lists. */
static int64_t count_cells(const fitting *fit, int64_t cells) {
    for (int64_t cell = 0; cell < cells; cell++) {
        int64_t nodes[MTN_MOST_ELEMENT_NODES] = {0};
        const mtn_reference *reference = reference_of(fit->field->domain, cell, nodes);
        fit->starts[cell + 1] = fit->starts[cell];
        if (reference->order < 2)
            continue;
        fit->starts[cell + 1] += reference->rules[MTN_STRAIGHT_RULE].count;
        uint64_t keys[FEM_MOST_SIDES];
        for (int s = 0; s < reference->side_count; s++)
            keys[s] = side_key(reference->sides[s], nodes);
        for (int c = 0; c < reference->corners; c++) {
            const int32_t corner = fit->patches.places[nodes[c]] - 1;
            if (corner >= fit->owned)
                continue;
            fit->ends[corner]++;
            for (int s = 0; s < reference->side_count; s++)
                fit->unpaired[corner] ^= reference->sides[s] >> c & 1 ? keys[s] : 0;
        }
    }
    int64_t total = 0;
    for (int64_t corner = 0; corner < fit->owned; corner++) {
        total += fit->ends[corner];
        fit->ends[corner] = total - fit->ends[corner];
    }
    return total;
}

static void list_cells(const fitting *fit, fem_cell_list quadratic) {
    for (int64_t k = 0; k < quadratic.count; k++) {
        int64_t nodes[MTN_MOST_ELEMENT_NODES] = {0};
        const int64_t cell = quadratic.items[k].slot;
        const mtn_reference *reference = reference_of(fit->field->domain, cell, nodes);
        for (int c = 0; c < reference->corners; c++) {
            const int32_t corner = fit->patches.places[nodes[c]] - 1;
            if (corner < fit->owned)
                fit->cells[fit->ends[corner]++] = (int32_t)cell;
        }
    }
}

static void fit_all(fitting *fit, fem_cell_list quadratic) {
    const fem_domain *domain = fit->field->domain;
    mtn_context *ctx = domain->ctx;
    const int64_t cells = fem_slots(domain, domain->dimension);
    lay_out_corners(fit);
    mtn_field *rows = mtn_field_create(fit->patches.corners, "patch", MTN_DOUBLE,
                                       COEFFICIENTS + TERMS * fit->field->components);
    fit->patches.rows = mtn_field_edit(rows);
    fit->ends = mtn_alloc(ctx, fit->owned, sizeof *fit->ends);
    fit->unpaired = mtn_alloc(ctx, fit->owned, sizeof *fit->unpaired);
    fit->starts = mtn_alloc(ctx, cells + 1, sizeof *fit->starts);
    if (!mtn_ok(ctx))
        return;
    fit->cells = mtn_alloc(ctx, count_cells(fit, cells), sizeof *fit->cells);
    fit->positions = mtn_alloc(ctx, fit->starts[cells] * 3, sizeof(double));
    fit->values = mtn_alloc(ctx, fit->starts[cells] * fit->field->components, sizeof(double));
    if (!mtn_ok(ctx))
        return;
    list_cells(fit, quadratic);
    mtn_parallel_for(ctx, cells, 256, sample_range, fit);
    mtn_parallel_for(ctx, fit->owned, 64, fit_range, fit);
    mtn_field_update_ghosts(rows);
    void *scratch[] = {fit->nodes, fit->ends,      fit->unpaired, fit->starts,
                       fit->cells, fit->positions, fit->values};
    for (size_t i = 0; i < sizeof scratch / sizeof scratch[0]; i++)
        mtn_free(ctx, scratch[i]);
}

fem_patches fem_fit_patches(const fem_cell_field *field) {
    const fem_domain *domain = field->domain;
    fitting fit = {field, mtn_field_view(mtn_mesh_coordinates(domain->mesh)),
                   .patches = {.components = field->components}};
    if (!domain->quadratic)
        return fit.patches;
    const fem_cell_list quadratic = fem_cells_by_id(domain, is_quadratic, domain);
    fit_all(&fit, quadratic);
    mtn_free(domain->ctx, quadratic.items);
    return fit.patches;
}

void fem_patches_destroy(mtn_context *ctx, fem_patches *patches) {
    mtn_layout_destroy(patches->corners);
    mtn_free(ctx, patches->places);
    *patches = (fem_patches){0};
}
