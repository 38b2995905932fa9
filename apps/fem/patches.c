/* Fits the patches by least squares. The owner of a node holds all its cells, and takes them in
 * ascending id, so the bits are the same on any layout. */
#include "patches.h"

#include "stress.h"

enum { TERMS = FEM_PATCH_TERMS, PLANE_TERMS = 6 };

/* A patch is dropped if its points hardly determine a term, or if the fit leaves more than this
 * part of the stresses' variance, as at a singularity or in a thin, curved wall. */
static const double LEAST_PIVOT = 1e-8, MOST_UNEXPLAINED = 0.02;

typedef struct {
    const fem_model *model;
    const double *solution, *coordinates;
    int64_t *ends; /* node n has the cells from ends[n - 1] to ends[n] - 1 */
    int32_t *cells;
    fem_patch *patches;
} fitting;

/* Each row has the products of one term with all the terms, and then with the stresses. */
typedef struct {
    double rows[TERMS][TERMS + FEM_STRESSES];
    double squares;
} normal_equations;

static void find_terms(const double centre[3], const double point[3], double size,
                       double terms[TERMS]) {
    const double x = (point[0] - centre[0]) / size, y = (point[1] - centre[1]) / size,
                 z = (point[2] - centre[2]) / size;
    const double all[TERMS] = {1, x, y, x * x, x * y, y * y, z, x * z, y * z, z * z};
    for (int i = 0; i < TERMS; i++)
        terms[i] = all[i];
}

void fem_patch_add(const fem_patch *patch, const double centre[3], const double point[3],
                   double weight, double stress[FEM_STRESSES]) {
    double terms[TERMS];
    find_terms(centre, point, patch->size, terms);
    for (int i = 0; i < TERMS; i++)
        for (int s = 0; s < FEM_STRESSES; s++)
            stress[s] += weight * terms[i] * patch->coefficients[i][s];
}

/* The sides that meet at an inner node come in pairs, whose keys cancel. */
static bool is_inside_one_material(const fitting *fit, int64_t node, const int32_t *cells,
                                   int64_t count) {
    const fem_domain *domain = fit->model->domain;
    uint64_t unpaired = 0;
    for (int64_t k = 0; k < count; k++) {
        int64_t nodes[FEM_MOST_NODES] = {0};
        const fem_reference *reference =
            &domain->references[mtn_mesh_element(domain->mesh, domain->dimension, cells[k], nodes)];
        if (fit->model->materials[cells[k]] != fit->model->materials[cells[0]])
            return false;
        int corner = 0;
        while (corner < reference->nodes && nodes[corner] != node)
            corner++;
        for (int s = 0; s < reference->side_count; s++)
            if (reference->sides[s] >> corner & 1)
                unpaired ^= fem_side_key(reference->sides[s], nodes);
    }
    return count > 0 && unpaired == 0;
}

MTN_KERNEL static void add_cell(const fitting *fit, const fem_element *cell, const double centre[3],
                                double size, normal_equations *system) {
    const fem_rule *rule = &cell->reference->rules[FEM_STRAIGHT];
    for (const fem_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        const fem_frame frame = fem_frame_at(cell, sample);
        double point[3], row[TERMS + FEM_STRESSES];
        fem_position(cell, sample, point);
        find_terms(centre, point, size, row);
        fem_stress_at(fit->model, fit->solution, cell, sample, &frame, &row[TERMS]);
        for (int i = 0; i < TERMS; i++)
            for (int j = 0; j < TERMS + FEM_STRESSES; j++)
                system->rows[i][j] += row[i] * row[j];
        for (int s = TERMS; s < TERMS + FEM_STRESSES; s++)
            system->squares += row[s] * row[s];
    }
}

/* Gauss-Jordan elimination, in which each term takes its share from the sum of squares. The first
 * is the constant, and so leaves the variance. Says whether the fit is good. */
static bool solve_fit(normal_equations *system, int terms, fem_patch *patch) {
    double diagonal[TERMS], variance = 0;
    for (int k = 0; k < TERMS; k++)
        diagonal[k] = system->rows[k][k];
    for (int k = 0; k < terms; k++) {
        const double *row = system->rows[k];
        if (!(row[k] > LEAST_PIVOT * diagonal[k]))
            return false;
        for (int s = TERMS; s < TERMS + FEM_STRESSES; s++)
            system->squares -= row[s] * row[s] / row[k];
        variance = k == 0 ? system->squares : variance;
        for (int i = 0; i < terms; i++) {
            const double factor = system->rows[i][k] / row[k];
            for (int j = k; i != k && j < TERMS + FEM_STRESSES; j++)
                system->rows[i][j] -= factor * row[j];
        }
    }
    for (int k = 0; k < terms; k++)
        for (int s = 0; s < FEM_STRESSES; s++)
            patch->coefficients[k][s] = system->rows[k][TERMS + s] / system->rows[k][k];
    return system->squares < MOST_UNEXPLAINED * variance;
}

static void sort_by_id(const mtn_layout *layout, int64_t count, int32_t *cells) {
    for (int64_t k = 1; k < count; k++) {
        const int32_t cell = cells[k];
        const int64_t id = mtn_layout_id(layout, cell);
        int64_t at = k;
        for (; at > 0 && mtn_layout_id(layout, cells[at - 1]) > id; at--)
            cells[at] = cells[at - 1];
        cells[at] = cell;
    }
}

static void fit_range(int64_t first, int64_t end, int thread, void *user) {
    const fitting *fit = user;
    const fem_domain *domain = fit->model->domain;
    for (int64_t node = first; node < end; node++) {
        const int64_t start = node > 0 ? fit->ends[node - 1] : 0, count = fit->ends[node] - start;
        int32_t *cells = &fit->cells[start];
        if (!is_inside_one_material(fit, node, cells, count))
            continue;
        sort_by_id(mtn_mesh_elements(domain->mesh, domain->dimension), count, cells);
        normal_equations system = {0};
        double size = 0;
        for (int64_t k = 0; k < count; k++) {
            fem_room room;
            fem_element cell = fem_element_at(domain, domain->dimension, cells[k], &room);
            cell.thread = thread;
            size = k == 0 ? pow(fem_measure(&cell), 1.0 / domain->dimension) : size;
            add_cell(fit, &cell, &fit->coordinates[3 * node], size, &system);
        }
        if (solve_fit(&system, domain->dimension == 3 ? TERMS : PLANE_TERMS, &fit->patches[node]))
            fit->patches[node].size = size;
    }
}

/* Advances the end of each owned corner of each quadratic cell, and lists the cell if there is
 * room. */
static void list_cells(const fitting *fit, int64_t owned) {
    const fem_domain *domain = fit->model->domain;
    for (int64_t cell = 0, slots = fem_slots(domain, domain->dimension); cell < slots; cell++) {
        int64_t nodes[FEM_MOST_NODES] = {0};
        const fem_reference *reference =
            &domain->references[mtn_mesh_element(domain->mesh, domain->dimension, cell, nodes)];
        for (int c = 0; reference->order > 1 && c < reference->outline->corner_count; c++) {
            if (nodes[c] >= owned)
                continue;
            if (fit->cells)
                fit->cells[fit->ends[nodes[c]]] = (int32_t)cell;
            fit->ends[nodes[c]]++;
        }
    }
}

mtn_field *fem_fit_patches(const fem_model *model, const double *solution) {
    mtn_context *ctx = model->domain->ctx;
    mtn_layout *nodes = mtn_mesh_nodes(model->domain->mesh);
    const int64_t owned = mtn_layout_owned(nodes);
    fitting fit = {model, solution, mtn_field_data(mtn_mesh_coordinates(model->domain->mesh)),
                   .ends = mtn_alloc(ctx, owned, sizeof(int64_t))};
    if (!fit.ends)
        return NULL;
    list_cells(&fit, owned);
    int64_t total = 0;
    for (int64_t node = 0; node < owned; node++) {
        total += fit.ends[node];
        fit.ends[node] = total - fit.ends[node];
    }
    double none = total == 0;
    fem_least(ctx, 1, &none);
    mtn_field *patches =
        none ? NULL
             : mtn_field_create(nodes, "patch", MTN_DOUBLE, sizeof(fem_patch) / sizeof(double));
    fit.patches = mtn_field_data(patches);
    fit.cells = mtn_alloc(ctx, total, sizeof(int32_t));
    if (fit.patches && fit.cells) {
        list_cells(&fit, owned);
        mtn_parallel_for(ctx, owned, 256, fit_range, &fit);
        mtn_field_update_ghosts(patches);
    }
    mtn_free(ctx, fit.ends);
    mtn_free(ctx, fit.cells);
    return patches;
}
