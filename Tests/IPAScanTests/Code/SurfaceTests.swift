import Report
import Testing

@testable import Rules

@Suite struct SurfaceTests {
    private func surface(_ example: Example) throws -> Surface { try #require(ExampleApp(example).audit().surface) }

    @Test func aLinkListsWhatItsHandlerComparesAndReads() throws {
        let link = try #require(
            try surface([
                .info(["CFBundleURLTypes": [["CFBundleURLSchemes": ["shop"]]]]),
                .declarations(
                    """
                    @interface Links : NSObject @end
                    @implementation Links
                    - (BOOL)application:(id)app openURL:(NSURL *)url options:(NSDictionary *)options {
                        if ([NSTemporaryDirectory() isEqualToString:@"elsewhere"]) return NO;
                        if ([url.query isEqualToString:@"q7Xp2LmZ9vKt4RwB8nYc3HdF"]) return NO;
                        if ([url.host isEqualToString:@"pay"] && [url.path hasPrefix:@"/confirm"]) NSLog(@"%@", url);
                        return YES;
                    }
                    @end
                    """),
            ]).links.first)
        #expect([link.kind, link.name] == ["scheme", "shop"])
        #expect(link.hosts == ["pay"] && link.paths == ["/confirm"] && link.values.isEmpty)
        #expect(link.reaches == ["log"])
        #expect(link.places.contains { $0.api == "application:openURL:options:" })
    }

    @Test func aBridgeListsItsMessagesAndWhatTheyReach() throws {
        let bridge = try #require(
            try surface([
                .declarations(
                    """
                    @interface Cart : NSObject @end
                    @implementation Cart
                    - (void)userContentController:(id)controller didReceiveScriptMessage:(WKScriptMessage *)message {
                        NSDictionary *body = message.body;
                        [NSUserDefaults.standardUserDefaults setObject:body[@"coupon"] forKey:@"lastCoupon"];
                    }
                    @end
                    """),
                .code(
                    """
                    [[WKWebViewConfiguration new].userContentController addScriptMessageHandler:(id)[Cart new]
                        name:@"cart"];
                    """),
            ]).bridges.first)
        #expect(bridge.name == "cart" && bridge.handler == "Cart")
        #expect(bridge.messages == ["coupon"] && bridge.reaches == ["defaults"])
    }

    @Test func aStoredItemHasOnlyTheSourcesOfItsOwnCaller() throws {
        let storage = try surface([
            .declarations(
                """
                __attribute__((noinline)) void save(NSString *value, NSString *account) {
                    SecItemAdd((__bridge CFDictionaryRef)@{
                        (__bridge id)kSecAttrService: @"shop", (__bridge id)kSecAttrAccount: account,
                        (__bridge id)kSecAttrAccessible: (__bridge id)kSecAttrAccessibleWhenUnlockedThisDeviceOnly,
                        (__bridge id)kSecValueData: value}, NULL);
                }
                """),
            .code(
                """
                save(UIPasteboard.generalPasteboard.string, @"voucher");
                save(@"yes", @"installed");
                if ([NSUserDefaults.standardUserDefaults boolForKey:@"hasSeenTour"]) NSLog(@"again");
                """),
        ]).storage
        #expect(storage.map(\.name) == ["hasSeenTour", "shop / installed", "shop / voucher"])
        #expect(storage.map(\.sources) == [[], [], ["pasteboard"]])
        #expect(storage.last?.protection == "WhenUnlockedThisDeviceOnly")
    }

    @Test func aCipherIsListedWithItsParameters() throws {
        let crypto = try surface(.encryption(options: "ECBMode", keyLength: 16)).crypto
        #expect(crypto.map { [$0.name] + $0.parameters } == [["AES", "ECB", "128-bit key"]])
    }

    @Test func anEndpointIsPutTogetherAndLosesItsQueryValues() throws {
        let endpoints = try surface([
            .code(
                """
                NSString *base = [@"https://api.shop.dev" stringByAppendingPathComponent:@"orders"];
                NSLog(@"%@", [NSURL URLWithString:[base stringByAppendingString:@"?page=7&voucher=winter"]]);
                NSLog(@"%@", [NSURL URLWithString:[NSString stringWithFormat:@"%@/v2/cart", input]]);
                NSLog(@"%@", [NSURL URLWithString:@"mailto:help@shop.dev"]);
                """)
        ]).endpoints
        #expect(endpoints.map(\.url) == ["https://api.shop.dev", "https://api.shop.dev/orders", "…/v2/cart…"])
        #expect(endpoints.map(\.host) == ["api.shop.dev", "api.shop.dev", nil])
        #expect(endpoints.flatMap(\.parameters) == ["page", "voucher"])
    }

    @Test func aListenerHasItsPort() throws {
        let listeners = try surface([
            .declarations("@interface Web : NSObject\n- (BOOL)startWithPort:(int)port bonjourName:(id)name;\n@end"),
            .code("[(Web *)input startWithPort:8080 bonjourName:nil];"),
        ]).listeners
        #expect(listeners.map(\.port) == [8080])
    }
}
