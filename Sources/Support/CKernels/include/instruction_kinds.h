#include <stdint.h>

/// For each kind, a bit for each instruction.
typedef struct {
    /// `b` and `bl`.
    uint64_t branches;
    /// `adrp`.
    uint64_t page_addresses;
    /// `ldr` of a literal, `svc`, and the moves that may set the length of a short Swift string.
    uint64_t others;
} ipascan_instruction_kinds;

/// Sorts the 64 arm64 instructions at `code`.
ipascan_instruction_kinds ipascan_classify(const void *code);
