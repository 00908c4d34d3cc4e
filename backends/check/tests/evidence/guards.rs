//! Declaration guards mean what Kleene's three-valued tables say, which are written out here.

use fastrand::Rng;
use pant_eval::{Evaluator, Stuck, World};
use pant_model::{Bounds, Model, RuleId, Value};

use crate::checker::read;
use crate::seeds::seeds;

/// `None` is undefined.
type Kleene = Option<bool>;
/// A proposition about `x`, and its value for each of the three elements.
type Written = (String, [Kleene; 3]);

const HEAD: &str = "D.\nok? x: D => Bool.\nplain? x: D => Bool.\nf? x: D, ok? x => Bool.\n\
                    g? x: D, f? x or plain? x => Bool.\n---\ntrue.\ncheck\n";

/// The cells of the four rules.
struct Table([[bool; 3]; 4]);

impl World for &Table {
    fn cell(&mut self, rule: RuleId, _: usize, args: &[Value]) -> Result<Value, Stuck> {
        let [Value::Element(element)] = args else { return Err(Stuck::Unknown) };
        Ok(Value::Bool(self.0[rule.as_u32() as usize][*element as usize]))
    }
}

fn or(a: Kleene, b: Kleene) -> Kleene {
    if a == Some(true) || b == Some(true) { Some(true) } else { a.and(b) }
}

fn not(a: Kleene) -> Kleene {
    a.map(|a| !a)
}

fn write(table: &Table, rng: &mut Rng, depth: u32) -> Written {
    let [ok, plain, f, g] = table.0;
    let f = |x: usize| ok[x].then_some(f[x]);
    let each = |value: &dyn Fn(usize) -> Kleene| [0, 1, 2].map(value);
    if depth == 0 {
        return match rng.u8(..3) {
            0 => ("plain? x".into(), plain.map(Some)),
            1 => ("f? x".into(), each(&f)),
            _ => {
                ("g? x".into(), each(&|x| (or(f(x), Some(plain[x])) == Some(true)).then_some(g[x])))
            }
        };
    }
    let [(a, p), (b, q), (c, r)] = [(); 3].map(|()| {
        let depth = rng.u32(..depth);
        write(table, rng, depth)
    });
    let passing = || (0..3).filter(|&x| p[x] == Some(true)).filter_map(|x| q[x]);
    match rng.u8(..9) {
        0 => (format!("(~{a})"), p.map(not)),
        1 => (format!("({a} and {b})"), each(&|x| not(or(not(p[x]), not(q[x]))))),
        2 => (format!("({a} or {b})"), each(&|x| or(p[x], q[x]))),
        3 => (format!("({a} -> {b})"), each(&|x| or(not(p[x]), q[x]))),
        4 => (format!("({a} <-> {b})"), each(&|x| Some(p[x]? == q[x]?))),
        5 => {
            (format!("(cond {a} => {b}, true => {c})"), each(&|x| if p[x]? { q[x] } else { r[x] }))
        }
        6 => (format!("(all x: D, ({a}) | {b})"), [Some(passing().all(|it| it)); 3]),
        7 => (format!("(some x: D, ({a}) | {b})"), [Some(passing().any(|it| it)); 3]),
        _ => (
            format!("((+ over each x: D, ({a}) | (cond {b} => 1, true => 1)) = 1)"),
            [Some(passing().count() == 1); 3],
        ),
    }
}

#[test]
fn guards_follow_the_three_valued_tables() {
    for seed in seeds(0..1000) {
        let rng = &mut Rng::with_seed(seed);
        let table = Table([(); 4].map(|()| [(); 3].map(|()| rng.bool())));
        let (text, truths) = write(&table, rng, 4);
        let analysis = read(&format!("{HEAD}{text}.\nsome x: D | {text}.\n"));
        let model = Model::new(&analysis.program, analysis.module, &Bounds::default()).unwrap();
        let holds =
            |goal: usize| Evaluator::new(&model, &table).holds(model.goals[goal].statement.node);
        assert_eq!(holds(0), Ok(!truths.contains(&Some(false))), "seed {seed}: {text}");
        assert_eq!(holds(1), Ok(truths.contains(&Some(true))), "seed {seed}: {text}");
    }
}
