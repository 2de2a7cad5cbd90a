"""One seat's chips in the pot, and the credit that each of them bought."""


class Stake:
    """`credit` is what counts for calling, and `chips` is what is really in the pot.

    They differ once Macron has paid four for one, or an Edict has taken chips back.

    Each payment is kept as a range of credit with one element for each chip: the lowest credit
    that the chip bought. That decides which pot the chip is in.
    """

    __slots__ = ("_payments", "chips", "credit")

    def __init__(self) -> None:
        self.credit = 0
        self.chips = 0
        self._payments: list[range] = []

    def buy(self, credit: int, worth: int) -> int:
        """Add credit at `worth` a chip. Returns the cost, rounded up."""
        payment = range(self.credit, self.credit + credit, worth)
        self._payments.append(payment)
        self.credit += credit
        self.chips += len(payment)
        return len(payment)

    def add(self, chips: int) -> None:
        """Chips that buy no credit. They lie below all that do, and so in the main pot."""
        self._payments.append(range(-chips, 0))
        self.chips += chips

    def below(self, credit: int) -> int:
        """How many of the chips paid for the first `credit`."""
        return sum(map(len, self._up_to(credit)))

    def take(self, chips: int) -> int:
        """Remove chips, the latest first. The credit stays."""
        self.chips -= chips
        owed = chips
        while owed:
            payment = self._payments.pop()
            if len(payment) > owed:
                self._payments.append(payment[:-owed])
            owed -= min(owed, len(payment))
        return chips

    def take_all(self) -> int:
        return self.take(self.chips)

    def cost_of_latest(self, credit: int) -> int:
        """The chips still here that paid for the latest `credit`, rounded down."""
        start = self.credit - credit
        return sum(max(0, paid.stop - max(paid.start, start)) // paid.step for paid in self._payments)

    def cancel(self, credit: int) -> int:
        """Take off the latest credit. Returns the chips still here that paid for it, rounded down."""
        back = self.cost_of_latest(credit)
        self.credit -= credit
        self.chips -= back
        # A chip that the rounding leaves behind joins the highest credit that remains.
        left_behind = [range(self.credit - 1, self.credit)] * (self.chips - self.below(self.credit))
        self._payments = self._up_to(self.credit) + left_behind
        return back

    def _up_to(self, credit: int) -> list[range]:
        return [range(paid.start, min(paid.stop, credit), paid.step) for paid in self._payments]
