//! The functions of `Math`.

use itertools::Itertools;
use pant_ir::BinaryOp::{Divide, Greater, GreaterEqual, Less, LessEqual};

use super::{Fallible, JsType, JsValue, Numeric, PantTerm, Translator};

impl<'a> Translator<'a> {
    pub(super) fn math(&mut self, name: &str, args: &[JsValue<'a>]) -> Fallible<JsValue<'a>> {
        let numbers: Vec<_> = args.iter().map(|arg| self.numeric(arg)).try_collect()?;
        let Some(numeric) = numbers.iter().map(|&(_, numeric)| numeric).max() else {
            return self.refuse(format!("`Math.{name}()`"));
        };
        let (terms, zero) =
            (numbers.into_iter().map(|(term, _)| term).collect_vec(), self.terms.integer(0));
        let extreme = |op| {
            terms[1..]
                .iter()
                .fold(terms[0], |best, &next| best.compare(op, next).choose(best, next))
        };
        let term = match (name, &terms[..]) {
            ("max", _) => extreme(GreaterEqual),
            ("min", _) => extreme(LessEqual),
            ("abs", &[x]) => x.compare(GreaterEqual, zero).choose(x, -x),
            ("sign", &[x]) => {
                let [up, down] = [1, -1].map(|sign| self.terms.integer(sign));
                return Ok(JsValue::int(
                    x.compare(Greater, zero).choose(up, x.compare(Less, zero).choose(down, zero)),
                ));
            }
            ("floor" | "ceil" | "trunc" | "round", &[x]) if numeric == Numeric::Int => x,
            ("floor" | "ceil" | "trunc" | "round", &[x])
                if let Some(&(a, b)) = self.run.ratios.get(&x.id) =>
            {
                let floor = |a: PantTerm<'a>, b: PantTerm<'a>| {
                    b.compare(Greater, zero).choose(a.binary(Divide, b), (-a).binary(Divide, -b))
                };
                let two = self.terms.integer(2);
                let rounded = match name {
                    "floor" => floor(a, b),
                    "ceil" => -floor(-a, b),
                    "trunc" => x.compare(GreaterEqual, zero).choose(floor(a, b), -floor(-a, b)),
                    _ => floor(
                        two * a + b,
                        b.as_integer().map_or(two * b, |b| self.terms.integer(2 * b)),
                    ),
                };
                return Ok(JsValue::int(rounded.resting_on(&[x])));
            }
            _ => return self.refuse(format!("this use of `Math.{name}`")),
        };
        Ok(JsValue::Term(term, JsType::Number(numeric)))
    }
}
