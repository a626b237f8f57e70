"""Follows a service's snapshot topic."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Generator, Mapping
from contextlib import closing
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition

from dewpoint.epochs import Assembler, Epoch
from dewpoint.graph import Graph
from dewpoint.replica import Replica

_LOG = logging.getLogger(__name__)

BROKER_PATIENCE_SECONDS = 30.0
# A service that is only just starting has yet to create its topics.
TOPIC_PATIENCE_SECONDS = 30.0
POLL_SECONDS = 0.05

DEFAULTS = {"bootstrap.servers": "127.0.0.1:9092", "group.id": "dewpoint-reader", "fetch.wait.max.ms": 100}

# A snapshot is whole and committed only with these. The group is never joined, and nothing is committed to it.
REQUIRED = {
    "isolation.level": "read_committed",
    "auto.offset.reset": "earliest",
    "enable.auto.commit": False,
    "enable.partition.eof": True,
    "allow.auto.create.topics": False,
}


class NoTopicError(TimeoutError):
    """The topic did not appear in time: the name is wrong, or its service has never run on this broker."""


def follow(
    name: str,
    bootstrap: str | None = None,
    *,
    kafka: Mapping[str, Any] | None = None,
    members: bool = False,
    timeout: float | None = None,
) -> Generator[Graph, None, None]:
    """Yields the newest snapshot of the service `name`, and then each newer one. A slow caller skips those between.

    `kafka` takes librdkafka's settings, such as `security.protocol` and `sasl.password`. `members` needs a service
    with `publish.members`. Raises TimeoutError after `timeout` seconds without a new snapshot, and ConnectionError
    where the broker does not answer or refuses the credentials. Where `name` has no topic, it waits for a service
    that is starting: until the timeout or, without one, for 30 seconds. Then it raises NoTopicError.
    """
    settings = DEFAULTS | dict(kafka or {}) | REQUIRED | ({"bootstrap.servers": bootstrap} if bootstrap else {})
    snapshots, memberships = f"{name}.snapshots", f"{name}.members"
    with closing(_Topics(settings)) as topics:
        replica = None
        while True:
            deadline = time.monotonic() + (math.inf if timeout is None else timeout)
            epochs = topics.newest(snapshots, deadline)
            if members:
                epochs = _with_members(epochs, topics, snapshots, memberships, deadline)
            if epochs[0].is_base:
                replica = Replica(epochs[0].manifest)
            assert replica is not None, "a series of epochs starts with a base"
            for epoch in epochs:
                replica.apply(epoch)
            yield replica.graph(members)


def _with_members(
    epochs: list[Epoch], topics: _Topics, snapshots: str, memberships: str, deadline: float
) -> list[Epoch]:
    """Both topics have the same series of bases and deltas, but either may have been read further."""
    if not epochs[-1].manifest["settings"]["publish"]["members"]:
        raise ValueError("the service publishes no members; run it with --set publish.members=true")
    while not (moves := topics.up_to(memberships, epochs[-1].number, deadline)):
        epochs = _from_last_base(epochs + topics.newest(snapshots, deadline))
    return epochs + moves


def _from_last_base(epochs: list[Epoch]) -> list[Epoch]:
    return epochs[max((at for at, epoch in enumerate(epochs) if epoch.is_base), default=0) :]


class _Topics:
    """Gathers the epochs of some topics, undecoded, until they are asked for."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._bootstrap = settings["bootstrap.servers"]
        self._consumer = Consumer(settings | {"error_cb": self._on_error})
        self._refusal: str | None = None
        self._assemblers: dict[str, Assembler] = {}
        self._waiting: dict[str, list[Epoch]] = {}
        self._reached: dict[str, int] = {}

    def close(self) -> None:
        self._consumer.close()

    def newest(self, topic: str, deadline: float) -> list[Epoch]:
        """At least one epoch, and all that were committed before this call, less those that a base replaces."""
        self._open(topic, deadline)
        end = self._end(topic)
        while not self._waiting[topic] or self._reached[topic] < end:
            self._poll(topic, deadline)
        epochs, self._waiting[topic] = self._waiting[topic], []
        return epochs

    def up_to(self, topic: str, number: int, deadline: float) -> list[Epoch]:
        """The epochs that end with this one; none where a later base has replaced it."""
        self._open(topic, deadline)
        while not self._waiting[topic] or self._waiting[topic][-1].number < number:
            self._poll(topic, deadline)
        epochs = [epoch for epoch in self._waiting[topic] if epoch.number <= number]
        del self._waiting[topic][: len(epochs)]
        return epochs

    def _open(self, topic: str, deadline: float) -> None:
        give_up = None if math.isinf(deadline) else deadline
        while topic not in self._assemblers:
            if self._exists(topic):
                self._assemblers[topic], self._waiting[topic], self._reached[topic] = Assembler(), [], 0
                self._consumer.incremental_assign([TopicPartition(topic, 0, OFFSET_BEGINNING)])
            elif give_up is None:
                # Counted from the broker's first answer, as that may be starting too.
                give_up = time.monotonic() + TOPIC_PATIENCE_SECONDS
                _LOG.warning("There is no topic %s yet; waiting for its service to start", topic)
            elif time.monotonic() > give_up:
                raise NoTopicError(self._describe_missing(topic))
            else:
                self._poll(topic, math.inf)

    def _describe_missing(self, topic: str) -> str:
        topics = self._consumer.list_topics(timeout=BROKER_PATIENCE_SECONDS).topics
        names = sorted(found.removesuffix(".snapshots") for found in topics if found.endswith(".snapshots"))
        known = f"; the services there are: {', '.join(names[:12])}" if names else ""
        return (
            f"the broker at {self._bootstrap} has no topic {topic}; "
            f"use the name in the service's config, and start the service with dewpoint run{known}"
        )

    def _exists(self, topic: str) -> bool:
        give_up = time.monotonic() + BROKER_PATIENCE_SECONDS
        while True:
            try:
                error = self._consumer.list_topics(topic, timeout=1).topics[topic].error
            except KafkaException as failure:
                # The reason reaches the callback only during a poll.
                self._poll(topic, math.inf)
                if time.monotonic() > give_up:
                    raise ConnectionError(f"no Kafka broker answered at {self._bootstrap}") from failure
            else:
                if error is not None and error.code() == KafkaError.TOPIC_AUTHORIZATION_FAILED:
                    raise PermissionError(f"this account may not read {topic}")
                return error is None

    def _end(self, topic: str) -> int:
        """0 while the broker is away, so that a follower outlasts its restart."""
        try:
            marks = self._consumer.get_watermark_offsets(TopicPartition(topic, 0), timeout=2)
        except KafkaException:
            return 0
        return int(marks[1]) if marks else 0

    def _poll(self, awaited: str, deadline: float) -> None:
        message = self._consumer.poll(POLL_SECONDS)
        if self._refusal is not None:
            raise ConnectionError(f"the broker at {self._bootstrap} refused the connection: {self._refusal}")
        if message is None:
            if time.monotonic() > deadline:
                raise TimeoutError(f"no new snapshot came on {awaited}; is the service running?")
        elif message.error() is None:
            topic = message.topic()
            self._reached[topic] = message.offset() + 1
            if epoch := self._assemblers[topic].accept(message.key().decode(), message.value()):
                self._waiting[topic] = _from_last_base([*self._waiting[topic], epoch])
        elif message.error().code() == KafkaError._PARTITION_EOF:
            # Only this says that the markers after the last record have been passed.
            self._reached[message.topic()] = message.offset()
        else:
            raise KafkaException(message.error())

    def _on_error(self, error: Any) -> None:
        if error.code() in (KafkaError._AUTHENTICATION, KafkaError._SSL) or error.fatal():
            self._refusal = error.str()
