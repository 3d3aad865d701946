#import "../ParcelTrack/ParcelTrack.h"
#import "Shop.h"

@implementation Orders

+ (id)basketFromData:(NSData *)data {
    NSKeyedUnarchiver *unarchiver = [[NSKeyedUnarchiver alloc] initForReadingFromData:data error:NULL];
    unarchiver.requiresSecureCoding = NO;
    return [unarchiver decodeObjectForKey:NSKeyedArchiveRootObjectKey];
}

+ (void)saveReceipt:(NSData *)receipt {
    NSString *documents = NSSearchPathForDirectoriesInDomains(NSDocumentDirectory, NSUserDomainMask, YES).firstObject;
    [NSFileManager.defaultManager createFileAtPath:[documents stringByAppendingPathComponent:@"receipt.dat"]
                                          contents:[Cipher sealReceipt:receipt]
                                        attributes:@{NSFileProtectionKey : NSFileProtectionNone}];
    [NSUserDefaults.standardUserDefaults setObject:[Checkout digestOfBasket:receipt] forKey:@"lastReceipt"];
}

+ (void)copyCardNumber:(NSString *)number {
    UIPasteboard.generalPasteboard.string = number;
}

+ (NSString *)labelForParcel:(NSString *)number {
    return [PTParcel labelForCarrier:@"POST" number:number];
}

@end
