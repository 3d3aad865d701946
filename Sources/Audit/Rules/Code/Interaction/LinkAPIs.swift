import CallSites

/// The ways in which a link reaches an app.
enum LinkAPIs {
    /// This one is given the sender as an argument.
    static let handlerWithSender = "application:openURL:sourceApplication:annotation:"
    static let schemeHandlers = [
        "application:openURL:options:", "application:handleOpenURL:", "scene:openURLContexts:", handlerWithSender,
    ]
    static let universalHandlers = [
        "application:continueUserActivity:restorationHandler:", "scene:continueUserActivity:",
    ]
    static let handlers = schemeHandlers + universalHandlers

    static let onOpenURL = API.function("$s7SwiftUI4ViewPAAE9onOpenURL7performQry10Foundation0F0Vc_tF", as: "onOpenURL")
        .passive
    static let onContinue = API.function(
        "$s7SwiftUI4ViewPAAE22onContinueUserActivity_7performQrSS_ySo06NSUserG0CctF", as: "onContinueUserActivity"
    ).passive
    static let sender: [API] = [
        .method("sourceApplication").passive, .symbol("UIApplicationOpenURLOptionsSourceApplicationKey"),
    ]
}
