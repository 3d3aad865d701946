#pragma once

#include "Runtime.h"

// MARK: libSystem
OS_CLASS_DECL(dispatch_queue, DispatchQueue);
OS_CLASS_DECL(dispatch_group, DispatchGroup);
OS_OBJECT_DECL(dispatch_data);
typedef void (^dispatch_block_t)(void);
typedef intptr_t dispatch_once_t;
extern struct dispatch_queue_s _dispatch_main_q;
#define dispatch_get_main_queue() OS_GLOBAL_OBJECT(dispatch_queue_t, _dispatch_main_q)
dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags);
void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
void dispatch_once(dispatch_once_t *predicate, dispatch_block_t block);
