# --- shared
def ends(context):
    return [
        end
        for end in range(1, len(context) + 1)
        if end == len(context) or not all(map(is_from_model, context[end - 1 : end + 1]))
    ]


# --- right: slices
def replay(context):
    return [reduce_context(context[:end], []) for end in ends(context)]


# --- right: groupby and accumulate
from itertools import accumulate, groupby


def replay(context):
    events = []
    for from_model, items in groupby(context, is_from_model):
        events += [list(items)] if from_model else [[item] for item in items]
    states = accumulate(events, lambda state, event: reduce_context(state[0], event), initial=[[]])
    return list(states)[1:]


# --- wrong: not_states
def replay(context):
    return [context[:end] for end in ends(context)]


# --- wrong: reply_split
def replay(context):
    return [reduce_context(context[:at], [item]) for at, item in enumerate(context)]


# --- wrong: wrong_events, outputs merged
from itertools import groupby


def replay(context):
    states = []
    for _, items in groupby(context, is_from_model):
        states.append(reduce_context(states[-1][0] if states else [], list(items)))
    return states


# --- wrong: ran_again
def replay(context):
    calls = {item["call_id"]: item for item in context if "name" in item}
    log = [execute_call(calls[i["call_id"]], math_tools) if "output" in i else i for i in context]
    return [reduce_context(log[:end], []) for end in ends(log)]


# --- wrong: wrong_state
def replay(context):
    return [(context[:end], "running", None) for end in ends(context)]


# --- wrong: input_changed
def replay(context):
    states = [reduce_context(context[:end], []) for end in ends(context)]
    context.clear()
    return states


# --- wrong: reply_split, takes every thinking block for the start of a new reply
def replay(context):
    events = []
    for item in context:
        continues = is_from_model(item) and item.get("type") != "reasoning"
        if events and continues and is_from_model(events[-1][-1]):
            events[-1].append(item)
        else:
            events.append([item])
    states, log = [], []
    for event in events:
        states.append(reduce_context(log, event))
        log = states[-1][0]
    return states


# --- wrong: reply_split, text after a call starts an event
def replay(context):
    events = []
    for item in context:
        if (
            events
            and is_from_model(item)
            and is_from_model(events[-1][0])
            and not ("content" in item and "name" in events[-1][-1])
        ):
            events[-1].append(item)
        else:
            events.append([item])
    states, so_far = [], []
    for event in events:
        so_far, status, result = reduce_context(so_far, event)
        states.append((so_far, status, result))
    return states
