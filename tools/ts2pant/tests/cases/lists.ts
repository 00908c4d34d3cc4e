import type { Point } from "./helpers";

/**
 * @pant #xs = 2 -> size xs = 2
 * @pant #xs = 2 -> xs 1 ~= xs 2
 */
export function size(xs: number[]): number {
  return xs.length;
}

/**
 * @pant #xs > 0 -> firstOr xs = xs 1
 * @pant firstOr xs = 0
 */
export function firstOr(xs: number[]): number {
  return xs[0] ?? 0;
}

/**
 * @pant at xs (-1) = 7
 * @pant at xs 0 = 7
 */
export function at(xs: number[], index: number): number {
  return xs[index] ?? 7;
}

/**
 * @pant all y in positives xs | y > 0
 * @pant #(positives xs) = #xs
 */
export function positives(xs: number[]): number[] {
  return xs.filter((x) => x > 0);
}

/**
 * @pant all y in doubled xs | y ~= 1
 * @pant doubled xs = xs
 */
export function doubled(xs: number[]): number[] {
  return xs.map((x) => x * 2);
}

/**
 * @pant #xs = 0 -> sum xs = 0
 * @pant sum xs >= 0
 */
export function sum(xs: number[]): number {
  return xs.reduce((total, x) => total + x, 0);
}

/**
 * @pant 0 in xs -> hasZero xs
 * @pant hasZero xs
 */
export function hasZero(xs: number[]): boolean {
  return xs.some((x) => x === 0);
}

/**
 * @pant #points = 0 -> allEast points
 * @pant allEast points
 */
export function allEast(points: Point[]): boolean {
  return points.every(({ x }) => x > 0);
}

/**
 * @pant #(firstBig xs) <= 1
 * @pant #(firstBig xs) = 0
 */
export function firstBig(xs: number[]): number | undefined {
  return xs.find((x) => x > 2);
}

/**
 * @pant #(twice n) = 2
 * @pant #(twice n) = 1
 */
export function twice(n: number): number[] {
  return [n, n];
}

/**
 * @pant #(around xs n) = #xs + 2
 * @pant (around xs n) 1 = 0
 */
export function around(xs: number[], n: number): number[] {
  return [n, ...xs, n];
}

/**
 * @pant isSmall 2
 * @pant isSmall n
 */
export function isSmall(n: number): boolean {
  return [1, 2, 3].includes(n);
}

/**
 * @pant #xs = 0 -> balance xs = 5
 * @pant balance xs >= 5
 */
export function balance(xs: number[]): number {
  let total = 5;
  for (const x of xs) {
    if (x === 1) continue;
    if (x > 0) total += x;
    else total -= 1;
  }
  return total;
}

/**
 * @pant #xs = 0 -> largest xs = 0
 * @pant largest xs = 0
 */
export function largest(xs: number[]): number {
  let best = 0;
  for (const x of xs) if (x > best) best = x;
  return best;
}

/**
 * @pant contains xs n <-> n in xs
 * @pant ~contains xs n
 */
export function contains(xs: number[], n: number): boolean {
  for (const x of xs) if (x === n) return true;
  return false;
}

/**
 * @pant all y in negated xs | y < 0
 * @pant #(negated xs) = 0
 */
export function negated(xs: number[]): number[] {
  const out: number[] = [];
  for (const x of xs) if (x > 0) out.push(-x);
  return out;
}

/**
 * @pant checked xs >= 0 -> ~(0 in xs)
 * @pant checked xs = 0
 */
export function checked(xs: number[]): number {
  for (const x of xs) if (x === 0) throw new Error("zero");
  return xs.length;
}

/**
 * @pant #xs = 0 -> untilZero xs = 0
 * @pant untilZero xs = 0
 */
export function untilZero(xs: number[]): number {
  let total = 0;
  for (const x of xs) {
    if (x === 0) break;
    total += x;
  }
  return total;
}

/**
 * @pant triangle 4 = 10
 * @pant triangle n = n
 */
export function triangle(n: number): number {
  let total = 0;
  for (let i = 1; i <= n; i++) total += i;
  return total;
}

/**
 * @pant #xs = 0 -> indexOf xs n = -1
 * @pant indexOf xs n = -1
 */
export function indexOf(xs: number[], n: number): number {
  for (let i = 0; i < xs.length; i++) if (xs[i] === n) return i;
  return -1;
}

/**
 * @pant halvings 9 = 3
 * @pant halvings 8 = 4
 */
export function halvings(n: number): number {
  let count = 0;
  while (n > 1) {
    n = Math.floor(n / 2);
    count++;
  }
  return count;
}

/**
 * @pant fibonacci 7 = 13
 * @pant fibonacci 3 = 3
 */
export function fibonacci(n: number): number {
  let a = 0;
  let b = 1;
  for (let i = 0; i < n; i++) {
    const next = a + b;
    a = b;
    b = next;
  }
  return a;
}
