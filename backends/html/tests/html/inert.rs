//! Nothing that an author writes can run or fetch anything.

use std::collections::BTreeSet;

use crate::site::{self, attributes, tags};

pub const HOSTILE: &str = r#"
> <script>document.title = 'ran'</script>
>
> <img src="probe.png" onerror="document.title = 'ran'"> and <iframe src="frame.html"></iframe>
>
> [a](javascript:void(0)) [b](JaVaScRiPt:void(0)) [c](java&#9;script:void(0)) <javascript:void(0)>
> [d](< javascript:void(0)>) [e](javascript&colon;void(0)) [f](data:text/html,x) [g][ref]
> ![h](javascript:void(0)) [i](file:probe.html) [j](//example.invalid/)
>
> [ref]: vbscript:x
>
> ![picture](probe.png "\" onclick=\"x") [![nested](probe.png)](notes.html)
>
> ```"><script>
> </code></pre><script>document.title = 'ran'</script>
> ```
motto => String.
~> <script>void(0)</script> *loud* &amp; "quoted".
---
motto' = "</span><script>document.title = 'ran'</script>".
"#;

#[test]
fn hostile_text_makes_only_harmless_elements() {
    let page = site::page(HOSTILE);
    let (_, body) = page.split_once("<body>").unwrap();
    let opening = tags(body).filter(|tag| !tag.starts_with('/'));
    let elements: BTreeSet<_> = opening.filter_map(|tag| tag.split(' ').next()).collect();
    let expected = "a code div h1 h2 h3 header li main nav p pre section span ul";
    assert_eq!(elements, expected.split(' ').collect());
    assert!(!body.contains(" onclick=\""));
    assert!(body.contains("&lt;script&gt;void(0)&lt;/script&gt; *loud* &amp;amp; &quot;quoted"));
}

fn outward_links(page: &str) -> Vec<&str> {
    attributes(page, "href").filter(|href| !href.starts_with('#')).collect()
}

#[test]
fn unsafe_links_become_text_and_images_become_links() {
    assert_eq!(outward_links(&site::page(HOSTILE)), ["probe.png", "notes.html"]);
}

#[test]
fn ordinary_links_are_kept() {
    let urls =
        ["http://example.invalid", "HTTPS://example.invalid", "mailto:a@b.invalid", "../a:b"];
    let doc = urls.map(|url| format!("[link]({url})")).join(" ");
    assert_eq!(outward_links(&site::page(&format!("> {doc}\nBoat.\n---\n"))), urls);
}
