import Bytes
import Compression

/// The pixels of a picture, as 8-bit RGBA that is not premultiplied.
package struct Bitmap {
    /// The pixels that one pass over the picture holds: all of them, or one of the seven parts of an interlaced one.
    private struct Pass {
        let columns: StrideTo<Int>
        let rows: StrideTo<Int>

        static func all(in png: PNGFile) -> [Pass] {
            let adam7 = [
                (0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2),
            ]
            return (png.isInterlaced ? adam7 : [(0, 0, 1, 1)]).filter { $0.0 < png.width }.map { x, y, across, down in
                Pass(
                    columns: stride(from: x, to: png.width, by: across), rows: stride(from: y, to: png.height, by: down)
                )
            }
        }

        func rowSize(channels: Int) -> Int { 1 + columns.count { _ in true } * channels }
        var rowCount: Int { rows.count { _ in true } }
    }

    let width: Int
    let height: Int
    package private(set) var pixels: [UInt8]

    /// Takes 8-bit gray and true colour, with or without alpha, which covers all that Xcode converts to CgBI.
    package init(decoding png: PNGFile) throws {
        let channelCounts: [PNGFile.ColorType: Int] = [.gray: 1, .grayAlpha: 2, .rgb: 3, .rgba: 4]
        guard png.bitDepth == 8, let channels = channelCounts[png.colorType] else {
            throw ReadError(.unsupported, "it has a palette, or other than 8 bits a channel")
        }
        self.init(width: png.width, height: png.height)
        let passes = Pass.all(in: png)
        var data = [UInt8](repeating: 0, count: passes.reduce(0) { $0 + $1.rowSize(channels: channels) * $1.rowCount })
        try png.packedRows.withView { packed in
            try data.withUnsafeMutableBytes {
                try Inflater().inflate(packed.clamped(from: png.isCgBI ? 0 : 2), into: $0)
            }
        }
        let (red, green, blue) = channels < 3 ? (0, 0, 0) : png.isCgBI ? (2, 1, 0) : (0, 1, 2)
        var start = 0
        for pass in passes {
            let rowSize = pass.rowSize(channels: channels)
            var above = [UInt8](repeating: 0, count: rowSize - 1)
            for y in pass.rows {
                var row = Array(data[start + 1..<start + rowSize])
                try Self.undo(filter: data[start], of: &row, below: above, channels: channels)
                for (index, x) in pass.columns.enumerated() {
                    let (source, target) = (index * channels, (y * width + x) * 4)
                    pixels[target] = row[source + red]
                    pixels[target + 1] = row[source + green]
                    pixels[target + 2] = row[source + blue]
                    pixels[target + 3] = channels.isMultiple(of: 2) ? row[source + channels - 1] : 255
                }
                (above, start) = (row, start + rowSize)
            }
        }
        if png.isCgBI { undoPremultiplication() }
    }

    private init(width: Int, height: Int) {
        (self.width, self.height) = (width, height)
        pixels = [UInt8](repeating: 0, count: width * height * 4)
    }

    /// Averages blocks of pixels, each weighted by its alpha so that the colour of clear pixels does not show.
    package func shrunk(toFit side: Int) -> Bitmap {
        let factor = (max(width, height) + side - 1) / side
        guard factor > 1, min(width, height) >= factor else { return self }
        var small = Bitmap(width: width / factor, height: height / factor)
        for index in 0..<small.width * small.height {
            let corner = (index / small.width * width + index % small.width) * factor
            var sum = SIMD4<Int>.zero
            for member in 0..<factor * factor {
                let pixel = (corner + member / factor * width + member % factor) * 4
                let color = SIMD4(Int(pixels[pixel]), Int(pixels[pixel + 1]), Int(pixels[pixel + 2]), 1)
                sum &+= color &* Int(pixels[pixel + 3])
            }
            for channel in 0..<3 { small.pixels[index * 4 + channel] = UInt8(sum[channel] / max(1, sum[3])) }
            small.pixels[index * 4 + 3] = UInt8(sum[3] / (factor * factor))
        }
        return small
    }

    /// Each row is stored as its difference from the one above.
    package func encoded() throws -> PNGFile {
        let rowSize = width * 4
        var data = [UInt8](repeating: 2, count: height * (1 + rowSize))
        for y in 0..<height {
            for index in y * rowSize..<(y + 1) * rowSize {
                data[index + y + 1] = pixels[index] &- (y == 0 ? 0 : pixels[index - rowSize])
            }
        }
        return PNGFile(width: width, height: height, packedRows: try Deflater.zlibStream(of: data))
    }

    private mutating func undoPremultiplication() {
        for pixel in stride(from: 0, to: pixels.count, by: 4) {
            let alpha = Int(pixels[pixel + 3])
            guard alpha != 0, alpha != 255 else { continue }
            for index in pixel..<pixel + 3 {
                pixels[index] = UInt8(clamping: (Int(pixels[index]) * 255 + alpha / 2) / alpha)
            }
        }
    }

    private static func undo(filter: UInt8, of row: inout [UInt8], below above: [UInt8], channels: Int) throws {
        guard filter <= 4 else { throw ReadError(.malformed, "a row has an unknown filter") }
        guard filter != 0 else { return }
        for index in row.indices {
            let up = Int(above[index])
            let (left, corner) = index < channels ? (0, 0) : (Int(row[index - channels]), Int(above[index - channels]))
            let prediction =
                switch filter {
                case 1: left
                case 2: up
                case 3: (left + up) / 2
                default: paeth(left: left, up: up, corner: corner)
                }
            row[index] &+= UInt8(truncatingIfNeeded: prediction)
        }
    }

    private static func paeth(left: Int, up: Int, corner: Int) -> Int {
        let (toLeft, toUp, toCorner) = (abs(up - corner), abs(left - corner), abs(left + up - 2 * corner))
        return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner
    }
}
