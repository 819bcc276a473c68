"""What has really happened since the user's last question, according to the log.

A model can say "done" when it is not, so the agent compares each answer with these facts.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from coding_agent import wording
from coding_agent.run_log import Item, RunLog, is_question
from coding_agent.tools.tool import Tool
from core.log import arguments_of, has_failed

MOST_FAILURES = 3
_BAD_REPLIES = {
    "unusable_reply": ("The model's reply was empty or cut off", ""),
    "text_call": ("The model wrote a tool call as text", ""),
}
_RUNS_TESTS = re.compile(
    r"(?:(?:uv|poetry) run |npx |bundle exec )?(?:\S*/)?"
    r"(?:pytest|tox|nox|jest|vitest|rspec|phpunit|ctest"
    r"|python[\d.]* (?:-m (?:pytest|unittest)|(?:\S*/)?(?:test\w*|\w+_test)\.py)"
    r"|(?:npm|yarn|pnpm|bun|go|cargo|make|mvn|gradlew?|dotnet|swift|mix) (?:run )?test)(?!\S)"
)


@dataclass(frozen=True)
class Doubt:
    """A reason not to accept an answer. It is sent back `tries` times, and then `status` holds.

    If there is an `order`, the first message is only that. A small model obeys a short order, but
    it replies to an explanation with more talk.
    """

    kind: str
    fact: str
    advice: str = ""
    tries: int = 2
    status: str = "incomplete"
    order: str = ""


@dataclass
class Facts:
    calls: dict[str, Item] = field(default_factory=dict)
    question: str = ""
    wants_change: bool = False
    needs_evidence: bool = False
    changed: dict[str, None] = field(default_factory=dict)
    commands: list[tuple[str, int | None]] = field(default_factory=list)
    has_acted: bool = False
    changed_since_command: bool = False
    open_failures: dict[str, Item] = field(default_factory=dict)  # by file, or else by tool
    broken_files: dict[str, str] = field(default_factory=dict)
    declined: list[tuple[str, str]] = field(default_factory=list)
    in_doubt: str = ""
    unchecked_edit: bool = False  # no draft or test has confirmed the latest edit
    notes: Counter[str] = field(default_factory=Counter)
    setbacks: Counter[tuple[str, str]] = field(default_factory=Counter)  # since the last success


class Progress:
    def __init__(self, log: RunLog, tools: Mapping[str, Tool]) -> None:
        self._log, self._tools, self._read, self._facts = log, tools, 0, Facts()

    @property
    def facts(self) -> Facts:
        for item in self._log.items[self._read :]:
            if is_question(item):
                self._facts = Facts(
                    question=item["content"],
                    wants_change=item.get("wants_change", wording.asks_for_change(item["content"])),
                    needs_evidence=item.get("needs_evidence", False),
                )
            elif "note" in item:
                self._facts.notes[item["note"]] += 1
                if setback := _BAD_REPLIES.get(item["note"]):
                    self._facts.setbacks[setback] += 1
            elif item.get("type") == "draft_confirmed":
                self._facts.unchecked_edit = False
            elif "arguments" in item:
                self._facts.calls[item["call_id"]] = item
            elif "output" in item and item["call_id"] in self._facts.calls:
                self._observe(self._facts.calls[item["call_id"]], item)
        self._read = len(self._log.items)
        return self._facts

    def was_declined(self, call: Item) -> bool:
        return (call["name"], call["arguments"]) in self.facts.declined

    def message_about(self, doubt: Doubt) -> str | None:
        """What to send back to the model, or None if it has had all its tries."""
        if (sent := self.facts.notes[doubt.kind]) >= doubt.tries:
            return None
        return doubt.order if doubt.order and not sent else f"{doubt.fact} {doubt.advice}"

    def why_stuck(self) -> str | None:
        for (setback, _), times in self.facts.setbacks.most_common(1):
            if times > MOST_FAILURES:
                return f"{setback} {times} times, so the run was stopped."
        return None

    def doubts(self, answer: str, is_plain_text: bool) -> Iterator[Doubt]:
        facts = self.facts
        for target, output in facts.open_failures.items():
            if output.get("declined"):
                yield Doubt("declined", f"A change was not approved ({target}).", tries=0)
            else:
                error = json.loads(output["output"])["error"].partition("\n")[0][:300]
                fact = f"A change failed and was not made ({target}): {error}"
                advice = "Correct the call, and make it again."
                yield Doubt("failed_change", fact, advice, order=output.get("order", ""))
        for path, problem in facts.broken_files.items():
            advice = "Call read_file on it, and then fix it."
            yield Doubt("broken_file", problem, advice, order=f"Now call a tool to repair {path}.")
        if facts.in_doubt:
            fact = f"The call of {facts.in_doubt} may or may not have happened."
            yield Doubt("in_doubt", fact, "Check before you answer.", 1, "complete")
        if facts.changed and facts.commands and facts.commands[-1][1] != 0:
            command = facts.commands[-1][0]
            if facts.changed_since_command:
                fact = f"`{command}` failed before the last change, and has not been run since."
                yield Doubt("unchecked", fact, "Call run_command to run it again.", 1, "complete")
            else:
                fact = f"The last command, `{command}`, failed."
                yield Doubt("failed_command", fact, "Fix the cause, and then run it again.")
        if facts.needs_evidence and facts.unchecked_edit:
            fact = "Check the change: nothing has confirmed that it is right."
            yield Doubt("unverified", fact, tries=0, status="unverified")
        if "edit_file" in self._tools and not (facts.has_acted or facts.declined):
            yield from self._doubts_when_nothing_changed(answer, is_plain_text)

    def _doubts_when_nothing_changed(self, answer: str, is_plain_text: bool) -> Iterator[Doubt]:
        fact = "No file has been changed."
        advice = "To change a file, call read_file, and then edit_file or write_file."
        if self.facts.wants_change:
            if wording.claims_change(answer) or is_plain_text or self.facts.needs_evidence:
                advice += " If none is needed, call final_answer."
                yield Doubt("no_change", fact, advice, order="Now call a tool to make the change.")
        elif wording.claims_change(answer, first_person=True):
            yield Doubt("no_change", fact, advice, tries=1)
        elif self._gave_up_early(answer) or (is_plain_text and self._is_guess()):
            order = "Now call read_file on a likely file, and then answer the question."
            did_nothing = wording.claims_inability(answer) and not self._has_looked()
            status = "incomplete" if did_nothing else "complete"
            yield Doubt("no_look", "No file has been read.", order, 1, status, order)

    def _gave_up_early(self, answer: str) -> bool:
        has_read = any(call["name"] == "read_file" for call in self.facts.calls.values())
        should_read = wording.is_wh_question(self.facts.question) and not has_read
        return wording.claims_inability(answer) and (should_read or not self._has_looked())

    def _is_guess(self) -> bool:
        """A failed command is enough for "Run the tests", but not for a question about files."""
        facts = self.facts
        if 0 < sum(code != 0 for _, code in facts.commands) == len(facts.calls):
            return wording.is_wh_question(facts.question)
        has_seen = self._has_looked() or any(item.get("shown") for item in self._log.items)
        return wording.asks_for_facts(facts.question) and not has_seen

    def _has_looked(self) -> bool:
        """A call that failed, or a list of names, says nothing about what a file holds."""
        used = self._log.tools_that_worked()
        return bool(used - {"list_files"} if wording.names_file(self.facts.question) else used)

    def _observe(self, call: Item, output: Item) -> None:
        facts, name, arguments = self._facts, call["name"], arguments_of(call)
        is_change = name in self._tools and self._tools[name].makes_changes
        target = output.get("file") or str(arguments.get("path", name))
        if output.get("interrupted"):
            facts.in_doubt, facts.has_acted = name, True
        elif has_failed(output):
            setback = (f"The same call of {name} failed", call["arguments"])
            if output.get("declined"):
                facts.declined.append((name, call["arguments"]))
                setback = ("Approval was refused", "")
            facts.setbacks[setback] += 1
            if is_change:
                facts.open_failures[target] = output
        else:
            facts.in_doubt = ""
            for setback in _BAD_REPLIES.values():
                del facts.setbacks[setback]
            if is_change:
                self._observe_change(call, output, target)

    def _observe_change(self, call: Item, output: Item, target: str) -> None:
        facts, changed = self._facts, output.get("changed", [])
        is_command = "exit_code" in output
        facts.changed |= dict.fromkeys(changed)
        facts.changed_since_command = not is_command
        if is_command:
            facts.commands.append((output["command"], output["exit_code"]))
            if output["exit_code"] == 0 and _RUNS_TESTS.match(output["command"]):
                facts.unchecked_edit = False
        elif changed:
            facts.unchecked_edit = True
        if changed or not (is_command or call["name"] == "write_file"):
            facts.has_acted = True
            facts.setbacks.clear()
        # A failure is settled by a change to the same file. Any change settles one that named no
        # real file, and one that the user declined, since they may have asked for another.
        for each, failure in list(facts.open_failures.items()):
            if each in (target, call["name"], *changed) or (changed and "file" not in failure):
                del facts.open_failures[each]
        for path in changed:
            facts.broken_files.pop(path, None)
        if output.get("broken"):
            facts.broken_files[changed[0]] = output["broken"]
