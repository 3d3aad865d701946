import Bytes
import Text

/// URLs that name something, or only show what a URL looks like, and that no app fetches.
enum UninformativeURL {
    private static let standInDomains: Set = [
        "example.com", "example.org", "example.net", "example", "test", "invalid", "domain.com", "yourdomain.com",
        "mydomain.com", "foo.com", "foo.bar", "host.com", "site.com", "mysite.com", "server.com", "host", "hostname",
        "website.com", "mycorp.com", "mycompany.com", "yourcompany.com", "myserver.com", "yourserver.com",
    ]

    /// XML namespaces, schemas, licences and the documentation that runtimes point to in their messages.
    private static let referenceDomains: Set = [
        "w3.org", "xmlsoap.org", "purl.org", "ns.adobe.com", "schemas.microsoft.com", "schemas.android.com",
        "schemas.openxmlformats.org", "json-schema.org", "schema.org", "xml.org", "oasis-open.org", "iptc.org",
        "iec.ch", "color.org", "opengis.net", "jabber.org", "xmlpull.org", "relaxng.org", "exslt.org", "tempuri.org",
        "java.sun.com", "ogp.me", "openid.net", "oauth.net", "topografix.com", "inkscape.org", "bohemiancoding.com",
        "apache.org", "opensource.org", "gnu.org", "creativecommons.org", "sil.org", "unicode.org", "ietf.org",
        "whatwg.org", "mozilla.org", "wikipedia.org", "stackoverflow.com", "fb.me", "reactjs.org", "react.dev",
        "reactnative.dev", "facebook.github.io", "angularjs.org", "momentjs.com", "jquery.com", "dartbug.com",
        "dart.dev", "flutter.dev", "crbug.com", "webrtc.org", "phonegap.com", "cordova.io",
        // What the parsers and codecs that apps bundle write into their output, or compare their input with.
        "purl.oclc.org", "xmlsoft.org", "icl.com", "jclark.com", "ascc.net", "spdx.org", "smpte-ra.org", "dashif.org",
        "aomedia.org", "lame.sf.net", "freedesktop.org",
    ]

    private static let certificateMarks = ["crl", "ocsp", "cacerts", "crt", "certs", "pki"]

    static func isStandIn(_ host: String) -> Bool { belongs(host, to: standInDomains) }

    static func isIdentifier(host: String, path: String) -> Bool {
        let firstLabel = host.prefix { $0.isLetter }
        return belongs(host, to: referenceDomains) || certificateMarks.contains(String(firstLabel))
            || ["dtd", "xsd", "crl", "crt", "cer"].contains(path.fileExtension.filter(\.isLetter))
            || ["/DTDs/", "/appleca", "/certificateauthority", "/xmlns", "/namespaces/", "/licenses/", "/CPS"].contains(
                where: path.includes)
    }

    private static func belongs(_ host: String, to domains: Set<String>) -> Bool {
        let labels = host.pieces(separatedBy: ".")
        return (1...3).contains { domains.contains(labels.suffix($0).joined(separator: ".")) }
    }
}
