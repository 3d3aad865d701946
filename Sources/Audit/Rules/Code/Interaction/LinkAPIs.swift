import DataFlow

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

    static let onOpenURL = API.swift("SwiftUI.View.onOpenURL(perform:)", as: "onOpenURL")
        .passive
    static let onContinue = API.swift(
        "SwiftUI.View.onContinueUserActivity(_:perform:)", as: "onContinueUserActivity"
    ).passive
    static let sender: [API] = [
        .method("sourceApplication").passive, .symbol("UIApplicationOpenURLOptionsSourceApplicationKey"),
    ]
}
