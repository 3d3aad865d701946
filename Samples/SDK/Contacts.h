#pragma once

#include "Foundation.h"

AUDITED_BEGIN

// MARK: Contacts
@interface CNContact : NSObject
@property(readonly, copy) NSString *givenName, *familyName;
@end

@interface CNContactFetchRequest : NSObject
- (instancetype)initWithKeysToFetch:(NSArray *)keys;
@end

@interface CNContactStore : NSObject
- (void)requestAccessForEntityType:(NSInteger)type completionHandler:(void (^)(BOOL, NSError *))handler;
- (nullable CNContact *)unifiedContactWithIdentifier:(NSString *)identifier
                                         keysToFetch:(NSArray *)keys
                                               error:(NSError **)error;
- (BOOL)enumerateContactsWithFetchRequest:(CNContactFetchRequest *)request
                                    error:(NSError **)error
                               usingBlock:(void (__attribute__((noescape)) ^)(CNContact *, BOOL *stop))block;
@end

AUDITED_END
