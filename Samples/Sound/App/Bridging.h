// What the app's Swift code calls in its Objective-C code.
#import "Foundation.h"

BOOL VaultStore(NSString *account, NSData *value);
NSData *VaultRead(NSString *account);
NSData *RandomData(size_t length);
NSData *KeyFromPassword(NSString *password, NSData *salt);
