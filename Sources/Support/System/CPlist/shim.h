#include <plist/plist.h>
#include <stdlib.h>

// After 2.2 this name is a macro, which Swift cannot import.
static inline int ipascan_plist_is_integer(plist_t node) { return plist_get_node_type(node) == PLIST_UINT; }
