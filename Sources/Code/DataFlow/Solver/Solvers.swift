/// The solvers of one program, each standing on those before it.
final class Solvers {
    let program: Program
    let classes: ClassFinder
    let targets: Solver
    let definitions: Solver
    let data: Solver
    /// The best call graph that there is.
    let resolver: Resolver

    init(_ program: Program) {
        self.program = program
        classes = ClassFinder(program)
        let fields = FieldIndex(program, classes: classes)
        let lower = Resolver(program, classes: classes, fields: fields, pointers: classes.solver)
        targets = Solver(program, mode: .targets, resolver: lower)
        resolver = Resolver(program, classes: classes, fields: fields, pointers: targets)
        resolver.keyedCells = KeyedCells(resolver: resolver, keys: targets)
        definitions = Solver(program, mode: .definitions, resolver: resolver)
        data = Solver(program, mode: .data, resolver: resolver)
    }
}
