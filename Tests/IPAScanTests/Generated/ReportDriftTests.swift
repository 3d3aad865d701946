import Renderers
import Testing
import Text

@Suite struct ReportDriftTests {
    @Test(arguments: [Project.weakSample, Project.soundSample]) func theStoredReportsAreCurrent(sample: String) throws {
        let report = try audit(sample)
        for format in [Format.json, .html] {
            try expectNoDrift(in: "Reports/\(sample.fileStem).\(format.rawValue)", from: format.render(report))
        }
    }
}
