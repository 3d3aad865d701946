import Bytes
import Documents

extension ObjectGraph {
    /// From the property list of `NSKeyedArchiver`, which older versions of Xcode wrote.
    init(keyedArchive archive: PlistValue) {
        let entries = archive["$objects"]?.array ?? []
        for entry in entries {
            var object = Object()
            object.text = (entry.string ?? entry["NS.string"]?.string).map(Self.shortened)
            if let index = entry["$class"]?.reference, entries.indices.contains(index) {
                object.className = Self.shortened(entries[index]["$classname"]?.string ?? "")
            }
            for (key, value) in entry.dictionary ?? [:] {
                if let known = Key(rawValue: key) { object.references[known] = value.reference }
            }
            object.elements = entry["NS.objects"]?.array?.compactMap(\.reference) ?? []
            if let keys = entry["NS.keys"]?.array?.compactMap(\.reference) {
                object.elements = zip(keys, object.elements).flatMap { [$0, $1] }
            }
            object.isSecure = entry[Self.secureKey]?.boolean == true
            objects.append(object)
            if let data = entry.data ?? entry["NS.data"]?.data, data.withView(NIBArchive.isAnnounced) {
                nested.append(data)
            }
        }
    }

    private static func shortened(_ text: String) -> String {
        String(decoding: text.utf8.prefix(longestText), as: UTF8.self)
    }
}

extension PlistValue {
    fileprivate var reference: Int? {
        guard case .integer(let index) = self["CF$UID"] else { return nil }
        return Int(exactly: index)
    }
}
