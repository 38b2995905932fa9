/* Writes fields on blocks of several levels as VTK's overlapping AMR, which also wants the blocks
 * that finer ones cover. Those are made on the way from the finest level to the coarsest. */
#include "write.h"

#include "sort_and_map.h"
#include <stdio.h>
#include <string.h>

/* This rank's share of a level: its own leaves, and then the covered blocks that it has made. */
typedef struct {
    const mtn_field *field;
    int level, dimension;
    const int64_t *size; /* of a block, in cells */
    int64_t along[3];    /* blocks that would fill the level */
    size_t block_size;   /* in bytes */
    int64_t leaves, count;
    int64_t *places; /* in that lattice of blocks, with x fastest */
    char *values;
} level_share;

/* A block's means, on their way to the block that it covers a part of. */
typedef struct {
    int64_t parent, corner; /* the parent's place, and the cell there of the first mean */
    char means[];
} child_means;

static level_share empty_level(const mtn_field *field, const mtn_image_form *image, int level) {
    level_share share = {field, level, image->dimension, field->layout->brick.size,
                         .block_size = field->entry_size};
    for (int axis = 0; axis < 3; axis++) {
        share.along[axis] =
            axis < image->dimension ? (image->cells[axis] << level) / share.size[axis] : 1;
        share.block_size *= (size_t)share.size[axis];
    }
    return share;
}

static int64_t flat(const int64_t at[3], const int64_t size[3]) {
    return at[0] + size[0] * (at[1] + size[1] * at[2]);
}

static void unflatten(int64_t place, const int64_t size[3], int64_t at[3]) {
    for (int axis = 0; axis < 3; place /= size[axis++])
        at[axis] = place % size[axis];
}

/* The cell of a block at which a cell of the next coarser level begins. */
static int64_t first_child(const level_share *share, int64_t coarse) {
    int64_t halves[3], at[3];
    for (int axis = 0; axis < 3; axis++)
        halves[axis] = (share->size[axis] + 1) / 2;
    unflatten(coarse, halves, at);
    return 2 * flat(at, share->size);
}

static int64_t means_per_block(const level_share *share) {
    return share->size[0] * share->size[1] * share->size[2] >> share->dimension;
}

static size_t child_size(const level_share *share) {
    return sizeof(child_means) + ((share->block_size >> share->dimension) + 7) / 8 * 8;
}

/* In pairs, which keeps a constant. */
static double mean_of(const level_share *share, const void *block, int64_t at, int axes) {
    const mtn_entry entry = share->field->entry;
    if (axes == 0)
        return entry.type == MTN_FLOAT ? ((const float *)block)[at] : ((const double *)block)[at];
    const int64_t strides[3] = {1, share->size[0], share->size[0] * share->size[1]};
    return 0.5 * mean_of(share, block, at, axes - 1) +
           0.5 * mean_of(share, block, at + strides[axes - 1] * entry.components, axes - 1);
}

/* Integers take the first finer cell. */
static void average_block(const level_share *share, const char *block, void *means) {
    const mtn_entry entry = share->field->entry;
    const size_t size = share->field->entry_size;
    for (int64_t cell = 0; cell < means_per_block(share); cell++) {
        const int64_t from = first_child(share, cell), width = entry.components;
        memcpy((char *)means + (size_t)cell * size, block + (size_t)from * size, size);
        for (int64_t c = 0; c < width; c++)
            if (entry.type == MTN_DOUBLE)
                ((double *)means)[cell * width + c] =
                    mean_of(share, block, from * width + c, share->dimension);
            else if (entry.type == MTN_FLOAT)
                ((float *)means)[cell * width + c] =
                    (float)mean_of(share, block, from * width + c, share->dimension);
    }
}

/* Sends the means of a level's blocks to ranks that their parents' places pick. Collective. */
static char *send_means(const level_share *fine, const level_share *coarse, int64_t *arrived) {
    mtn_context *ctx = fine->field->layout->ctx;
    const size_t size = child_size(fine);
    MTN_SCRATCH char *children = mtn_alloc(ctx, fine->count, size);
    MTN_SCRATCH int *homes = mtn_alloc(ctx, fine->count, sizeof *homes);
    for (int64_t k = 0; homes && k < fine->count; k++) {
        child_means *child = (child_means *)(children + (size_t)k * size);
        int64_t at[3], corner[3];
        unflatten(fine->places[k], fine->along, at);
        for (int axis = 0; axis < 3; at[axis++] /= 2)
            corner[axis] = at[axis] % 2 * fine->size[axis] / 2;
        child->parent = flat(at, coarse->along);
        child->corner = flat(corner, fine->size);
        average_block(fine, fine->values + (size_t)k * fine->block_size, child->means);
        homes[k] = (int)(mtn_hash(&child->parent, sizeof child->parent, 0) % (uint64_t)ctx->ranks);
    }
    return mtn_route(ctx, homes ? fine->count : 0, size, children, homes, arrived);
}

static void add_leaf(level_share *share, int64_t tile) {
    const mtn_layout *layout = share->field->layout;
    const int64_t *first = layout->tiling.items[tile].first, *size = share->size;
    const size_t entry_size = share->field->entry_size;
    char *next = share->values + (size_t)share->count * share->block_size;
    for (int64_t row = 0; row < size[1] * size[2]; row++) {
        const mtn_span span = mtn_layout_span(layout, tile * size[1] * size[2] + row);
        next = mempcpy(next, (const char *)share->field->data + (size_t)span.slot * entry_size,
                       (size_t)span.count * entry_size);
    }
    share->places[share->count++] =
        flat((int64_t[]){first[0] / size[0], first[1] / size[1], first[2] / size[2]}, share->along);
}

static void add_child(level_share *share, mtn_id_map *parents, const child_means *child) {
    const size_t size = share->field->entry_size;
    const int64_t block = mtn_id_map_add(parents, child->parent, share->count);
    if (block == share->count)
        share->places[share->count++] = child->parent;
    char *values = share->values + (size_t)block * share->block_size;
    for (int64_t cell = 0; cell < means_per_block(share); cell++)
        memcpy(values + (size_t)(child->corner + first_child(share, cell) / 2) * size,
               child->means + (size_t)cell * size, size);
}

/* Fills a level with its leaves, and with the parents of the next finer one. Collective. */
static void fill_level(level_share *share, const level_share *finer) {
    const mtn_tiling *tiling = &share->field->layout->tiling;
    mtn_context *ctx = share->field->layout->ctx;
    int64_t arrived = 0;
    MTN_SCRATCH char *children = send_means(finer, share, &arrived);
    for (int64_t tile = 0; mtn_ok(ctx) && tile < tiling->members->owned; tile++)
        share->leaves += tiling->items[tile].level == share->level;
    const int64_t covered = arrived >> share->dimension;
    mtn_id_map parents = mtn_id_map_create(ctx, covered);
    share->places = mtn_alloc(ctx, share->leaves + covered, sizeof *share->places);
    share->values = mtn_alloc(ctx, share->leaves + covered, share->block_size);
    for (int64_t tile = 0; share->values && tile < tiling->members->owned; tile++)
        if (tiling->items[tile].level == share->level)
            add_leaf(share, tile);
    for (int64_t k = 0; share->values && k < arrived; k++)
        add_child(share, &parents, (child_means *)(children + (size_t)k * child_size(share)));
    mtn_free(ctx, parents.table);
}

/* A layout whose ids are the blocks' rows in the file. Collective. */
static mtn_layout *rows_of(const level_share *share) {
    mtn_context *ctx = share->field->layout->ctx;
    mtn_layout *places = mtn_layout_of_distinct(ctx, share->count, share->places, 0, NULL);
    MTN_SCRATCH int64_t *rows = places ? mtn_layout_sum_below(places, NULL) : NULL;
    mtn_layout_destroy(places);
    return mtn_layout_of_distinct(ctx, share->count, rows, 0, NULL);
}

/* `values` has `per_block` entries for each of this rank's blocks. Collective. */
static void write_by_block(mtn_h5 *file, const char *group, const char *name,
                           const mtn_layout *rows, mtn_entry entry, int64_t per_block,
                           const void *values) {
    const mtn_context *ctx = rows->ctx;
    const size_t size = (size_t)(per_block * entry.components) * mtn_type_size(entry.type);
    MTN_SCRATCH void *ordered = mtn_layout_to_id_order(rows, size, values);
    mtn_h5_rows(file, group, name, entry.type, entry.components,
                per_block * mtn_block_size(rows->total, ctx->ranks, ctx->rank), ordered);
}

/* VTK hides covered cells by itself, but only in boxes that are more than one cell thick. */
static void hide_covered(mtn_h5 *file, const char *group, const level_share *share,
                         const mtn_layout *rows) {
    enum { VTK_HIDDEN_CELL = 32 };
    const int64_t cells = share->size[0] * share->size[1] * share->size[2];
    MTN_SCRATCH uint8_t *flags = mtn_alloc(rows->ctx, share->count * cells, 1);
    for (int64_t k = share->leaves * cells; flags && k < share->count * cells; k++)
        flags[k] = VTK_HIDDEN_CELL;
    write_by_block(file, group, "vtkGhostType", rows, (mtn_entry){MTN_BYTE, 1}, cells, flags);
}

/* VTK reads only boxes of three dimensions. Along an axis that the grid lacks, every level is one
 * cell of the same width, so that a finer block fills the space of the cells that it hides. */
static void write_boxes(mtn_h5 *file, const char *group, const level_share *share,
                        const mtn_layout *rows, const mtn_image_form *image) {
    double spacing[3];
    for (int axis = 0; axis < 3; axis++)
        spacing[axis] = axis < image->dimension
                            ? image->spacing[axis] / (double)(INT64_C(1) << share->level)
                            : image->spacing[0];
    mtn_h5_attribute(file, group, "Spacing", MTN_DOUBLE, 3, spacing);
    MTN_SCRATCH int64_t *boxes = mtn_alloc(rows->ctx, 6 * share->count, sizeof *boxes);
    MTN_SCRATCH uint8_t *is_leaf = mtn_alloc(rows->ctx, share->count, 1);
    for (int64_t k = 0; is_leaf && k < share->count; k++) {
        int64_t at[3];
        unflatten(share->places[k], share->along, at);
        for (int64_t axis = 0; axis < 3; axis++) {
            boxes[6 * k + 2 * axis] = at[axis] * share->size[axis];
            boxes[6 * k + 2 * axis + 1] = (at[axis] + 1) * share->size[axis] - 1;
        }
        is_leaf[k] = k < share->leaves;
    }
    write_by_block(file, group, "AMRBox", rows, (mtn_entry){MTN_INT64, 6}, 1, boxes);
    write_by_block(file, group, "IsLeaf", rows, (mtn_entry){MTN_BYTE, 1}, 1, is_leaf);
    for (int k = 0; k < 2; k++) { /* the format has these groups on every level */
        MTN_SCRATCH char *empty = mtn_format(rows->ctx, "%s/%sData", group, k ? "Field" : "Point");
        mtn_h5_group(file, empty);
    }
}

/* VTKHDF has no names for components, so each named one is shown as an array too. */
static void show_components(mtn_h5 *file, const char *group, const mtn_field *field,
                            int64_t cells) {
    mtn_context *ctx = field->layout->ctx;
    MTN_SCRATCH char *whole = mtn_format(ctx, "%s/%s", group, field->name);
    const char *part = field->entry.components > 1 ? field->component_names : NULL;
    for (int c = 0; part && c < field->entry.components && mtn_ok(ctx); c++) {
        const int length = (int)strcspn(part, ",");
        MTN_SCRATCH char *name = mtn_format(ctx, "%s (%.*s)", field->name, length, part);
        for (char *slash = name; slash && (slash = strchr(slash, '/'));)
            *slash = '|';
        if (!mtn_h5_has_dataset(file, group, name))
            mtn_h5_view(file, group, name, (mtn_h5_shape){1, {cells}}, whole, &c);
        part += length + 1;
    }
}

typedef struct {
    char level[32], cells[48];
} level_groups;

static level_groups groups_of(int level) {
    level_groups groups;
    snprintf(groups.level, sizeof groups.level, "/VTKHDF/Level%d", level);
    snprintf(groups.cells, sizeof groups.cells, "%s/CellData", groups.level);
    return groups;
}

/* Notes in `cells` how many each level has. Levels that no block has reached are left out. */
static void write_field(mtn_h5 *file, const mtn_field *field, bool with_boxes, int64_t *cells) {
    mtn_context *ctx = field->layout->ctx;
    const mtn_image_form image = mtn_layout_geometry(field->layout).image;
    level_share finer = empty_level(field, &image, 0);
    const int64_t per_block = finer.size[0] * finer.size[1] * finer.size[2];
    for (int level = image.levels - 1; level >= 0; level--) {
        level_share share = empty_level(field, &image, level);
        fill_level(&share, &finer);
        mtn_free(ctx, finer.places);
        mtn_free(ctx, finer.values);
        finer = share;
        mtn_layout *rows = rows_of(&share);
        const level_groups groups = groups_of(level);
        cells[level] = mtn_layout_total(rows) * per_block;
        if (cells[level] > 0 && with_boxes)
            write_boxes(file, groups.level, &share, rows, &image);
        if (cells[level] > 0 && with_boxes && image.dimension < 3)
            hide_covered(file, groups.cells, &share, rows);
        if (cells[level] > 0)
            write_by_block(file, groups.cells, field->name, rows, field->entry, per_block,
                           share.values);
        mtn_layout_destroy(rows);
    }
    mtn_free(ctx, finer.places);
    mtn_free(ctx, finer.values);
}

static void write_levels(mtn_h5 *file, int count, mtn_field *const *fields, mtn_xdmf_grid *xdmf) {
    mtn_context *ctx = xdmf->ctx;
    const mtn_image_form image = mtn_layout_geometry(fields[0]->layout).image;
    double origin[3];
    for (int axis = 0; axis < 3; axis++)
        origin[axis] = axis < image.dimension ? image.lower[axis] : -image.spacing[0] / 2;
    mtn_vtk_begin(file, "OverlappingAMR");
    mtn_h5_attribute(file, "/VTKHDF", "Origin", MTN_DOUBLE, 3, origin);
    mtn_h5_attribute(file, "/VTKHDF", "BlockSize", MTN_INT64, image.dimension,
                     fields[0]->layout->brick.size);
    MTN_SCRATCH int64_t *cells = mtn_alloc(ctx, image.levels, sizeof *cells);
    for (int k = 0; k < count && mtn_ok(ctx); k++)
        write_field(file, fields[k], k == 0, cells);
    for (int level = 0; mtn_ok(ctx) && level < image.levels && cells[level] > 0; level++)
        for (int k = 0; k < count; k++)
            show_components(file, groups_of(level).cells, fields[k], cells[level]);
    mtn_xdmf_print(xdmf, MTN_NO_XDMF_FORM);
}

const mtn_presenter mtn_levels_presenter = {.write = write_levels};
