#include "instruction_kinds.h"

#include "vectors.h"

typedef uint32_t instructions __attribute__((ext_vector_type(64), aligned(1)));

INLINE ipascan_instruction_kinds classify(const void *code) {
    instructions words = *(const instructions *)code;
#define MATCH(mask, value) ((words & mask) == value)
    return (ipascan_instruction_kinds){
        BITS(MATCH(0x7c000000u, 0x14000000u)),
        BITS(MATCH(0x1f000000u, 0x10000000u)),
        BITS(MATCH(0xff000000u, 0x58000000u) | MATCH(0xffe0001fu, 0xd4000001u) | MATCH(0x9ffe0000u, 0x92fc0000u) |
             MATCH(0xfffe0000u, 0x92e20000u)),
    };
}

WIDE static ipascan_instruction_kinds classify_wide(const void *code) { return classify(code); }

// Out of line, so that its spills cost the wide path nothing.
__attribute__((noinline)) static ipascan_instruction_kinds classify_plain(const void *code) { return classify(code); }

ipascan_instruction_kinds ipascan_classify(const void *code) {
    return IS_WIDE ? classify_wide(code) : classify_plain(code);
}
