"""What clients call the choices and their slots."""

from facedown.engine.labels import Label

VERBS = {
    "offer": Label("Offer", "Slide a card face down to a seat, and say what it is."),
    "accept": Label("Accept", "Say that the claim is true."),
    "reject": Label("Reject", "Say that the claim is false."),
    "peek": Label("Peek", "Look at the card, then pass it on."),
    "pass": Label("Pass it on", "Slide the card on, with a claim of your own."),
}
SLOTS = {
    "target": Label("To", "A seat that has not seen the card."),
    "card": Label("Card", "One from your hand."),
    "claim": Label("Claim", "What you say it is, truly or not."),
}
