#import "Bridging.h"
#import "SDK.h"

@interface AppDelegate : UIResponder <UIApplicationDelegate>
@property(nonatomic, strong) UIWindow *window;
@end

@interface SignInViewController : UIViewController
@end

@interface StorefrontViewController : UIViewController <WKNavigationDelegate>
@end

@interface Session : NSObject <NSURLSessionDelegate>
+ (instancetype)shared;
- (void)post:(NSDictionary *)body to:(NSString *)address completion:(void (^)(NSData *))completion;
- (void)signIn:(NSString *)user password:(NSString *)password;
- (void)signInWithPartner;
- (void)showOrder:(NSInteger)number;
- (void)connectToStockFeed;
@end

@interface Orders : NSObject
+ (NSArray *)basketFromData:(NSData *)data;
+ (void)saveReceipt:(NSData *)receipt;
+ (NSData *)savedReceipt;
+ (void)copyVoucher:(NSString *)code;
+ (NSString *)labelForParcel:(NSString *)number;
@end

@interface Device : NSObject
+ (void)askForCameraAndLocation;
@end

// These are written in Swift.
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

// Security logic is in functions, because stripping removes their names and leaves those of methods.
BOOL DeviceHasPasscode(void);

NSData *Digest(NSData *data);
NSData *Seal(NSData *plaintext, NSData *cipherKey, NSData *macKey);
NSData *Unseal(NSData *sealed, NSData *cipherKey, NSData *macKey);
id MakeDeviceKey(void);

BOOL EnvironmentIsTrusted(void);
void AttestApp(void);
void RequireSupportedVersion(UIViewController *presenter);
void MakeVoucherCode(char *code, size_t capacity, const char *campaign);
