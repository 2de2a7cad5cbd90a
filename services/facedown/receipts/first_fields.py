"""The fields of an update that a receipt of version 1 knows. Its client may have dropped any later one."""

from collections.abc import Container

from google.protobuf.message import Message

# The highest field number of each message in the first release. This never changes.
LAST_FIELD = {
    "CardCounts": 1,
    "Choice": 2,
    "CockroachClaim": 3,
    "CockroachOptions": 4,
    "CockroachSeat": 3,
    "CockroachView": 7,
    "CosmicClaim": 2,
    "CosmicFive": 3,
    "CosmicOptions": 8,
    "CosmicPayment": 5,
    "CosmicPlay": 5,
    "CosmicPot": 2,
    "CosmicSeat": 22,
    "CosmicSettledPot": 4,
    "CosmicSettlement": 7,
    "CosmicSight": 3,
    "CosmicView": 25,
    "GameOptions": 2,
    "Happening": 8,
    "Move": 2,
    "NameList": 1,
    "Pick": 5,
    "Player": 6,
    "Prompt": 6,
    "Range": 2,
    "Share": 2,
    "Slot": 5,
    "SlotValue": 4,
    "Split": 2,
    "Table": 15,
    "Update": 10,
    "View": 2,
    "Waiting": 2,
}


def drop_later_fields(message: Message, keep: Container[str] = ()) -> None:
    """`keep` names messages to leave whole."""
    if message.DESCRIPTOR.name in keep:
        return
    last = LAST_FIELD[message.DESCRIPTOR.name]
    for field, value in message.ListFields():
        if field.number > last:
            message.ClearField(field.name)
        elif field.message_type and field.message_type.name in LAST_FIELD:
            for part in [value] if isinstance(value, Message) else value:
                drop_later_fields(part, keep)
