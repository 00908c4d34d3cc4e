const LIMIT = 10;

export enum Level {
  Low,
  High = 5,
}

/**
 * @pant add a b = add b a
 * @pant add a b >= a
 */
export function add(a: number, b: number): number {
  return a + b;
}

/**
 * @pant max a b >= a and max a b >= b
 * @pant max a b = a
 */
export function max(a: number, b: number): number {
  return a > b ? a : b;
}

/**
 * @pant min <= max -> clamp x min max >= min
 * @pant clamp x min max >= min
 */
export function clamp(x: number, min: number, max: number): number {
  return Math.min(Math.max(x, min), max);
}

/**
 * @pant distance a b >= 0
 * @pant distance a b > 0
 */
export const distance = (a: number, b: number): number => Math.abs(a - b);

/**
 * @pant half 1 = 0.5
 * @pant half 1 = 0
 */
export function half(n: number): number {
  return n / 2;
}

/**
 * @pant remainder (-7) = -1
 * @pant remainder n >= 0
 */
export function remainder(n: number): number {
  return n % 3;
}

/**
 * @pant pages 11 = 2
 * @pant pages items * 10 = items
 */
export function pages(items: number): number {
  return Math.ceil(items / LIMIT);
}

/**
 * @pant rounded (-3) = -1 + -1 + -2
 * @pant rounded n >= 0
 */
export function rounded(n: number): number {
  return Math.round(n / 2) + Math.trunc(n / 2) + Math.floor(n / 2);
}

/**
 * @pant inRange 3
 * @pant inRange n
 */
export function inRange(n: number): boolean {
  return n >= 0 && !(n > LIMIT);
}

/**
 * @pant greet "Ann" = "Hello, Ann!"
 * @pant greet name = "Hello, !"
 */
export function greet(name: string): string {
  return `Hello, ${name}!`;
}

/**
 * @pant orOne n ~= 0
 * @pant orOne n = n
 */
export function orOne(n: number): number {
  return n || 1;
}

/**
 * @pant-type n: Nat
 * @pant stretch n >= 1
 * @pant stretch n > 1
 */
export function stretch(n: number): number {
  return n * 3 - 2;
}

/**
 * @pant swap pair = (pair.2, pair.1)
 * @pant swap pair = pair
 */
export function swap(pair: [number, number]): [number, number] {
  const [first, second] = pair;
  return [second, first];
}

/**
 * @pant weight level >= 1
 * @pant weight level = 1
 */
export function weight(level: Level): number {
  return level === Level.High ? level : level + 1;
}

/**
 * @pant same either either
 * @pant same either other
 */
export function same(either: number | string, other: number | string): boolean {
  return either === other;
}

/**
 * @pant pick true a b = a
 * @pant pick first a b = a
 */
export function pick(first: boolean, a: unknown, b: unknown): unknown {
  return first ? a : b;
}
