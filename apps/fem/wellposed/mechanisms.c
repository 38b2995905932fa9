/* Grounds the parts that are fully held, one after another, and finds the rank of what is left. */
#include "mechanisms.h"

#include "vectors.h"

#include <stdlib.h>
#include <string.h>

/* A lever shorter than this part of the mesh's size holds nothing. */
static const double LEAST_LEVER = 1e-7;

/* A larger cluster of loose parts is tested as one body, and its inner motions are left to the
 * solver. */
enum { MOST_LINKED_PARTS = 64 };

typedef struct {
    int64_t label;
    fem_span held;
    int column; /* of its motion among those of its cluster */
} part;

typedef struct {
    mtn_context *ctx;
    int64_t part_count, joint_count;
    part *parts;
    fem_restraint *joints; /* between positions in `parts` */
    int32_t *clusters;     /* by part: the least of the loose parts that it is joined to */
} linkage;

/* Twice, as once leaves rounding errors that later rows would build on. Returns the length left. */
static double project_out(int size, int rank, const double *rows, double *vector) {
    for (int pass = 0; pass < 2; pass++)
        for (const double *row = rows; row < rows + (ptrdiff_t)rank * size; row += size) {
            double along = 0;
            for (int i = 0; i < size; i++)
                along += row[i] * vector[i];
            for (int i = 0; i < size; i++)
                vector[i] -= along * row[i];
        }
    double square = 0;
    for (int i = 0; i < size; i++)
        square += vector[i] * vector[i];
    return sqrt(square);
}

/* The new row is in place after the `rank` others. Says whether it stays. */
static bool orthonormalise(int size, int rank, double *rows) {
    double *row = rows + (ptrdiff_t)rank * size;
    const double length = project_out(size, rank, rows, row);
    for (int i = 0; length > LEAST_LEVER && i < size; i++)
        row[i] /= length;
    return length > LEAST_LEVER;
}

bool fem_span_add(fem_span *span, const double row[FEM_MOTIONS]) {
    if (span->rank == FEM_MOTIONS)
        return false;
    memcpy(&span->rows[(ptrdiff_t)span->rank * FEM_MOTIONS], row, FEM_MOTIONS * sizeof *row);
    const bool added = orthonormalise(FEM_MOTIONS, span->rank, span->rows);
    span->rank += added;
    return added;
}

static bool is_grounded(const part *which) {
    return which->held.rank == FEM_MOTIONS;
}

static part new_part(int64_t label, int dimension) {
    static const double out_of_plane[][FEM_MOTIONS] = {{0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 0, 1}};
    part made = {.label = label};
    for (int i = 0; dimension == 2 && i < 3; i++)
        fem_span_add(&made.held, out_of_plane[i]);
    return made;
}

/* Quadratic forms of a part's motion: the sum of the squares that some supports resist, and how
 * much of that is left once the errors in their directions are allowed for. */
typedef struct {
    double all[FEM_MOTIONS][FEM_MOTIONS], sure[FEM_MOTIONS][FEM_MOTIONS];
} resistance;

/* Only the motions that the part still has count. */
static void add_square(const fem_span *held, const double *row, double weight,
                       double form[FEM_MOTIONS][FEM_MOTIONS]) {
    double left[FEM_MOTIONS];
    project_out(FEM_MOTIONS, held->rank, held->rows, memcpy(left, row, sizeof left));
    for (int i = 0; i < FEM_MOTIONS; i++)
        for (int j = 0; j < FEM_MOTIONS; j++)
            form[i][j] += weight * left[i] * left[j];
}

static void eliminate(double form[FEM_MOTIONS][FEM_MOTIONS], int pivot) {
    double row[FEM_MOTIONS];
    memcpy(row, form[pivot], sizeof row);
    for (int i = 0; i < FEM_MOTIONS; i++)
        for (int j = 0; j < FEM_MOTIONS; j++)
            form[i][j] -= row[i] * row[j] / row[pivot];
}

/* The normals of a meshed bore are not quite radial, so one by one they would seem to stop it from
 * turning. Together they hold only the motions that they resist by more than their errors could. */
static void hold_roughly(fem_span *held, const fem_restraint *first, const fem_restraint *end) {
    resistance sum = {0};
    for (const fem_restraint *next = first; next < end; next++) {
        if (next->doubt == 0)
            continue;
        add_square(held, next->row, 1, sum.all);
        add_square(held, next->row, 1, sum.sure);
        for (int axis = 0; axis < 3; axis++) {
            double motion[FEM_MOTIONS] = {0};
            motion[axis] = 1;
            fem_cross(next->point, motion, &motion[FEM_TURN]);
            add_square(held, motion, -next->doubt * next->doubt, sum.sure);
        }
    }
    for (int round = 0; round < FEM_MOTIONS; round++) {
        int pivot = 0;
        for (int i = 1; i < FEM_MOTIONS; i++)
            pivot = sum.sure[i][i] > sum.sure[pivot][pivot] ? i : pivot;
        if (!(sum.sure[pivot][pivot] > LEAST_LEVER * LEAST_LEVER * (double)(end - first)))
            return;
        double row[FEM_MOTIONS];
        for (int i = 0; i < FEM_MOTIONS; i++)
            row[i] = sum.all[pivot][i] / sum.all[pivot][pivot];
        fem_span_add(held, row);
        eliminate(sum.all, pivot);
        eliminate(sum.sure, pivot);
    }
}

static part ground_part(int dimension, const fem_restraint *first, const fem_restraint *end) {
    part made = new_part(first->part, dimension);
    for (const fem_restraint *next = first; next < end; next++)
        if (next->other < 0 && next->doubt == 0)
            fem_span_add(&made.held, next->row);
    hold_roughly(&made.held, first, end);
    return made;
}

static linkage link_parts(mtn_context *ctx, int dimension, int64_t count,
                          fem_restraint *restraints) {
    qsort(restraints, (size_t)count, sizeof *restraints, fem_by_label);
    int64_t part_count = 0;
    for (int64_t i = 0; i < count; i++)
        part_count += i == 0 || restraints[i].part != restraints[i - 1].part;
    linkage all = {ctx, 0, 0, mtn_alloc(ctx, part_count, sizeof(part)), restraints, NULL};
    for (int64_t first = 0, end = 0; all.parts && first < count; all.part_count++) {
        while (end < count && restraints[end].part == restraints[first].part)
            end++;
        all.parts[all.part_count] = ground_part(dimension, restraints + first, restraints + end);
        for (; first < end; first++) {
            restraints[first].part = all.part_count;
            if (restraints[first].other >= 0)
                all.joints[all.joint_count++] = restraints[first];
        }
    }
    for (fem_restraint *joint = all.joints; joint < all.joints + all.joint_count; joint++)
        joint->other = (part *)bsearch(&joint->other, all.parts, (size_t)all.part_count,
                                       sizeof(part), fem_by_label) -
                       all.parts;
    return all;
}

/* A joint to a grounded part is as good as a support. */
static void spread_ground(const linkage *all) {
    for (bool changed = true; changed;) {
        changed = false;
        for (const fem_restraint *joint = all->joints; joint < all->joints + all->joint_count;
             joint++) {
            part *a = &all->parts[joint->part], *b = &all->parts[joint->other];
            if (is_grounded(a) != is_grounded(b))
                changed |= fem_span_add(is_grounded(a) ? &b->held : &a->held, joint->row);
        }
    }
}

static void find_clusters(linkage *all) {
    int32_t *ends = mtn_alloc(all->ctx, 2 * all->joint_count, sizeof *ends), *end = ends;
    all->clusters = mtn_alloc(all->ctx, all->part_count, sizeof *all->clusters);
    if (!ends || !all->clusters)
        return;
    for (const fem_restraint *joint = all->joints; joint < all->joints + all->joint_count; joint++)
        if (!is_grounded(&all->parts[joint->part]) && !is_grounded(&all->parts[joint->other])) {
            *end++ = (int32_t)joint->part;
            *end++ = (int32_t)joint->other;
        }
    mtn_connected_components((int32_t)all->part_count, (end - ends) / 2, ends, all->clusters);
    mtn_free(all->ctx, ends);
}

/* All the restraints on one cluster, over the motions of all its parts. */
typedef struct {
    int size, rank;
    double *rows; /* with room for one more */
} restraint_basis;

static double *blank_row(const restraint_basis *basis) {
    return memset(&basis->rows[(ptrdiff_t)basis->rank * basis->size], 0,
                  (size_t)basis->size * sizeof(double));
}

static void restrain(restraint_basis *basis, const double *row, const part *a, const part *b) {
    double *wide = blank_row(basis);
    for (int i = 0; i < FEM_MOTIONS; i++) {
        wide[a->column + i] += row[i];
        if (b)
            wide[b->column + i] -= row[i];
    }
    basis->rank +=
        basis->rank < basis->size && orthonormalise(basis->size, basis->rank, basis->rows);
}

static restraint_basis restrain_cluster(const linkage *all, int64_t cluster) {
    int64_t members = 0;
    for (int64_t p = cluster; p < all->part_count; p++)
        members += all->clusters[p] == cluster;
    const bool apart = members <= MOST_LINKED_PARTS;
    restraint_basis basis = {.size = FEM_MOTIONS * (apart ? (int)members : 1)};
    basis.rows = mtn_alloc(all->ctx, (int64_t)(basis.size + 1) * basis.size, sizeof(double));
    int column = 0;
    for (part *next = &all->parts[cluster]; basis.rows && next < all->parts + all->part_count;
         next++)
        if (all->clusters[next - all->parts] == cluster) {
            next->column = column;
            column += apart ? FEM_MOTIONS : 0;
            for (ptrdiff_t r = 0; r < next->held.rank; r++)
                restrain(&basis, &next->held.rows[r * FEM_MOTIONS], next, NULL);
        }
    for (const fem_restraint *joint = all->joints;
         basis.rows && joint < all->joints + all->joint_count; joint++)
        if (all->clusters[joint->part] == cluster && all->clusters[joint->other] == cluster)
            restrain(&basis, joint->row, &all->parts[joint->part], &all->parts[joint->other]);
    return basis;
}

/* The free motion nearest to a unit one is what the restraints leave of it. */
static void describe_freedom(const linkage *all, int64_t cluster, const restraint_basis *basis,
                             fem_freedom *found) {
    for (int axis = 0; axis < 3; axis++) {
        double *shift = blank_row(basis);
        for (int column = axis; column < basis->size; column += FEM_MOTIONS)
            shift[column] = sqrt((double)FEM_MOTIONS / basis->size);
        found->shifts[axis] = project_out(basis->size, basis->rank, basis->rows, shift) > 1 - 1e-12;
    }
    double *motion = NULL;
    int unit = 0;
    for (;; unit++) {
        motion = blank_row(basis);
        motion[unit] = 1;
        if (project_out(basis->size, basis->rank, basis->rows, motion) > 1e-2)
            break;
    }
    int64_t mover = cluster;
    while (all->clusters[mover] != cluster || all->parts[mover].column + FEM_MOTIONS <= unit)
        mover++;
    found->part = all->parts[mover].label;
    memcpy(found->motion, &motion[all->parts[mover].column], sizeof found->motion);
    for (int64_t j = 0; j < all->joint_count; j++)
        found->hinged |= all->joints[j].part == mover || all->joints[j].other == mover;
}

fem_freedom fem_find_freedom(mtn_context *ctx, int dimension, int64_t count,
                             fem_restraint *restraints) {
    linkage all = link_parts(ctx, dimension, count, restraints);
    fem_freedom found = {.part = -1, .part_count = all.part_count};
    spread_ground(&all);
    find_clusters(&all);
    for (int64_t p = 0; p < all.part_count && found.part < 0 && mtn_ok(ctx); p++) {
        if (is_grounded(&all.parts[p]) || all.clusters[p] != p)
            continue;
        const restraint_basis basis = restrain_cluster(&all, p);
        if (basis.rows && basis.rank < basis.size)
            describe_freedom(&all, p, &basis, &found);
        mtn_free(ctx, basis.rows);
    }
    mtn_free(ctx, all.clusters);
    mtn_free(ctx, all.parts);
    return found;
}
