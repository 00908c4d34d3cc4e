export interface Point {
  x: number;
  y: number;
}

export function double(n: number): number {
  return 2 * n;
}

export function ensure(condition: boolean): asserts condition {
  if (!condition) throw new Error("failed");
}
