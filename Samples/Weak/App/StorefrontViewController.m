#import "Shop.h"

@implementation StorefrontViewController {
    WKWebView *_webView;
}

- (void)viewDidLoad {
    [super viewDidLoad];
    WKWebViewConfiguration *configuration = [WKWebViewConfiguration new];
    [configuration setValue:@YES forKey:@"allowUniversalAccessFromFileURLs"];
    [Checkout allowFileAccess:configuration.preferences];
    [configuration.userContentController addScriptMessageHandler:self name:@"shopBridge"];

    _webView = [[WKWebView alloc] initWithFrame:self.view.bounds configuration:configuration];
    _webView.inspectable = YES;
    [self.view addSubview:_webView];

    NSURL *documents = [NSFileManager.defaultManager URLsForDirectory:NSDocumentDirectory
                                                            inDomains:NSUserDomainMask].firstObject;
    [_webView loadFileURL:[documents URLByAppendingPathComponent:@"storefront.html"] allowingReadAccessToURL:documents];
}

- (void)userContentController:(WKUserContentController *)controller didReceiveScriptMessage:(WKScriptMessage *)message {
    NSString *token = [NSUserDefaults.standardUserDefaults stringForKey:@"accessToken"];
    [_webView evaluateJavaScript:[NSString stringWithFormat:@"document.getElementById('token').value = '%@'", token]
               completionHandler:nil];
    [_webView evaluateJavaScript:@"document.querySelector('input[type=password]').value"
               completionHandler:^(id password, NSError *error) {
                   [Vault storePassword:password account:message.body];
               }];
}

- (void)showHelp {
    UIWebView *help = [[UIWebView alloc] initWithFrame:self.view.bounds];
    [help loadRequest:[NSURLRequest requestWithURL:[NSURL URLWithString:@"http://help.weakshop.dev/ios"]]];
    [self.view addSubview:help];
}

@end
