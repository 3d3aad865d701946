#include <stddef.h>

typedef struct {
    size_t start, end;
} ipascan_stretch;

/// The next stretch of bytes, at or after `from`, that a search pattern could match in. The last ends at `count`.
/// Between them, the stretches hold every run of eight or more ASCII characters with the byte after it, and every
/// place where a private key in DER could begin. `from` is 0, or the end of the stretch before.
ipascan_stretch ipascan_next_stretch(const void *bytes, size_t count, size_t from);
