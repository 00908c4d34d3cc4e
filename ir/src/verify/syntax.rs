//! What [`Stage::Parsed`](crate::Stage::Parsed) promises: a tree that the grammar allows.

use rustc_hash::FxHashSet;

use super::{Inspector, IrNode, Problem, lookup};
use crate::{
    Binder, Chapter, Decl, DeclKind, Expr, ExprId, Ident, Module, Path, Span, Symbol, TypeExpr,
    TypeExprKind,
};

/// Returns the module's nodes, parents first.
pub(super) fn verify(verifier: &mut Inspector<'_>) -> Vec<IrNode> {
    let root = IrNode::Module(verifier.module);
    let Some(module) = lookup(&verifier.program.modules, verifier.module) else {
        verifier.report(root, Problem::Dangling);
        return Vec::new();
    };
    let text = module.source.text();
    let end = u32::try_from(text.len()).unwrap_or(u32::MAX);
    let extent = Span { module: verifier.module, start: 0, end };
    let mut walk = SyntaxWalk { verifier, text, node: root, extent, pending: vec![(root, extent)] };

    let mut seen = FxHashSet::default();
    let mut nodes = Vec::new();
    while let Some((node, parent_extent)) = walk.pending.pop() {
        (walk.node, walk.extent) = (node, parent_extent);
        if !seen.insert(node) {
            walk.report(Problem::Shared);
        } else if walk.visit().is_none() {
            walk.report(Problem::Dangling);
        } else {
            nodes.push(node);
        }
    }
    nodes
}

struct SyntaxWalk<'v, 'a> {
    verifier: &'v mut Inspector<'a>,
    text: &'a str,
    /// The node being visited.
    node: IrNode,
    /// Where that node's parts must lie.
    extent: Span,
    /// Nodes yet to visit, each with the extent of its parent.
    pending: Vec<(IrNode, Span)>,
}

impl<'a> SyntaxWalk<'_, 'a> {
    /// Checks the current node and queues its children, if the node exists.
    fn visit(&mut self) -> Option<()> {
        let program = self.verifier.program;
        match self.node {
            IrNode::Module(id) => self.module(lookup(&program.modules, id)?),
            IrNode::Context(id) => {
                let context = lookup(&program.contexts, id)?;
                self.enter(context.span);
                self.ident(context.name);
            }
            IrNode::Decl(id) => self.decl(lookup(&program.decls, id)?),
            IrNode::Prop(id) => {
                let prop = lookup(&program.props, id)?;
                self.enter(prop.span);
                self.queue(prop.doc.map(IrNode::Doc));
                self.queue([IrNode::Expr(prop.expr)]);
            }
            IrNode::Expr(id) => self.expr(id, lookup(&program.exprs, id)?),
            IrNode::Var(id) => {
                let var = lookup(&program.vars, id)?;
                self.ident(var.name);
                self.queue(var.annotation.map(IrNode::TypeExpr));
            }
            IrNode::TypeExpr(id) => self.written_type(lookup(&program.type_exprs, id)?),
            IrNode::Doc(id) => {
                self.forbid(lookup(&program.docs, id)?.paragraphs.is_empty(), "no paragraph");
            }
        }
        Some(())
    }

    fn module(&mut self, module: &Module) {
        if let Some(header) = &module.header {
            self.span(header.span);
            self.ident(header.name);
        }
        for import in &module.imports {
            self.span(import.span);
            self.ident(import.name);
        }
        for comment in &module.comments {
            self.span(comment.span);
        }
        let in_order = module.comments.is_sorted_by(|a, b| a.span.end <= b.span.start);
        self.forbid(!in_order, "comments out of order");
        self.forbid(module.chapters.is_empty(), "no chapter");
        self.queue(module.doc.map(IrNode::Doc));
        self.queue(module.contexts.iter().copied().map(IrNode::Context));
        module.chapters.iter().for_each(|chapter| self.chapter(chapter));
    }

    fn chapter(&mut self, chapter: &Chapter) {
        let markers = chapter.markers;
        for marker in [markers.opener, markers.separator, markers.check].into_iter().flatten() {
            self.span(marker);
        }
        self.forbid(chapter.head.is_empty(), "a chapter with an empty head");
        self.queue(chapter.head.iter().copied().map(IrNode::Decl));
        self.queue(chapter.body.iter().chain(&chapter.checks).copied().map(IrNode::Prop));
        self.queue(chapter.trailing_doc.map(IrNode::Doc));
    }

    fn decl(&mut self, decl: &Decl) {
        self.enter(decl.span);
        self.ident(decl.name);
        match &decl.kind {
            DeclKind::Domain => {}
            DeclKind::Alias { ty } => self.queue([IrNode::TypeExpr(*ty)]),
            DeclKind::Closure { target, .. } => self.ident(*target),
            DeclKind::Rule { contexts, .. } | DeclKind::Action { contexts, .. } => {
                contexts.iter().for_each(|&context| self.ident(context));
            }
        }
        let has_member = decl.signature().iter().any(|item| matches!(item, Binder::Member { .. }));
        self.forbid(has_member, "an `in` binding in its signature");
        if !decl.is_action() {
            self.forbid_leading_guard(decl.signature());
        }
        self.binders(decl.signature());
        self.queue(decl.guards().map(IrNode::Expr));
        self.queue(decl.result().map(IrNode::TypeExpr));
        self.queue(decl.doc.map(IrNode::Doc));
    }

    fn forbid_leading_guard(&mut self, binders: &[Binder]) {
        self.forbid(
            matches!(binders.first(), Some(Binder::Guard(_))),
            "a guard before any binding",
        );
    }

    /// Queues the variables; the expressions are left to the caller.
    fn binders(&mut self, binders: &[Binder]) {
        for &binder in binders {
            let Some(id) = binder.var() else { continue };
            if let Some(var) = lookup(&self.verifier.program.vars, id) {
                let disagrees = var.annotation.is_some() != binder.param().is_some();
                self.forbid(disagrees, "a binder that disagrees with its variable's annotation");
            }
            self.queue([IrNode::Var(id)]);
        }
    }

    fn expr(&mut self, id: ExprId, expr: &Expr) {
        let program = self.verifier.program;
        if let Some(&span) = self.verifier.fact(self.node, "spans", program.facts.spans.get(id)) {
            self.enter(span);
        }
        match expr {
            Expr::Missing => self.report(Problem::Unparsed),
            Expr::Bool(_) | Expr::Project { .. } | Expr::Unary(..) | Expr::Binary(..) => {}
            Expr::Nat(digits) => self.numeral(*digits, is_canonical_nat),
            Expr::Real(digits) => self.numeral(*digits, is_canonical_real),
            Expr::String(symbol) | Expr::Primed(symbol) => _ = self.symbol(*symbol),
            Expr::Name(path) | Expr::TypeName(path) => self.path(*path),
            Expr::Apply { args, .. } => self.forbid(args.is_empty(), "no argument"),
            Expr::Override { rule, mappings } => {
                let is_name = matches!(lookup(&program.exprs, *rule), Some(Expr::Name(_)));
                self.forbid(!is_name, "no name to override");
                self.forbid(mappings.is_empty(), "no mapping");
            }
            Expr::Tuple(parts) => self.forbid(parts.len() < 2, "fewer than two components"),
            Expr::Quantified { binders, .. } => {
                self.forbid(binders.is_empty(), "no binder");
                self.forbid_leading_guard(binders);
                self.binders(binders);
            }
            Expr::Cond(arms) => self.forbid(arms.is_empty(), "no arm"),
        }
        expr.for_each_child(|child| {
            self.forbid(child >= id, "a child that was not allocated before it");
            self.queue([IrNode::Expr(child)]);
        });
    }

    fn written_type(&mut self, ty: &TypeExpr) {
        self.enter(ty.span);
        match &ty.kind {
            TypeExprKind::Missing => self.report(Problem::Unparsed),
            TypeExprKind::Name(path) => self.path(*path),
            TypeExprKind::List(element) => self.queue([IrNode::TypeExpr(*element)]),
            TypeExprKind::Product(parts) | TypeExprKind::Sum(parts) => {
                self.forbid(parts.len() < 2, "fewer than two components");
                self.queue(parts.iter().copied().map(IrNode::TypeExpr));
            }
        }
    }

    fn numeral(&mut self, digits: Symbol, is_canonical: fn(&str) -> bool) {
        if let Some(digits) = self.symbol(digits) {
            self.forbid(!is_canonical(digits), "a numeral that is not in its shortest form");
        }
    }

    fn path(&mut self, path: Path) {
        for symbol in path.qualifier.into_iter().chain([path.name]) {
            self.symbol(symbol);
        }
    }

    fn ident(&mut self, ident: Ident) {
        self.symbol(ident.symbol);
        self.span(ident.span);
    }

    fn symbol(&mut self, symbol: Symbol) -> Option<&'a str> {
        let text = self.verifier.program.names.get(symbol);
        self.verifier.require(self.node, text.is_some(), Problem::UnknownSymbol);
        text
    }

    /// Checks the current node's own span. A bad one is not held against the node's parts.
    fn enter(&mut self, span: Span) {
        if self.span(span) {
            self.extent = span;
        }
    }

    fn span(&mut self, span: Span) -> bool {
        let is_in_place = span.module == self.extent.module
            && self.extent.start <= span.start
            && span.end <= self.extent.end
            && self.text.get(span.range()).is_some();
        self.verifier.require(self.node, is_in_place, Problem::BadSpan);
        is_in_place
    }

    fn queue(&mut self, children: impl IntoIterator<Item = IrNode>) {
        self.pending.extend(children.into_iter().map(|child| (child, self.extent)));
    }

    fn forbid(&mut self, is_flawed: bool, flaw: &'static str) {
        self.verifier.require(self.node, !is_flawed, Problem::Malformed(flaw));
    }

    fn report(&mut self, problem: Problem) {
        self.verifier.report(self.node, problem);
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_canonical_nat(text: &str) -> bool {
    is_digits(text) && (text == "0" || !text.starts_with('0'))
}

fn is_canonical_real(text: &str) -> bool {
    text.split_once('.').is_some_and(|(whole, fraction)| {
        is_canonical_nat(whole)
            && is_digits(fraction)
            && (fraction == "0" || !fraction.ends_with('0'))
    })
}
