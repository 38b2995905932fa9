/* A hash of one number, for drawing lots by id and for sums that stand for sets of ids. */
#ifndef MTN_HASH_H
#define MTN_HASH_H

#include <stdint.h>

/* That entry of the sequence of SplitMix64. */
static inline uint64_t mtn_hash_word(uint64_t bits) {
    bits = (bits + 1) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

#endif
