//! Replaces calls to partials with their contents. Handlebars copies the current record, and all
//! that it holds, on every call, so this is what makes small partials free.

use handlebars::Template;
use handlebars::template::{DecoratorTemplate, TemplateElement};

use super::library::TemplateLibrary;

/// The templates must have been checked, so that no partial includes itself.
pub fn inline_partials(template: &mut Template, library: &TemplateLibrary) {
    template.mapping.clear();
    for mut element in std::mem::take(&mut template.elements) {
        match &mut element {
            TemplateElement::HelperBlock(block) => {
                for branch in block.template.iter_mut().chain(&mut block.inverse) {
                    inline_partials(branch, library);
                }
            }
            TemplateElement::PartialExpression(call) => {
                if let Some(mut partial) = plain_callee(call, library).cloned() {
                    inline_partials(&mut partial, library);
                    template.elements.append(&mut partial.elements);
                    continue;
                }
            }
            TemplateElement::RawString(text) if text.is_empty() => continue,
            _ => {}
        }
        template.elements.push(element);
    }
}

/// The partial that is called, unless the call has arguments or indents its output.
fn plain_callee<'a>(
    call: &DecoratorTemplate,
    library: &'a TemplateLibrary,
) -> Option<&'a Template> {
    let is_plain = call.params.is_empty() && call.hash.is_empty() && call.indent.is_none();
    library.get(call.name.as_name().filter(|_| is_plain)?)
}
