// Finds the functions and lines of some addresses. It enters only the units and functions that hold one.
#include "search.h"

enum { DEEPEST_SCOPE = 256, LONGEST_ORIGIN_CHAIN = 8 };

typedef struct {
    const ipascan_dwarf_query *query;
    FILE *answers;
    Dwarf_Debug debug;
    Dwarf_Half version;
    Dwarf_Off offset;
    Dwarf_Addr base;
    char **files;
    Dwarf_Signed file_count;
} Unit;

// With a kind of 0, nothing is written.
typedef struct {
    int kind;
    Dwarf_Unsigned line;
    const char *file;
    const char *name;
} Answer;

static bool has_failed;

static void note_error(Dwarf_Error error, Dwarf_Ptr context) { has_failed = true; }

static void write_answer(const Unit *unit, size_t index, Answer answer) {
    if (answer.kind == 0) return;
    fprintf(
        unit->answers, "%d%c%zu%c%llu%c%.4096s%c%.4096s%c", answer.kind, 0, index, 0, (unsigned long long)answer.line,
        0, answer.file ? answer.file : "", 0, answer.name ? answer.name : "", 0);
}

// Returns whether any of the addresses lies in the range.
static bool answer_range(const Unit *unit, Dwarf_Addr start, Dwarf_Addr end, Answer answer) {
    const uint64_t *addresses = unit->query->addresses;
    size_t first = 0, limit = unit->query->address_count;
    while (first < limit) {
        size_t middle = first + (limit - first) / 2;
        if (addresses[middle] < start) first = middle + 1; else limit = middle;
    }
    size_t index = first;
    for (; index < unit->query->address_count && addresses[index] < end; index++) write_answer(unit, index, answer);
    return index > first;
}

// DWARF 5.
static bool answer_range_list(const Unit *unit, Dwarf_Attribute attribute, Answer answer) {
    Dwarf_Half form = 0;
    Dwarf_Unsigned value = 0, count = 0, offset = 0;
    Dwarf_Rnglists_Head list;
    dwarf_whatform(attribute, &form, NULL);
    int status = form == DW_FORM_rnglistx ? dwarf_formudata(attribute, &value, NULL)
                                          : dwarf_global_formref(attribute, &value, NULL);
    if (status != DW_DLV_OK) return false;
    if (dwarf_rnglists_get_rle_head(attribute, form, value, &list, &count, &offset, NULL) != DW_DLV_OK) return false;
    bool holds = false;
    for (Dwarf_Unsigned index = 0; index < count; index++) {
        unsigned length, kind;
        Dwarf_Unsigned raw_start, raw_end, start, end;
        Dwarf_Bool is_unresolved = 0;
        status = dwarf_get_rnglists_entry_fields_a(
            list, index, &length, &kind, &raw_start, &raw_end, &is_unresolved, &start, &end, NULL);
        if (status != DW_DLV_OK || kind == DW_RLE_end_of_list) break;
        if (is_unresolved || kind == DW_RLE_base_address || kind == DW_RLE_base_addressx) continue;
        holds |= answer_range(unit, start, end, answer);
    }
    dwarf_dealloc_rnglists_head(list);
    return holds;
}

// Before DWARF 5.
static bool answer_ranges(const Unit *unit, Dwarf_Die entry, Dwarf_Attribute attribute, Answer answer) {
    Dwarf_Off offset, real_offset;
    Dwarf_Ranges *ranges;
    Dwarf_Signed count;
    Dwarf_Unsigned size;
    if (dwarf_global_formref(attribute, &offset, NULL) != DW_DLV_OK) return false;
    if (dwarf_get_ranges_b(unit->debug, offset, entry, &real_offset, &ranges, &count, &size, NULL) != DW_DLV_OK) {
        return false;
    }
    bool holds = false;
    Dwarf_Addr base = unit->base;
    for (Dwarf_Ranges *range = ranges; range < ranges + count; range++) {
        if (range->dwr_type == DW_RANGES_ADDRESS_SELECTION) base = range->dwr_addr2;
        if (range->dwr_type != DW_RANGES_ENTRY) continue;
        holds |= answer_range(unit, base + range->dwr_addr1, base + range->dwr_addr2, answer);
    }
    dwarf_dealloc(unit->debug, ranges, DW_DLA_RANGES);
    return holds;
}

// Gives the answer for each of the addresses in an entry's code, and returns whether there is one.
static bool answer_entry(const Unit *unit, Dwarf_Die entry, Answer answer) {
    Dwarf_Attribute attribute;
    if (dwarf_attr(entry, DW_AT_ranges, &attribute, NULL) == DW_DLV_OK) {
        bool holds = unit->version >= 5 ? answer_range_list(unit, attribute, answer)
                                        : answer_ranges(unit, entry, attribute, answer);
        dwarf_dealloc_attribute(attribute);
        return holds;
    }
    Dwarf_Addr start, end;
    Dwarf_Half form;
    enum Dwarf_Form_Class class;
    if (dwarf_lowpc(entry, &start, NULL) != DW_DLV_OK) return false;
    if (dwarf_highpc_b(entry, &end, &form, &class, NULL) != DW_DLV_OK) return false;
    return answer_range(unit, start, class == DW_FORM_CLASS_CONSTANT ? start + end : end, answer);
}

static bool read_number(Dwarf_Die entry, Dwarf_Half name, Dwarf_Unsigned *number) {
    Dwarf_Attribute attribute;
    return dwarf_attr(entry, name, &attribute, NULL) == DW_DLV_OK &&
           dwarf_formudata(attribute, number, NULL) == DW_DLV_OK;
}

static const char *read_text(Dwarf_Die entry, Dwarf_Half name) {
    char *text;
    return dwarf_die_text(entry, name, &text, NULL) == DW_DLV_OK ? text : NULL;
}

// DWARF 5 counts files from 0, and earlier versions from 1.
static const char *file_at(const Unit *unit, Dwarf_Unsigned number) {
    Dwarf_Unsigned index = unit->version >= 5 ? number : number - 1;
    return index < (Dwarf_Unsigned)unit->file_count ? unit->files[index] : NULL;
}

// The entry from which this one takes the attributes that it lacks.
static Dwarf_Die origin_of(const Unit *unit, Dwarf_Die entry) {
    Dwarf_Attribute attribute;
    Dwarf_Off offset;
    Dwarf_Die origin;
    bool has_origin = dwarf_attr(entry, DW_AT_abstract_origin, &attribute, NULL) == DW_DLV_OK ||
                      dwarf_attr(entry, DW_AT_specification, &attribute, NULL) == DW_DLV_OK;
    if (!has_origin || dwarf_global_formref(attribute, &offset, NULL) != DW_DLV_OK) return NULL;
    return dwarf_offdie_b(unit->debug, offset, true, &origin, NULL) == DW_DLV_OK ? origin : NULL;
}

static Answer describe(const Unit *unit, Dwarf_Die entry, bool is_inlined) {
    Answer answer = {.kind = is_inlined ? IPASCAN_DWARF_INLINED : IPASCAN_DWARF_FUNCTION};
    const char *plain_name = NULL;
    for (int step = 0; entry && step < LONGEST_ORIGIN_CHAIN; step++, entry = origin_of(unit, entry)) {
        if (!answer.name) answer.name = read_text(entry, DW_AT_linkage_name);
        if (!answer.name) answer.name = read_text(entry, DW_AT_MIPS_linkage_name);
        if (!plain_name) plain_name = read_text(entry, DW_AT_name);
        if (answer.line == 0) read_number(entry, is_inlined ? DW_AT_call_line : DW_AT_decl_line, &answer.line);
        // Another unit numbers its files in its own way.
        Dwarf_Off owner;
        Dwarf_Unsigned file;
        if (!answer.file && dwarf_CU_dieoffset_given_die(entry, &owner, NULL) == DW_DLV_OK && owner == unit->offset &&
            read_number(entry, is_inlined ? DW_AT_call_file : DW_AT_decl_file, &file)) {
            answer.file = file_at(unit, file);
        }
    }
    if (!answer.name) answer.name = plain_name;
    return answer;
}

// Returns whether its children may hold one of the addresses.
static bool visit(const Unit *unit, Dwarf_Die entry) {
    Dwarf_Half tag = 0;
    dwarf_tag(entry, &tag, NULL);
    switch (tag) {
    case DW_TAG_subprogram:
    case DW_TAG_inlined_subroutine:
        return answer_entry(unit, entry, (Answer){0}) &&
               answer_entry(unit, entry, describe(unit, entry, tag == DW_TAG_inlined_subroutine));
    case DW_TAG_lexical_block:
    case DW_TAG_module:
    case DW_TAG_namespace:
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type: return true;
    default: return false;
    }
}

static void visit_children(const Unit *unit, Dwarf_Die parent, int depth) {
    Dwarf_Die entry, next;
    if (depth > DEEPEST_SCOPE) return;
    for (int status = dwarf_child(parent, &entry, NULL); status == DW_DLV_OK; entry = next) {
        if (visit(unit, entry)) visit_children(unit, entry, depth + 1);
        next = NULL;
        status = dwarf_siblingof_b(unit->debug, entry, true, &next, NULL);
        dwarf_dealloc_die(entry);
    }
}

// Debian 12's libdwarf also calls a row the end of a sequence where it only begins an epilogue.
static bool ends_sequence(Dwarf_Line row) {
    Dwarf_Bool is_end = 0, ends_prologue, begins_epilogue = 0;
    Dwarf_Unsigned instruction_set, discriminator;
    dwarf_lineendsequence(row, &is_end, NULL);
    dwarf_prologue_end_etc(row, &ends_prologue, &begins_epilogue, &instruction_set, &discriminator, NULL);
    return is_end && !begins_epilogue;
}

static void search_lines(const Unit *unit, Dwarf_Die root) {
    Dwarf_Unsigned version;
    Dwarf_Small table_count;
    Dwarf_Line_Context table;
    Dwarf_Line *rows;
    Dwarf_Signed count;
    if (dwarf_srclines_b(root, &version, &table_count, &table, NULL) != DW_DLV_OK) return;
    if (dwarf_srclines_from_linecontext(table, &rows, &count, NULL) != DW_DLV_OK) count = 0;
    for (Dwarf_Signed index = 0; index + 1 < count; index++) {
        Dwarf_Addr start = 0, end = 0;
        Dwarf_Unsigned line = 0, file = 0;
        if (ends_sequence(rows[index])) continue;
        dwarf_lineaddr(rows[index], &start, NULL);
        dwarf_lineaddr(rows[index + 1], &end, NULL);
        dwarf_lineno(rows[index], &line, NULL);
        dwarf_line_srcfileno(rows[index], &file, NULL);
        answer_range(unit, start, end, (Answer){IPASCAN_DWARF_LINE, line, file_at(unit, file)});
    }
    dwarf_srclines_dealloc_b(table);
}

static void search_unit(Unit unit, Dwarf_Die root) {
    // A module or a precompiled header has a unit too, without code.
    if (dwarf_lowpc(root, &unit.base, NULL) != DW_DLV_OK) return;
    write_answer(&unit, 0, (Answer){IPASCAN_DWARF_FOLDER, .file = read_text(root, DW_AT_comp_dir)});
    if (!answer_entry(&unit, root, (Answer){0})) return;
    dwarf_dieoffset(root, &unit.offset, NULL);
    if (dwarf_srcfiles(root, &unit.files, &unit.file_count, NULL) != DW_DLV_OK) unit.file_count = 0;
    visit_children(&unit, root, 0);
    search_lines(&unit, root);
    fflush(unit.answers);
}

bool ipascan_dwarf_search(const ipascan_dwarf_query *query, FILE *answers) {
    Unit unit = {.query = query, .answers = answers};
    if (!ipascan_dwarf_open(query, note_error, &unit.debug)) return false;
    while (true) {
        Dwarf_Unsigned length, type_offset, next;
        Dwarf_Off abbreviations;
        Dwarf_Half address_size, length_size, extension_size, type;
        Dwarf_Sig8 signature;
        Dwarf_Die root;
        int status = dwarf_next_cu_header_d(
            unit.debug, true, &length, &unit.version, &abbreviations, &address_size, &length_size, &extension_size,
            &signature, &type_offset, &next, &type, NULL);
        if (status != DW_DLV_OK) return !has_failed && status == DW_DLV_NO_ENTRY;
        if (dwarf_siblingof_b(unit.debug, NULL, true, &root, NULL) != DW_DLV_OK) continue;
        search_unit(unit, root);
        dwarf_dealloc_die(root);
    }
}
