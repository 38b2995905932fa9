/* Knows which suffixes name a format, so that no file is written under another format's name. */
#include "overwrite_guard.h"

#include "options/parse.h"
#include <string.h>

/* Suffixes such as .dat, .out and .bin promise nothing, and are left out. */
static const char FORMATS[] = MTN_HDF5_SUFFIXES
    "|.npy|.npz|.mtx|.mat|.nc|.nc4|.cdf|.fits|.bp|.zarr|.parquet|.feather|.pkl|.pickle|.jld2|.rds"
    "|.csv|.tsv|.txt|.json|.yaml|.yml|.toml|.xml|.html|.md|.xls|.xlsx|.ods"
    "|.png|.jpg|.jpeg|.gif|.bmp|.tif|.tiff|.ppm|.pgm|.webp|.exr|.svg|.pdf|.eps|.ps|.mp4|.avi|.webm"
    "|.vtk|.vtu|.vti|.vtp|.vtr|.vts|.vtm|.pvd|.pvtu|.pvti|.xdmf|.xmf|.silo|.plt"
    "|.msh|.geo|.stl|.obj|.ply|.exo|.ex2|.cgns|.med|.unv|.inp|.bdf|.frd|.xyz|.pdb|.tipsy"
    "|.gz|.bz2|.xz|.zst|.zip|.tar|.tgz";

const char *mtn_format_suffix(const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    return dot && dot > name && mtn_find_word(dot, FORMATS) >= 0 ? dot : NULL;
}

bool mtn_has_suffix(const char *path, const char *suffixes) {
    const char *suffix = mtn_format_suffix(path);
    return suffix && mtn_find_word(suffix, suffixes) >= 0;
}

void mtn_check_suffix(mtn_context *ctx, const char *path, const char *writer, const char *written) {
    if (mtn_format_suffix(path) && !mtn_has_suffix(path, written))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s: %s cannot be written in the format %s; %s", path, writer,
                 mtn_format_suffix(path), mtn_suggest_word("", written).text);
}
