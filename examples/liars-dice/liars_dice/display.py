"""What clients show: the words on the controls, and the board."""

from facedown.engine import Board, Counter, Label, Pile, Seat, View

VERBS = {
    "bid": Label("Bid", "Claim that all the cups together hold at least this many of one face."),
    "challenge": Label("Liar!", "Lift the cups. Whoever was wrong about the last bid loses a die."),
}
SLOTS = {
    "count": Label("How many", "Dice under all the cups, your own included."),
    "face": Label("Face", "With the same count as the last bid, it must be a higher face."),
}


def board(view: View, viewer: Seat | None) -> Board:
    items: list[Pile | Counter] = [Counter("Round", view["round"])]
    items.append(Counter("Dice in play", sum(each["dice"] for each in view["seats"])))
    if bid := view["bid"]:
        items.append(Counter("Bid", f"{bid['count']} of face {bid['face']}, by {bid['seat']}"))
    for each in view["seats"]:
        seat = each["seat"]
        if not each["dice"]:
            items.append(Counter("Out", seat=seat))
        elif seat == viewer:
            items.append(Pile("Cup", view["hand"], seat=seat))
        else:
            items.append(Pile("Cup", face_down=each["dice"], seat=seat))
        if each["shown"]:
            items.append(Pile("Last shown", each["shown"], seat=seat))
    return items
