#pragma once

#include "Foundation.h"

AUDITED_BEGIN

// MARK: CoreData
@interface NSManagedObjectContext : NSObject
- (BOOL)save:(NSError **)error;
@end

@interface NSManagedObject : NSObject
@end

@interface NSEntityDescription : NSObject
+ (NSManagedObject *)insertNewObjectForEntityForName:(NSString *)name
                              inManagedObjectContext:(NSManagedObjectContext *)context
    SWIFT_NAME(insertNewObject(forEntityName:into:));
@end

AUDITED_END
