// Functions that may give NaN or undefined, and the claims that hold where they do not.

interface Order {
  id: number;
  lines: number[];
}

interface Customer {
  id: number;
  name: string;
}

/**
 * @pant total > 0 -> percent done total >= 0 and percent done total <= 100
 * @pant percent done total >= 0
 */
export function percent(done: number, total: number): number {
  return Math.min(100, Math.max(0, Math.floor((100 * done) / total)));
}

/**
 * @pant count = 0 -> mean sum count = 0
 * @pant mean sum count >= 0
 */
export function mean(sum: number, count: number): number {
  const ratio = sum / count;
  return count === 0 ? 0 : ratio;
}

/**
 * @pant month >= 0 and month < 3 -> length month >= 28
 * @pant length month >= 28
 */
export function length(month: number): number {
  return [31, 28, 31][month];
}

/**
 * @pant peak xs >= 0
 * @pant peak xs > 0
 */
export function peak(xs: number[]): number {
  if (xs.length === 0) throw new Error("empty");
  return Math.max(0, xs[xs.length - 1]);
}

/**
 * @pant stocked stock item >= 0
 * @pant stocked stock item > 0
 */
export function stocked(stock: Map<string, number>, item: string): number {
  return stock.has(item) ? Math.abs(stock.get(item)!) : 0;
}

/**
 * @pant drift xs >= 0
 * @pant #xs = 1 -> drift xs = 0
 */
export function drift(xs: number[]): number {
  let total = 0;
  for (let i = xs.length - 1; i >= 0; i--) total += xs[i];
  return Math.abs(total);
}

/**
 * @pant residue 2 5 = 4
 * @pant residue 1 0 >= 0
 */
export function residue(turns: number, modulus: number): number {
  let result = 1;
  while (turns-- > 0) result = (result * 2) % modulus;
  return Math.abs(result);
}

/**
 * @pant slots > 0 -> order--id' order < slots
 * @pant order--id' order >= 0 or order--id' order < 0
 */
export function wrap(order: Order, slots: number): void {
  order.id %= slots;
}

/**
 * @pant order--id' order = customer--id customer
 * @pant order--id' order = 0
 */
export function assign(order: Order, customer: Customer): void {
  order.id = customer.id;
}
