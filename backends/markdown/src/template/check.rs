//! Checks templates against the schema of the view, and notes the fields that they read.
//!
//! Every branch is checked, so a mistake shows whichever module is rendered. A partial is checked
//! at each call, against the record that it is given there.

use handlebars::Template;
use handlebars::template::{
    BlockParam, DecoratorTemplate, HelperTemplate, Parameter, TemplateElement,
};
use pant_ir::Diagnostic;

use super::library::{Place, TemplateLibrary};
use super::scope::{Opener, Scopes, TagFault, TemplateScope, TemplateValue};
use crate::view::schema::{FieldShape, Selection};

const BLOCKS: [&str; 5] = ["if", "unless", "each", "with", "raw"];
const HELPERS: [&str; 11] =
    ["eq", "ne", "gt", "gte", "lt", "lte", "and", "or", "not", "len", "lookup"];
const PARTIAL_BLOCK: &str = "@partial-block";

#[derive(Default)]
pub struct Usage {
    pub selection: Selection,
    /// Whether a template defines a partial of its own, inline or as a block.
    pub has_local_partials: bool,
}

pub fn check(library: &TemplateLibrary) -> Result<Usage, Diagnostic> {
    let whole = pant_ir::Template::WHOLE;
    let mut checker = TemplateChecker {
        library,
        usage: Usage::default(),
        scopes: Scopes::new(),
        place: Place::start_of(whole),
        open_partials: vec![whole],
        inline_partials: Vec::new(),
        is_in_block: false,
    };
    match checker.template(library.whole()) {
        Ok(()) => Ok(checker.usage),
        Err(TagFault { message, help }) => {
            Err(Diagnostic { help, ..library.error(checker.place, &message) })
        }
    }
}

#[derive(Clone, Copy)]
struct Partial<'a> {
    name: &'a str,
    body: &'a Template,
    place: Place<'a>,
}

struct TemplateChecker<'a> {
    library: &'a TemplateLibrary,
    usage: Usage,
    scopes: Scopes<'a>,
    /// The tag being checked. A fault leaves it there.
    place: Place<'a>,
    open_partials: Vec<&'a str>,
    inline_partials: Vec<Partial<'a>>,
    /// Whether a block has opened since the innermost call.
    is_in_block: bool,
}

impl<'a> TemplateChecker<'a> {
    fn template(&mut self, template: &'a Template) -> Result<(), TagFault> {
        let outer = self.place;
        for (position, element) in template.elements.iter().enumerate() {
            self.place = self.place_of(template, position).unwrap_or(outer);
            self.element(element)?;
        }
        self.place = outer;
        Ok(())
    }

    fn place_of(&self, template: &Template, position: usize) -> Option<Place<'a>> {
        if let Some(mapping) = template.mapping.get(position) {
            return Some(Place { line: mapping.0, column: mapping.1, ..self.place });
        }
        // Handlebars keeps no position for `{{else if}}`, but does for what follows it.
        let TemplateElement::HelperBlock(block) = template.elements.get(position)? else {
            return None;
        };
        self.library.tag_before(self.place_of(block.template.as_ref()?, 0)?)
    }

    fn element(&mut self, element: &'a TemplateElement) -> Result<(), TagFault> {
        match element {
            TemplateElement::Expression(tag) | TemplateElement::HtmlExpression(tag) => {
                require_scalar(&self.expression(tag)?, "printed")
            }
            TemplateElement::HelperBlock(block) => self.block(block),
            TemplateElement::PartialExpression(call) | TemplateElement::PartialBlock(call) => {
                self.call(call)
            }
            TemplateElement::DecoratorExpression(tag) | TemplateElement::DecoratorBlock(tag) => {
                self.define_partial(tag)
            }
            _ => Ok(()),
        }
    }

    fn value(&mut self, parameter: &Parameter) -> Result<TemplateValue, TagFault> {
        let value = match parameter {
            Parameter::Path(path) => self.scopes.resolve(path)?,
            Parameter::Name(name) => self.scopes.this().member(name)?,
            Parameter::Subexpression(inner) => match inner.as_element() {
                TemplateElement::Expression(tag) => self.expression(tag)?,
                _ => TemplateValue::COMPUTED,
            },
            _ => TemplateValue::COMPUTED,
        };
        self.usage.selection.add(&value.route);
        Ok(value)
    }

    fn arguments(&mut self, tag: &HelperTemplate) -> Result<Vec<TemplateValue>, TagFault> {
        self.named_arguments(&tag.hash)?;
        tag.params.iter().map(|parameter| self.value(parameter)).collect()
    }

    fn named_arguments<'n>(
        &mut self,
        hash: impl IntoIterator<Item = (&'n String, &'n Parameter)>,
    ) -> Result<Vec<(&'n str, TemplateValue)>, TagFault> {
        // Sorted, so that the same fault is reported on every run.
        let mut hash = Vec::from_iter(hash);
        hash.sort_by_key(|&(name, _)| name);
        hash.into_iter().map(|(name, value)| Ok((name.as_str(), self.value(value)?))).collect()
    }

    fn expression(&mut self, tag: &HelperTemplate) -> Result<TemplateValue, TagFault> {
        let name = tag.name.as_name().unwrap_or_default();
        if tag.params.is_empty() && tag.hash.is_empty() && !HELPERS.contains(&name) {
            return self.value(&tag.name);
        }
        if !HELPERS.contains(&name) {
            return Err(
                TagFault::new(format!("unknown helper `{name}`")).choices("helpers", HELPERS)
            );
        }
        match (name, &self.arguments(tag)?[..]) {
            ("and" | "or", [_, _, ..]) | ("not", [_]) => {}
            ("len", [list]) if list.item().is_some() => {}
            ("len", [text]) => require_scalar(text, "measured")?,
            ("eq" | "ne" | "gt" | "gte" | "lt" | "lte", operands @ [_, _]) => {
                operands.iter().try_for_each(|operand| require_scalar(operand, "compared"))?;
            }
            ("lookup", [list, _]) => return item_of(list, name),
            _ => return Err(wrong_arity(name)),
        }
        Ok(TemplateValue::COMPUTED)
    }

    fn block(&mut self, block: &'a HelperTemplate) -> Result<(), TagFault> {
        let name = block.name.as_name().unwrap_or_default();
        if !BLOCKS.contains(&name) {
            return Err(TagFault::new(format!("unknown block `#{name}`")).choices("blocks", BLOCKS));
        }
        let scope = match (name, &self.arguments(block)?[..]) {
            ("if" | "unless", [_]) | ("raw", []) => None,
            ("with", [value]) => Some(block_scope(block, Opener::With, value.clone())),
            ("each", [list]) => Some(block_scope(block, Opener::Each, item_of(list, "#each")?)),
            _ => return Err(wrong_arity(name)),
        };
        let depth = self.scopes.0.len();
        let was_in_block = std::mem::replace(&mut self.is_in_block, true);
        self.scopes.0.extend(scope);
        block.template.iter().try_for_each(|body| self.template(body))?;
        self.scopes.0.truncate(depth);
        block.inverse.iter().try_for_each(|otherwise| self.template(otherwise))?;
        self.is_in_block = was_in_block;
        Ok(())
    }

    fn define_partial(&mut self, tag: &'a DecoratorTemplate) -> Result<(), TagFault> {
        // Otherwise the module would decide which partial a name stands for.
        if self.is_in_block {
            return Err(TagFault::new("a partial cannot be defined inside a block"));
        }
        if let (Some("inline"), [Parameter::Literal(name)], Some(body)) =
            (tag.name.as_name(), &tag.params[..], &tag.template)
            && let Some(name) = name.as_str()
        {
            self.usage.has_local_partials = true;
            self.inline_partials.push(Partial { name, body, place: self.place });
            return Ok(());
        }
        Err(TagFault::new(r#"the only decorator is `{{#*inline "NAME"}}`"#))
    }

    fn call(&mut self, call: &'a DecoratorTemplate) -> Result<(), TagFault> {
        let Some(name) = call.name.as_name() else {
            return Err(TagFault::new("the name of a partial cannot be computed")
                .help("choose between partials with `#if`"));
        };
        let this = match &call.params[..] {
            [] => self.scopes.this(),
            [argument] => self.value(argument)?,
            _ => return Err(wrong_arity(name)),
        };
        let names = self.named_arguments(&call.hash)?;
        self.scopes.0.push(TemplateScope { opener: Opener::Template, this, names });
        let defined = self.inline_partials.len();
        let was_in_block = std::mem::take(&mut self.is_in_block);
        if let Some(block) = &call.template {
            self.usage.has_local_partials = true;
            self.template(block)?;
        }
        match self.partial(name) {
            Some(partial) => self.include(partial)?,
            None if name == PARTIAL_BLOCK || call.template.is_some() => {}
            None => {
                let fault = TagFault::new(format!("unknown partial `{name}`"));
                return Err(fault.choices("templates", self.library.names()));
            }
        }
        self.is_in_block = was_in_block;
        self.inline_partials.truncate(defined);
        self.scopes.0.pop();
        Ok(())
    }

    fn partial(&self, name: &'a str) -> Option<Partial<'a>> {
        let inline = self.inline_partials.iter().rfind(|partial| partial.name == name);
        let file =
            || Some(Partial { name, body: self.library.get(name)?, place: Place::start_of(name) });
        inline.copied().or_else(file)
    }

    fn include(&mut self, Partial { name, body, place }: Partial<'a>) -> Result<(), TagFault> {
        if let Some(start) = self.open_partials.iter().position(|&open| open == name) {
            let cycle = self.open_partials[start..].join(" > ");
            return Err(TagFault::new(format!(
                "partial `{name}` includes itself: {cycle} > {name}"
            )));
        }
        self.open_partials.push(name);
        let caller = std::mem::replace(&mut self.place, place);
        // The mistake may be the caller's, for giving the partial the wrong kind of record.
        self.template(body).map_err(|mut fault| {
            fault.message += &format!("\n  included from {}", self.library.locate(caller));
            fault
        })?;
        self.place = caller;
        self.open_partials.pop();
        Ok(())
    }
}

fn block_scope(block: &HelperTemplate, opener: Opener, this: TemplateValue) -> TemplateScope<'_> {
    let names = match &block.block_param {
        Some(BlockParam::Single(item)) => vec![(item, this.clone())],
        Some(BlockParam::Pair((item, index))) => {
            vec![(item, this.clone()), (index, TemplateValue::COMPUTED)]
        }
        _ => Vec::new(),
    };
    let names = names.into_iter().filter_map(|(name, value)| Some((name.as_name()?, value)));
    TemplateScope { opener, this, names: names.collect() }
}

fn item_of(list: &TemplateValue, helper: &str) -> Result<TemplateValue, TagFault> {
    list.item()
        .ok_or_else(|| TagFault::new(format!("`{helper}` needs a list, not {}", list.noun())))
}

fn require_scalar(value: &TemplateValue, verb: &str) -> Result<(), TagFault> {
    let fault = || TagFault::new(format!("{} cannot be {verb}", value.noun()));
    match value.shape {
        FieldShape::Scalar => Ok(()),
        FieldShape::Scalars | FieldShape::Records(_) => {
            Err(fault().help("go through it with `#each`"))
        }
        FieldShape::Record(schema) => {
            Err(fault().choices("fields", schema.fields().into_iter().map(|(name, _)| name)))
        }
    }
}

fn wrong_arity(name: &str) -> TagFault {
    TagFault::new(format!("wrong number of arguments for `{name}`"))
}
