// Hands libdwarf the sections of a file that is in memory. Version 0.1 renamed all of this interface.
#include <stdlib.h>
#include <string.h>

#include "search.h"

#ifdef DW_LIBDWARF_VERSION
typedef Dwarf_Unsigned Index;
typedef Dwarf_Small ByteOrder;
typedef Dwarf_Obj_Access_Section_a Section;
typedef Dwarf_Obj_Access_Methods_a Methods;
typedef Dwarf_Obj_Access_Interface_a Interface;
#define SECTION(member) as_##member
#define METHOD(member) om_##member
#define LITTLE DW_END_little
#else
typedef Dwarf_Half Index;
typedef Dwarf_Endianness ByteOrder;
typedef Dwarf_Obj_Access_Section Section;
typedef Dwarf_Obj_Access_Methods Methods;
typedef Dwarf_Obj_Access_Interface Interface;
#define SECTION(member) member
#define METHOD(member) member
#define LITTLE DW_OBJECT_LSB
#endif

// As in ELF, section 0 is empty.
static ipascan_dwarf_section section_at(const ipascan_dwarf_query *query, Index index) {
    if (index == 0 || index > query->section_count) return (ipascan_dwarf_section){.name = ""};
    return query->sections[index - 1];
}

static int describe_section(void *query, Index index, Section *description, int *error) {
    ipascan_dwarf_section section = section_at(query, index);
    *description = (Section){.SECTION(name) = section.name, .SECTION(size) = section.size};
    return DW_DLV_OK;
}

// Apple's compilers give the unit of a module a DW_AT_GNU_dwo_id, at which libdwarf stops reading DWARF 5.
// This makes it an attribute that means nothing.
static Dwarf_Small *without_module_ids(ipascan_dwarf_section abbreviations) {
    const Dwarf_Small module_id[] = {0xb1, 0x42, DW_FORM_data8}, unassigned[] = {0xfe, 0x7f, DW_FORM_data8};
    Dwarf_Small *copy = malloc(abbreviations.size);
    if (!copy) return NULL;
    memcpy(copy, abbreviations.bytes, abbreviations.size);
    for (size_t offset = 0; offset + sizeof module_id <= abbreviations.size; offset++) {
        if (memcmp(copy + offset, module_id, sizeof module_id) == 0) {
            memcpy(copy + offset, unassigned, sizeof unassigned);
        }
    }
    return copy;
}

static int load_section(void *query, Index index, Dwarf_Small **bytes, int *error) {
    ipascan_dwarf_section section = section_at(query, index);
    *bytes = strcmp(section.name, ".debug_abbrev") == 0 ? without_module_ids(section) : (Dwarf_Small *)section.bytes;
    return *bytes ? DW_DLV_OK : DW_DLV_NO_ENTRY;
}

static Dwarf_Unsigned section_count(void *query) { return ((ipascan_dwarf_query *)query)->section_count + 1; }
static ByteOrder byte_order(void *query) { return LITTLE; }
static Dwarf_Small length_size(void *query) { return 4; }
static Dwarf_Small pointer_size(void *query) { return 8; }

#ifdef DW_LIBDWARF_VERSION
static Dwarf_Unsigned file_size(void *query) {
    Dwarf_Unsigned size = 4096;
    for (Index index = 0; index < section_count(query); index++) size += section_at(query, index).size;
    return size;
}
#endif

bool ipascan_dwarf_open(const ipascan_dwarf_query *query, Dwarf_Handler on_error, Dwarf_Debug *debug) {
    static const Methods methods = {
        .METHOD(get_section_info) = describe_section,
        .METHOD(get_byte_order) = byte_order,
        .METHOD(get_length_size) = length_size,
        .METHOD(get_pointer_size) = pointer_size,
        .METHOD(get_section_count) = section_count,
        .METHOD(load_section) = load_section,
#ifdef DW_LIBDWARF_VERSION
        .METHOD(get_filesize) = file_size,
#endif
    };
    static Interface interface;
    interface = (Interface){(void *)query, &methods};
    return dwarf_object_init_b(&interface, on_error, NULL, DW_GROUPNUMBER_ANY, debug, NULL) == DW_DLV_OK;
}
