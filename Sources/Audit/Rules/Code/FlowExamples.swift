// The beginnings that the examples of the rules on flows share.
extension Example {
    /// Statements in a delegate's method that has the `url` of a link.
    static func handlingLink(_ statements: String) -> Example {
        [
            .declarations(
                """
                @interface Links : NSObject @end
                @implementation Links
                - (BOOL)application:(id)app openURL:(NSURL *)url options:(NSDictionary *)options {
                    \(statements)
                    return YES;
                }
                @end
                """)
        ]
    }

    /// The same in Swift, where `text` is the link's query.
    static func handlingLinkInSwift(_ statements: String) -> Example {
        [
            .swift(
                """
                @MainActor public func screen() -> some View {
                    Text("Shop").onOpenURL { url in
                        let text = url.query ?? ""
                        \(statements)
                    }
                }
                """)
        ]
    }

    /// Statements that run with what was `typed` into a secure field, and with a `name` from a plain one.
    static func signingIn(_ statements: String) -> Example {
        [
            .swift(
                """
                public struct SignIn: View {
                    @State private var typed = ""
                    @State private var name = ""

                    public var body: some View {
                        VStack {
                            TextField("Name", text: $name)
                            SecureField("Word", text: $typed)
                            Button("Go") {
                                \(statements)
                            }
                        }
                    }
                }
                """)
        ]
    }
}
