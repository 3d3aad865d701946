#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// What Swift cannot import: GNU extensions, macros and variadic calls.

#ifdef __APPLE__
#include <libproc.h>
#else
void *memmem(const void *, size_t, const void *, size_t);
#endif

static inline const void *ipascan_find(const void *bytes, size_t count, const void *needle, size_t length) {
    return memmem(bytes, count, needle, length);
}

static inline int ipascan_errno(void) { return errno; }

static inline int ipascan_open(int folder, const char *path, int flags, mode_t mode) {
    return openat(folder, path, flags | O_CLOEXEC, mode);
}

static inline const char *ipascan_entry_name(const struct dirent *entry) { return entry->d_name; }

static inline void *ipascan_allocate(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED) return NULL;
#ifdef MADV_HUGEPAGE
    // Page faults cost as much as inflating, so large buffers ask for large pages.
    if (size >= 4 << 20) madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
}

static inline void ipascan_discard(void *pages, size_t size) {
#ifdef __APPLE__
    madvise(pages, size, MADV_FREE);  // Darwin's MADV_DONTNEED keeps the content, and so the pages.
#else
    madvise(pages, size, MADV_DONTNEED);
#endif
}

static inline int ipascan_synchronize(int descriptor) {
#ifdef __APPLE__
    // Darwin's fsync leaves the data in the drive's cache. Not every file system can do better.
    if (fcntl(descriptor, F_FULLFSYNC) == 0) return 0;
#endif
    return fsync(descriptor);
}

static inline int ipascan_terminal_columns(int descriptor) {
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static inline void ipascan_ignore_broken_pipes(void) { signal(SIGPIPE, SIG_IGN); }
