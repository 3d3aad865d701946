// Machine code and images hold next to no text, and telling that takes a fraction of the time that a search does.
#include "text_stretches.h"

#include "vectors.h"

typedef uint8_t window __attribute__((ext_vector_type(64), aligned(1)));

enum {
    /// Windows overlap, so that any eight bytes lie wholly in one.
    step = 56,
    /// What a window's test reads, and a match that it saw may reach.
    reach = 72,
    /// A gap of fewer windows costs less to search than to leave out.
    shortest_gap = 8,
};

INLINE bool may_match(const uint8_t *bytes) {
    window first = *(const window *)bytes, second = *(const window *)(bytes + 1), third = *(const window *)(bytes + 2);
    uint64_t text = BITS(((window)(first - ' ') <= '~' - ' ') | ((window)(first - '\t') <= '\r' - '\t'));
    text &= text >> 1;
    text &= text >> 2;
    text &= text >> 4;
    // A key's version: an INTEGER of one byte, which is 0 or 1.
    return (text | BITS((first == 2) & (second == 1) & (third <= 1))) != 0;
}

INLINE ipascan_stretch next_stretch(const uint8_t *base, size_t count, size_t from) {
    size_t position = from;
    while (position + reach <= count && !may_match(base + position)) position += step;
    // A key begins two bytes before its version.
    size_t start = position > from ? position - 2 : from, last = position;
    for (; position + reach <= count; position += step) {
        if (may_match(base + position)) {
            last = position;
        } else if (position - last >= shortest_gap * step) {
            return (ipascan_stretch){start, last + reach};
        }
    }
    return (ipascan_stretch){start, count};
}

WIDE static ipascan_stretch next_stretch_wide(const void *bytes, size_t count, size_t from) {
    return next_stretch(bytes, count, from);
}

ipascan_stretch ipascan_next_stretch(const void *bytes, size_t count, size_t from) {
    return IS_WIDE ? next_stretch_wide(bytes, count, from) : next_stretch(bytes, count, from);
}
