/* Shows Gadget's binary formats 1 and 2 as HDF5: a file in memory has the header as attributes, and
 * each block as datasets whose values stay on disk. So HDF5 converts byte order and precision. */
#include "gadget.h"

#include "hdf5/copy.h"
#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TYPES = 6, HEADER_SIZE = 256, LABEL_SIZE = 8, MARK = 4 };

/* Sets of types. */
enum { GAS = 1, STARS = 1 << 4, HOLES = 1 << 5, ALL = (1 << TYPES) - 1, UNTABLED = -1 };

/* In the header's order. */
static const struct {
    const char *name;
    enum { SIGNED, UNSIGNED, REAL } kind;
    int count;
} FIELDS[] = {{"NumPart_ThisFile", UNSIGNED, TYPES},
              {"MassTable", REAL, TYPES},
              {"Time", REAL, 1},
              {"Redshift", REAL, 1},
              {"Flag_Sfr", SIGNED, 1},
              {"Flag_Feedback", SIGNED, 1},
              {"NumPart_Total", UNSIGNED, TYPES},
              {"Flag_Cooling", SIGNED, 1},
              {"NumFilesPerSnapshot", SIGNED, 1},
              {"BoxSize", REAL, 1},
              {"Omega0", REAL, 1},
              {"OmegaLambda", REAL, 1},
              {"HubbleParam", REAL, 1},
              {"Flag_StellarAge", SIGNED, 1},
              {"Flag_Metals", SIGNED, 1},
              {"NumPart_Total_HighWord", UNSIGNED, TYPES},
              {"Flag_Entropy_ICs", SIGNED, 1}};

typedef struct {
    const char *label, *dataset;
    int types, columns; /* 0 columns for any number */
} block;

/* Format 1 has no labels. Its blocks come in this order up to HSML, and the rest depend on how the
 * code was built. */
enum { POS, VEL, ID, MASS, ELECTRONS = 6, NEUTRALS, HSML };
static const block BLOCKS[] = {{"POS", "Coordinates", ALL, 3},
                               {"VEL", "Velocities", ALL, 3},
                               {"ID", "ParticleIDs", ALL, 1},
                               {"MASS", "Masses", UNTABLED, 1},
                               {"U", "InternalEnergy", GAS, 1},
                               {"RHO", "Density", GAS, 1},
                               {"NE", "ElectronAbundance", GAS, 1},
                               {"NH", "NeutralHydrogenAbundance", GAS, 1},
                               {"HSML", "SmoothingLength", GAS, 1},
                               {"SFR", "StarFormationRate", GAS, 1},
                               {"AGE", "StellarFormationTime", STARS, 1},
                               {"AGE", "StellarFormationTime", STARS | HOLES, 1},
                               {"Z", "Metallicity", GAS | STARS, 0},
                               {"POT", "Potential", ALL, 1},
                               {"ACCE", "Acceleration", ALL, 3},
                               {"ENDT", "RateOfChangeOfEntropy", GAS, 1},
                               {"TSTP", "TimeStep", ALL, 1},
                               {"BHMA", "BH_Mass", HOLES, 1},
                               {"BHMD", "BH_Mdot", HOLES, 1}};

typedef struct {
    int descriptor;
    int64_t size, next; /* of the file, and where its next record starts */
    bool big_endian, labelled;
    mtn_h5_source *shown;
    char whole_path[PATH_MAX];
    double counts[TYPES], masses[TYPES], cooling;
    int64_t real_size; /* that of the positions */
} binary;

/* -1 beyond the file's end. */
static int64_t mark_at(const binary *file, int64_t at) {
    uint32_t mark;
    if (pread(file->descriptor, &mark, MARK, at) != MARK)
        return -1;
    return file->big_endian ? be32toh(mark) : le32toh(mark);
}

/* Says whether the file starts as either format does. Close the descriptor in any case. */
static bool recognise(binary *file, const char *path) {
    struct stat status;
    *file = (binary){.descriptor = -1};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    file->size = status.st_size;
    file->big_endian = mark_at(file, 0) > HEADER_SIZE;
    char label[4];
    file->labelled = mark_at(file, 0) == LABEL_SIZE &&
                     pread(file->descriptor, label, 4, MARK) == 4 && !memcmp(label, "HEAD", 4);
    return file->labelled || mark_at(file, 0) == HEADER_SIZE;
}

bool mtn_is_gadget_binary(const char *path) {
    binary file;
    const bool found = recognise(&file, path);
    if (file.descriptor >= 0)
        close(file.descriptor);
    return found;
}

/* A record has its size before and after it. */
static mtn_stretch next_record(binary *file) {
    const mtn_stretch record = {file->next + MARK, mark_at(file, file->next)};
    if (record.size < 0 || mark_at(file, record.at + record.size) != record.size)
        mtn_fail(file->shown->ctx, MTN_BAD_INPUT,
                 "%s is a Gadget snapshot that is cut short or damaged in the block at byte %lld; "
                 "copy or write it again",
                 file->shown->path, (long long)file->next);
    file->next = record.at + record.size + MARK;
    return record;
}

static mtn_stretch next_block(binary *file, char label[5]) {
    memset(label, 0, 5);
    if (file->labelled && pread(file->descriptor, label, 4, next_record(file).at) == 4)
        for (int k = 3; k >= 0; k--)
            if (!isalnum((unsigned char)label[k]))
                label[k] = label[k + 1] ? '_' : '\0';
    return next_record(file);
}

/* Close it with H5Tclose. */
static hid_t stored_type(const binary *file, hid_t native) {
    const hid_t type = H5Tcopy(native);
    H5Tset_order(type, file->big_endian ? H5T_ORDER_BE : H5T_ORDER_LE);
    return type;
}

static void show_header(binary *file) {
    char label[5], bytes[HEADER_SIZE], *next = bytes;
    const mtn_stretch record = next_block(file, label);
    if (record.size != HEADER_SIZE ||
        pread(file->descriptor, bytes, HEADER_SIZE, record.at) != HEADER_SIZE) {
        mtn_fail(file->shown->ctx, MTN_BAD_INPUT,
                 "%s has a header of %lld bytes, not Gadget-2's 256; write the snapshot as HDF5",
                 file->shown->path, (long long)record.size);
        return;
    }
    const hid_t natives[] = {H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_DOUBLE};
    MTN_H5_SCOPED const hid_t group =
        H5Gcreate2(file->shown->id, "Header", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (size_t k = 0; k < sizeof FIELDS / sizeof *FIELDS; k++) {
        const hsize_t count = (hsize_t)FIELDS[k].count;
        const hid_t native = natives[FIELDS[k].kind], stored = stored_type(file, native);
        MTN_H5_SCOPED const hid_t space = H5Screate_simple(count > 1, &count, NULL);
        MTN_H5_SCOPED const hid_t id =
            H5Acreate2(group, FIELDS[k].name, native, space, H5P_DEFAULT, H5P_DEFAULT);
        mtn_h5_copied(file->shown, "/Header", H5Awrite(id, stored, next));
        next += count * H5Tget_size(stored);
        H5Tclose(stored);
    }
    mtn_h5_numbers(file->shown, "/Header", "NumPart_ThisFile", TYPES, file->counts);
    mtn_h5_numbers(file->shown, "/Header", "MassTable", TYPES, file->masses);
    mtn_h5_numbers(file->shown, "/Header", "Flag_Cooling", 1, &file->cooling);
}

static int64_t rows_of(const binary *file, const block *what, int type) {
    const bool has = what->types == UNTABLED ? file->masses[type] == 0 : what->types >> type & 1;
    return has ? (int64_t)file->counts[type] : 0;
}

static int64_t all_rows(const binary *file, const block *what) {
    int64_t rows = 0;
    for (int type = 0; type < TYPES; type++)
        rows += rows_of(file, what, type);
    return rows;
}

static void show_dataset(const binary *file, const char *name, hid_t type, const hsize_t size[2],
                         int64_t at) {
    MTN_H5_SCOPED const hid_t space = H5Screate_simple(size[1] > 1 ? 2 : 1, size, NULL);
    MTN_H5_SCOPED const hid_t link = H5Pcreate(H5P_LINK_CREATE),
                              creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(link, true);
    H5Pset_external(creation, file->whole_path, at, size[0] * size[1] * H5Tget_size(type));
    H5Dclose(
        mtn_h5_copied(file->shown, name,
                      H5Dcreate2(file->shown->id, name, type, space, link, creation, H5P_DEFAULT)));
}

/* Says whether the record has the size of such a block. `width` is that of a number, or 0 for
 * either 4 or 8 bytes. */
static bool show_block(binary *file, const block *what, mtn_stretch record, int64_t width) {
    const int64_t rows = all_rows(file, what), row_size = rows ? record.size / rows : 0;
    if (width == 0)
        width = what->columns ? row_size / what->columns : file->real_size;
    const int64_t columns = what->columns ? what->columns : row_size / mtn_max(width, 1);
    if ((width != 4 && width != 8) || columns == 0 || rows * columns * width != record.size)
        return record.size == 0 && rows == 0;
    if (what == &BLOCKS[POS])
        file->real_size = width;
    const hid_t natives[2][2] = {{H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE},
                                 {H5T_NATIVE_UINT32, H5T_NATIVE_UINT64}};
    MTN_H5_SCOPED const hid_t stored = stored_type(file, natives[what == &BLOCKS[ID]][width == 8]);
    for (int type = 0; type < TYPES; type++) {
        const hsize_t size[] = {(hsize_t)rows_of(file, what, type), (hsize_t)columns};
        mtn_phrase name;
        snprintf(name.text, sizeof name.text, "/PartType%d/%s", type, what->dataset);
        if (size[0] > 0)
            show_dataset(file, name.text, stored, size, record.at);
        record.at += (int64_t)size[0] * row_size;
    }
    return true;
}

/* A block that we do not know is taken to be of all particles or of the gas, if its size fits. */
static bool show_labelled(binary *file, const char *label, mtn_stretch record) {
    for (const block *what = BLOCKS; what < BLOCKS + sizeof BLOCKS / sizeof *BLOCKS; what++) {
        if (strcmp(label, what->label) != 0)
            continue;
        if (show_block(file, what, record, 0))
            return true;
        if (what <= &BLOCKS[MASS])
            mtn_fail(file->shown->ctx, MTN_BAD_INPUT,
                     "%s: the block %s has %lld bytes, which does not fit the %lld particles that "
                     "the header gives it",
                     file->shown->path, label, (long long)record.size,
                     (long long)all_rows(file, what));
    }
    const block guesses[] = {{label, label, ALL, 1},
                             {label, label, GAS, 1},
                             {label, label, ALL, 3},
                             {label, label, GAS, 3}};
    for (size_t k = 0; k < sizeof guesses / sizeof *guesses; k++)
        if (*label && show_block(file, &guesses[k], record, file->real_size))
            return true;
    return false;
}

/* The label of format 1's next block. `place` counts those that could be there. */
static mtn_phrase implied_label(const binary *file, mtn_stretch record, int *place) {
    while (*place <= HSML && ((all_rows(file, &BLOCKS[*place]) == 0 && record.size > 0) ||
                              (file->cooling == 0 && (*place == ELECTRONS || *place == NEUTRALS))))
        ++*place;
    mtn_phrase label;
    if (*place <= HSML)
        snprintf(label.text, sizeof label.text, "%s", BLOCKS[*place].label);
    else
        snprintf(label.text, sizeof label.text, "Extra%d", *place - HSML);
    ++*place;
    return label;
}

mtn_h5_source *mtn_gadget_binary_open(mtn_context *ctx, const char *path, bool warn) {
    MTN_H5_QUIET;
    binary file;
    if (!recognise(&file, path) || !realpath(path, file.whole_path))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s changed while it was read", path);
    if ((file.shown = mtn_h5_in_memory(ctx, path)))
        show_header(&file);
    for (int place = 0; file.shown && mtn_ok(ctx) && file.next < file.size;) {
        mtn_phrase label;
        const mtn_stretch record = next_block(&file, label.text);
        if (!file.labelled)
            label = implied_label(&file, record, &place);
        if (mtn_ok(ctx) && !show_labelled(&file, label.text, record) && warn)
            mtn_warn(ctx, "%s does not say which particles its block %s is of, so that is left out",
                     path, label.text);
    }
    if (file.descriptor >= 0)
        close(file.descriptor);
    return file.shown;
}
