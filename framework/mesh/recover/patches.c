/* Superconvergent patch recovery (Zienkiewicz and Zhu, 1992): round a corner inside quadratic cells
 * of one region, a quadratic in space is fitted by least squares to values at their Gauss points.
 * A node's owner holds all its cells, and takes them in ascending id, so the bits are the same on
 * any layout. */
#include "recover.h"

#include <math.h>
#include <muntin/lanes.h>
#include <muntin/lu.h>
#include <string.h>

/* A row holds the terms and then the components, in whole vectors. */
enum { TERMS = 10, LANES = 4, ROW = 20, POINTS_AT_ONCE = 32 };
_Static_assert(TERMS + MTN_MOST_RECOVERED <= ROW, "a row is too short");

/* A patch has the inverse of its unit of distance, or 0 if it was dropped; the axis that it takes
 * for x; and the coefficients, by component and then by term. */
enum { SCALE, AXIS, COEFFICIENTS };

/* A patch is dropped if its points hardly determine a term, or if the fit leaves more than this
 * part of the values' variance, as at a singularity or in a thin, curved wall. */
static const double LEAST_PIVOT = 1e-8, MOST_UNEXPLAINED = 0.02;

/* Corners and cells are numbered by their slots. */
typedef struct {
    const mtn_quantity *of;
    mtn_patches patches;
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

static double *row_of(const mtn_patches *patches, int64_t corner) {
    return &patches->rows[corner * (COEFFICIENTS + TERMS * patches->components)];
}

const double *mtn_patch_at(const mtn_patches *patches, int64_t node) {
    const double *patch = patches->places[node] ? row_of(patches, patches->places[node] - 1) : NULL;
    return patch && patch[SCALE] > 0 ? patch : NULL;
}

/* A line takes the first 3 terms, and a surface the first 6. */
MTN_INLINED void find_terms(const double *patch, const double centre[3], const double point[3],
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

void mtn_patch_add(const double *patch, int components, const double centre[3],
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
    const mtn_quantity *of = fit->of;
    for (int64_t k = first; k < end; k++) {
        mtn_element_room room;
        mtn_element cell = mtn_mesh_element_at(of->mesh, of->mesh->dimension, k, &room);
        if (cell.reference->order < 2)
            continue;
        cell.thread = thread;
        const mtn_rule *rule = &cell.reference->rules[MTN_STRAIGHT_RULE];
        for (int q = 0; q < rule->count; q++)
            mtn_element_position(&cell, &rule->samples[q],
                                 &fit->positions[3 * (fit->starts[k] + q)]);
        of->sampler(&cell, rule, &fit->values[fit->starts[k] * of->components], of->user);
    }
}

/* A line or a surface may lie anywhere in space, so it takes the axes that are most along it. */
static void choose_axes(const mtn_mesh *mesh, int64_t slot, double *patch) {
    mtn_element_room room;
    const mtn_element cell = mtn_mesh_element_at(mesh, mesh->dimension, slot, &room);
    const mtn_frame frame =
        mtn_element_frame(&cell, cell.reference->rules[MTN_CENTRE_RULE].samples);
    int most = 0;
    for (int i = 1; i < 3; i++)
        most = fabs(frame.orientation[i]) > fabs(frame.orientation[most]) ? i : most;
    patch[SCALE] = pow(frame.measure, -1.0 / mesh->dimension);
    patch[AXIS] = (most + (mesh->dimension == 2)) % 3;
}

MTN_INLINED void add_vectors(int vectors, int count, double rows[restrict][ROW],
                             normal_equations *restrict system) {
    typedef double lanes
        __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));
    for (int i = 0; i < TERMS; i++) {
        lanes *total = (lanes *)system->rows[i];
        lanes sums[ROW / LANES] = {total[0], total[1], total[2], total[3], total[4]};
        for (int k = 0; k < count; k++)
            for (int j = 0; j < vectors; j++)
                sums[j] += rows[k][i] * ((lanes *)rows[k])[j];
        for (int j = 0; j < vectors; j++)
            total[j] = sums[j];
    }
}

MTN_KERNEL static void add_rows(int components, int count, double rows[restrict][ROW],
                                normal_equations *restrict system) {
    if (TERMS + components <= ROW - LANES)
        add_vectors(ROW / LANES - 1, count, rows, system);
    else
        add_vectors(ROW / LANES, count, rows, system);
}

static void add_cells(const fitting *fit, const int32_t *cells, int64_t count,
                      const double centre[3], const double *patch, normal_equations *system) {
    const int components = fit->of->components;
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
                add_rows(components, waiting, rows, system);
                waiting = 0;
            }
        }
    add_rows(components, waiting, rows, system);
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

static int32_t region_at(const mtn_quantity *of, int64_t cell, int64_t node) {
    int n = 0;
    while (of->stride > 1 && mtn_cell_nodes(of, cell)[n] != node)
        n++;
    return mtn_region_at(of, cell, n);
}

static bool in_one_region(const fitting *fit, int64_t node, const int32_t *cells, int64_t count) {
    for (int64_t k = 1; fit->of->regions && k < count; k++)
        if (region_at(fit->of, cells[k], node) != region_at(fit->of, cells[0], node))
            return false;
    return count > 0;
}

static void fit_range(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const fitting *fit = user;
    const mtn_mesh *mesh = fit->of->mesh;
    const int components = fit->of->components;
    const int terms = (mesh->dimension + 1) * (mesh->dimension + 2) / 2;
    for (int64_t c = first; c < end; c++) {
        const int64_t start = c > 0 ? fit->ends[c - 1] : 0, count = fit->ends[c] - start;
        const int32_t *cells = &fit->cells[start];
        if (fit->unpaired[c] != 0 || !in_one_region(fit, fit->nodes[c], cells, count))
            continue;
        double *patch = row_of(&fit->patches, c);
        choose_axes(mesh, cells[0], patch);
        normal_equations system = {0};
        add_cells(fit, cells, count,
                  (const double *)mesh->coordinates->data + 3 * (int64_t)fit->nodes[c], patch,
                  &system);
        if (!solve_fit(&system, terms, components, &patch[COEFFICIENTS]))
            patch[SCALE] = 0;
    }
}

static bool is_quadratic(int64_t cell, const void *user) {
    const mtn_shape_facts *shape = &mtn_shapes[((const mtn_quantity *)user)->cells->shapes[cell]];
    return shape->nodes > shape->corners;
}

static int corner_count(const mtn_quantity *of, int64_t cell) {
    return mtn_shapes[of->cells->shapes[cell]].corners;
}

/* Numbers the corners in the order of their nodes, so that the owned ones come first. */
static void lay_out_corners(fitting *fit, int64_t cells, const mtn_keyed *quadratic) {
    const mtn_layout *layout = fit->of->mesh->nodes;
    int32_t *places = fit->patches.places = mtn_alloc(layout->ctx, layout->slots, sizeof *places);
    MTN_SCRATCH int64_t *ids = mtn_alloc(layout->ctx, layout->slots, sizeof *ids);
    if (!mtn_ok(layout->ctx))
        return;
    for (int64_t k = 0; k < cells; k++)
        for (int c = 0; c < corner_count(fit->of, quadratic[k].value); c++)
            places[mtn_cell_nodes(fit->of, quadratic[k].value)[c]] = 1;
    int32_t count = 0;
    for (int32_t node = 0; node < layout->slots; node++) {
        if (!places[node])
            continue;
        ids[count] = layout->ids[node];
        fit->nodes[count] = node;
        places[node] = ++count;
        fit->owned += node < layout->owned;
    }
    fit->patches.corners =
        mtn_layout_of_distinct(layout->ctx, fit->owned, ids, count - fit->owned, &ids[fit->owned]);
}

/* Numbers the Gauss points, pairs the sides, and sets each corner's end to where its cells start.
 * Returns the length of all the corners' lists. */
static int64_t count_cells(const fitting *fit, int64_t cells) {
    for (int64_t cell = 0; cell < cells; cell++) {
        const mtn_reference *reference = mtn_shape_reference(fit->of->cells->shapes[cell]);
        const int32_t *nodes = mtn_cell_nodes(fit->of, cell);
        fit->starts[cell + 1] = fit->starts[cell];
        if (reference->order < 2)
            continue;
        fit->starts[cell + 1] += reference->rules[MTN_STRAIGHT_RULE].count;
        uint64_t keys[sizeof reference->sides / sizeof *reference->sides] = {0};
        for (int s = 0; s < reference->side_count; s++)
            for (unsigned on = reference->sides[s]; on; on &= on - 1)
                keys[s] += mtn_hash_word(~(uint64_t)nodes[__builtin_ctz(on)]);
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

static void list_cells(const fitting *fit, int64_t cells, const mtn_keyed *quadratic) {
    for (int64_t k = 0; k < cells; k++) {
        const int64_t cell = quadratic[k].value;
        for (int c = 0; c < corner_count(fit->of, cell); c++) {
            const int32_t corner = fit->patches.places[mtn_cell_nodes(fit->of, cell)[c]] - 1;
            if (corner < fit->owned)
                fit->cells[fit->ends[corner]++] = (int32_t)cell;
        }
    }
}

mtn_patches mtn_fit_patches(const mtn_quantity *of) {
    mtn_context *ctx = of->mesh->ctx;
    fitting fit = {.of = of, .patches = {.components = of->components}};
    if (of->cells->node_room == of->mesh->dimension + 1)
        return fit.patches;
    int64_t count;
    MTN_SCRATCH mtn_keyed *quadratic = mtn_cells_by_id(of, is_quadratic, of, &count);
    if (mtn_all_max(ctx, count) == 0)
        return fit.patches;
    const int64_t slots = of->cells->layout->slots;
    MTN_SCRATCH int32_t *nodes = fit.nodes = mtn_alloc(ctx, of->mesh->nodes->slots, sizeof *nodes);
    lay_out_corners(&fit, count, quadratic);
    mtn_field *rows = mtn_field_delist(mtn_field_create(fit.patches.corners, "patch", MTN_DOUBLE,
                                                        COEFFICIENTS + TERMS * of->components));
    MTN_SCRATCH int64_t *ends = fit.ends = mtn_alloc(ctx, fit.owned, sizeof *ends);
    MTN_SCRATCH uint64_t *unpaired = fit.unpaired = mtn_alloc(ctx, fit.owned, sizeof *unpaired);
    MTN_SCRATCH int64_t *starts = fit.starts = mtn_alloc(ctx, slots + 1, sizeof *starts);
    if (!mtn_ok(ctx))
        return fit.patches;
    fit.patches.rows = rows->data;
    MTN_SCRATCH int32_t *cells = fit.cells =
        mtn_alloc(ctx, count_cells(&fit, slots), sizeof *cells);
    MTN_SCRATCH double *positions = fit.positions =
        mtn_alloc(ctx, starts[slots] * 3, sizeof(double));
    MTN_SCRATCH double *values = fit.values =
        mtn_alloc(ctx, starts[slots] * of->components, sizeof(double));
    if (!mtn_ok(ctx))
        return fit.patches;
    list_cells(&fit, count, quadratic);
    mtn_parallel_for(ctx, slots, 256, sample_range, &fit);
    mtn_parallel_for(ctx, fit.owned, 64, fit_range, &fit);
    mtn_field_update_ghosts(rows);
    return fit.patches;
}
