/* Writes particles as CSV, a row for each in ascending id, with numbers that read back exactly. */
#include "fields/write.h"
#include "particles/gadget/gadget.h"

#include <csv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_ROOM = 26 }; /* for any number, its comma and a zero */

/* Gadget's datasets, under the names that tables give their columns, in the table's order. */
static const struct {
    const char *dataset, *columns;
    int components;
} usual[] = {{"ParticleIDs", "id", 1},        {"Masses", "mass", 1},
             {"Coordinates", "x,y,z", 3},     {"Velocities", "vx,vy,vz", 3},
             {"Acceleration", "ax,ay,az", 3}, {"Potential", "potential", 1}};
enum { USUAL = sizeof usual / sizeof *usual };

typedef struct {
    const char *name;
    mtn_entry entry;
    const void *values; /* by slot */
} quantity;

static int usual_place(const quantity *what) {
    int place = 0;
    while (place < USUAL && (strcmp(what->name, usual[place].dataset) != 0 ||
                             what->entry.components != usual[place].components))
        place++;
    return place;
}

/* Lists the ids, the positions and the fields in the order of their columns; returns how many. */
static int list_quantities(int count, mtn_field *const *fields, quantity *listed) {
    const mtn_layout *layout = fields[0]->layout;
    const mtn_field *positions = mtn_layout_geometry(layout).positions;
    int found = 0;
    listed[found++] = (quantity){"ParticleIDs", {MTN_INT64, 1}, layout->ids};
    listed[found++] = (quantity){"Coordinates", positions->entry, positions->data};
    for (int k = 0; k < count; k++) {
        const quantity next = {fields[k]->name, fields[k]->entry, fields[k]->data};
        if (usual_place(&next) == 0) {
            listed[0] = next;
        } else if (fields[k] != positions) {
            int at = found++;
            for (; usual_place(&listed[at - 1]) > usual_place(&next); at--)
                listed[at] = listed[at - 1];
            listed[at] = next;
        }
    }
    return found;
}

static void print_names(mtn_context *ctx, FILE *stream, const quantity *what) {
    if (usual_place(what) < USUAL) {
        fputs(usual[usual_place(what)].columns, stream);
        return;
    }
    for (int k = 0; k < what->entry.components; k++) {
        MTN_SCRATCH char *name = what->entry.components == 1
                                     ? mtn_format(ctx, "%s", what->name)
                                     : mtn_format(ctx, "%s:%d", what->name, k);
        fputs(k ? "," : "", stream);
        if (name)
            csv_fwrite(stream, name, strlen(name));
    }
}

static void append_header(mtn_staged *file, int count, const quantity *listed) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (int k = 0; stream && k < count; k++) {
        print_names(file->ctx, stream, &listed[k]);
        fputc(k + 1 < count ? ',' : '\n', stream);
    }
    if (!stream || (ferror(stream) | fclose(stream)))
        mtn_staged_fail(file, "out of memory");
    mtn_staged_append(file, text, file->ctx->rank == 0 ? (int64_t)size : 0);
    free(text);
}

static int print_number(char text[NUMBER_ROOM], mtn_type type, const void *values, int64_t at) {
    switch (type) {
    case MTN_DOUBLE:
        return snprintf(text, NUMBER_ROOM, "%.17g,", ((const double *)values)[at]);
    case MTN_FLOAT:
        return snprintf(text, NUMBER_ROOM, "%.9g,", (double)((const float *)values)[at]);
    case MTN_INT64:
        return snprintf(text, NUMBER_ROOM, "%" PRId64 ",", ((const int64_t *)values)[at]);
    case MTN_INT32:
        return snprintf(text, NUMBER_ROOM, "%" PRId32 ",", ((const int32_t *)values)[at]);
    default:
        return snprintf(text, NUMBER_ROOM, "%d,", ((const uint8_t *)values)[at]);
    }
}

/* This rank's block of rows, as text. */
static char *print_rows(const mtn_layout *layout, int count, const quantity *listed,
                        int64_t *size) {
    MTN_PLAIN_NUMBERS;
    mtn_context *ctx = layout->ctx;
    const int64_t rows = mtn_block_size(layout->total, ctx->ranks, ctx->rank);
    MTN_SCRATCH void **ordered = mtn_alloc(ctx, count, sizeof(void *));
    int64_t columns = 0;
    for (int k = 0; ordered && k < count; k++) {
        const mtn_entry entry = listed[k].entry;
        ordered[k] = mtn_layout_to_id_order(
            layout, mtn_type_size(entry.type) * (size_t)entry.components, listed[k].values);
        columns += entry.components;
    }
    char *text = mtn_alloc(ctx, rows * columns, NUMBER_ROOM), *end = text;
    if (!ordered || !text)
        return NULL;
    for (int64_t row = 0; row < rows; row++) {
        for (int k = 0; k < count; k++)
            for (int c = 0; c < listed[k].entry.components; c++)
                end += print_number(end, listed[k].entry.type, ordered[k],
                                    row * listed[k].entry.components + c);
        end[-1] = '\n';
    }
    for (int k = 0; k < count; k++)
        mtn_free(ctx, ordered[k]);
    *size = end - text;
    return text;
}

/* By slot; NULL unless the particles carry a snapshot with other types than 1. */
static uint8_t *carried_types(const mtn_layout *layout) {
    const mtn_carried *carried = mtn_layout_geometry(layout).points.carried;
    if (!carried || carried->types[1].total == carried->count || !mtn_carried_fits(layout))
        return NULL;
    uint8_t *types = mtn_alloc(layout->ctx, layout->slots, 1);
    mtn_layout_from_id_order(layout, 1, carried->row_types, types);
    return types;
}

void mtn_particle_table_write(const char *path, int count, mtn_field *const *fields) {
    mtn_context *ctx = fields[0]->layout->ctx;
    mtn_staged *file = mtn_stage(ctx, path);
    MTN_SCRATCH quantity *listed = file ? mtn_alloc(ctx, count + 3, sizeof *listed) : NULL;
    if (!listed)
        return;
    int quantities = list_quantities(count, fields, listed);
    MTN_SCRATCH uint8_t *types = carried_types(fields[0]->layout);
    if (types)
        listed[quantities++] = (quantity){"type", {MTN_BYTE, 1}, types};
    append_header(file, quantities, listed);
    int64_t size = 0;
    MTN_SCRATCH char *text = print_rows(fields[0]->layout, quantities, listed, &size);
    mtn_staged_reserve(file, file->size + mtn_all_sum(ctx, size));
    mtn_staged_append(file, text, size);
    mtn_staged_commit(file);
}
