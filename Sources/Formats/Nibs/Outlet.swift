/// A property that a nib or storyboard sets to one of its objects.
package struct Outlet: Sendable, Hashable {
    /// As the Objective-C runtime names it. Empty for a nib's File's Owner, whose class only the loading code knows.
    package var ownerClass: String
    package var name: String
    /// Of the object that the property is set to.
    package var viewClass: String
    /// The class of UIKit that `viewClass` is or derives from, such as `UITextField`.
    package var baseClass: String
    /// The view hides what is typed into it.
    package var isSecure: Bool
}
