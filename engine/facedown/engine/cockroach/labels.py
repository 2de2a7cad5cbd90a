"""What clients call the choices and their slots. Every prompt carries these, so they are kept short."""

from facedown.engine.labels import Label

VERBS = {
    "offer": Label("Offer", "Slide a card, and name it."),
    "accept": Label("Accept", "The claim is true."),
    "reject": Label("Reject", "The claim is false."),
    "peek": Label("Peek", "Look, then pass it on."),
    "pass": Label("Pass it on", "With a claim of your own."),
}
SLOTS = {
    "target": Label("To", "Who gets it."),
    "card": Label("Card", "From your hand."),
    "claim": Label("Claim", "True or not."),
}
