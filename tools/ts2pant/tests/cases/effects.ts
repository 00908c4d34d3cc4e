interface Account {
  balance: number;
  frozen: boolean;
  limit?: number;
  tags: Set<string>;
  history: number[];
}

function debit(account: Account, amount: number): void {
  account.balance -= amount;
}

/**
 * @pant account--balance' account = 0 and account--frozen' account = account--frozen account
 * @pant all other: Account | account--balance' other = 0
 */
export function reset(account: Account): void {
  account.balance = 0;
}

/**
 * @pant account--balance' account > account--balance account
 * @pant account--balance' account > 0
 */
export function deposit(account: Account, amount: number): void {
  if (amount <= 0) throw new Error("not positive");
  account.balance += amount;
}

/**
 * @pant withdraw' -> account--balance' account >= 0
 * @pant withdraw'
 */
export function withdraw(account: Account, amount: number): boolean {
  if (account.frozen || account.balance < amount) return false;
  debit(account, amount);
  return true;
}

/**
 * @pant from ~= to -> account--balance' to = account--balance to + amount
 * @pant account--balance' to = account--balance to + amount
 */
export function transfer(from: Account, to: Account, amount: number): void {
  from.balance -= amount;
  to.balance += amount;
}

/**
 * @pant account--balance account < 0 -> account--frozen' account
 * @pant account--frozen' account
 */
export function review(account: Account): void {
  if (account.balance < 0) account.frozen = true;
}

/**
 * @pant #(account--limit' account) = 1
 * @pant (account--limit' account) 1 = 100
 */
export function cap(account: Account): void {
  account.limit ??= 100;
}

/**
 * @pant tag in account--tags' account
 * @pant "vip" in account--tags' account
 */
export function mark(account: Account, tag: string): void {
  account.tags.add(tag);
}

/**
 * @pant ~(name in names')
 * @pant #names' = 0
 */
export function forget(names: Set<string>, name: string): void {
  names.delete(name);
}

/**
 * @pant #(account--history' account) = #(account--history account) + 1
 * @pant (account--history' account) 1 = amount
 */
export function record(account: Account, amount: number): void {
  account.history.push(amount);
}

/**
 * @pant string-int-map--has' counts word
 * @pant string-int-map--get' counts word = 1
 */
export function tally(counts: Map<string, number>, word: string): void {
  counts.set(word, (counts.get(word) ?? 0) + 1);
}

/**
 * @pant ~string-int-map--has' counts word
 * @pant evict'
 */
export function evict(counts: Map<string, number>, word: string): boolean {
  return counts.delete(word);
}

export class Counter {
  #count = 0;

  constructor(private readonly ceiling: number) {}

  get isFull(): boolean {
    return this.#count >= this.ceiling;
  }

  /**
   * @pant-begin
   * counter--count this <= counter--ceiling this ->
   *   counter--count' this <= counter--ceiling' this
   * @pant-end
   * @pant counter--count' this > counter--count this
   */
  bump(): void {
    if (!this.isFull) this.#count++;
  }
}
