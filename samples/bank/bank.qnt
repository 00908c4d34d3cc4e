// bank.pant in Quint, to show that `pant --trace` reads what Quint records.
module bank {
  pure val ACCOUNTS = Set("ann", "bob", "cy")
  pure val AMOUNTS = 1.to(100)

  var balance: str -> int
  var total: int

  val sound = and {
    ACCOUNTS.forall(a => balance.get(a) >= 0),
    ACCOUNTS.fold(0, (sum, a) => sum + balance.get(a)) == total,
  }

  action init = all {
    balance' = ACCOUNTS.mapBy(_ => 0),
    total' = 0,
  }

  action deposit(payee: str, amount: int): bool = all {
    balance' = balance.setBy(payee, old => old + amount),
    total' = total + amount,
  }

  action withdraw(payer: str, amount: int): bool = all {
    amount <= balance.get(payer),
    balance' = balance.setBy(payer, old => old - amount),
    total' = total - amount,
  }

  action transfer(payer: str, payee: str, amount: int): bool = all {
    payer != payee,
    amount <= balance.get(payer),
    balance' = balance.setBy(payer, old => old - amount).setBy(payee, old => old + amount),
    total' = total,
  }

  action step = {
    nondet payer = ACCOUNTS.oneOf()
    nondet payee = ACCOUNTS.oneOf()
    nondet amount = AMOUNTS.oneOf()
    any {
      deposit(payee, amount),
      withdraw(payer, amount),
      transfer(payer, payee, amount),
    }
  }
}
