//! Exact rationals that cost a machine word until they outgrow it.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(Repr);

/// Every number that fits `Small` is stored there, so equality is structural.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<BigRational>),
}

impl Number {
    pub const ZERO: Self = Self(Repr::Small(0));
    pub const ONE: Self = Self(Repr::Small(1));

    /// Reads `12`, `-12` or `1.5`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(small) = text.parse::<i64>() {
            return Some(small.into());
        }
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = [whole.strip_prefix('-').unwrap_or(whole), fraction];
        if !digits.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        let scale = BigInt::from(10).pow(fraction.len().try_into().ok()?);
        Some(BigRational::new([whole, fraction].concat().parse().ok()?, scale).into())
    }

    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(small) => Some(small),
            Repr::Big(_) => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small(_) => true,
            Repr::Big(big) => big.is_integer(),
        }
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(small) => *small < 0,
            Repr::Big(big) => big.is_negative(),
        }
    }

    /// How much room the number takes.
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Repr::Small(_) => 64,
            Repr::Big(big) => big.numer().bits() + big.denom().bits(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Self {
        if self.is_integer() { self.clone() } else { self.big().floor().into() }
    }

    pub fn numerator(&self) -> Self {
        self * &self.denominator()
    }

    pub fn denominator(&self) -> Self {
        if self.is_integer() { Self::ONE } else { self.big().denom().clone().into() }
    }

    /// The greatest number of which both are whole multiples.
    pub fn gcd(&self, other: &Self) -> Self {
        if let (Some(a), Some(b)) = (self.to_i64(), other.to_i64())
            && let Ok(gcd) = i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs()))
        {
            return gcd.into();
        }
        let (a, b) = (self.big(), other.big());
        BigRational::new(a.numer().gcd(b.numer()), a.denom().lcm(b.denom())).into()
    }

    /// Exact division; `None` for a zero divisor.
    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        if let (Some(a), Some(b)) = (self.to_i64(), divisor.to_i64())
            && a.checked_rem(b) == Some(0)
        {
            return Some((a / b).into());
        }
        (!divisor.is_zero()).then(|| (self.big() / divisor.big()).into())
    }

    /// The quotient that leaves a remainder of zero or more; `None` for a zero divisor.
    pub fn divide_euclidean(&self, divisor: &Self) -> Option<Self> {
        let small = self.to_i64().zip(divisor.to_i64()).and_then(|(a, b)| a.checked_div_euclid(b));
        if let Some(quotient) = small {
            return Some(quotient.into());
        }
        let quotient = self.divide(&divisor.abs())?.floor();
        Some(if divisor.is_negative() { -&quotient } else { quotient })
    }

    fn big(&self) -> BigRational {
        match &self.0 {
            Repr::Small(small) => BigRational::from_integer((*small).into()),
            Repr::Big(big) => (**big).clone(),
        }
    }
}

impl From<i64> for Number {
    fn from(small: i64) -> Self {
        Self(Repr::Small(small))
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        i64::try_from(count).map_or_else(|_| BigInt::from(count).into(), Self::from)
    }
}

impl From<BigInt> for Number {
    fn from(integer: BigInt) -> Self {
        BigRational::from_integer(integer).into()
    }
}

impl From<BigRational> for Number {
    fn from(big: BigRational) -> Self {
        let small = big.is_integer().then(|| big.numer().to_i64()).flatten();
        small.map_or_else(|| Self(Repr::Big(Arc::new(big))), Self::from)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $checked:ident) => {
        impl $trait for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: &Number) -> Number {
                let small = self.to_i64().zip(other.to_i64()).and_then(|(a, b)| a.$checked(b));
                small.map_or_else(|| self.big().$method(other.big()).into(), Number::from)
            }
        }
    };
}

operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        &Number::ZERO - self
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A decimal where one is exact, otherwise a fraction.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let big = match &self.0 {
            Repr::Small(small) => return small.fmt(f),
            Repr::Big(big) => &**big,
        };
        let places = big.denom().bits() as usize;
        let scaled = big.abs() * BigInt::from(10).pow(places as u32);
        if big.is_integer() || !scaled.is_integer() {
            return big.fmt(f);
        }
        let digits = format!("{:0>width$}", scaled.numer().to_string(), width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if big.is_negative() { "-" } else { "" };
        write!(f, "{sign}{whole}.{}", fraction.trim_end_matches('0'))
    }
}

#[cfg(test)]
mod tests {
    use super::Number;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn arithmetic_is_exact_past_a_machine_word() {
        let sum = &Number::from(i64::MAX) + &Number::ONE;
        assert_eq!(sum.to_string(), "9223372036854775808");
        assert_eq!(&sum - &Number::ONE, Number::from(i64::MAX));
        assert_eq!(Number::from(i64::MIN).divide_euclidean(&number("-1")), Some(sum));
    }

    #[test]
    fn integer_division_is_euclidean_at_any_size() {
        for (dividend, divisor, quotient) in [
            ("-7", "2", "-4"),
            ("7", "-2", "-3"),
            ("-7", "-2", "4"),
            ("-70000000000000000000", "-20000000000000000000", "4"),
        ] {
            assert_eq!(number(dividend).divide_euclidean(&number(divisor)), Some(number(quotient)));
        }
        assert_eq!(Number::ONE.divide_euclidean(&Number::ZERO), None);
    }

    #[test]
    fn prints_decimals_where_they_are_exact() {
        assert_eq!(number("-0.00250").to_string(), "-0.0025");
        assert_eq!(number("3.0").to_string(), "3");
        assert_eq!(Number::ONE.divide(&number("3")).unwrap().to_string(), "1/3");
    }
}
