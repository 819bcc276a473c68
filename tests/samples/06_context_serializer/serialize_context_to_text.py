# --- shared
USER, HISTORY = "{user_message}", "{execution_history}"


def said(context):
    return [item["content"] for item in context if item.get("role") == "user"]


def in_pieces(template, request, history):
    return history.join(piece.replace(USER, request) for piece in template.split(HISTORY))


def serializer(
    request=lambda log: FOLLOW_UP.join(said(log)), history=format_history, fill=in_pieces
):
    def serialize_context_to_text(context, template=None):
        if context == []:
            return ""
        return fill(template or load_template(), request(context), history(context))

    return serialize_context_to_text


# --- right: split and join
serialize_context_to_text = serializer()


# --- right: re.split, stripped
def by_splitting(template, request, history):
    parts = PLACEHOLDER.split(template)
    parts[1::2] = [request if name == "user_message" else history for name in parts[1::2]]
    return "".join(parts).strip()


serialize_context_to_text = serializer(fill=by_splitting)

# --- wrong: not_text
serialize_context_to_text = serializer(fill=lambda *parts: None)

# --- wrong: log_changed
serialize_context_to_text = serializer(request=lambda log: log.pop(0)["content"])

# --- wrong: template_not_filled, always the file
serialize_context_to_text = serializer(fill=lambda _, *values: in_pieces(load_template(), *values))


# --- wrong: default_template_not_used
def serialize_context_to_text(context, template=""):
    if not context:
        return ""
    return in_pieces(template, FOLLOW_UP.join(said(context)), format_history(context))


# --- wrong: empty_context
def serialize_context_to_text(context, template=None):
    template = template or load_template()
    return in_pieces(template, FOLLOW_UP.join(said(context)), format_history(context))


# --- wrong: follow_up_lost, first only
serialize_context_to_text = serializer(request=lambda log: said(log)[0])

# --- wrong: follow_up_lost, last only
serialize_context_to_text = serializer(request=lambda log: said(log)[-1])

# --- wrong: noise, the log as JSON
serialize_context_to_text = serializer(history=json.dumps)

# --- wrong: noise, the model's text
serialize_context_to_text = serializer(
    request=lambda log: FOLLOW_UP.join(item["content"] for item in log if "role" in item)
)

# --- wrong: braces_in_text, request first
serialize_context_to_text = serializer(
    fill=lambda text, request, history: text.replace(USER, request).replace(HISTORY, history)
)

# --- wrong: braces_in_text, history first
serialize_context_to_text = serializer(
    fill=lambda text, request, history: text.replace(HISTORY, history).replace(USER, request)
)

# --- wrong: other_braces, braces in template
serialize_context_to_text = serializer(
    fill=lambda text, request, history: text.format(user_message=request, execution_history=history)
)

# --- wrong: forged_heading, re.sub turns the escapes back into line breaks
serialize_context_to_text = serializer(
    fill=lambda text, request, history: re.sub(HISTORY, history, text).replace(USER, request)
)


# --- wrong: message_changed, flattens each user message with one_line
def serialize_context_to_text(context, template=None):
    template = template or load_template()
    if not context:
        return ""
    values = {
        "user_message": FOLLOW_UP.join(
            one_line(i["content"]) for i in context if i.get("role") == "user"
        ),
        "execution_history": format_history(context),
    }
    parts = PLACEHOLDER.split(template)
    parts[1::2] = [values[name] for name in parts[1::2]]
    return "".join(parts)


# --- wrong: template_not_filled, indents the history's later lines to match an indented
def serialize_context_to_text(context, template=None):
    template = template or load_template()
    if not context:
        return ""
    messages = [item["content"] for item in context if item.get("role") == "user"]
    values = {
        "user_message": FOLLOW_UP.join(messages),
        "execution_history": format_history(context),
    }

    def fill(match):
        margin = template[: match.start()].rpartition("\n")[2]
        value = values[match[1]]
        return value.replace("\n", "\n" + margin) if margin.isspace() else value

    return PLACEHOLDER.sub(fill, template)


# --- wrong: template_not_filled, leaves failures out
def serialize_context_to_text(context, template=None):
    template = template or load_template()
    if not context:
        return ""
    messages = [item["content"] for item in context if item.get("role") == "user"]
    values = {
        "user_message": FOLLOW_UP.join(messages),
        "execution_history": format_history(
            [i for i in context if not i.get("output", "").startswith('{"error')]
        ),
    }
    return PLACEHOLDER.sub(lambda match: values[match[1]], template)
