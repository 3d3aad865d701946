import Bytes
import Compression
import Documents
import PNG
import Report
import Testing
import Text

@testable import Scanning

@Suite struct AppIconTests {
    @Test(arguments: [false, true]) func cgBIBecomesAStandardPNG(isInterlaced: Bool) throws {
        for side in [1, 3, 21] {
            let picture = Picture(side: side, isInterlaced: isInterlaced)
            let converted = try picture.file.withView(AppIcon.standardPNG)
            #expect(converted.withView { $0.matches("IHDR", at: 12) && $0.offset(ofText: "CgBI") == nil })
            #expect(try pixels(of: converted) == picture.pixels.flatMap { $0 })
        }
    }

    @Test func aLargeIconIsShrunk() throws {
        let converted = try Picture(side: 182, color: [200, 100, 0, 255]).file.withView(AppIcon.standardPNG)
        #expect(try pixels(of: converted) == (0..<91 * 91).flatMap { _ -> [UInt8] in [200, 100, 0, 255] })
    }

    @Test func aStandardIconKeepsItsPictureAndLosesItsText() throws {
        let icon = try #require(try StockReports.weak.icon.flatMap { Base64.decode($0.utf8) })
        let note = Picture.chunk("tEXt", Array("Author\0Dana".utf8))
        #expect(try (Array(icon[..<33]) + note + icon[33...]).withView(AppIcon.standardPNG) == icon)
        #expect(try pixels(of: icon).count == 120 * 120 * 4)
    }

    @Test func theNamedIconWinsOverTheUsualNames() throws {
        let files = ["AppIcon60x60@2x.png": 2, "Logo@2x~ipad.png": 3, "art/old.png": 4, "photo.png": 5]
        let named: PlistValue = ["CFBundlePrimaryIcon": ["CFBundleIconFiles": ["absent", "logo"]]]
        #expect(try iconSide(info: ["CFBundleIcons": named, "CFBundleIconFile": "art/old.png"], files: files) == 3)
        #expect(try iconSide(info: ["CFBundleIconFile": "art/old.png"], files: files) == 4)
        #expect(try iconSide(info: ["CFBundleIcons": "of the wrong type"], files: files) == 2)
        #expect(try iconSide(info: [:], files: ["photo.png": 5, "icon-back.png": 6]) == nil)
    }

    @Test func theSharpestIconShortOfTripleScaleIsTaken() throws {
        let files = ["AppIcon20x20@2x.png": 2, "AppIcon60x60@2x.png": 6, "AppIcon60x60@3x.png": 9]
        #expect(try iconSide(info: [:], files: files) == 6)
    }

    @Test func anUnreadableIconGivesWayToTheNext() throws {
        #expect(try iconSide(info: ["CFBundleIconFile": "logo"], files: ["logo.png": 0, "Icon.png": 2]) == 2)
    }

    @Test func damageIsAnErrorAndNeverATrap() throws {
        let picture = Picture(side: 9, isInterlaced: true)
        let file = try picture.file
        for length in 0..<file.count {
            #expect(throws: ReadError.self) { try Array(file[..<length]).withView(AppIcon.standardPNG) }
        }
        var random = SeededRandom(seed: 1)
        var refused = 0
        for _ in 0..<300 {
            var (header, rows) = (picture.header, picture.rows)
            header[Int.random(in: header.indices, using: &random)] = UInt8.random(in: 0...9, using: &random)
            rows[Int.random(in: rows.indices, using: &random)] = UInt8.random(in: 0...255, using: &random)
            if (try? Picture.file(header: header, rows: rows).withView(AppIcon.standardPNG)) == nil { refused += 1 }
        }
        #expect((1..<300).contains(refused))
    }

    private func pixels(of file: [UInt8]) throws -> [UInt8] {
        try Bitmap(decoding: file.withView(PNGFile.init(parsing:))).pixels
    }

    /// Each file is a picture with the given side.
    private func iconSide(info: PlistValue, files: [String: Int]) throws -> Int? {
        let scratch = try Scratch()
        let entries = (info.dictionary ?? [:]).merging(["CFBundleExecutable": "Shop"]) { $1 }
        try scratch.write("Shop.app/Info.plist", text: PlistValue.dictionary(entries).xmlDocument)
        for (name, side) in files { try scratch.write("Shop.app/" + name, Picture(side: side).file) }
        let icon = try withExtendedLifetime(scratch) { try audit(scratch["Shop.app"]).icon }
        return try icon.flatMap { Base64.decode($0.utf8) }?.withView(PNGFile.init(parsing:)).width
    }
}

/// A square picture, written as Xcode would, with each of the five filters in turn.
private struct Picture {
    let side: Int
    let isInterlaced: Bool
    /// RGBA. Under an alpha of 51, multiples of 5 survive premultiplication exactly.
    let pixels: [[UInt8]]

    init(side: Int, isInterlaced: Bool = false, color: [UInt8]? = nil) {
        var random = SeededRandom(seed: side)
        (self.side, self.isInterlaced) = (side, isInterlaced)
        pixels = (0..<side * side).map { index in
            color ?? (0..<3).map { _ in 5 * UInt8.random(in: 0...51, using: &random) } + [index % 3 == 0 ? 51 : 255]
        }
    }

    var file: [UInt8] { get throws { try Self.file(header: header, rows: rows) } }

    var header: [UInt8] { Self.word(side) + Self.word(side) + [8, 6, 0, 0, isInterlaced ? 1 : 0] }

    var rows: [UInt8] {
        let adam7 = ["16462646", "77777777", "56565656", "77777777", "36463646", "77777777", "56565656", "77777777"]
            .map { Array($0.utf8) }
        var data: [UInt8] = []
        for pass in "1234567".utf8.prefix(isInterlaced ? 7 : 1) {
            let lines = (0..<side).map { y in
                (0..<side).filter { !isInterlaced || adam7[y % 8][$0 % 8] == pass }.flatMap { stored(y * side + $0) }
            }
            .filter { !$0.isEmpty }
            for (index, line) in lines.enumerated() {
                data += Self.filtered(line, above: index == 0 ? line.map { _ in 0 } : lines[index - 1], by: index % 5)
            }
        }
        return data
    }

    static func file(header: [UInt8], rows: [UInt8]) throws -> [UInt8] {
        let packed = try Deflater.zlibStream(of: rows).dropFirst(2).dropLast(4)
        let chunks: [(String, [UInt8])] = [
            ("CgBI", [0x50, 0, 0x20, 6]), ("IHDR", header), ("IDAT", Array(packed.prefix(3))),
            ("IDAT", Array(packed.dropFirst(3))), ("IEND", []),
        ]
        return [0x89] + Array("PNG\r\n\u{1a}\n".utf8) + chunks.flatMap(chunk)
    }

    static func chunk(_ type: String, _ body: [UInt8]) -> [UInt8] {
        let content = Array(type.utf8) + body
        return word(body.count) + content + word(Int(Checksum.crc32(content)))
    }

    private func stored(_ index: Int) -> [Int] {
        let pixel = pixels[index].map(Int.init)
        return [2, 1, 0].map { pixel[$0] * pixel[3] / 255 } + [pixel[3]]
    }

    private static func filtered(_ line: [Int], above: [Int], by filter: Int) -> [UInt8] {
        let differences = line.indices.map { index -> UInt8 in
            let (left, up, corner) = (index < 4 ? 0 : line[index - 4], above[index], index < 4 ? 0 : above[index - 4])
            let estimate = left + up - corner
            let nearest = [left, up, corner].min { abs(estimate - $0) < abs(estimate - $1) } ?? 0
            let predictions = [0, left, up, (left + up) / 2, nearest]
            return UInt8(truncatingIfNeeded: line[index] - predictions[filter])
        }
        return [UInt8(filter)] + differences
    }

    private static func word(_ value: Int) -> [UInt8] { [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) } }
}
