/* The signatures of the formats that Muntin does not read, each with its cure. */
#include "formats.h"

#include "options/parse.h"
#include <string.h>
#include <zlib.h>

enum { HEAD = 512, ANYWHERE = -1, FOR_ANY = MTN_FOR_MESH | MTN_FOR_ARRAY | MTN_FOR_PARTICLES };

/* A cure's command writes only to NEW, and so harms nothing. */
#define AT(offset, bytes) offset, sizeof(bytes) - 1, bytes
#define RUN(verb, command) verb " it with `" command "`"
#define MESHIO(format) RUN("convert", "muntin convert FILE NEW.msh --from " format)
#define UNZIP RUN("unpack", "python3 -m zipfile -e FILE NEW")
#define TIPSY(order)                                                                               \
    RUN("make a table of",                                                                         \
        "python3 -c \"import numpy as n; f = open('FILE', 'rb'); c = n.fromfile(f, '" order        \
        "i4', 8); t = [n.fromfile(f, '" order "f4', k * w).reshape(k, w)[:, :7] for k, w in "      \
        "zip(c[4:], (12, 9, 11))]; assert not f.read(); n.savetxt('NEW.txt', n.vstack(t), "        \
        "header='m x y z vx vy vz')\"")

/* The first row that matches counts. */
static const struct {
    int wanted, offset;
    size_t size;
    const char *bytes, *suffixes, *name, *cure;
} formats[] = {
    {MTN_FOR_ARRAY, AT(ANYWHERE, ".npy\x93"), ".npz", "a NumPy archive (.npz) of .npy files",
     UNZIP},
    {FOR_ANY, AT(0, "PK\x03\x04"), "", "a zip archive or a spreadsheet",
     "save a sheet as CSV, or " UNZIP},
    {FOR_ANY, AT(0, "\xd0\xcf\x11\xe0"), "", "a spreadsheet or a document", "save it as CSV"},
    {FOR_ANY, AT(4, "1AY&SY"), "", "packed by bzip2", RUN("unpack", "bzip2 -dc FILE > NEW")},
    {FOR_ANY, AT(0, "\3757zXZ"), "", "packed by xz", RUN("unpack", "xz -dc FILE > NEW")},
    {FOR_ANY, AT(0, "\x28\xb5\x2f\xfd"), "", "packed by zstd",
     RUN("unpack", "zstd -dc FILE > NEW")},
    {FOR_ANY, AT(257, "ustar"), "", "a tar archive",
     RUN("unpack", "mkdir NEW && tar -xf FILE -C NEW")},
    {MTN_FOR_ARRAY, AT(0, "MATLAB 5.0 MAT"), "", "a MATLAB file older than version 7.3",
     RUN("if its matrix is named A, convert",
         "python3 -c \"import scipy.io as s; s.mmwrite('NEW.mtx', s.loadmat('FILE')['A'], "
         "precision=17)\"")},
    {MTN_FOR_ARRAY, AT(0, "CDF\1"), "", "classic netCDF", RUN("convert", "nccopy -4 FILE NEW.nc")},
    {MTN_FOR_ARRAY, AT(0, "CDF\2"), "", "classic netCDF", RUN("convert", "nccopy -4 FILE NEW.nc")},
    {MTN_FOR_ARRAY, AT(0, "\x93NUMPY"), "", "a NumPy array, not HDF5",
     RUN("convert", "python3 -c \"import h5py, numpy; h5py.File('NEW.h5', 'x')['A'] = "
                    "numpy.load('FILE')\"")},
    {MTN_FOR_PARTICLES, AT(0, "\x93NUMPY"), "", "a NumPy array",
     RUN("make a table for --columns of",
         "python3 -c \"import numpy as n; n.savetxt('NEW.txt', n.load('FILE'))\"")},
    {MTN_FOR_PARTICLES, AT(12, "\0\0\0\3"), "", "a Tipsy snapshot", TIPSY(">")},
    {MTN_FOR_PARTICLES, AT(12, "\3\0\0\0"), "", "a Tipsy snapshot", TIPSY("<")},
    {MTN_FOR_MESH, AT(0, "("), "", "an ANSYS Fluent mesh", MESHIO("ansys")},
    {MTN_FOR_MESH, AT(0, "*"), ".inp", "an Abaqus mesh", MESHIO("abaqus")},
    {MTN_FOR_MESH, AT(ANYWHERE, "<VTKFile"), "", "a VTK XML file", MESHIO("vtu")},
    {MTN_FOR_MESH, AT(0, "# vtk DataFile"), "", "a legacy VTK file", MESHIO("vtk")},
    {MTN_FOR_MESH, AT(ANYWHERE, "<Xdmf"), "", "an XDMF file", MESHIO("xdmf")},
    {MTN_FOR_MESH, AT(ANYWHERE, "MeshVersionFormatted"), "", "a Medit mesh", MESHIO("medit")},
    {MTN_FOR_MESH, AT(ANYWHERE, "\nGRID"), ".bdf|.nas", "a Nastran mesh", MESHIO("nastran")},
    {MTN_FOR_MESH, AT(0, "    -1"), ".unv", "an I-DEAS universal mesh",
     RUN("under a name that ends in .unv, convert", "gmsh FILE -save -o NEW.msh")},
    {MTN_FOR_MESH, AT(0, "ISO-10303"), ".geo|.step|.stp|.brep|.iges|.igs", "a geometry, not a mesh",
     RUN("mesh", "gmsh -3 FILE -o NEW.msh")},
    {MTN_FOR_ARRAY | MTN_FOR_PARTICLES, AT(0, "\x89HDF"), "", "HDF5 packed by gzip",
     RUN("unpack", "gzip -dc FILE > NEW.h5")},
};

bool mtn_check_format(mtn_context *ctx, const char *path, mtn_wanted wanted) {
    char head[HEAD];
    gzFile file = mtn_ok(ctx) ? gzopen(path, "rbe") : NULL;
    if (!file)
        return mtn_ok(ctx);
    const size_t size = gzfread(head, 1, sizeof head, file);
    gzclose(file);
    const char *suffix = strrchr(path, '.');
    for (size_t k = 0; k < sizeof formats / sizeof *formats && mtn_ok(ctx); k++) {
        const int offset = formats[k].offset;
        const size_t length = formats[k].size;
        const bool signed_so = offset == ANYWHERE
                                   ? memmem(head, size, formats[k].bytes, length) != NULL
                                   : (size_t)offset + length <= size &&
                                         !memcmp(head + offset, formats[k].bytes, length);
        if (formats[k].wanted & (int)wanted &&
            (signed_so || (suffix && mtn_find_word(suffix, formats[k].suffixes) >= 0)))
            mtn_fail(ctx, MTN_BAD_INPUT, "%s is %s; %s", path, formats[k].name, formats[k].cure);
    }
    return mtn_ok(ctx);
}
