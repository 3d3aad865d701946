// Runs the search in a child process. This is C because Swift's runtime cannot be used after a fork.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "search.h"

enum { TICKS_PER_SECOND = 20, MOST_ADDED_MEGABYTES = 1024, MOST_ANSWER_BYTES = 64 << 20 };

static long ticks_left, most_megabytes;

static long peak_megabytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return usage.ru_maxrss >> 20;
#else
    return usage.ru_maxrss >> 10;
#endif
}

static void give_up(int number) { _exit(1); }

static void tick(int number) {
    if (--ticks_left < 0 || peak_megabytes() > most_megabytes) _exit(1);
}

static void handle(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

static _Noreturn void run_child(const ipascan_dwarf_query *query, int seconds, int output) {
    // A crash must leave no backtrace, no message of the C library and no core file.
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP, SIGPIPE, SIGINT, SIGTERM};
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) handle(fatal[index], give_up);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    ticks_left = (long)seconds * TICKS_PER_SECOND;
    most_megabytes = peak_megabytes() + MOST_ADDED_MEGABYTES;
    handle(SIGALRM, tick);
    struct timeval interval = {.tv_usec = 1000000 / TICKS_PER_SECOND};
    setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL);

    FILE *answers = fdopen(output, "w");
    bool is_whole = answers && ipascan_dwarf_search(query, answers);
    _exit(answers && fflush(answers) == 0 && is_whole ? 0 : 1);
}

int ipascan_dwarf_look_up(
    const ipascan_dwarf_query *query, int seconds, ipascan_dwarf_receiver *receive, void *context) {
    int ends[2];
    if (pipe(ends) != 0) return -1;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(query, seconds, ends[1]);
    }
    close(ends[1]);
    char buffer[1 << 14];
    for (size_t total = 0; child > 0 && total < MOST_ANSWER_BYTES;) {
        ssize_t count = read(ends[0], buffer, sizeof buffer);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) break;
        receive(context, buffer, (size_t)count);
        total += (size_t)count;
    }
    // A child that has more to say now ends with SIGPIPE.
    close(ends[0]);
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {}
    return status;
}
