import Testing

// A test that cannot run says what it lacks.
extension Trait where Self == ConditionTrait {
    static var needsSharedData: Self {
        .enabled(if: Project.hasSharedData, "NOT RUN: it needs the public test data in ../shared/data")
    }

    static func needs(program: String) -> Self {
        .enabled(if: Workspace.isInstalled(program), "NOT RUN: it needs \(program) to be installed")
    }
}
