import Bytes
import Platform
import Testing
import Text

@Suite struct DeadlineTests {
    @Test func workThatNeverChecksTheTimeIsLeftBehind() throws {
        var limits = Limits()
        limits[.seconds] = 0
        let isReleased = Monitor(false)
        defer { isReleased.update { $0 = true } }
        let error = readError { try Deadline(limits: limits).wait { isReleased.update(when: { $0 }) { _ in } } }
        #expect(error?.reason.includes("limit seconds") == true)
        #expect(try Deadline(limits: Limits()).wait { 7 } == 7)
    }
}
