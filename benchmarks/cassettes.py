"""Read exchanges with the real APIs from JSON lines and from other projects' VCR cassettes."""

import gzip
import json
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

import yaml

from fake_model.dialects import DIALECTS

HOSTS = ("api.anthropic.com", "api.openai.com")
PATHS = {dialect.path for dialect in DIALECTS.values()}
VERSION = {"anthropic-version": "2023-06-01"}
PLACEHOLDER = "<MASSIVE_TEXT>"  # RubyLLM's recordings have this in place of a million letters.


@dataclass
class Recording:
    source: str
    path: str
    headers: dict
    request: dict
    status: int
    usage: dict | None


class Loader(yaml.CSafeLoader):
    """Some recorders tag Python objects. Nothing here needs them."""


Loader.add_multi_constructor("tag:yaml.org,2002:python/", lambda loader, suffix, node: None)


def read(path):
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.suffix == ".jsonl":
            yield from read_lines(file)
        elif file.name.endswith((".yaml", ".yml", ".yaml.gz")):
            yield from read_cassette(file)


def read_lines(file):
    """A line has `request`, and may have `headers`, `status` and `usage`. Or it is a bare body."""
    text = file.read_text(encoding="utf-8").replace(PLACEHOLDER, "a" * 1_000_000)
    for number, line in enumerate(map(json.loads, filter(str.strip, text.split("\n")))):
        yield Recording(
            line.get("source", f"{file}#{number}"),
            "/v1/messages",
            line.get("headers", VERSION),
            line.get("request", line),
            line.get("status", 200),
            line.get("usage"),
        )


def read_cassette(file):
    data = unzipped(file.read_bytes())
    if not any(host.encode() in data for host in HOSTS):
        return
    cassette = yaml.load(data, Loader)
    pairs = [(each["request"], each["response"]) for each in cassette.get("interactions", [])]
    pairs += zip(cassette.get("requests", []), cassette.get("responses", []), strict=True)
    for number, (request, response) in enumerate(pairs):
        url, status = urlsplit(request["uri"]), response["status"]["code"]
        if url.hostname in HOSTS and url.path in PATHS and status in (200, 400, 404, 413):
            body = request.get("parsed_body") or json.loads(request["body"])
            headers = headers_of(request, url)
            yield Recording(f"{file}#{number}", url.path, headers, body, status, usage_of(response))


def headers_of(request, url):
    """Recorders drop or mask headers, but the SDK also marks a beta request in its URL."""
    names = {name.lower() for name in request["headers"]}
    beta = "anthropic-beta" in names or "beta=true" in url.query
    return VERSION | ({"anthropic-beta": "unknown"} if beta else {})


def usage_of(response):
    """In a stream, the prompt is counted in the first event."""
    if "parsed_body" in response:
        return response["parsed_body"].get("usage")
    body = response["body"]["string"]
    text = body if isinstance(body, str) else unzipped(body).decode(errors="replace")
    found = re.search(r'"usage":\s*(?=\{)', text)
    return found and json.JSONDecoder().raw_decode(text, found.end())[0]


def unzipped(data):
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
