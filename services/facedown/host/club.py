"""What a worker's ClubService and the club's jobs are made of."""

from facedown.club.ratings.calls import RatingCalls
from facedown.club.ratings.rater import Rater
from facedown.club.results.calls import ResultCalls
from facedown.club.results.stream import TO_RATE
from facedown.club.results.voids import Voids
from facedown.disputes.rulings import TO_VOID
from facedown.players.directory import Directory
from facedown.store.queues import Job
from facedown.table_store.log import TableLog
from facedown.worker.context import WorkerContext
from facedown.worker.stream_calls import StreamCalls


def club_parts(worker: WorkerContext, directory: Directory, streams: StreamCalls) -> tuple[object, ...]:
    return (
        ResultCalls(worker, directory, streams),
        RatingCalls(worker, directory),
    )


def club_jobs(log: TableLog) -> list[Job]:
    return [
        Job(TO_VOID, Voids(log).follow_ruling),
        Job(TO_RATE, Rater(log.servers).catch_up),
    ]
