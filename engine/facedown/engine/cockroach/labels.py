"""What clients call the choices and their slots. Every prompt carries these, so they are kept short."""

from facedown.engine.labels import Label

VERBS = {
    "offer": Label("Offer", "Slide a card."),
    "accept": Label("Accept", "It is true."),
    "reject": Label("Reject", "It is false."),
    "peek": Label("Peek", "Look, then pass."),
    "pass": Label("Pass it on", "Make your claim."),
}
SLOTS = {
    "target": Label("To", "Who gets it."),
    "card": Label("Card", "One of yours."),
    "claim": Label("Claim", "True or not."),
}
