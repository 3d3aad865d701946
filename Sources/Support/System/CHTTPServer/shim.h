#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// The names that Swift gives these depend on the version of the library.
static const enum MHD_Result ipascan_http_yes = MHD_YES;
static const enum MHD_Result ipascan_http_no = MHD_NO;
static const enum MHD_ValueKind ipascan_http_headers = MHD_HEADER_KIND;
static const enum MHD_ValueKind ipascan_http_cookies = MHD_COOKIE_KIND;
static const enum MHD_ValueKind ipascan_http_query = MHD_GET_ARGUMENT_KIND;
static const enum MHD_ResponseMemoryMode ipascan_http_copy = MHD_RESPMEM_MUST_COPY;
static const enum MHD_ConnectionNotificationCode ipascan_http_connected = MHD_CONNECTION_NOTIFY_STARTED;

// What Swift cannot import: variadic calls, and socket types that differ between systems.

/// A listening socket, or -1 and the cause in `problem`.
static inline int ipascan_listen(const char *host, const char *port, const char **problem) {
    struct addrinfo hints = {.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM}, *address;
    int on = 1, status = getaddrinfo(host, port, &hints, &address);
    if (status != 0) {
        *problem = gai_strerror(status);
        return -1;
    }
    int listener = socket(address->ai_family, SOCK_STREAM, 0);
    if (listener < 0 || fcntl(listener, F_SETFD, FD_CLOEXEC) != 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, address->ai_addr, address->ai_addrlen) != 0 || listen(listener, SOMAXCONN) != 0) {
        *problem = strerror(errno);
        if (listener >= 0) close(listener);
        listener = -1;
    }
    freeaddrinfo(address);
    return listener;
}

static inline int ipascan_local_port(int socket) {
    struct sockaddr_in6 address = {0};  // The port has the same place in an IPv4 address.
    socklen_t size = sizeof address;
    getsockname(socket, (struct sockaddr *)&address, &size);
    return ntohs(address.sin6_port);
}

static inline void ipascan_peer_name(int socket, char *name, socklen_t capacity) {
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    if (getpeername(socket, (struct sockaddr *)&address, &size) != 0) return;
    getnameinfo((struct sockaddr *)&address, size, name, capacity, NULL, 0, NI_NUMERICHOST);
}

static inline void ipascan_hang_up(int socket) { shutdown(socket, SHUT_RDWR); }

static inline int ipascan_connection_socket(struct MHD_Connection *connection) {
    const union MHD_ConnectionInfo *info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD);
    return info ? info->connect_fd : -1;
}

static inline struct MHD_Daemon *ipascan_start_daemon(
    int listener, unsigned connections, unsigned idle_seconds, const char *certificate, const char *key, void *context,
    MHD_NotifyConnectionCallback on_connection, MHD_AccessHandlerCallback on_request,
    MHD_RequestCompletedCallback on_completion) {
    struct MHD_OptionItem tls[] = {
        {certificate ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, (void *)certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags = MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;
    return MHD_start_daemon(
        flags | (certificate ? MHD_USE_TLS : 0), 0, NULL, NULL, on_request, context,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, connections,
        MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)128 << 10,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)8 << 20,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, context,
        MHD_OPTION_NOTIFY_COMPLETED, on_completion, context,
        MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
}

/// glibc spreads the connections' threads over many heaps, and each keeps the room of the largest report that it held.
static inline void ipascan_return_free_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
