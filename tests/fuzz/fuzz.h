/* What the fuzz targets share. Each runs in a scratch folder, which is empty for every input. */
#ifndef FUZZ_H
#define FUZZ_H

#include <muntin.h>

/* Each target defines this. `path` names a file that holds the input. An input that starts with
 * "gzip:" stands for the rest of it, packed, since mutated bytes would never pass the checksum. */
void fuzz_file(const char *path);

/* The next part of the input as text, or "" after the last. Form feeds separate the parts. */
char *fuzz_next_part(void);

void fuzz_write(const char *path, const void *bytes, size_t size);

/* Runs a reader in a context of its own. Any end but success or a refusal of the input is a
 * finding. */
void fuzz_read(const char *path, void (*read)(mtn_context *ctx, const char *path));

/* Gives the context a command line, which cannot change the standard options: they are read. */
void fuzz_give_options(mtn_context *ctx, const char *lines);

/* Readers that several targets use. They skip what is too large to read quickly. */
void fuzz_read_matrix(mtn_context *ctx, const char *path);
void fuzz_read_particles(mtn_context *ctx, const char *path);

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
