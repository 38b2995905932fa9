/* Fuzzes the reader of Gadget's binary formats 1 and 2. */
#include "fuzz.h"

#include "particles/gadget/gadget.h"

void fuzz_file(const char *path) {
    if (mtn_is_gadget_binary(path))
        fuzz_read(path, fuzz_read_particles);
}
