#import "Shop.h"

@implementation AppDelegate {
    UIView *_cover;
}

- (BOOL)application:(UIApplication *)application didFinishLaunchingWithOptions:(NSDictionary *)options {
    if (!EnvironmentIsTrusted()) exit(1);

    self.window = [[UIWindow alloc] initWithFrame:UIScreen.mainScreen.bounds];
    self.window.rootViewController = [SignInViewController new];
    [self.window makeKeyAndVisible];

    [application registerForRemoteNotifications];
    [Device askForCameraAndLocation];
    RequireSupportedVersion(self.window.rootViewController);
    AttestApp();
    [Session.shared connectToStockFeed];
    [TillListener start];
    return YES;
}

- (void)applicationWillResignActive:(UIApplication *)application {
    _cover = [[UIVisualEffectView alloc] initWithEffect:[UIBlurEffect effectWithStyle:UIBlurEffectStyleRegular]];
    _cover.frame = self.window.bounds;
    [self.window addSubview:_cover];
}

- (void)applicationDidBecomeActive:(UIApplication *)application {
    [_cover removeFromSuperview];
}

- (void)applicationWillTerminate:(UIApplication *)application {
    UIPasteboard.generalPasteboard.items = @[];
}

- (BOOL)application:(UIApplication *)application shouldAllowExtensionPointIdentifier:(NSString *)identifier {
    return ![identifier isEqualToString:UIApplicationKeyboardExtensionPointIdentifier];
}

- (BOOL)application:(UIApplication *)application
    continueUserActivity:(NSUserActivity *)activity
      restorationHandler:(void (^)(NSArray *))restorationHandler {
    NSURL *link = activity.webpageURL;
    if (![link.host isEqualToString:@"www.soundshop.dev"]) return NO;
    if (![link.path hasPrefix:@"/orders/"]) {
        [LinkRouter.shared open:link];
        return YES;
    }
    NSInteger number = link.lastPathComponent.integerValue;
    if (number <= 0) return NO;
    [Session.shared showOrder:number];
    return YES;
}

@end
