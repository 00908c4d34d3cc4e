import assert from "node:assert";
import { double, ensure } from "./helpers";

declare function price(item: string): number;

/**
 * @pant sign n * n >= 0
 * @pant sign n ~= 0
 */
export function sign(n: number): number {
  if (n > 0) return 1;
  if (n < 0) return -1;
  return 0;
}

/**
 * @pant a > 0 and b > 0 -> nested a b = 1
 * @pant nested a b ~= 2
 */
export function nested(a: number, b: number): number {
  if (a > 0) {
    if (b > 0) return 1;
    a = -a;
  }
  if (a < -2) return 2;
  return 3;
}

/**
 * @pant days 2 = 28 and days 4 = 30
 * @pant days month >= 30
 */
export function days(month: number): number {
  switch (month) {
    case 2:
      return 28;
    case 4:
    case 6:
      return 30;
    default:
      return 31;
  }
}

/**
 * @pant fall 1 = 11 and fall 9 = 1100
 * @pant fall n < 1000
 */
export function fall(n: number): number {
  let total = 0;
  switch (n) {
    case 1:
      total += 1;
    case 2:
      total += 10;
      break;
    default:
      total += 100;
    case 3:
      total += 1000;
  }
  return total;
}

/**
 * @pant rank size <= 2
 * @pant rank size = 1
 */
export function rank(size: "small" | "large"): number {
  switch (size) {
    case "small":
      return 1;
    case "large":
      return 2;
  }
}

/**
 * @pant locals x = 2 * x + 3
 * @pant locals x = 2 * x + 2
 */
export function locals(x: number): number {
  const next = x + 1;
  let total = next;
  total += next;
  {
    const next = 1;
    total = total + next;
  }
  return total;
}

/**
 * @pant postfix n = 2 * n + 2
 * @pant postfix n = 2 * n
 */
export function postfix(n: number): number {
  return n++ + ++n;
}

/**
 * @pant later n > 0
 * @pant later n > 1
 */
export function later(n: number): number {
  let result;
  if (n > 0) result = n;
  else result = 1 - n;
  return result;
}

/**
 * @pant previous n >= 0
 * @pant previous n > 0
 */
export function previous(n: number): number {
  if (n <= 0) throw new RangeError("not positive");
  return n - 1;
}

/**
 * @pant gap low high > 0
 * @pant gap low high > 1
 */
export function gap(low: number, high: number): number {
  ensure(low < high);
  return high - low;
}

/**
 * @pant asserted n > 3
 * @pant asserted n > 4
 */
export function asserted(n: number): number {
  assert(n > 2, "too small");
  return n + 1;
}

/**
 * @pant quadruple n = 4 * n
 * @pant quadruple n = double n
 */
export function quadruple(n: number): number {
  return double(double(n));
}

/**
 * @pant withTax item = price item + 2
 * @pant withTax item > 0
 */
export function withTax(item: string): number {
  return price(item) + 2;
}

/**
 * @pant factorial 4 = 24
 * @pant factorial 3 = 9
 */
export function factorial(n: number): number {
  return n <= 1 ? 1 : n * factorial(n - 1);
}
