import SwiftUI

@MainActor @objc(AccountScreen) final class AccountScreen: NSObject {
    @objc static func make() -> UIViewController {
        UIHostingController(rootView: AccountView(account: Account()))
    }
}

@MainActor final class Account: ObservableObject {
    @Published var isStaff = false

    /// Only the server knows who is staff. It gets a slow, salted hash, and nothing is kept but the keychain's salt.
    func signIn(with typed: String) {
        guard let salt = Stored.key("loyalty.salt"), let proof = KeyFromPassword(typed, salt) else { return }
        UserDefaults.standard.set(true, forKey: "hasJoined")
        Task { isStaff = try await LoyaltyClient.shared.join(proof: proof) }
    }
}

struct AccountView: View {
    @ObservedObject var account: Account
    @State private var typed = ""
    @State private var search = ""

    var body: some View {
        VStack {
            SecureField("Password", text: $typed)
            Button("Sign in") { account.signIn(with: typed) }
            TextField("Product", text: $search)
            Button("Remove from wish list") { WishList.shared.remove(product: search) }
        }
    }
}
