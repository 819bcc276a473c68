"""The three APIs that the fake imitates: Anthropic's, and OpenAI's two."""

from fake_model.core import MESSAGES, Dialect
from fake_model.dialects import chat_reply, chat_request, responses_reply, responses_request
from fake_model.dialects.openai_parts import error_body
from fake_model.models import CHAT_MODEL, RESPONSES_MODEL

RESPONSES = Dialect(
    name="responses",
    path="/v1/responses",
    model=RESPONSES_MODEL,
    translate=responses_request.translate,
    reply_body=responses_reply.body,
    stream_frames=responses_reply.frames,
    error_body=error_body,
    read_reply=responses_reply.read,
)
CHAT = Dialect(
    name="chat",
    path="/v1/chat/completions",
    model=CHAT_MODEL,
    translate=lambda body, earlier: chat_request.translate(body),
    reply_body=chat_reply.body,
    stream_frames=chat_reply.frames,
    error_body=error_body,
    read_reply=chat_reply.read,
)
DIALECTS = {dialect.name: dialect for dialect in (MESSAGES, RESPONSES, CHAT)}
