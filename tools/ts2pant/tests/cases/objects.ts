import type { Point } from "./helpers";

interface User {
  age: number;
  nickname?: string;
  home: Point | null;
}

type Shape = { kind: "square"; side: number } | { kind: "box"; width: number; height: number };

/**
 * @pant isAdult user -> user--age user > 17
 * @pant isAdult user
 */
export function isAdult(user: User): boolean {
  return user.age >= 18;
}

/**
 * @pant norm point >= point--x point
 * @pant norm point = point--x point
 */
export function norm(point: Point): number {
  const { x, y: other } = point;
  return Math.abs(x) + Math.abs(other);
}

/**
 * @pant #n = 0 -> orZero n = 0
 * @pant orZero n = 0
 */
export function orZero(n: number | null): number {
  return n ?? 0;
}

/**
 * @pant #n = 1 -> successor n = n 1 + 1
 * @pant successor n > 0
 */
export function successor(n?: number): number {
  if (n === undefined) return 1;
  return n + 1;
}

/**
 * @pant #by = 0 -> step n by = n + 1
 * @pant step n by > n
 */
export function step(n: number, by = 1): number {
  return n + by;
}

/**
 * @pant #(user--home user) = 0 -> east user = -1
 * @pant east user = -1
 */
export function east(user: User): number {
  return user.home?.x ?? -1;
}

/**
 * @pant label user ~= ""
 * @pant label user = "guest"
 */
export function label(user: User): string {
  return user.nickname || "guest";
}

/**
 * @pant #(positive n) = 1 <-> n > 0
 * @pant #(positive n) = 1
 */
export function positive(n: number): number | null {
  return n > 0 ? n : null;
}

/**
 * @pant shape--kind shape = "square" -> perimeter shape = 4 * shape--side shape
 * @pant perimeter shape >= 0
 */
export function perimeter(shape: Shape): number {
  switch (shape.kind) {
    case "square":
      return 4 * shape.side;
    case "box":
      return 2 * (shape.width + shape.height);
  }
}

/**
 * @pant shape--kind shape = "box" -> ~isUnit shape
 * @pant ~isUnit shape
 */
export function isUnit(shape: Shape): boolean {
  return shape.kind === "square" && shape.side === 1;
}

/**
 * @pant point--x (shift point by) = point--x point + by
 * @pant shift--y point by = by
 */
export function shift(point: Point, by: number): Point {
  return { ...point, x: point.x + by };
}

/**
 * @pant user--age (older a b) >= user--age a
 * @pant older a b = a
 */
export function older(a: User, b: User): User {
  return a.age >= b.age ? a : b;
}

/**
 * @pant ~string-int-map--has stock item -> held stock item = 0
 * @pant held stock item = 0
 */
export function held(stock: Map<string, number>, item: string): number {
  return stock.get(item) ?? 0;
}

/**
 * @pant isKnown names name -> #names > 0
 * @pant isKnown names name
 */
export function isKnown(names: Set<string>, name: string): boolean {
  return names.has(name);
}
