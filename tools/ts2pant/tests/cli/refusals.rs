//! What cannot be translated faithfully is an error with its position.

use crate::on_text;

#[test]
fn nothing_is_guessed() {
    let texts = [
        "function f(n: number { }",
        "function g() {}",
        "function f(n: number) { return n & 1; }",
        "function f() { return Math.random(); }",
        "let calls = 0; function f() { return calls; }",
        "async function f(n: number) { return n; }",
        "function f(n: number) { try { return n; } catch { return 0; } }",
        "function f(n: number): number { return f(n) + 1; }",
        "function f(n: number): number { return n > 0 ? g(n - 1) : 0; }\nfunction g(n: number): number { return f(n) + 1; }",
        "function f(a: number[], b: number[]) { return a === b; }",
        "function f(a: number[], b: number[]) { a.push(1); return b.length; }",
        "function f() { const a = [1]; const b = a; a.push(2); return b.length; }",
        "function f(a: { xs: number[] }) { const xs = a.xs; xs.push(1); }",
        "function f(s: Set<number>) { const t = s.add(1); s.add(2); return t.has(2); }",
        "class C { xs: number[]; map() { return this.xs; } }\nfunction f(c: C) { const a = c.map(); a.push(1); }",
        "/** @pant f n > 0 & */\nfunction f(n: number): number;\nfunction f(n: number) { return n; }",
        "function f(a: { n: number }, b: { n: number }) { a.n = 1; return b.n; }",
        "function f(all: { n: number }[]) { for (const a of all) a.n = 0; }",
        "function f(a: { n: number }) { a.n = a.n / 2; }",
        "function f(n: number | null | undefined) { return n === null; }",
        "function f(x: unknown) { return x == null; }",
        "declare function save(n: number): void;\nfunction f(n: number) { save(n); }",
        "import { g } from \"./missing\";\nfunction f(n: number) { return g(n); }",
        "type T = T[]; function f(t: T) { return 1; }",
        "/** @pant f m > 0 */\nfunction f(n: number) { return n; }",
        "/** @pant-begin\n f n > 0 */\nfunction f(n: number) { return n; }",
        "/** Claims @pant f n > 0 */\nfunction f(n: number) { return n; }",
        "/** @pant-type n: String */\nfunction f(n: number) { return n; }",
        &format!("function f(n: number) {{\n{}return n; }}", "n = n * n;\n".repeat(60)),
    ];
    let errors = texts.map(|text| {
        let (status, output, error) = on_text(text, "f");
        assert_eq!((status, &*output), (1, ""), "{text}");
        error
    });
    insta::assert_snapshot!(errors.concat());
}
