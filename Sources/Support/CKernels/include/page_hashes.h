#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ipascan_page_lanes = 16 };

/// Writes the SHA-256 of each of 16 consecutive pages, whose size is a multiple of 64, to 16 times 32 bytes.
/// Returns false, and does nothing, on a CPU that would be no quicker at it than OpenSSL is page by page.
bool ipascan_hash_pages(const void *pages, size_t page_size, uint8_t *digests);
