import CPlatform

package enum Signals {
    /// Puts off an interruption of the calling thread until `body` is done.
    package static func deferringInterruption<R>(_ body: () throws -> R) rethrows -> R {
        var (interruptions, before) = (sigset_t(of: [SIGINT, SIGTERM, SIGHUP]), sigset_t())
        pthread_sigmask(SIG_BLOCK, &interruptions, &before)
        defer { pthread_sigmask(SIG_SETMASK, &before, nil) }
        return try body()
    }

    /// Ends this process, as an interruption would, once the other end of `channel` is closed.
    package static func terminate(onHangUpOf channel: File) {
        deferringInterruption {
            _ = Threads.detach {
                channel.waitForHangUp()
                send(SIGTERM, to: getpid())
            }
        }
    }

    static func send(_ signal: Int32, to process: pid_t) { kill(process, signal) }
}

extension sigset_t {
    init(of signals: [Int32]) {
        self.init()
        sigemptyset(&self)
        for signal in signals { sigaddset(&self, signal) }
    }
}
