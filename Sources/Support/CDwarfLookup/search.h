#include <stdbool.h>
#include <stdio.h>

#include "../System/CDwarf/shim.h"
#include "dwarf_lookup.h"

// These run in a process that ends with them, so they free only what there is much of.

bool ipascan_dwarf_open(const ipascan_dwarf_query *query, Dwarf_Handler on_error, Dwarf_Debug *debug);

// Returns false if libdwarf met an error.
bool ipascan_dwarf_search(const ipascan_dwarf_query *query, FILE *answers);
