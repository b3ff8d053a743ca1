"""What a judged answer comes to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    """What an answer was judged to be, and the reply to it. "open" means that there is no answer yet."""

    state: Literal["right", "wrong", "open"]
    reply: str = ""
