/* What the fuzz targets share. */
#ifndef FUZZ_H
#define FUZZ_H

#include <muntin.h>

/* Each target defines this. `path` names a file that holds the input. */
void fuzz_file(const char *path);

/* Runs a reader in a context of its own. Any end but success or a refusal of the input is a
 * finding. */
void fuzz_read(const char *path, void (*read)(mtn_context *ctx, const char *path));

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
