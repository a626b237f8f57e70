"""The YelpNYC reviews as events. A feature uses only the reviews that came before it was sent, and never a label."""

from __future__ import annotations

import gzip
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

Event = dict[str, Any]

VALIDATION_SHARE = 0.1


class Review(NamedTuple):
    id: str
    user: str
    place: str
    stars: int
    spam: bool
    day: date
    split: str

    @property
    def ts(self) -> int:
        return (self.day - date(1970, 1, 1)).days * 86_400_000


def read(path: Path) -> list[Review]:
    """In date order. The file's own order gives the labels away, so the reviews of one day are shuffled."""
    with gzip.open(path, "rt") as file:
        rows = [line.split() for line in file]
    chance = random.Random(0)
    chance.shuffle(rows)
    rows.sort(key=lambda row: row[4])
    splits = chance.choices(["val", "train"], [VALIDATION_SHARE, 1 - VALIDATION_SHARE], k=len(rows))
    return [
        Review(str(at), user, place, int(float(stars)), label == "-1", date.fromisoformat(day), splits[at])
        for at, (user, place, stars, label, day) in enumerate(rows)
    ]


def labels(reviews: Sequence[Review]) -> Iterator[Event]:
    for review in reviews:
        yield {"kind": "label", "id": review.id, "label": "spam" if review.spam else "fine", "split": review.split}


class History:
    """What the reviews so far say of each user and place."""

    def __init__(self) -> None:
        self._first: dict[str, date] = {}
        self._written: Counter[str] = Counter()
        self._received: Counter[str] = Counter()
        self._stars: Counter[str] = Counter()

    def events(self, reviews: Sequence[Review]) -> Iterator[Event]:
        """The next reviews, and then their users and places as those reviews leave them."""
        changed: dict[tuple[str, str], Event] = {}
        for review in reviews:
            user, place = review.user, review.place
            age = (review.day - self._first.setdefault(user, review.day)).days
            stars = [float(review.stars == stars) for stars in range(1, 6)]
            yield _node("review", review.id, [*stars, math.log1p(age), math.log1p(self._written[user])], review)
            yield {"kind": "edge", "relation": "wrote", "src": user, "dst": review.id}
            yield {"kind": "edge", "relation": "of", "src": review.id, "dst": place}
            self._written[user] += 1
            self._received[place] += 1
            self._stars[place] += review.stars
            count = self._received[place]
            changed["user", user] = _node("user", user, [math.log(self._written[user])], review)
            changed["place", place] = _node("place", place, [math.log(count), self._stars[place] / count], review)
        yield from sorted(changed.values(), key=lambda event: event["ts"])


def _node(node_type: str, node: str, features: list[float], review: Review) -> Event:
    return {"kind": "node", "type": node_type, "id": node, "features": features, "ts": review.ts}
