"""When a seat passes a window by itself."""

from dataclasses import dataclass

from facedown.v1.prompt_pb2 import PROMPT_KIND_REACTION, PROMPT_KIND_WINDOW, Prompt


def is_window(prompt: Prompt) -> bool:
    """A chance to step in, whose default move passes. A reaction is one too."""
    return prompt.kind in (PROMPT_KIND_WINDOW, PROMPT_KIND_REACTION)


def offers_a_play(prompt: Prompt) -> bool:
    return any(choice.verb != prompt.structured_default.verb for choice in prompt.choices)


@dataclass(frozen=True)
class Passing:
    """Pass each window after `delay` seconds, whatever the hand holds.

    `at_once` skips the delay when there is nothing to play. That is a tell: whenever such a seat
    does wait, the others know that it could play something.
    """

    delay: float = 1.5
    at_once: bool = False

    def wait(self, prompt: Prompt) -> float | None:
        """Seconds until the pass, or None if the prompt is the seat's own turn."""
        if not is_window(prompt):
            return None
        return 0 if self.at_once and not offers_a_play(prompt) else self.delay
