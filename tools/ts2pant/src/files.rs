//! TypeScript files, and what their top-level names stand for.

use std::path::{Path, PathBuf};

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};
use pant_ir::{Diagnostic, Module, ModuleId};
use rustc_hash::FxHashMap;

use crate::Outcome;
use crate::term::Terms;

#[derive(Clone, Copy)]
pub struct File<'a> {
    /// Holds its text, for diagnostics.
    id: ModuleId,
    path: &'a str,
    pub syntax: &'a Program<'a>,
}

impl File<'_> {
    pub fn span(self, node: &impl GetSpan) -> pant_ir::Span {
        let Span { start, end, .. } = node.span();
        pant_ir::Span { module: self.id, start, end }
    }
}

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Function(&'a Function<'a>),
    Constant(&'a VariableDeclarator<'a>),
    Variable,
    Class(&'a Class<'a>),
    Interface(&'a TSInterfaceDeclaration<'a>),
    Alias(&'a TSTypeAliasDeclaration<'a>),
    Enum(&'a TSEnumDeclaration<'a>),
    /// An export of a package, which is not followed.
    Foreign {
        package: &'a str,
        name: &'a str,
    },
}

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub file: File<'a>,
    pub item: Item<'a>,
    /// Where its statement starts, and so where its JSDoc ends.
    pub start: u32,
}

pub struct Files<'a> {
    allocator: &'a Allocator,
    terms: &'a Terms,
    loaded: FxHashMap<PathBuf, File<'a>>,
    /// The exports that are being looked for, since files may export from each other.
    sought: Vec<(ModuleId, String)>,
}

impl<'a> Files<'a> {
    pub fn new(allocator: &'a Allocator, terms: &'a Terms) -> Self {
        Self { allocator, terms, loaded: FxHashMap::default(), sought: Vec::new() }
    }

    pub fn load(&mut self, path: &Path) -> Outcome<File<'a>> {
        let key = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(&file) = self.loaded.get(&key) {
            return Ok(file);
        }
        let source = pantagruel::read_file(path)?;
        let (text, name) =
            (self.allocator.alloc_str(source.text()), self.allocator.alloc_str(&source.path));
        let id =
            self.terms.program.borrow_mut().modules.alloc(Module { source, ..Module::default() });
        let parser = Parser::new(
            self.allocator,
            text,
            SourceType::from_path(path).unwrap_or(SourceType::ts()),
        );
        let parsed = parser
            .with_options(ParseOptions { preserve_parens: false, ..ParseOptions::default() })
            .parse();
        let file = File { id, path: name, syntax: self.allocator.alloc(parsed.program) };
        if let Some(error) = parsed.diagnostics.iter().next() {
            let start = error.labels.first().map_or(0, |label| label.offset());
            return Err(Diagnostic::error("syntax", error.message.to_string())
                .at(file.span(&Span::empty(start))));
        }
        self.loaded.insert(key, file);
        Ok(file)
    }

    /// Every declaration of a name: a type may share it with a value, and a function has overloads.
    pub fn find(&mut self, file: File<'a>, name: &str) -> Outcome<Vec<Found<'a>>> {
        let mut found = Vec::new();
        for statement in &file.syntax.body {
            found.extend(declared(file, statement, name));
            let Statement::ImportDeclaration(import) = statement else { continue };
            for specifier in import.specifiers.iter().flatten().filter(|it| it.local().name == name)
            {
                let exported = match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(named) => {
                        named.imported.name().as_str()
                    }
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => "default",
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => "*",
                };
                found.extend(self.import(file, &import.source, exported)?);
            }
        }
        Ok(found)
    }

    /// Like [`Self::find`], for `namespace.name` after `import * as namespace`.
    pub fn find_in(
        &mut self,
        file: File<'a>,
        namespace: &str,
        name: &'a str,
    ) -> Outcome<Vec<Found<'a>>> {
        let is_wanted = |specifier: &ImportDeclarationSpecifier<'_>| match specifier {
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(it) => it.local.name == namespace,
            _ => false,
        };
        let source = file.syntax.body.iter().find_map(|statement| match statement {
            Statement::ImportDeclaration(it) if it.specifiers.iter().flatten().any(is_wanted) => {
                Some(&it.source)
            }
            _ => None,
        });
        source.map_or(Ok(Vec::new()), |source| self.import(file, source, name))
    }

    fn import(
        &mut self,
        from: File<'a>,
        source: &'a StringLiteral<'a>,
        name: &'a str,
    ) -> Outcome<Vec<Found<'a>>> {
        let package = source.value.as_str();
        if !package.starts_with('.') {
            return Ok(vec![Found { file: from, item: Item::Foreign { package, name }, start: 0 }]);
        }
        let stem = package.strip_suffix(".js").or(package.strip_suffix(".mjs")).unwrap_or(package);
        let stem = stem.strip_prefix("./").unwrap_or(stem);
        let endings = ["", ".ts", ".tsx", ".mts", ".d.ts", "/index.ts"];
        let mut paths = endings
            .iter()
            .map(|ending| Path::new(from.path).with_file_name(format!("{stem}{ending}")));
        let path = paths.find(|path| path.is_file()).ok_or_else(|| {
            Diagnostic::error("module-not-found", format!("cannot find `{package}`"))
                .at(from.span(source))
        })?;
        let file = self.load(&path)?;
        let key = (file.id, name.to_owned());
        if self.sought.contains(&key) {
            return Ok(Vec::new());
        }
        self.sought.push(key);
        let found = self.exported(file, name);
        self.sought.pop();
        found
    }

    fn exported(&mut self, file: File<'a>, name: &'a str) -> Outcome<Vec<Found<'a>>> {
        let local = |all: &'a [ExportSpecifier<'a>]| {
            all.iter().find(|it| it.exported.name() == name).map(|it| it.local.name().as_str())
        };
        let (mut found, mut wholesale) = (Vec::new(), Vec::new());
        for statement in &file.syntax.body {
            match statement {
                Statement::ExportDeclaration(_) => found.extend(declared(file, statement, name)),
                Statement::ExportDefaultDeclaration(export) if name == "default" => {
                    match &export.declaration {
                        ExportDefaultDeclarationKind::Identifier(own) => {
                            found.extend(self.find(file, &own.name)?)
                        }
                        _ => found.extend(declared(file, statement, name)),
                    }
                }
                Statement::ExportNamedDeclaration(export)
                    if let Some(own) = local(&export.specifiers) =>
                {
                    found.extend(self.find(file, own)?);
                }
                Statement::ExportFromDeclaration(export)
                    if let Some(own) = local(&export.specifiers) =>
                {
                    found.extend(self.import(file, &export.source, own)?);
                }
                Statement::ExportAllDeclaration(export) if export.exported.is_none() => {
                    wholesale.push(&export.source)
                }
                _ => {}
            }
        }
        for source in wholesale {
            if found.is_empty() {
                found = self.import(file, source, name)?;
            }
        }
        Ok(found)
    }
}

fn declared<'a>(file: File<'a>, statement: &'a Statement<'a>, name: &str) -> Option<Found<'a>> {
    let is_named = |id: Option<&BindingIdentifier<'_>>| id.is_some_and(|id| id.name == name);
    let found = |item| Found { file, item, start: statement.span().start };
    let declaration = match statement {
        Statement::ExportDeclaration(export) => &export.declaration,
        Statement::ExportDefaultDeclaration(export) => {
            let (id, item) = match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                    (it.id.as_ref(), Item::Function(it))
                }
                ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                    (it.id.as_ref(), Item::Class(it))
                }
                ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => {
                    (Some(&it.id), Item::Interface(it))
                }
                _ => return None,
            };
            return (name == "default" || is_named(id)).then(|| found(item));
        }
        _ => statement.as_declaration()?,
    };
    let item = match declaration {
        Declaration::VariableDeclaration(all) => {
            let own =
                all.declarations.iter().find(|it| is_named(it.id.get_binding_identifier()))?;
            return Some(found(if all.kind.is_const() {
                Item::Constant(own)
            } else {
                Item::Variable
            }));
        }
        Declaration::FunctionDeclaration(it) => Item::Function(it),
        Declaration::ClassDeclaration(it) => Item::Class(it),
        Declaration::TSInterfaceDeclaration(it) => Item::Interface(it),
        Declaration::TSTypeAliasDeclaration(it) => Item::Alias(it),
        Declaration::TSEnumDeclaration(it) => Item::Enum(it),
        _ => return None,
    };
    is_named(declaration.id()).then(|| found(item))
}
