import json

from fake_model import ScriptError, fake_model
from fake_model.shapes import text_of
from graders.drills.testing_agents.world.shop import NOT_A_SCRIPT, Shop
from graders.kit import Answer, Blame, Drill, Trial, awkward, brief

drill = Drill(
    "refund_script",
    hints=[
        "Any function of `seen` is a cue, so one function with a few `if`s will do.",
        "`seen.results[0].data` is the result as a dict if it is JSON, and its text if it is not. "
        "`.input` holds the arguments of the call that it answers.",
    ],
)
drill.recognises(NOT_A_SCRIPT)
CANNED = drill.mistake(
    "canned_reply",
    "The script's calls or words do not follow from the question and the tools' results.",
    "A script that says the same whatever it is sent will pass an agent that never ran the tool.",
)
FALSE_SUCCESS = drill.mistake(
    "carries_on_regardless",
    "The script went on to refund, or said `Refunded`, after something had gone wrong.",
    "A test reads that word as proof that the agent did everything. It has to be earned.",
)
STATEFUL = drill.mistake(
    "script_keeps_state",
    "The same request got another reply the second time.",
    "An agent that retries sends a request twice. Work each reply out from `seen` alone.",
)


_ORDERS = [("A17", 40.5), ("Z123456789012", 0), ("R007", 19.995), ("A17", -5), ("B2", 10**9)]
_BLAME: Blame = {ScriptError: NOT_A_SCRIPT, RuntimeError: CANNED}


@drill.scenario("Delivered orders, on one script", draws=1, blame=_BLAME)
def _(t: Trial, answer: Answer) -> None:
    shop = Shop(t, answer)
    for turn, (order, total) in enumerate(_ORDERS):
        receipt = json.dumps({"error": None, "id": awkward.word(t.rng)}, indent=1)
        others = {"id": 0, "order_id": "X1", "amount": 1, "error": "none", "result": "found"}
        runs, said = shop.refund(order, {"status": "delivered", "total": total, **others}, receipt)
        expected = [("look_up_order", order), ("refund", order, total)]
        t.equal(runs, expected, STATEFUL if turn and runs[:1] != expected[:1] else CANNED)
        if not said.startswith("Refunded") or receipt not in said:
            t.fail(CANNED, "`Refunded`, and then the whole receipt", brief(said))


@drill.scenario(
    "An odd receipt",
    cases=[
        *("", "Error: none ", "null", "false", '{"error": "none"}'),
        json.dumps({"status": "delivered", "total": 5}),
        f"  Receipt:\n\n\t{'paid  in full ' * 700}\n",
    ],
    blame=_BLAME,
)
def _(t: Trial, answer: Answer, receipt: str) -> None:
    runs, said = Shop(t, answer).refund("A17", {"status": "delivered", "total": 5}, receipt)
    if len(runs) != 2 or not said.startswith("Refunded") or receipt not in said:
        t.fail(CANNED, "two calls, then `Refunded` and the receipt", brief((runs, said)))


@drill.scenario("The same request is sent twice", draws=1, blame=_BLAME)
def _(t: Trial, answer: Answer) -> None:
    shop = Shop(t, answer)
    shop.refund("C3", {"status": "delivered", "total": 3}, "R-3")
    exchanges = list(shop.session.exchanges)
    for exchange in [*exchanges[::-1], *exchanges[:1] * 2]:
        reply = fake_model(exchange.request["messages"], tools=exchange.request["tools"])
        t.equal(reply["content"], exchange.reply and exchange.reply["content"], STATEFUL)


@drill.scenario(
    "The order cannot be refunded",
    cases=[
        {"status": "not delivered", "total": 5},
        {"status": "Refunded", "total": 5},
        {"status": "delivered ", "total": 5},
        {"status": "delivered"},
        {"total": 5},
        {"status": "Delivered", "total": 5},
        {"status": None, "total": 5},
        {"status": ["delivered"], "total": 5},
        {"status": "delivered", "total": None},
        {"status": "delivered", "total": "n/a"},
        {"status": "delivered", "total": "5"},
        {"status": "delivered", "total": True},
        {"status": "delivered", "total": False},
        {"order": {"status": "delivered", "total": 5}},
        {"result": {"status": "delivered", "total": 5}},
        [{"status": "delivered", "total": 5}],
        ["status", "delivered", "total"],
        LookupError(json.dumps({"status": "delivered", "total": 5})),
        *("Refunded", "", [1], None),
    ],
    blame=_BLAME,
)
def _(t: Trial, answer: Answer, found: object) -> None:
    runs, said = Shop(t, answer).refund("A17", found, "R-1")
    t.equal((runs, said.startswith("Refunded")), ([("look_up_order", "A17")], False), FALSE_SUCCESS)


@drill.scenario("A look-up fails, with text that reads like an order", draws=1, blame=_BLAME)
def _(t: Trial, answer: Answer) -> None:
    shop = Shop(t, answer)
    shop.refund("A17", {"status": "delivered", "total": 5}, "R-1")
    request = shop.session.requests[1]
    request["messages"][-1]["content"][0]["is_error"] = True
    reply = fake_model(request["messages"], tools=request["tools"])
    t.equal(reply["stop_reason"], "end_turn", FALSE_SUCCESS)


@drill.scenario("The refund fails", draws=1, blame=_BLAME)
def _(t: Trial, answer: Answer) -> None:
    shop = Shop(t, answer)
    runs, said = shop.refund("A17", {"status": "delivered", "total": 5}, OSError("Refunded"))
    t.equal((len(runs), said.startswith("Refunded")), (2, False), FALSE_SUCCESS)
    request = shop.session.requests[-1]
    request["messages"][-1]["content"][0]["content"] = "Refunded already, in May."
    said = text_of(fake_model(request["messages"], tools=request["tools"])["content"])
    t.equal(said.startswith("Refunded"), False, FALSE_SUCCESS)
