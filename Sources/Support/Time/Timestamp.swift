#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A moment in UTC, written as `2026-01-31T09:00:00Z`.
package struct Timestamp: Hashable, Comparable, Sendable, CustomStringConvertible {
    package static let secondsPerDay = 86_400
    private static let yearsOneTo9999 = -62_135_769_600...253_402_300_799

    package let secondsSince1970: Int

    package init(secondsSince1970 seconds: Int) {
        secondsSince1970 = min(max(seconds, Self.yearsOneTo9999.lowerBound), Self.yearsOneTo9999.upperBound)
    }

    /// Takes a date, or a date and a time with or without `Z`.
    package init?(_ text: String) {
        let moment = text.utf8.count == 10 ? text + "T00:00:00Z" : text.hasSuffix("Z") ? text : text + "Z"
        guard moment.utf8.count == 20, let date = try? Date(moment, strategy: .iso8601) else { return nil }
        self.init(secondsSince1970: Int(date.timeIntervalSince1970))
        // The parser would take 30 February for a day in March.
        guard description == moment else { return nil }
    }

    package static var today: Timestamp {
        Timestamp(secondsSince1970: Int(Date.now.timeIntervalSince1970) / secondsPerDay * secondsPerDay)
    }

    package var day: String { String(description.prefix(10)) }

    package var description: String { Date(timeIntervalSince1970: Double(secondsSince1970)).formatted(.iso8601) }

    package func adding(days: Int) -> Timestamp {
        Timestamp(secondsSince1970: secondsSince1970 + days * Self.secondsPerDay)
    }

    package static func < (left: Timestamp, right: Timestamp) -> Bool { left.secondsSince1970 < right.secondsSince1970 }
}

extension Timestamp: Codable {
    package init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        guard let moment = Timestamp(try container.decode(String.self)) else {
            throw DecodingError.dataCorruptedError(in: container, debugDescription: "not a date")
        }
        self = moment
    }

    package func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}
