// Constructs in combination. These are only compared with Node, and need no claims.
import * as helpers from "./helpers";
import type { Point } from "./helpers";

type Reply = { ok: true; value: number } | { ok: false; code: number };

interface Link {
  value: number;
  next?: Link;
}

function positive(n: number): number {
  if (n <= 0) throw new Error("not positive");
  return n;
}

function head(xs: number[]): number {
  return xs[0];
}

export function lazyThrow(a: number, b: number): boolean {
  return a > 2 && positive(b) > 3;
}

export function throwBetweenReturns(a: number, b: number): number {
  if (a > 5) return 1;
  if (b < 0 || a === 0) throw new Error("no");
  if (a > b && b > 2) return 2;
  else if (a < 0) b = helpers.double(b);
  return a + b;
}

export function breakInSwitch(a: number, b: number): number {
  switch (a) {
    case 1:
      if (b > 2) break;
      return 5;
    case 2:
    case 3:
      b++;
      if (b > 4) return b;
    // falls through
    case 4:
      b *= 2;
      break;
  }
  return -b;
}

export function effectsInTests(a: number, b: number): number {
  const was = a > 0 || b++ > 2;
  return (was ? (a += 2) : a--) + a + b;
}

export function nullOrZero(a: number | null, b?: number): number {
  if (!a && b == null) return -1;
  return (a || b) ?? 9;
}

export function comparesAbsent(xs: number[], n: number): boolean {
  return xs[n] > 0 || xs[1] === undefined;
}

export function missingHead(xs: number[]): number {
  return head(xs) ?? 42;
}

export function unwrap(reply: Reply): number {
  if (!reply.ok && reply.code > 3) throw new Error("fatal");
  return reply.ok ? reply.value : -reply.code;
}

export function second(link: Link): number {
  return link.next?.next?.value ?? link.next?.value ?? 0;
}

export function insists(link: Link): number {
  return link.next!.value;
}

export function nearest(a: Point, n: number): Point {
  if (n > 3) return a;
  return { x: n, y: a.x };
}

export function nestedLoops(xs: number[], ys: number[]): number {
  let pairs = 0;
  for (const x of xs) for (const y of ys) if (x < y) pairs += y - x;
  return pairs;
}

export function selfPairs(xs: number[]): boolean {
  const big = xs.filter((x) => x > 0);
  return big.some((a) => big.some((b) => a < b));
}

export function repeats(xs: number[]): number {
  return xs.map((x) => Math.sign(x)).concat([0], xs).length + [1, 1].filter((x) => x > 0).length;
}

export function twoTotals(xs: number[]): number {
  let sum = 0;
  let product = 1;
  let least = 3;
  let isSorted = true;
  for (let i = 0; i < xs.length; i++) {
    sum = xs[i] + sum - 1;
    if (i > 0) product *= xs[i];
    least = Math.min(least, xs[i]);
    if (i > 0 && xs[i - 1] > xs[i]) isSorted = false;
  }
  return sum + product + least + (isSorted ? 100 : 0);
}

export function prefixSums(xs: number[]): number {
  let running = 0;
  let total = 0;
  xs.forEach((x, index) => {
    running += x;
    total += running * index;
  });
  return total;
}

export function lastMatch(xs: number[]): number | null {
  let last: number | null = null;
  for (const x of xs) if (x > 1) last = x;
  return last;
}

export function returnsTotal(xs: number[]): number {
  let total = 0;
  for (const x of xs) {
    total += x;
    if (total > 6) return total;
    if (x === -3) throw new Error("three");
  }
  return -1;
}

export function subtractsItself(xs: number[]): number {
  return xs.reduce((total, x) => x - total, 1) + xs.reduce((total, x) => total * 2 + x, 0);
}

export function movingLimit(n: number): number {
  let turns = 0;
  for (let i = 0; i < n; i += 2) turns += i;
  for (let i = n; i > 0; i--) turns += 1;
  for (let i = n; i <= 4; i++) turns += 10 * i;
  return turns;
}

export function atLeastOnce(n: number): number {
  let turns = 0;
  do {
    n -= 3;
    turns++;
  } while (n > 0);
  return turns * 10 + n;
}

export function distinct(xs: string[], word: string): boolean {
  const seen = new Set<string>();
  seen.add("a");
  if (xs.length > 2) seen.add(word);
  seen.delete(xs[0] ?? "Ann");
  return seen.has(word);
}

export function joined(words: string[], isLoud: boolean): string {
  let all = "";
  for (const word of words) all += `${word}/${isLoud}`;
  return all;
}

export function quotients(a: number, b: number): number {
  if (b === 0) return 0;
  return Math.floor(a / b) + 10 * Math.ceil(a / b) + 100 * Math.round(a / b) + 1000 * (a % b);
}

export function grows(xs: number[], n: number): number[] {
  const out = [n];
  if (n > 2) out.push(1, 2);
  for (const x of xs) out.push(x + n);
  return out;
}

export function score(n: number): number {
  let total = n;
  if (n > -6) total += 1;
  else total += n;
  if (n > -5) total -= 2;
  if (n > -4) total += 3;
  if (n > -3) total -= 4;
  if (n > -2) total += 5;
  if (n > -1) total -= 6;
  else total += n;
  if (n > 0) total += 7;
  if (n > 1) total -= 8;
  if (n > 2) total += 9;
  if (n > 3) total -= 10;
  if (n > 4) total += 11;
  else total += n;
  if (n > 5) total -= 12;
  if (n > 6) total += 13;
  if (n > 7) total -= 14;
  if (n > 8) total += 15;
  if (n > 9) total -= 16;
  else total += n;
  if (n > 10) total += 17;
  if (n > 11) total -= 18;
  if (n > 12) total += 19;
  if (n > 13) total -= 20;
  if (n > 14) total += 21;
  else total += n;
  if (n > 15) total -= 22;
  if (n > 16) total += 23;
  if (n > 17) total -= 24;
  return total;
}
