#pragma once

#include "Foundation.h"

AUDITED_BEGIN

// MARK: AdSupport
@interface ASIdentifierManager : NSObject
@property(readonly) NSUUID *advertisingIdentifier;
+ (ASIdentifierManager *)sharedManager SWIFT_NAME(shared());
@end

AUDITED_END
