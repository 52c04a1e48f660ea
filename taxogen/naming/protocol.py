"""What a way of naming categories provides, and what is stored of a language model's names."""

from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

if TYPE_CHECKING:  # opening a site imports this module, and should not wait for SciPy
    from taxogen.clustering.tree import Node


class Namer(Protocol):
    def name(self, node: "Node", features: list[str]) -> str:
        """The category's name, or "" to leave it to the next namer. `features` hold its terms together."""


class Answer(Struct, frozen=True, omit_defaults=True):
    """What a language model wrote. A part is empty if it failed the checks."""

    name: str = ""
    sentence: str = ""
