#include <dlfcn.h>
#include <stdio.h>

#if __has_include(<capstone.h>)
#include <capstone.h>
#else
#include <capstone/capstone.h>
#endif

// Capstone is loaded when it is first needed: relocating its tables would lengthen the start of every scan.

#define IPASCAN_QUOTED(text) #text
#define IPASCAN_CAPSTONE_NAME(major) "libcapstone.so." IPASCAN_QUOTED(major)

typedef struct {
    csh handle;
    cs_insn *instruction;
    __typeof__(cs_disasm_iter) *disassemble;
} ipascan_capstone;

// Returns NULL, or else what went wrong.
static inline const char *ipascan_capstone_open(ipascan_capstone *capstone) {
#ifdef __APPLE__
    __typeof__(cs_open) *open_handle = cs_open;
    __typeof__(cs_malloc) *allocate = cs_malloc;
    capstone->disassemble = cs_disasm_iter;
#else
    void *library = dlopen(IPASCAN_CAPSTONE_NAME(CS_API_MAJOR), RTLD_LAZY);
    if (!library) return dlerror();
    __typeof__(cs_open) *open_handle = dlsym(library, "cs_open");
    __typeof__(cs_malloc) *allocate = dlsym(library, "cs_malloc");
    capstone->disassemble = dlsym(library, "cs_disasm_iter");
    if (!open_handle || !allocate || !capstone->disassemble) return "it lacks a function";
#endif
#if CS_API_MAJOR >= 6
    cs_arch architecture = CS_ARCH_AARCH64;
#else
    cs_arch architecture = CS_ARCH_ARM64;
#endif
    if (open_handle(architecture, CS_MODE_LITTLE_ENDIAN, &capstone->handle) != CS_ERR_OK) return "it lacks arm64";
    capstone->instruction = allocate(capstone->handle);
    return capstone->instruction ? NULL : "there is no memory";
}

// Writes the mnemonic, a space and the operands. Returns false for a word that Capstone does not know.
static inline bool ipascan_capstone_text(
    const ipascan_capstone *capstone, uint32_t word, uint64_t address, char *text, size_t capacity) {
    const uint8_t *code = (const uint8_t *)&word;
    size_t size = sizeof word;
    if (!capstone->disassemble(capstone->handle, &code, &size, &address, capstone->instruction)) return false;
    snprintf(text, capacity, "%s %s", capstone->instruction->mnemonic, capstone->instruction->op_str);
    return true;
}
