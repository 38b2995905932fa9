/* Fuzzes what reads HDF5: snapshots, matrices, fields and results on meshes.
 *
 * Mutated bytes would test HDF5 itself, so the input describes a sound file, a line an object:
 *
 *   PATH TYPE SHAPE VALUE...       a dataset, whose values repeat; SHAPE is as 4x3, or - for none
 *   PATH@NAME TYPE SHAPE VALUE...  an attribute, of a new group if PATH is not there
 *   PATH@NAME text WORDS
 *   PATH link TARGET               or "external" or "virtual", whose TARGET is in the same file */
#include "fuzz.h"

#include "hdf5/base.h"
#include <stdlib.h>
#include <string.h>

#define MADE "made.h5"
enum { MOST_VALUES = 256, MOST_AXES = 4 };

static const char *next_word(char **rest) {
    return *rest ? strsep(rest, " ") : "";
}

static hid_t number_type(const char *name) {
    const hid_t types[] = {H5T_IEEE_F64LE, H5T_IEEE_F32BE, H5T_STD_I64LE, H5T_STD_U64LE,
                           H5T_STD_I32BE,  H5T_STD_U32LE,  H5T_STD_I16LE, H5T_STD_U8LE};
    const int found = mtn_find_word(name, "f8|f4|i8|u8|i4|u4|i2|u1");
    return H5Tcopy(types[found < 0 ? 0 : found]);
}

static hid_t space_of(const char *shape) {
    hsize_t sizes[MOST_AXES];
    int axes = 0;
    for (char *end; axes < MOST_AXES && *shape >= '0' && *shape <= '9'; shape = end + !!*end)
        sizes[axes++] = strtoull(shape, &end, 10) % MOST_VALUES;
    return H5Screate_simple(axes, sizes, NULL);
}

static void add_object(hid_t file, hid_t links, char *rest) {
    char *attribute = strsep(&rest, " ");
    const char *path = strsep(&attribute, "@"), *kind = next_word(&rest);
    MTN_H5_SCOPED const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    const int link = mtn_find_word(kind, "link|external|virtual");
    if (link == 0)
        H5Lcreate_soft(next_word(&rest), file, path, links, H5P_DEFAULT);
    if (link == 1)
        H5Lcreate_external(MADE, next_word(&rest), file, path, links, H5P_DEFAULT);
    const bool is_text = strcmp(kind, "text") == 0;
    MTN_H5_SCOPED const hid_t space = space_of(is_text     ? "-"
                                               : link == 2 ? "2x3"
                                                           : next_word(&rest));
    MTN_H5_SCOPED const hid_t type = is_text ? H5Tcopy(H5T_C_S1) : number_type(kind);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    if (link == 0 || link == 1 || count > MOST_VALUES)
        return;
    if (link == 2)
        H5Pset_virtual(creation, space, ".", next_word(&rest), space);
    double numbers[MOST_VALUES] = {0};
    for (int k = 0, given = 0; k < count && !is_text; k++)
        numbers[k] = rest ? strtod(next_word(&rest), NULL) : numbers[given++];
    const void *values = !is_text ? (void *)numbers : rest ? rest : "";
    if (is_text)
        H5Tset_size(type, strlen(values) + 1);
    const hid_t held = is_text ? type : H5T_NATIVE_DOUBLE;
    if (attribute) {
        H5Gclose(H5Gcreate2(file, path, links, H5P_DEFAULT, H5P_DEFAULT));
        MTN_H5_SCOPED const hid_t id = H5Acreate_by_name(file, path, attribute, type, space,
                                                         H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(id, held, values);
        return;
    }
    MTN_H5_SCOPED const hid_t id =
        H5Dcreate2(file, path, type, space, links, creation, H5P_DEFAULT);
    if (link != 2)
        H5Dwrite(id, held, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
}

static void make_file(char *lines) {
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t links = H5Pcreate(H5P_LINK_CREATE), access = mtn_h5_access();
    H5Pset_create_intermediate_group(links, true);
    const hid_t file = H5Fcreate(MADE, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    while (lines)
        add_object(file, links, strsep(&lines, "\n"));
    if (H5Fclose(file) < 0)
        abort();
}

static void read_field(mtn_context *ctx, const char *path) {
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {3, 2}));
    mtn_field_read(path,
                   mtn_grid_field_create(
                       grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.name = "u", .type = MTN_INT32)));
}

/* The refined mesh has other nodes, so its values are interpolated. */
static void read_result(mtn_context *ctx, const char *path) {
    mtn_mesh *mesh = mtn_mesh_refine(mtn_mesh_read_result(ctx, path), 1);
    mtn_field_read_result(path, NULL, mtn_field_create(mtn_mesh_nodes(mesh), "u", MTN_DOUBLE, 1));
}

void fuzz_file(const char *path) {
    (void)path;
    make_file(fuzz_next_part());
    fuzz_read(MADE, fuzz_read_particles);
    fuzz_read(MADE, fuzz_read_matrix);
    fuzz_read(MADE, read_field);
    fuzz_read(MADE, read_result);
}
