"""What an audit finds."""

from dataclasses import asdict, dataclass, field
from typing import Literal, TypeAlias

from facedown.audit.remarks import Remark
from facedown.engine import Place
from facedown.v1 import audit_service_pb2 as pb
from facedown.v1 import table_pb2

Status: TypeAlias = Literal["passed", "failed", "unfinished"]


@dataclass(slots=True)
class HandSpan:
    """The event that ends a hand also deals the next, so neighbours share one."""

    number: int
    first_seq: int
    last_seq: int


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    summary: str
    failed_seq: int | None
    events: int  # that are sound
    hash: bytes  # of the last of them
    hands: list[HandSpan]
    remarks: list[Remark] = field(default_factory=list)
    outcome: list[Place] | None = None  # of a record that passes, if its game was played to its end

    def message(self) -> pb.Verdict:
        return pb.Verdict(
            status=pb.VerdictStatus.Value(f"VERDICT_STATUS_{self.status.upper()}"),
            summary=self.summary,
            failed_seq=self.failed_seq or 0,
            events=self.events,
            hash=self.hash,
            hands=[
                pb.HandSpan(number=hand.number, first_seq=hand.first_seq, last_seq=hand.last_seq)
                for hand in self.hands
            ],
            remarks=[pb.Remark(**asdict(remark)) for remark in self.remarks],
            outcome=outcome_message(self.outcome),
        )


def outcome_message(places: list[Place] | None) -> table_pb2.Outcome | None:
    return (
        table_pb2.Outcome(places=[table_pb2.Place(**each._asdict()) for each in places]) if places else None
    )


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
