//! Doc comments: Markdown, less whatever could run or fetch something.

use pant_ir::Doc;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

const EXTENSIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH);
const SCHEMES: [&str; 3] = ["http", "https", "mailto"];

pub fn write(out: &mut String, doc: &Doc) {
    let markdown = doc.paragraphs.join("\n\n");
    let mut filter = Filter::default();
    let events = Parser::new_ext(&markdown, EXTENSIONS).filter_map(|event| filter.pass(event));
    html::push_html(out, events);
}

#[derive(Default)]
struct Filter {
    /// How many links and images are open.
    depth: usize,
    /// Whether the outermost of them became a link. Links do not nest, so no other can.
    linked: bool,
}

impl Filter {
    fn pass<'a>(&mut self, event: Event<'a>) -> Option<Event<'a>> {
        match event {
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            Event::Start(tag) => self.start(tag).map(Event::Start),
            Event::End(tag) => self.end(tag).map(Event::End),
            other => Some(other),
        }
    }

    fn start<'a>(&mut self, tag: Tag<'a>) -> Option<Tag<'a>> {
        match tag {
            Tag::HtmlBlock => Some(Tag::Paragraph),
            Tag::Heading { level, id, classes, attrs } => {
                Some(Tag::Heading { level: demoted(level), id, classes, attrs })
            }
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id } => {
                self.enter_link(&dest_url).then_some(Tag::Link { link_type, dest_url, title, id })
            }
            other => Some(other),
        }
    }

    fn end(&mut self, tag: TagEnd) -> Option<TagEnd> {
        match tag {
            TagEnd::HtmlBlock => Some(TagEnd::Paragraph),
            TagEnd::Heading(level) => Some(TagEnd::Heading(demoted(level))),
            TagEnd::Link | TagEnd::Image => {
                self.depth -= 1;
                (self.depth == 0 && self.linked).then_some(TagEnd::Link)
            }
            other => Some(other),
        }
    }

    fn enter_link(&mut self, url: &str) -> bool {
        self.depth += 1;
        if self.depth == 1 {
            self.linked = is_safe(url);
        }
        self.depth == 1 && self.linked
    }
}

/// The page keeps the first three levels for its own headings.
fn demoted(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 3).unwrap_or(HeadingLevel::H6)
}

fn is_safe(url: &str) -> bool {
    let first_part = url.split(['/', '?', '#']).next().unwrap_or_default();
    match first_part.split_once(':') {
        Some((scheme, _)) => SCHEMES.iter().any(|safe| safe.eq_ignore_ascii_case(scheme)),
        // On a page opened from disk, `//host` means `file://host`.
        None => !url.starts_with("//"),
    }
}
