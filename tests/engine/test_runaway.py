"""Code that will not stop ends as an ordinary failed check."""

import gc
import logging
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from fake_model import Script, fake_model
from graders import Drill
from graders.engine.judging import judge
from graders.engine.registry import find_drill
from graders.engine.watchdog import TimeLimit

QUICK = TimeLimit(cpu_seconds=0.1, wall_seconds=0.3)


def spins(question, cap):
    while True:
        pass


def swallows_everything(question, cap):
    while True:
        try:  # noqa: SIM105
            fake_model([{"role": "user", "content": question}])
        except:  # noqa: E722
            pass


def spins_under_two_bare_excepts(question, cap):
    while True:
        try:
            while True:
                try:
                    while True:
                        pass
                except:  # noqa: E722
                    pass
        except:  # noqa: E722
            pass


def retries_a_refused_request(question, cap):
    while True:
        try:
            return fake_model([])
        except Exception:
            continue


def prints(question, cap):
    while True:
        print("x" * 10_000)


def asks(question, cap):
    return input("More? ")


def exits(question, cap):
    sys.exit(0)


def spins_in_a_pool(question, cap):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(spins, question, cap).result()


def sleeps(question, cap):
    time.sleep(3600)


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (swallows_everything, "endless_calls"),
        (retries_a_refused_request, "endless_calls"),
        (prints, "endless_output"),
        (asks, "asks_for_input"),
        (exits, "exits"),
    ],
)
def test_a_runaway_is_named(answer, mistake):
    verdict = judge(find_drill("run_agent"), answer)
    assert (verdict.status, verdict.mistake) == ("wrong", mistake)


@pytest.mark.parametrize("answer", [spins, spins_in_a_pool, spins_under_two_bare_excepts])
@pytest.mark.parametrize("on_main_thread", [True, False], ids=["with signals", "without"])
def test_a_busy_loop_is_stopped(answer, on_main_thread):
    def run():
        return judge(find_drill("run_agent"), answer, limit=QUICK)

    with ThreadPoolExecutor(1) as other_thread:
        verdict = run() if on_main_thread else other_thread.submit(run).result()
    assert verdict.mistake == "never_finishes"
    assert verdict.failure.place.function.startswith("spins")


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="only a signal ends a sleep")
def test_a_long_sleep_is_stopped():
    assert judge(find_drill("run_agent"), sleeps, limit=QUICK).mistake == "never_finishes"


def test_a_runaway_in_a_later_draw_is_stopped():
    drill = Drill("late", hints=[])
    drill.scenario("It runs", cases=[len, len, spins])(lambda t, answer, work: answer(work))
    verdict = judge(drill, lambda work: work is spins and work("", 0), limit=QUICK)
    assert verdict.mistake == "never_finishes"


def test_nothing_is_left_behind():
    before = set(threading.enumerate()), input, sys.stdout.write, sys.gettrace()
    for answer in (spins, prints, asks, swallows_everything):
        judge(find_drill("run_agent"), answer, limit=QUICK)
    assert set(threading.enumerate()) <= before[0]
    assert (input, sys.stdout.write, sys.gettrace()) == before[1:]


def test_interrupting_the_kernel_still_interrupts():
    def interrupted(question, cap):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        judge(find_drill("run_agent"), interrupted)


def test_output_stays_off_the_console_even_through_an_earlier_log_handler(capsys):
    log = logging.Logger("student")
    log.addHandler(logging.StreamHandler(sys.stderr))
    drill = Drill("noisy", hints=[])
    drill.scenario("It runs")(lambda t, answer: t.call(answer))

    assert judge(drill, lambda: (print("out"), log.warning("err"))).passed
    assert tuple(capsys.readouterr()) == ("", "")


def test_a_stray_thread_cannot_touch_the_next_check():
    go, requests_seen = threading.Event(), []
    stray = threading.Thread(target=lambda: go.wait() and try_the_model())

    def try_the_model():
        with pytest.raises(SystemExit):
            fake_model([{"role": "user", "content": "Hello"}])

    first, second = Drill("first", hints=[]), Drill("second", hints=[])
    first.scenario("It starts a thread", draws=1)(lambda t, answer: stray.start())

    @second.scenario("The thread wakes", draws=1)
    def _(t, answer):
        session = t.use(Script())
        go.set()
        stray.join()
        requests_seen.append(len(session.exchanges))

    judge(first, print)
    judge(second, print)
    assert requests_seen == [0]


def test_garbage_is_not_collected_while_stacks_are_read(monkeypatch):
    """That can deadlock Python 3.11."""
    collecting, read_frames = [], sys._current_frames
    monkeypatch.setattr(
        sys, "_current_frames", lambda: collecting.append(gc.isenabled()) or read_frames()
    )
    judge(find_drill("run_agent"), spins, limit=QUICK)
    assert set(collecting) == {False}
    assert gc.isenabled()


def test_a_check_works_under_a_debugger_and_leaves_it_attached():
    def debugger(frame, event, arg):
        return None

    earlier = sys.gettrace()
    sys.settrace(debugger)
    try:
        verdict = judge(find_drill("run_agent"), swallows_everything)
        assert (verdict.mistake, sys.gettrace()) == ("endless_calls", debugger)
    finally:
        sys.settrace(earlier)
