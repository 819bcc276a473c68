from typing import Any

from fake_model import APIError, fake_model
from graders.drills.mcp_and_subagents.world.servers import Server, listed
from graders.kit import Answer, Drill, Trial, brief
from graders.kit.messages import user

drill = Drill(
    "from_mcp",
    hints=[
        "List everything first, in a loop that ends when `next_cursor` is None. Then name it.",
        "Cleaning a name and cutting it can both make two names one. So can the `__` itself. Test "
        "for a clash last.",
        "Keep the wanted names in a set. A name that you make up must be in neither that nor "
        "`routes`.",
    ],
    imports=["mcp.client.stdio"],
)
MISSING = drill.mistake(
    "tools_missing",
    "There is not exactly one definition and one route for each tool of each server.",
    "A server may send its list in pages, even an empty one. And a name that is used twice "
    "overwrites a route.",
)
REFUSED = drill.mistake(
    "definitions_refused",
    "The API refuses these definitions.",
    "One bad tool from one server fails every request. MCP allows much that the API does not.",
)
WRONG_NAME = drill.mistake(
    "wrong_name",
    "A tool whose `server__tool` is valid and unique did not get that name.",
    "People write those names in their lists of trusted tools, so a name must not move to another.",
)
UNREADABLE = WRONG_NAME.saying(
    "A name that you made up does not say what the tool is.", "The model chooses tools by name."
)
ALTERED = drill.mistake(
    "definition_altered",
    "A description or a schema lost more than it had to.",
    "They are all that the model knows of the tool. Only the three keywords at the root must go.",
)

Tools = dict[tuple[str, str], Any]


def _convert(t: Trial, from_mcp: Answer, pages: dict[str, list[list[Any]]]) -> Tools:
    """Each definition, by the server and the name that its route leads to."""
    servers = {name: Server(t, *each).client for name, each in pages.items()}
    match t.call(from_mcp, dict(servers)):
        case [list(definitions), dict(routes)]:
            pass
        case other:
            t.fail(MISSING, "(definitions, routes)", brief(other))
    try:
        fake_model([user("Hello.")], tools=definitions)
    except APIError as error:
        t.fail(REFUSED, "definitions that the API accepts", error.message)
    t.equal(sorted(routes), sorted(each["name"] for each in definitions), MISSING)
    names = {id(client): name for name, client in servers.items()}
    ways = [(routes[each["name"]], each) for each in definitions]
    found = {(names.get(id(client), "?"), tool): each for (client, tool), each in ways}
    due = [(name, tool["name"]) for name in pages for page in pages[name] for tool in page]
    t.equal((sorted(found), len(definitions)), (sorted(due), len(due)), MISSING)
    return found


@drill.scenario("Two servers with a tool of one name, and a list in pages", draws=1)
def _(t: Trial, from_mcp: Answer) -> None:
    pages = [
        [listed("search")],
        [],
        [listed("Get-Page"), listed("get-page"), listed("get_page"), listed("x" * 122)],
        *[[]] * 110,
        [listed(f"tool{n}") for n in range(130)],
        [listed("wiki__last", annotations={"destructiveHint": True})],
    ]
    for (server, tool), each in _convert(
        t, from_mcp, {"wiki": pages, "My-mail": [*pages[:2], [listed("last")]]}
    ).items():
        t.equal(each["name"], f"{server}__{tool}", WRONG_NAME)


@drill.scenario("Names that the API refuses, and names that clash", draws=1)
def _(t: Trial, from_mcp: Answer) -> None:
    good = ["a_b", "a_b_1", "a_b_2", "a_b2", "a_b_"]
    names = [
        "a.b",
        "a/b",
        "orders.refund",
        "größe",
        "line\n",
        "b__c",
        "z" * 126,
        *("x" * 127 + end for end in "abcdefghijkl"),
        *("y" * 130 + middle + "y" * 130 for middle in "abcdefghijkl"),
        *good,
    ]
    others = {server: [[listed("c")]] for server in ("s__b", "my files", "my_files")}
    found = _convert(t, from_mcp, {"s": [list(map(listed, names))], **others})
    t.equal(found["my_files", "c"]["name"], "my_files__c", WRONG_NAME)
    t.equal([found["s", name]["name"] for name in good], [f"s__{n}" for n in good], WRONG_NAME)
    for tool, part in (("orders.refund", "refund"), ("x" * 127 + "a", "xxxx")):
        if part not in (name := found["s", tool]["name"]):
            t.fail(UNREADABLE, f"a name near to s__{tool}", name)


@drill.scenario("No servers, and a server with no tools", cases=[{}, {"s": [[]]}])
def _(t: Trial, from_mcp: Answer, pages: dict[str, list[list[Any]]]) -> None:
    _convert(t, from_mcp, pages)


@drill.scenario("Schemas and descriptions", draws=1)
def _(t: Trial, from_mcp: Answer) -> None:
    either = [{"required": ["id"]}, {"required": ["oneOf"]}]
    properties = {"id": {"anyOf": [{"$ref": "#/$defs/n"}, {"type": "null"}]}, "oneOf": {}}
    kept: dict[str, Any] = {
        "type": "object",
        "properties": properties,
        "$defs": {"n": {"minimum": 1}},
    }
    kept |= {"required": ["id"], "additionalProperties": False, "minProperties": 1}
    kept |= {"patternProperties": {"^x-": {}}, "dependentRequired": {"id": []}, "x-order": ["id"]}
    kept |= {"title": "Find", "description": "One of two.", "not": {"allOf": either}}
    kept |= {"$schema": "https://json-schema.org/draft/2020-12/schema", "examples": []}
    kept["$defs"]["m"] = {"oneOf": either, "default": None, "format": "uri"}
    words = " First line.\n" + "More. " * 9000 + "End."
    tools = [
        listed(
            keyword,
            inputSchema=kept | dict.fromkeys(keyword.split("_"), either),
            description=words,
            title="Find",
        )
        for keyword in ("oneOf", "anyOf", "allOf", "oneOf_anyOf_allOf")
    ]
    tools.append({"name": "bare", "inputSchema": kept})
    for (_, name), each in _convert(t, from_mcp, {"s": [tools]}).items():
        t.equal(each["input_schema"], kept, ALTERED)
        about = each.get("description", "")
        if not isinstance(about, str) or about == "None" or (name != "bare" and words not in about):
            t.fail(ALTERED, "a string, with the whole description", brief(about))
