#include <stddef.h>
#include <stdint.h>

typedef struct {
    // As in ELF: ".debug_info".
    const char *name;
    const void *bytes;
    size_t size;
} ipascan_dwarf_section;

typedef struct {
    const ipascan_dwarf_section *sections;
    size_t section_count;
    // In ascending order.
    const uint64_t *addresses;
    size_t address_count;
} ipascan_dwarf_query;

// What an answer says. Each is five texts that end in NUL: kind, the address's index, line, file and name.
enum {
    // The file is the folder in which a unit was compiled.
    IPASCAN_DWARF_FOLDER = 1,
    // The function around the address, with the place of its declaration.
    IPASCAN_DWARF_FUNCTION,
    // A function that was inlined there, with the place of its call. The outermost comes first.
    IPASCAN_DWARF_INLINED,
    // The row of the line table.
    IPASCAN_DWARF_LINE,
};

typedef void ipascan_dwarf_receiver(void *context, const void *bytes, size_t count);

// Looks the addresses up in a child process, since damaged DWARF can crash libdwarf or keep it busy for ever.
// Returns 0 if all was read; otherwise the answers that came are still sound, but for a last one that is cut off.
int ipascan_dwarf_look_up(
    const ipascan_dwarf_query *query, int seconds, ipascan_dwarf_receiver *receive, void *context);
