"""What a judged answer comes to."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    """What an answer was judged to be, and the reply to it. "open" means that there is no answer yet.

    `mistake` names a wrong answer, in the same words for every student who gives it.
    """

    state: Literal["right", "wrong", "open"]
    reply: str = ""
    mistake: str = field(default="", compare=False)
