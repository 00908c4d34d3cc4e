//! Expands the aliases of one head, each after those that it mentions.

use pant_ir::{DeclId, DeclKind, TypeExprId, TypeExprKind, TypeId};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::TypeChecker;
use crate::code::Code;

impl TypeChecker<'_> {
    pub fn resolve_aliases(&mut self, head: &[DeclId]) {
        let aliases: Vec<(DeclId, TypeExprId)> = head
            .iter()
            .filter_map(|&decl| match self.syntax.decls[decl].kind {
                DeclKind::Alias { ty } => Some((decl, ty)),
                _ => None,
            })
            .collect();
        if aliases.is_empty() {
            return;
        }
        let first_error = self.errors.len();
        let mentions = self.mention_graph(&aliases);
        // Each component comes after those that it mentions.
        for mut component in kosaraju_scc(&mentions) {
            component.sort_unstable();
            let last = component[component.len() - 1];
            let is_cycle = component.len() > 1 || mentions.contains_edge(last, last);
            for node in component {
                let (decl, written) = aliases[node.index()];
                let ty = self.resolve_type(written);
                self.program
                    .facts
                    .decl_types
                    .insert(decl, if is_cycle { TypeId::ERROR } else { ty });
            }
            if is_cycle {
                let name = self.syntax.decls[aliases[last.index()].0].name;
                let message = format!("alias `{}` is defined by itself", self.text(name.symbol));
                let help = "for a recursive structure, declare a domain and rules over it";
                self.report(Code::RecursiveAlias.error(name.span, message).help(help));
            }
        }
        self.errors[first_error..].sort_by_key(|error| error.span);
    }

    /// Node `i` stands for `aliases[i]`.
    fn mention_graph(&self, aliases: &[(DeclId, TypeExprId)]) -> DiGraph<(), ()> {
        let mut graph = DiGraph::new();
        let nodes: Vec<NodeIndex> = aliases.iter().map(|_| graph.add_node(())).collect();
        for (&node, &(_, written)) in nodes.iter().zip(aliases) {
            self.for_each_mention(written, &mut |mentioned| {
                if let Ok(index) = aliases.binary_search_by_key(&mentioned, |&(decl, _)| decl) {
                    graph.add_edge(node, nodes[index], ());
                }
            });
        }
        graph
    }

    fn for_each_mention(&self, written: TypeExprId, visit: &mut impl FnMut(DeclId)) {
        match &self.syntax.type_exprs[written].kind {
            TypeExprKind::Missing => {}
            TypeExprKind::Name(path) => self.candidates(*path).iter().for_each(|it| visit(it.decl)),
            TypeExprKind::List(element) => self.for_each_mention(*element, visit),
            TypeExprKind::Product(parts) | TypeExprKind::Sum(parts) => {
                parts.iter().for_each(|&part| self.for_each_mention(part, visit));
            }
        }
    }
}
