#pragma once

#include "System.h"

// MARK: libSystem
OS_CLASS_DECL(os_log, OSLog);
typedef enum : uint8_t {
    OS_LOG_TYPE_DEFAULT = 0x00,
    OS_LOG_TYPE_INFO = 0x01,
    OS_LOG_TYPE_DEBUG = 0x02,
    OS_LOG_TYPE_ERROR = 0x10,
    OS_LOG_TYPE_FAULT = 0x11,
} os_log_type_t SWIFT_NAME(OSLogType);
extern struct mach_header __dso_handle;
extern struct os_log_s _os_log_default;
#define OS_LOG_DEFAULT OS_GLOBAL_OBJECT(os_log_t, _os_log_default)
os_log_t os_log_create(const char *subsystem, const char *category);
bool os_log_type_enabled(os_log_t log, os_log_type_t type);
void _os_log_impl(void *image, os_log_t log, os_log_type_t type, const char *format, uint8_t *buffer, uint32_t size);
void _os_log_error_impl(void *image, os_log_t log, os_log_type_t type, const char *format, uint8_t *buffer,
                        uint32_t size);
void _os_log_debug_impl(void *image, os_log_t log, os_log_type_t type, const char *format, uint8_t *buffer,
                        uint32_t size);

// Apple marks the section cstring_literals, but lld would then merge it into __cstring.
#define OS_LOG_CALL(function, log, type, format, ...)                                                     \
    do {                                                                                                  \
        os_log_t _log = (log);                                                                            \
        if (os_log_type_enabled(_log, type)) {                                                            \
            __attribute__((section("__TEXT,__oslogstring"))) static const char _format[] = format;        \
            uint8_t _buffer[__builtin_os_log_format_buffer_size(format, ##__VA_ARGS__)];                  \
            function(&__dso_handle, _log, type, _format,                                                  \
                     (uint8_t *)__builtin_os_log_format(_buffer, format, ##__VA_ARGS__), sizeof _buffer); \
        }                                                                                                 \
    } while (0)
#define os_log_with_type(log, type, ...) OS_LOG_CALL(_os_log_impl, log, type, __VA_ARGS__)
#define os_log(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEFAULT, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, OS_LOG_TYPE_INFO, __VA_ARGS__)
#define os_log_debug(log, ...) OS_LOG_CALL(_os_log_debug_impl, log, OS_LOG_TYPE_DEBUG, __VA_ARGS__)
#define os_log_error(log, ...) OS_LOG_CALL(_os_log_error_impl, log, OS_LOG_TYPE_ERROR, __VA_ARGS__)
