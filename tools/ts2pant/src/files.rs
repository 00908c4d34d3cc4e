//! TypeScript files, and what their top-level names stand for.

use std::path::{Path, PathBuf};

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    BindingIdentifier, Class, Declaration, ExportDefaultDeclarationKind, ExportSpecifier, Function,
    ImportDeclarationSpecifier, MemberExpression, Program, PropertyKey, Statement, StringLiteral,
    TSEnumDeclaration, TSInterfaceDeclaration, TSTypeAliasDeclaration, VariableDeclarator,
};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType, Span};
use pant_ir::{Diagnostic, Module, ModuleId};
use rustc_hash::FxHashMap;

use crate::Fallible;
use crate::redefinitions::Redefinitions;
use crate::term::TermBuilder;

#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    /// Holds its text, for diagnostics.
    id: ModuleId,
    path: &'a str,
    pub syntax: &'a Program<'a>,
}

impl<'a> SourceFile<'a> {
    pub fn text(self, span: Span) -> &'a str {
        span.source_text(self.syntax.source_text)
    }

    /// The name of a property, if it is fixed. A private name keeps its `#`.
    pub fn key_name(self, key: &PropertyKey<'a>) -> Option<&'a str> {
        match key {
            PropertyKey::StaticIdentifier(name) => Some(name.name.as_str()),
            PropertyKey::PrivateIdentifier(name) => Some(self.text(name.span)),
            PropertyKey::StringLiteral(name) => public(name.value.as_str()),
            _ => None,
        }
    }

    /// Like [`Self::key_name`], for `object.name`.
    pub fn member_name(self, member: &MemberExpression<'a>) -> Option<&'a str> {
        match member {
            MemberExpression::PrivateFieldExpression(it) => Some(self.text(it.field.span)),
            MemberExpression::StaticMemberExpression(_)
            | MemberExpression::ComputedMemberExpression(_) => {
                member.static_property_name().and_then(public)
            }
        }
    }

    pub fn span(self, node: &impl GetSpan) -> pant_ir::Span {
        let Span { start, end, .. } = node.span();
        pant_ir::Span { module: self.id, start, end }
    }
}

/// The string `"#x"` does not name the private member `#x`.
fn public(name: &str) -> Option<&str> {
    (!name.starts_with('#')).then_some(name)
}

#[derive(Clone, Copy)]
pub enum Declared<'a> {
    Function(&'a Function<'a>),
    Constant(&'a VariableDeclarator<'a>),
    /// Something that is not followed, but hides a global of its name.
    Other,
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
pub struct Located<'a> {
    pub file: SourceFile<'a>,
    pub item: Declared<'a>,
    /// Where its statement starts, and so where its JSDoc ends.
    pub start: u32,
}

pub struct SourceFiles<'a> {
    allocator: &'a Allocator,
    terms: &'a TermBuilder,
    loaded: FxHashMap<PathBuf, SourceFile<'a>>,
    /// The exports that are being looked for, since files may export from each other.
    sought: Vec<(ModuleId, String)>,
    /// Those in the files that have been loaded.
    pub redefinitions: Redefinitions<'a>,
}

impl<'a> SourceFiles<'a> {
    pub fn new(allocator: &'a Allocator, terms: &'a TermBuilder) -> Self {
        Self {
            allocator,
            terms,
            loaded: FxHashMap::default(),
            sought: Vec::new(),
            redefinitions: Redefinitions::default(),
        }
    }

    pub fn load(&mut self, path: &Path) -> Fallible<SourceFile<'a>> {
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
        let file = SourceFile { id, path: name, syntax: self.allocator.alloc(parsed.program) };
        if let Some(error) = parsed.diagnostics.iter().next() {
            let start = error.labels.first().map_or(0, |label| label.offset());
            return Err(Diagnostic::error("syntax", error.message.to_string())
                .at(file.span(&Span::empty(start))));
        }
        self.loaded.insert(key, file);
        self.redefinitions.add(file);
        Ok(file)
    }

    /// Every declaration of a name: a type may share it with a value, and a function has overloads.
    pub fn find(&mut self, file: SourceFile<'a>, name: &str) -> Fallible<Vec<Located<'a>>> {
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
                if found.is_empty() {
                    found.push(Located { file, item: Declared::Other, start: import.span.start });
                }
            }
        }
        Ok(found)
    }

    /// Like [`Self::find`], for `namespace.name` after `import * as namespace`.
    pub fn find_in(
        &mut self,
        file: SourceFile<'a>,
        namespace: &str,
        name: &'a str,
    ) -> Fallible<Vec<Located<'a>>> {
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
        from: SourceFile<'a>,
        source: &'a StringLiteral<'a>,
        name: &'a str,
    ) -> Fallible<Vec<Located<'a>>> {
        let package = source.value.as_str();
        if !package.starts_with('.') {
            return Ok(vec![Located {
                file: from,
                item: Declared::Foreign { package, name },
                start: 0,
            }]);
        }
        // Node follows a link to the importing file before it looks beside it.
        let own = Path::new(from.path);
        let own = own.canonicalize().ok().filter(|_| own.is_symlink()).unwrap_or(own.into());
        let mut paths = candidates(package).into_iter().map(|name| own.with_file_name(name));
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

    fn exported(&mut self, file: SourceFile<'a>, name: &'a str) -> Fallible<Vec<Located<'a>>> {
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

/// The files that a relative import may mean, in the order in which TypeScript tries them.
fn candidates(specifier: &str) -> Vec<String> {
    const COMPILED: [(&str, &[&str]); 4] = [
        (".js", &[".ts", ".tsx", ".d.ts", ".js"]),
        (".jsx", &[".tsx", ".d.ts", ".jsx"]),
        (".mjs", &[".mts", ".d.mts", ".mjs"]),
        (".cjs", &[".cts", ".d.cts", ".cjs"]),
    ];
    let specifier = specifier.strip_prefix("./").unwrap_or(specifier);
    let (stem, endings) = COMPILED
        .into_iter()
        .find_map(|(ending, sources)| Some((specifier.strip_suffix(ending)?, sources)))
        .unwrap_or((specifier, &[".ts", ".tsx", ".d.ts", "", "/index.ts"]));
    endings.iter().map(|ending| format!("{stem}{ending}")).collect()
}

fn declared<'a>(
    file: SourceFile<'a>,
    statement: &'a Statement<'a>,
    name: &str,
) -> Option<Located<'a>> {
    let is_named = |id: Option<&BindingIdentifier<'_>>| id.is_some_and(|id| id.name == name);
    let found = |item| Located { file, item, start: statement.span().start };
    let declaration = match statement {
        Statement::ExportDeclaration(export) => &export.declaration,
        Statement::ExportDefaultDeclaration(export) => {
            let (id, item) = match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                    (it.id.as_ref(), Declared::Function(it))
                }
                ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                    (it.id.as_ref(), Declared::Class(it))
                }
                ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => {
                    (Some(&it.id), Declared::Interface(it))
                }
                _ => return None,
            };
            return (name == "default" || is_named(id)).then(|| found(item));
        }
        _ => statement.as_declaration()?,
    };
    let item = match declaration {
        Declaration::VariableDeclaration(all) => {
            let own = all.declarations.iter().find(|it| {
                it.id.get_binding_identifiers().into_iter().any(|id| is_named(Some(id)))
            })?;
            let is_constant = all.kind.is_const() && own.id.is_binding_identifier();
            return Some(found(if is_constant {
                Declared::Constant(own)
            } else {
                Declared::Other
            }));
        }
        Declaration::FunctionDeclaration(it) => Declared::Function(it),
        Declaration::ClassDeclaration(it) => Declared::Class(it),
        Declaration::TSInterfaceDeclaration(it) => Declared::Interface(it),
        Declaration::TSTypeAliasDeclaration(it) => Declared::Alias(it),
        Declaration::TSEnumDeclaration(it) => Declared::Enum(it),
        Declaration::TSNamespaceDeclaration(it) => {
            return is_named(Some(&it.id)).then(|| found(Declared::Other));
        }
        Declaration::TSImportEqualsDeclaration(_) => Declared::Other,
        Declaration::TSExternalModuleDeclaration(_) | Declaration::TSGlobalDeclaration(_) => {
            return None;
        }
    };
    is_named(declaration.id()).then(|| found(item))
}
