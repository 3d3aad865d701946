#import "Shop.h"

@implementation AppDelegate {
    WKWebView *_offerView;
}

- (BOOL)application:(UIApplication *)application didFinishLaunchingWithOptions:(NSDictionary *)options {
    self.window = [[UIWindow alloc] initWithFrame:UIScreen.mainScreen.bounds];
    self.window.rootViewController = [SignInViewController new];
    [self.window makeKeyAndVisible];
    _offerView = [[WKWebView alloc] initWithFrame:self.window.bounds];

    [application registerForRemoteNotifications];
    [Device askForCameraAndLocation];
    [Session.shared refreshBasket];
    [Checkout connectToStockFeed];
    [TillListener start];
    return YES;
}

- (BOOL)application:(UIApplication *)application openURL:(NSURL *)url options:(NSDictionary *)options {
    [LinkRouter.shared open:url];
    [_offerView loadRequest:[NSURLRequest requestWithURL:[NSURL URLWithString:url.query]]];
    [self.window addSubview:_offerView];
    return YES;
}

- (BOOL)application:(UIApplication *)application
    continueUserActivity:(NSUserActivity *)activity
      restorationHandler:(void (^)(NSArray *))restorationHandler {
    [_offerView loadHTMLString:activity.webpageURL.fragment baseURL:nil];
    [self.window addSubview:_offerView];
    return YES;
}

@end
