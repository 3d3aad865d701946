// Swift can neither turn a comparison of vectors into bits, nor choose instructions at run time.
#include <stdbool.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

// A loop that is written once as INLINE is compiled twice: for any CPU, and inside a WIDE function.
#ifdef __x86_64__
#define WIDE __attribute__((target("avx512f,avx512bw")))
#define IS_WIDE __builtin_cpu_supports("avx512bw")
#else
#define WIDE
#define IS_WIDE false
#endif

typedef bool bits64 __attribute__((ext_vector_type(64)));

/// One bit for each of the 64 lanes of a comparison.
#define BITS(comparison) __builtin_bit_cast(uint64_t, __builtin_convertvector(comparison, bits64))
