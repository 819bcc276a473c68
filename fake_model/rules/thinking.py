"""Thinking blocks that are sent back (R18, R19)."""

from fake_model.errors import APIError, invalid
from fake_model.prompt import Prompt
from fake_model.shapes import Json
from fake_model.signatures import is_from_the_api, signed_place

_AS_IT_CAME = "Send the assistant turn back exactly as it came, with its blocks in their order."


def check_thinking(request: Json, prompt: Prompt) -> None:
    """The first block may have lost those before it; each later one must follow its own."""
    bound = prompt.model.binds_thinking and not _drops_unbound_blocks(request)
    previous_message = None
    for path, block, place in prompt.thinking:
        if is_from_the_api(block["signature"]):
            continue
        signed = signed_place(block["thinking"], block["signature"])
        if signed is None:
            raise invalid("R18", path, "Invalid `signature` in `thinking` block", _AS_IT_CAME)
        message = path.partition(".content")[0]
        follows = previous_message is None or signed.last_thinking == place.last_thinking
        moved = signed.blocks_in_turn != place.blocks_in_turn
        if moved or (message == previous_message and not follows):
            raise _modified(path)
        if bound and not (follows and signed.prefix == place.prefix):
            raise _unbound(path)
        previous_message = message


def _drops_unbound_blocks(request: Json) -> bool:
    binding = (request.get("thinking") or {}).get("block_binding")
    return isinstance(binding, dict) and binding.get("prefix_mismatch_behavior") == "drop_block"


def _modified(path: str) -> APIError:
    message = (
        "`thinking` or `redacted_thinking` blocks cannot be modified. These blocks must remain as "
        "they were in the original response."
    )
    return invalid("R18", path, message, _AS_IT_CAME)


def _unbound(path: str) -> APIError:
    return invalid(
        "R19",
        path,
        "Invalid `signature` in `thinking` block. The block is bound to a different conversation. "
        "Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` to "
        '"drop_block".',
        "Keep `system`, `tools` and the earlier messages as they were, or remove all the thinking "
        "blocks when you change any of them.",
    )
