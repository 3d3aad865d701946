import Bytes
import Report
import Text

extension SurfaceLine {
    /// Code that no SDK was recognised in is the team's to look at.
    var isOwn: Bool { owner == .app || owner == .unknown }

    /// The places, with each function once.
    var distinctPlaces: [Evidence] { places.uniqued { [$0.path, $0.function ?? $0.place] } }
}

extension SurfaceLine.Fact {
    var names: [String] {
        switch vocabulary {
        case .literal, .words: values
        case .sources: values.map(FlowKind.name(ofSource:))
        case .sinks: values.map(FlowKind.name(ofSink:))
        }
    }
}

extension Evidence {
    /// Its place, with what is called there. A URL that is merely in a binary says so, since it may never be requested.
    var site: String {
        if let api { return "\(place) (\(api))" }
        return arch != nil && address == nil && offset != nil ? place + " (only as text)" : place
    }
}

extension Report {
    /// Each is a way in of its own.
    var extensionNames: [String] { bundles.map(\.path.fileName).filter { $0.ends(with: ".appex") } }

    /// What to know before reading the attack surface.
    var surfaceCaveat: String {
        guard surface != nil else { return "This report has no attack surface: the version that made it kept none." }
        let legend = "What the code shows, weakness or not. … stands for text that is known only when the app runs."
        return legend + (sawAllLogic ? "" : " Some code was not analysed, so there may be more.")
    }
}
