extension Int {
    /// "1 file", "2 files".
    package func counting(_ noun: String, _ plural: String? = nil) -> String {
        "\(self) \(self == 1 ? noun : plural ?? noun + "s")"
    }

    /// "812 B", "3.4 MB".
    package var byteSize: String {
        for (unit, name) in [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "kB")] where self >= unit {
            return "\(self / unit).\(self % unit * 10 / unit) \(name)"
        }
        return "\(self) B"
    }
}
