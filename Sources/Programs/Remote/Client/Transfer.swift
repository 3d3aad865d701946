import Bytes
import CCurl
import Platform

/// One HTTP request through libcurl. Redirects are not followed, since they would take the key elsewhere.
final class Transfer {
    struct Reply {
        let status: Int
        let body: [UInt8]
        let retryAfter: Int
    }

    /// No reply came.
    struct Failure: Error {
        let reason: String
        /// It may well work a moment later.
        let isTransient: Bool
    }

    private static let started: Void = ipascan_curl_start()
    private static let largestReply = 1 << 30
    private static let transientCodes = [
        CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT, CURLE_SEND_ERROR, CURLE_RECV_ERROR, CURLE_GOT_NOTHING,
        CURLE_PARTIAL_FILE, CURLE_HTTP2, CURLE_HTTP2_STREAM,
    ]

    private let handle: UnsafeMutableRawPointer?
    private let headers: UnsafeMutablePointer<curl_slist>?
    private var form: OpaquePointer?
    private var body: [UInt8] = []
    private var upload: (parcel: Parcel, position: Int, onProgress: (Int) -> Void)?
    private var readFailure: (any Error)?

    init(url: String, key: String, authorities: String?) {
        _ = Self.started
        handle = curl_easy_init()
        // `Authorization` stays free for a proxy's own password in the URL.
        headers = curl_slist_append(nil, "X-Mobsf-Api-Key: " + key)
        ipascan_curl_set_pointer(handle, CURLOPT_URL, url)
        ipascan_curl_set_pointer(handle, CURLOPT_HTTPHEADER, headers)
        if let authorities { ipascan_curl_set_pointer(handle, CURLOPT_CAINFO, authorities) }
        ipascan_curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
        ipascan_curl_set_number(handle, CURLOPT_CONNECTTIMEOUT, 30)
        ipascan_curl_set_number(handle, CURLOPT_TCP_KEEPALIVE, 1)
        ipascan_curl_set_number(handle, CURLOPT_LOW_SPEED_LIMIT, 1)
        ipascan_curl_set_writer(
            handle,
            { data, _, count, context in
                guard let transfer = Transfer.at(context), transfer.body.count < Transfer.largestReply else { return 0 }
                transfer.body += UnsafeRawBufferPointer(start: data, count: count)
                return count
            }, Unmanaged.passUnretained(self).toOpaque())
        form = curl_mime_init(handle)
    }

    deinit {
        curl_easy_cleanup(handle)
        curl_mime_free(form)
        curl_slist_free_all(headers)
    }

    func add(field name: String, _ value: String) {
        let part = curl_mime_addpart(form)
        curl_mime_name(part, name)
        curl_mime_data(part, value, value.utf8.count)
    }

    /// The file is read as it is sent. `onProgress` gets the number of bytes so far.
    func add(_ parcel: Parcel, onProgress: @escaping (Int) -> Void) {
        upload = (parcel, 0, onProgress)
        let part = curl_mime_addpart(form)
        curl_mime_name(part, "file")
        curl_mime_filename(part, parcel.name)
        curl_mime_type(part, "application/octet-stream")
        curl_mime_data_cb(
            part, curl_off_t(parcel.size),
            { data, size, count, context in
                Transfer.at(context)?.fill(UnsafeMutableRawBufferPointer(start: data, count: size * count))
                    ?? Int(CURL_READFUNC_ABORT)
            }, nil, nil, Unmanaged.passUnretained(self).toOpaque())
    }

    /// Gives up once nothing has moved for `patience` seconds.
    func post(patience: Int) throws -> Reply {
        ipascan_curl_set_number(handle, CURLOPT_LOW_SPEED_TIME, patience)
        ipascan_curl_set_pointer(handle, CURLOPT_MIMEPOST, UnsafeRawPointer(form))
        let code = withExtendedLifetime(self) { curl_easy_perform(handle) }
        if let readFailure { throw readFailure }
        guard code == CURLE_OK else {
            let isUntrusted = code == CURLE_PEER_FAILED_VERIFICATION
            throw Failure(
                reason: String(cString: curl_easy_strerror(code)) + (isUntrusted ? "; see --ca-cert" : ""),
                isTransient: Self.transientCodes.contains(code))
        }
        return Reply(status: ipascan_curl_status(handle), body: body, retryAfter: ipascan_curl_retry_after(handle))
    }

    private func fill(_ buffer: UnsafeMutableRawBufferPointer) -> Int? {
        guard let (parcel, position, onProgress) = upload else { return nil }
        let count = min(buffer.count, parcel.size - position)
        do {
            try parcel.file.read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[..<count]), at: position)
        } catch {
            readFailure = error
            return nil
        }
        upload?.position += count
        onProgress(position + count)
        return count
    }

    private static func at(_ context: UnsafeMutableRawPointer?) -> Transfer? {
        context.map { Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }
    }
}
