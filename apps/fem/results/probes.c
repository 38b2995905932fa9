/* Gives each probe to the nearest cell, and among equals to the one of least id. */
#include "probes.h"

#include "text.h"

#include <stdlib.h>

/* As fractions of a cell's size. The reach takes in rounded coordinates, and the gap between a
 * curved boundary and its quadratic elements. A cell bulges less than BULGE past its nodes' box. */
static const double ROUNDING = 1e-12, REACH = 1e-3, BULGE = 1;

/* Only the rank that owns the chosen cell has a finite distance. */
struct fem_spot {
    double distance;
    int64_t id, slot;
    double at[3];
};

/* A probe's place along one axis. In that order, a cell need only look at a few of the probes. */
typedef struct {
    double along;
    int probe;
} station;

typedef struct {
    const fem_case *study;
    const fem_domain *domain;
    int axis;
    station *stations;
    const mtn_layout *cells;
    fem_spot *spots; /* the best so far, by thread and then by probe */
} search;

static int by_place(const void *a, const void *b) {
    const double left = ((const station *)a)->along, right = ((const station *)b)->along;
    return (left > right) - (left < right);
}

/* Sorts the probes along the axis on which they spread most. */
static void sort_probes(search *best) {
    const fem_case *study = best->study;
    double widest = 0;
    for (int p = 0; p < study->probe_count; p++)
        for (int i = 0; i < 3; i++) {
            const double gap = fabs(study->probes[p].position[i] - study->probes[0].position[i]);
            if (gap > widest) {
                widest = gap;
                best->axis = i;
            }
        }
    for (int p = 0; p < study->probe_count; p++)
        best->stations[p] = (station){study->probes[p].position[best->axis], p};
    qsort(best->stations, (size_t)study->probe_count, sizeof(station), by_place);
}

static int first_station_from(const search *best, double along) {
    int first = 0;
    for (int end = best->study->probe_count; first < end;) {
        const int middle = (first + end) / 2;
        if (best->stations[middle].along < along)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void keep_better(fem_spot *best, const fem_spot *other) {
    if (other->distance < best->distance ||
        (other->distance == best->distance && other->id < best->id))
        *best = *other;
}

/* Returns the longest side of the box round a cell's nodes. */
static double bound(const mtn_element *cell, double lower[3], double upper[3]) {
    double size = 0;
    for (int i = 0; i < 3; i++) {
        double low = cell->coordinates[i], high = low;
        for (int n = 1; n < cell->reference->nodes; n++) {
            const double x = cell->coordinates[3 * n + i];
            low = x < low ? x : low;
            high = x > high ? x : high;
        }
        lower[i] = low;
        upper[i] = high;
        size = high - low > size ? high - low : size;
    }
    return size;
}

static void try_cell(const search *best, const mtn_element *cell) {
    const int count = best->study->probe_count;
    double lower[3], upper[3];
    const double size = bound(cell, lower, upper);
    const double margin = size * (cell->reference->order > 1 ? BULGE : REACH);
    for (int s = first_station_from(best, lower[best->axis] - margin);
         s < count && best->stations[s].along <= upper[best->axis] + margin; s++) {
        const int p = best->stations[s].probe;
        const double *x = best->study->probes[p].position;
        bool near = true;
        for (int i = 0; i < 3 && near; i++)
            near = x[i] >= lower[i] - margin && x[i] <= upper[i] + margin;
        if (!near)
            continue;
        mtn_sample sample;
        const double distance = mtn_element_locate(cell, x, &sample);
        const fem_spot spot = {distance <= ROUNDING * size ? 0 : distance,
                               mtn_layout_id(best->cells, cell->slot),
                               cell->slot,
                               {sample.at[0], sample.at[1], sample.at[2]}};
        if (distance <= REACH * size)
            keep_better(&best->spots[(int64_t)cell->thread * count + p], &spot);
    }
}

static void try_cells(const mtn_element_batch *batch, void *user) {
    const search *best = user;
    for (int64_t e = 0; e < batch->count; e++) {
        const mtn_element cell = mtn_batch_element(batch, e);
        try_cell(best, &cell);
    }
}

/* Names the nearest node, which shows a slip of units, or a flat side that cuts a curve. */
static void refuse_probe(const fem_domain *domain, const fem_probe *probe) {
    const mtn_layout *nodes = mtn_mesh_nodes(domain->mesh);
    const double *x = mtn_field_view(mtn_mesh_coordinates(domain->mesh)), *at = probe->position;
    double least[] = {INFINITY, INFINITY, INFINITY, INFINITY}; /* distance, x, y, z */
    for (int key = 0; key < 4; key++) {
        for (int64_t node = 0, owned = mtn_layout_owned(nodes); x && node < owned; node++) {
            const double *y = &x[3 * node];
            const double keys[] = {hypot(hypot(y[0] - at[0], y[1] - at[1]), y[2] - at[2]), y[0],
                                   y[1], y[2]};
            bool tied = true;
            for (int earlier = 0; earlier < key; earlier++)
                tied &= keys[earlier] == least[earlier];
            if (tied)
                least[key] = fmin(least[key], keys[key]);
        }
        fem_least(domain->ctx, 1, &least[key]);
    }
    mtn_yaml_refuse(domain->ctx, probe->node,
                    "probe \"%s\" at (%g, %g, %g) is outside the mesh, whose nearest node is at "
                    "(%.10g, %.10g, %.10g); move it inside",
                    probe->node->key, at[0], at[1], at[2], least[1], least[2], least[3]);
}

static void choose_among_ranks(const fem_model *model, fem_spot *spots) {
    mtn_context *ctx = model->domain->ctx;
    const int count = model->study->probe_count;
    double *least = mtn_alloc(ctx, count, sizeof *least);
    if (!least)
        return;
    for (int p = 0; p < count; p++)
        least[p] = spots[p].distance;
    fem_least(ctx, count, least);
    for (int p = 0; p < count; p++) {
        if (isinf(least[p]) && mtn_ok(ctx))
            refuse_probe(model->domain, &model->study->probes[p]);
        least[p] = spots[p].distance == least[p] ? (double)spots[p].id : INFINITY;
    }
    fem_least(ctx, count, least);
    for (int p = 0; p < count; p++)
        if ((double)spots[p].id != least[p])
            spots[p].distance = INFINITY;
    mtn_free(ctx, least);
}

const fem_spot *fem_place_probes(const fem_model *model) {
    const fem_domain *domain = model->domain;
    const int count = model->study->probe_count;
    for (int p = 0; p < count; p++) {
        const mtn_yaml *node = model->study->probes[p].node;
        if (node->count < domain->dimension)
            mtn_yaml_refuse(domain->ctx, node, "probe \"%s\" needs %d coordinates in a %d-D mesh",
                            node->key, domain->dimension, domain->dimension);
    }
    const int64_t all = (int64_t)count * mtn_threads(domain->ctx);
    search best = {model->study,
                   domain,
                   0,
                   mtn_alloc(domain->ctx, count, sizeof(station)),
                   mtn_mesh_elements(domain->mesh, domain->dimension),
                   mtn_alloc(domain->ctx, all, sizeof(fem_spot))};
    if (!best.spots || !best.stations || count == 0)
        return best.spots;
    for (int64_t i = 0; i < all; i++)
        best.spots[i] = (fem_spot){.distance = INFINITY, .id = -1};
    sort_probes(&best);
    fem_for_elements(domain, domain->dimension, try_cells, &best, (fem_uses){0});
    mtn_free(domain->ctx, best.stations);
    for (int64_t i = count; i < all; i++)
        keep_better(&best.spots[i % count], &best.spots[i]);
    choose_among_ranks(model, best.spots);
    return best.spots;
}

typedef struct {
    double primary[3], stress[FEM_STRESSES], material;
} reading;
enum { READING_VALUES = sizeof(reading) / sizeof(double) };

static void read_spot(const fem_model *model, const fem_spot *spot, const fem_results *results,
                      reading *found) {
    const fem_domain *domain = model->domain;
    const bool stressed = results->count > FEM_STRESS;
    const double *primary = mtn_field_view(results->fields[FEM_PRIMARY]);
    mtn_element_room room;
    const mtn_element cell =
        mtn_mesh_element_at(domain->mesh, domain->dimension, spot->slot, &room);
    mtn_sample sample = {.at = {spot->at[0], spot->at[1], spot->at[2]}};
    mtn_reference_sample(cell.reference, &sample);
    if (!mtn_ok(domain->ctx))
        return;
    mtn_element_interpolate(&cell, &sample, primary, stressed ? 3 : 1, found->primary);
    found->material = model->materials[spot->slot];
    if (!stressed)
        return;
    double stresses[MTN_MOST_ELEMENT_NODES * FEM_STRESSES];
    fem_recovered_in(results->flux, &cell, stresses);
    for (int n = 0; n < cell.reference->nodes; n++)
        for (int i = 0; i < FEM_STRESSES; i++)
            found->stress[i] += sample.value[n] * stresses[n * FEM_STRESSES + i];
}

static json_t *describe(const fem_case *study, const reading *found) {
    const fem_physics *physics = study->physics;
    const char *material = study->materials.items[(int)found->material - 1].node->key;
    if (!physics->stress)
        return json_pack("{so ss}", physics->unknown, fem_json_values(1, found->primary),
                         "material", material);
    return json_pack("{so so so ss}", physics->unknown, fem_json_values(3, found->primary),
                     "stress", fem_json_values(FEM_STRESSES, found->stress), "von_mises",
                     fem_json_values(1, &(double){fem_von_mises(found->stress)}), "material",
                     material);
}

void fem_report_probes(const fem_model *model, const fem_spot *spots, const fem_results *results) {
    mtn_context *ctx = model->domain->ctx;
    const fem_case *study = model->study;
    reading *readings = mtn_alloc(ctx, study->probe_count, sizeof *readings);
    reading *mine = mtn_alloc(ctx, study->probe_count, sizeof *mine);
    if (!readings || !mine)
        return;
    mtn_field_update_ghosts(results->fields[FEM_PRIMARY]);
    for (int p = 0; p < study->probe_count; p++)
        if (isfinite(spots[p].distance))
            read_spot(model, &spots[p], results, &mine[p]);
    /* All ranks but one add zeros, so the sum is exact. */
    mtn_team_allreduce(ctx, mine, readings, (int64_t)study->probe_count * READING_VALUES,
                       MTN_DOUBLE, MTN_SUM);
    json_t *probes = json_object();
    for (int p = 0; p < study->probe_count && mtn_ok(ctx); p++)
        json_object_set_new(probes, study->probes[p].node->key, describe(study, &readings[p]));
    fem_report(ctx, "probes", probes);
    if (mtn_ok(ctx)) {
        mtn_free(ctx, mine);
        mtn_free(ctx, readings);
    }
}
