import CPlatform

/// A moment in UTC, written as `2026-01-31T09:00:00Z`.
package struct Timestamp: Hashable, Comparable, Sendable, CustomStringConvertible {
    package static let secondsPerDay = 86_400
    private static let yearsOneTo9999 = -62_135_596_800...253_402_300_799

    package let secondsSince1970: Int

    package init(secondsSince1970 seconds: Int) {
        secondsSince1970 = min(max(seconds, Self.yearsOneTo9999.lowerBound), Self.yearsOneTo9999.upperBound)
    }

    /// Takes a date, or a date and a time with or without `Z`.
    package init?(_ text: String) {
        let moment = text.utf8.count == 10 ? text + "T00:00:00Z" : text.ends(with: "Z") ? text : text + "Z"
        let fields = moment.split { !$0.isNumber }.compactMap { Int16($0).map(Int32.init) }
        guard fields.count == 6 else { return nil }
        var parts = tm()
        (parts.tm_year, parts.tm_mon, parts.tm_mday) = (fields[0] - 1900, fields[1] - 1, fields[2])
        (parts.tm_hour, parts.tm_min, parts.tm_sec) = (fields[3], fields[4], fields[5])
        self.init(secondsSince1970: timegm(&parts))
        guard description == moment else { return nil }
    }

    package static var today: Timestamp { Timestamp(secondsSince1970: time(nil) / secondsPerDay * secondsPerDay) }

    package var day: String { String(description.prefix(10)) }

    package var description: String {
        var seconds = secondsSince1970
        var parts = tm()
        gmtime_r(&seconds, &parts)
        func padded(_ value: Int32, _ width: Int = 2) -> Substring { ("000" + String(value)).suffix(width) }
        let day = "\(padded(parts.tm_year + 1900, 4))-\(padded(parts.tm_mon + 1))-\(padded(parts.tm_mday))"
        return "\(day)T\(padded(parts.tm_hour)):\(padded(parts.tm_min)):\(padded(parts.tm_sec))Z"
    }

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
