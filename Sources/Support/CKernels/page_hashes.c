// SHA-256 (FIPS 180-4) of sixteen pages at once, one in each lane of AVX-512. OpenSSL offers no such call.
#include "page_hashes.h"

#include "vectors.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

typedef uint32_t lanes __attribute__((vector_size(64)));

#define ROTATED(x, n) ((x) >> (n) | (x) << (32 - (n)))

static const uint32_t initial_state[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

WIDE INLINE void compress(lanes state[8], lanes words[16]) {
    lanes a = state[0], b = state[1], c = state[2], d = state[3];
    lanes e = state[4], f = state[5], g = state[6], h = state[7];
#pragma clang loop unroll(full)
    for (int round = 0; round < 64; round++) {
        if (round >= 16) {
            lanes early = words[(round + 1) % 16], late = words[(round + 14) % 16];
            words[round % 16] += (ROTATED(early, 7) ^ ROTATED(early, 18) ^ early >> 3) + words[(round + 9) % 16] +
                                 (ROTATED(late, 17) ^ ROTATED(late, 19) ^ late >> 10);
        }
        lanes first = h + (ROTATED(e, 6) ^ ROTATED(e, 11) ^ ROTATED(e, 25)) + ((e & f) ^ (~e & g)) +
                      round_constants[round] + words[round % 16];
        lanes second = (ROTATED(a, 2) ^ ROTATED(a, 13) ^ ROTATED(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

/// Turns sixteen rows, a block of each page, into sixteen columns. Four perfect shuffles make a transposition.
WIDE INLINE void transpose(lanes rows[16]) {
#pragma clang loop unroll(full)
    for (int step = 0; step < 4; step++) {
        lanes next[16];
#pragma clang loop unroll(full)
        for (int row = 0; row < 8; row++) {
            lanes x = rows[row], y = rows[row + 8];
            next[2 * row] = __builtin_shufflevector(x, y, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            next[2 * row + 1] =
                __builtin_shufflevector(x, y, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
        memcpy(rows, next, sizeof next);
    }
}

WIDE static void hash_pages(const uint8_t *pages, size_t page_size, uint8_t *digests) {
    const __m512i big_endian = _mm512_set4_epi32(0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203);
    lanes state[8], words[16];
    for (int index = 0; index < 8; index++) state[index] = (lanes){0} + initial_state[index];
    for (size_t offset = 0; offset <= page_size; offset += 64) {
        if (offset < page_size) {
#pragma clang loop unroll(full)
            for (int page = 0; page < 16; page++) {
                __m512i block = _mm512_loadu_si512(pages + page * page_size + offset);
                words[page] = (lanes)_mm512_shuffle_epi8(block, big_endian);
            }
            transpose(words);
        } else {
            // The padding, which is the same for every page.
            memset(words, 0, sizeof words);
            words[0] += 0x80000000;
            words[14] += (uint32_t)(page_size >> 29);
            words[15] += (uint32_t)(page_size << 3);
        }
        compress(state, words);
    }
    for (int page = 0; page < 16; page++) {
        for (int index = 0; index < 8; index++) {
            uint32_t word = __builtin_bswap32(state[index][page]);
            memcpy(digests + 32 * page + 4 * index, &word, 4);
        }
    }
}

bool ipascan_hash_pages(const void *pages, size_t page_size, uint8_t *digests) {
    if (page_size % 64 != 0 || !IS_WIDE) return false;
    hash_pages(pages, page_size, digests);
    return true;
}
#else
bool ipascan_hash_pages(const void *pages, size_t page_size, uint8_t *digests) { return false; }
#endif
