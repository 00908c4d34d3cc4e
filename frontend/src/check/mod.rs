//! Resolves a module's declarations and types its expressions, filling in the
//! [`Facts`](pant_ir::Facts).

mod actions;
mod aliases;
mod applications;
mod contexts;
mod declarations;
mod division;
mod expressions;
mod lattice;
mod locals;
mod lookup;
mod names;
mod propositions;
mod quantifiers;
mod scope;
mod written_types;

use std::mem;

use la_arena::{Arena, ArenaMap};
use pant_ir::{
    Chapter, ContextId, Decl, DeclId, Diagnostic, Expr, ExprId, ModuleId, Program, Speller, Symbol,
    Type, TypeExpr, TypeId, counted,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::lattice::Lattice;
use self::locals::Locals;
use self::scope::NameScope;
pub use self::written_types::BUILTIN_TYPES;
use crate::damage::Damage;

/// What checking one module leaves for those that import it.
#[derive(Debug, Default)]
pub(crate) struct Knowledge {
    scopes: ArenaMap<ModuleId, NameScope>,
    /// Rules belong to contexts by name.
    memberships: FxHashSet<(ContextId, Symbol)>,
    lattice: Lattice,
}

/// A module's diagnostics, pass by pass.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub declarations: Vec<Diagnostic>,
    pub typing: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// Checks a parsed module whose imports are already checked.
pub(crate) fn check(
    program: &mut Program,
    knowledge: &mut Knowledge,
    module: ModuleId,
    damage: Damage,
) -> Findings {
    with_checker(program, knowledge, module, NameScope::new(damage), |checker| {
        checker.resolve_declarations();
        let declarations = mem::take(&mut checker.errors);
        checker.type_chapters();
        let (typing, warnings) = (mem::take(&mut checker.errors), mem::take(&mut checker.warnings));
        Findings { declarations, typing, warnings }
    })
}

/// Types an expression that stands outside a checked module and can name all that is in it.
pub(crate) fn check_term(
    program: &mut Program,
    knowledge: &mut Knowledge,
    module: ModuleId,
    term: ExprId,
) -> Vec<Diagnostic> {
    let scope = knowledge.scopes.remove(module).expect("the module has been checked");
    with_checker(program, knowledge, module, scope, |checker| {
        let imports = checker.program[module].imports.iter();
        checker.imports = imports.filter_map(|it| Some((it.name.symbol, it.target?))).collect();
        checker.type_term(term);
        mem::take(&mut checker.errors)
    })
}

fn with_checker<T>(
    program: &mut Program,
    knowledge: &mut Knowledge,
    module: ModuleId,
    scope: NameScope,
    run: impl FnOnce(&mut TypeChecker<'_>) -> T,
) -> T {
    let mut syntax = Syntax::default();
    syntax.swap(program, module);
    let mut checker = TypeChecker {
        syntax: &syntax,
        program,
        knowledge,
        module,
        scope,
        imports: FxHashMap::default(),
        horizon: 0,
        chapter: 0,
        primes: Primes::Forbidden,
        locals: Locals::default(),
        mentions_step: false,
        divides_integers: false,
        speller: Speller::default(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    let result = run(&mut checker);
    let TypeChecker { scope, .. } = checker;
    knowledge.scopes.insert(module, scope);
    syntax.swap(program, module);
    result
}

/// The trees that checking reads. They leave the [`Program`] meanwhile, so that they can stay
/// borrowed while its types and facts grow.
#[derive(Default)]
struct Syntax {
    chapters: Vec<Chapter>,
    decls: Arena<Decl>,
    exprs: Arena<Expr>,
    type_exprs: Arena<TypeExpr>,
}

impl Syntax {
    fn swap(&mut self, program: &mut Program, module: ModuleId) {
        mem::swap(&mut self.chapters, &mut program.modules[module].chapters);
        mem::swap(&mut self.decls, &mut program.decls);
        mem::swap(&mut self.exprs, &mut program.exprs);
        mem::swap(&mut self.type_exprs, &mut program.type_exprs);
    }
}

struct TypeChecker<'a> {
    syntax: &'a Syntax,
    program: &'a mut Program,
    knowledge: &'a mut Knowledge,
    module: ModuleId,
    scope: NameScope,
    /// The direct imports that loaded, by name.
    imports: FxHashMap<Symbol, ModuleId>,
    chapter: usize,
    /// The last chapter whose declarations are visible.
    horizon: usize,
    primes: Primes,
    locals: Locals,
    /// Whether the statement being typed has had a prime or a parameter of its action.
    mentions_step: bool,
    /// Whether it has had a division of two integers.
    divides_integers: bool,
    speller: Speller,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

/// Which rules may be primed in the expression being typed.
#[derive(Clone, Copy)]
enum Primes {
    Forbidden,
    Any,
    InContextsOf(DeclId),
}

impl TypeChecker<'_> {
    /// Returns the type of the thing reported, which silences further complaints about it.
    fn report(&mut self, error: Diagnostic) -> TypeId {
        self.errors.push(error);
        TypeId::ERROR
    }

    fn text(&self, symbol: Symbol) -> &str {
        &self.program[symbol]
    }

    /// A type in backquotes, unless it is too large to be worth reading.
    fn show(&self, ty: TypeId) -> String {
        const LARGEST_SHOWN: usize = 500;
        match self.knowledge.lattice.size(ty) {
            ..=LARGEST_SHOWN => format!("`{}`", self.program.type_text(ty)),
            size => format!("a type of {size} parts"),
        }
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        self.knowledge.lattice.intern(&mut self.program.types, ty)
    }

    fn join(&mut self, left: TypeId, right: TypeId) -> Option<TypeId> {
        self.knowledge.lattice.join(&mut self.program.types, left, right)
    }

    /// Whether `found` is a subtype of `expected`, or either has been reported.
    fn fits(&mut self, found: TypeId, expected: TypeId) -> bool {
        self.join(found, expected).is_some_and(|join| join == expected || join == TypeId::ERROR)
    }
}
