#include <curl/curl.h>

// Typed forms of libcurl's variadic calls, which Swift cannot import.

static inline void ipascan_curl_set_number(CURL *handle, CURLoption option, long value) {
    (curl_easy_setopt)(handle, option, value);
}

static inline void ipascan_curl_set_pointer(CURL *handle, CURLoption option, const void *value) {
    (curl_easy_setopt)(handle, option, value);
}

static inline void ipascan_curl_set_writer(CURL *handle, curl_write_callback writer, void *context) {
    (curl_easy_setopt)(handle, CURLOPT_WRITEFUNCTION, writer);
    (curl_easy_setopt)(handle, CURLOPT_WRITEDATA, context);
}

static inline long ipascan_curl_status(CURL *handle) {
    long status = 0;
    (curl_easy_getinfo)(handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static inline long ipascan_curl_retry_after(CURL *handle) {
    curl_off_t seconds = 0;
    (curl_easy_getinfo)(handle, CURLINFO_RETRY_AFTER, &seconds);
    return (long)seconds;
}

static inline void ipascan_curl_start(void) { curl_global_init(CURL_GLOBAL_DEFAULT); }
