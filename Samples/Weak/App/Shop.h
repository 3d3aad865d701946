#import "SDK.h"

@interface AppDelegate : UIResponder <UIApplicationDelegate>
@property(nonatomic, strong) UIWindow *window;
@end

@interface SignInViewController : UIViewController
@end

@interface StorefrontViewController : UIViewController <WKScriptMessageHandler>
- (void)showHelp;
@end

@interface Session : NSObject <NSURLSessionDelegate>
+ (instancetype)shared;
- (void)signIn:(NSString *)user password:(NSString *)password;
- (void)signInWithPartner;
- (void)refreshBasket;
- (void)reportProblem:(NSString *)text;
@end

@interface Vault : NSObject
+ (void)storePassword:(NSString *)password account:(NSString *)account;
+ (void)storeCard:(NSData *)card;
+ (void)unlock:(void (^)(void))unlocked;
@end

@interface Cipher : NSObject
+ (NSData *)sealCard:(NSData *)card;
+ (NSData *)sealReceipt:(NSData *)receipt;
+ (NSData *)keyFromPassword:(NSString *)password;
+ (NSData *)digestOfPassword:(NSString *)password;
+ (id)makeDeviceKey;
@end

@interface Orders : NSObject
+ (id)basketFromData:(NSData *)data;
+ (void)saveReceipt:(NSData *)receipt;
+ (void)copyCardNumber:(NSString *)number;
+ (NSString *)labelForParcel:(NSString *)number;
@end

@interface Device : NSObject
+ (NSDictionary *)analyticsProfile;
+ (void)askForCameraAndLocation;
@end

void MakeVoucherCode(char *code, const char *campaign);

// These are written in Swift.
@interface Checkout : NSObject
+ (void)rememberToken:(NSString *)token;
+ (void)allowFileAccess:(WKPreferences *)preferences;
+ (NSData *)digestOfBasket:(NSData *)basket;
+ (void)connectToStockFeed;
@end

@interface LinkRouter : NSObject
@property(class, readonly) LinkRouter *shared;
- (void)open:(NSURL *)link;
@end

@interface AccountScreen : NSObject
+ (UIViewController *)make;
@end

@interface TillListener : NSObject
+ (void)start;
@end
