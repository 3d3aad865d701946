#pragma once

#include "Foundation.h"

AUDITED_BEGIN

// MARK: HealthKit
@interface HKUnit : NSObject
+ (instancetype)unitFromString:(NSString *)string;
@end

@interface HKQuantity : NSObject
- (double)doubleValueForUnit:(HKUnit *)unit;
@end

@interface HKSample : NSObject
@end

@interface HKQuantitySample : HKSample
@property(readonly, strong) HKQuantity *quantity;
@end

@interface HKSampleType : NSObject
+ (nullable HKSampleType *)quantityTypeForIdentifier:(NSString *)identifier SWIFT_NAME(quantityType(forIdentifier:));
@end

@interface HKQuery : NSObject
@end

@class HKSampleQuery;
typedef void (^HKResultsHandler)(HKSampleQuery *, NSArray<HKSample *> *_Nullable, NSError *_Nullable);

@interface HKSampleQuery : HKQuery
- (instancetype)initWithSampleType:(HKSampleType *)type
                         predicate:(nullable NSPredicate *)predicate
                             limit:(NSUInteger)limit
                   sortDescriptors:(nullable NSArray *)descriptors
                    resultsHandler:(HKResultsHandler)handler;
@end

@interface HKHealthStore : NSObject
- (void)requestAuthorizationToShareTypes:(NSSet *)shared
                               readTypes:(NSSet *)read
                              completion:(void (^)(BOOL, NSError *))completion;
- (void)executeQuery:(HKQuery *)query;
@end

AUDITED_END
