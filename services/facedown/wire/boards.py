"""A board as a message."""

from facedown.engine import Board, Counter, Pile
from facedown.v1 import games_pb2 as pb


def board_message(board: Board) -> pb.Board:
    return pb.Board(items=map(_item_message, board))


def _item_message(item: Pile | Counter) -> pb.BoardItem:
    if isinstance(item, Counter):
        return pb.BoardItem(seat=item.seat, label=item.label, counter=str(item.value))
    pile = pb.Pile(cards=map(str, item.cards), face_down=item.face_down)
    return pb.BoardItem(seat=item.seat, label=item.label, pile=pile)
