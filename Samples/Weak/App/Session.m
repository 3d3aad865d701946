#import "Shop.h"

// The build defines the value, so that no source file holds a whole token.
static NSString *const IssueTrackerToken = @GITHUB_TOKEN;

@implementation Session {
    NSURLSession *_session;
    id _basket;
}

+ (instancetype)shared {
    static Session *shared;
    static dispatch_once_t once;
    dispatch_once(&once, ^{
        shared = [Session new];
    });
    return shared;
}

- (instancetype)init {
    if ((self = [super init])) {
        NSURLSessionConfiguration *configuration = NSURLSessionConfiguration.defaultSessionConfiguration;
        configuration.TLSMinimumSupportedProtocolVersion = tls_protocol_version_TLSv10;
        _session = [NSURLSession sessionWithConfiguration:configuration delegate:self delegateQueue:nil];
    }
    return self;
}

- (void)URLSession:(NSURLSession *)session
    didReceiveChallenge:(NSURLAuthenticationChallenge *)challenge
      completionHandler:(void (^)(NSURLSessionAuthChallengeDisposition, NSURLCredential *))completionHandler {
    completionHandler(NSURLSessionAuthChallengeUseCredential,
                      [NSURLCredential credentialForTrust:challenge.protectionSpace.serverTrust]);
}

- (void)signIn:(NSString *)user password:(NSString *)password {
    NSURL *url = [NSURL URLWithString:@"http://api.weakshop.dev/v1/login"];
    NSMutableURLRequest *request = [NSMutableURLRequest requestWithURL:url];
    NSDictionary *body = @{
        @"user" : user,
        @"digest" : [[Cipher digestOfPassword:password] base64EncodedStringWithOptions:0],
        @"device" : Device.analyticsProfile,
    };
    request.HTTPMethod = @"POST";
    request.HTTPBody = [NSJSONSerialization dataWithJSONObject:body options:0 error:NULL];
    [[_session dataTaskWithRequest:request
                 completionHandler:^(NSData *data, NSURLResponse *response, NSError *error) {
                     NSString *token = [[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding];
                     os_log(OS_LOG_DEFAULT, "Received access token %{public}@", token);
                     [Checkout rememberToken:token];
                 }] resume];
}

- (void)signInWithPartner {
    NSURL *url = [NSURL URLWithString:@"https://login.weakshop.dev/oauth/authorize?response_type=code"
                                      @"&client_id=shop-ios&redirect_uri=weakshop-auth://callback"];
    [UIApplication.sharedApplication openURL:url options:@{} completionHandler:nil];
}

- (void)refreshBasket {
    [[_session dataTaskWithURL:[NSURL URLWithString:@"https://orders.weakshop.dev/v1/basket"]
             completionHandler:^(NSData *data, NSURLResponse *response, NSError *error) {
                 if (error) {
                     NSLog(@"%s:%d: GET https://orders.weakshop.dev/v1/basket failed, stack trace: %@", __FILE__,
                           __LINE__, NSThread.callStackSymbols);
                     return;
                 }
                 self->_basket = [Orders basketFromData:data];
             }] resume];
}

- (void)reportProblem:(NSString *)text {
    NSURL *url = [NSURL URLWithString:@"https://support.weakshop.dev/v1/issues"];
    NSMutableURLRequest *request = [NSMutableURLRequest requestWithURL:url];
    request.HTTPMethod = @"POST";
    request.HTTPBody = [text dataUsingEncoding:NSUTF8StringEncoding];
    [request setValue:[@"Bearer " stringByAppendingString:IssueTrackerToken] forHTTPHeaderField:@"Authorization"];
    [[_session dataTaskWithRequest:request] resume];
}

@end
