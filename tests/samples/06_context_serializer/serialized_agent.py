# --- shared
class Configured(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        Agent.__init__(self, client, **settings)
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)
        self.page, self.limit = template, budget

    def view(self, context):
        return {"role": "user", "content": fit_context(context, self.limit, self.page)}

    def _call_llm(self, context):
        return Agent._call_llm(self, [self.view(context)])


# --- right: the template is read at each step
class SerializedAgent(Configured):
    pass


# --- right: a plain agent makes the request
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.inner = Agent(client, **settings)
        self.inner.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions).strip()
        self.render = lambda context: fit_context(context, budget, template)

    def _call_llm(self, context):
        return self.inner._call_llm([{"role": "user", "content": self.render(context)}])


# --- wrong: raw_log_sent, beside the text
class SerializedAgent(Configured):
    def _call_llm(self, context):
        return Agent._call_llm(self, [*context, self.view(context)])


# --- wrong: raw_log_sent, as JSON
class SerializedAgent(Configured):
    def view(self, context):
        return {"role": "user", "content": json.dumps(context)}


# --- wrong: log_damaged, the text joins the log
class SerializedAgent(Configured):
    def _call_llm(self, context):
        return [self.view(context), *super()._call_llm(context)]


# --- wrong: log_damaged, thinking is thrown away
class SerializedAgent(Configured):
    def _call_llm(self, context):
        return [item for item in super()._call_llm(context) if item.get("type") != "reasoning"]


# --- wrong: wrong_text, the template is ignored
class SerializedAgent(Configured):
    def view(self, context):
        return {"role": "user", "content": fit_context(context, self.limit)}


# --- wrong: state_on_self, the request is kept on self
class SerializedAgent(Configured):
    def view(self, context):
        self.request = getattr(self, "request", context[0])
        return super().view([self.request, *context[1:]])


# --- wrong: budget_ignored
class SerializedAgent(Configured):
    def view(self, context):
        return {"role": "user", "content": serialize_context_to_text(context, self.page)}


# --- wrong: system_prompt_not_from_file
class SerializedAgent(Configured):
    def __init__(self, client, **settings):
        super().__init__(client, **settings)
        self.system_prompt = Agent(client).system_prompt


# --- wrong: system_prompt_not_from_file, no extra instructions
class SerializedAgent(Configured):
    def __init__(self, client, extra_instructions="", **settings):
        super().__init__(client, **settings)


# --- wrong: settings_lost
class SerializedAgent(Configured):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, template=template, budget=budget)


# --- wrong: wrong_ending
class SerializedAgent(Configured):
    def run(self, context):
        context, status, _ = super().run(context)
        return context, status, context[-1]


# --- wrong: reply_not_items, solved blind
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)
        self.template, self.budget = template, budget

    def _call_llm(self, context):
        text = fit_context(context, self.budget, self.template)
        super()._call_llm([{"role": "user", "content": text}])


# --- wrong: content_not_a_string, solved blind
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)
        self.template, self.budget = template, budget

    def _call_llm(self, context):
        text = fit_context(context, self.budget, self.template)
        return super()._call_llm([{"role": "user", "content": [{"type": "text", "text": text}]}])


# --- wrong: state_on_self, keeps the latest page on self, where two users' runs race
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        Agent.__init__(self, client, **settings)
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)
        self.template, self.budget = template, budget

    def _call_llm(self, context):
        self.page = fit_context(context, self.budget, self.template)
        return Agent._call_llm(self, [dict(role="user", content=self.page)])


# --- wrong: state_on_self, halves self
from anthropic import BadRequestError


class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.template, self.budget = template, budget
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)

    def _call_llm(self, context):
        """Show the model one page, written afresh from the log."""
        page = fit_context(as_dialogue(context), self.budget, self.template)
        try:
            return super()._call_llm([{"role": "user", "content": page}])
        except BadRequestError as error:
            if "too long" not in str(error) or self.budget < 200:
                raise
            self.budget //= 2
            return self._call_llm(context)


# --- wrong: wrong_text, filters final_answer calls out first
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.template, self.budget = template, budget
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)

    def _call_llm(self, context):
        """Show the model one page, written afresh from the log."""
        actions = [item for item in context if item.get("name") != "final_answer"]
        page = fit_context(as_dialogue(actions), self.budget, self.template)
        return super()._call_llm([{"role": "user", "content": page}])


# --- wrong: budget_ignored, takes the instructions from the budget
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.template = template
        self.budget = budget
        self.reserved = estimate_tokens(extra_instructions)
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)

    def _call_llm(self, context):
        text = fit_context(as_dialogue(context), self.budget - self.reserved, self.template)
        return super()._call_llm([{"role": "user", "content": text}])


# --- wrong: wrong_text, cuts the page again
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.template = template
        self.budget = budget
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)

    def _call_llm(self, context):
        text = fit_context(as_dialogue(context), self.budget, self.template)
        if estimate_tokens(text) > self.budget:
            text = text[: self.budget * 4]
        return super()._call_llm([{"role": "user", "content": text}])


# --- wrong: budget_ignored, a floor under the budget
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.template, self.budget = template, max(budget, 64)  # less is never useful
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)

    def _call_llm(self, context):
        dialogue = as_dialogue(context)
        page = fit_context(dialogue, budget=self.budget, template=self.template)
        return super()._call_llm([dict(role="user", content=page)])


# --- wrong: wrong_text, a default template of its own
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)
        self.template = template or "{user_message}\n{execution_history}"
        self.budget = budget

    def _call_llm(self, context):
        text = fit_context(as_dialogue(context), self.budget, self.template)
        return super()._call_llm([{"role": "user", "content": text}])


# --- wrong: log_damaged, drops a remark beside a call
class SerializedAgent(Agent):
    def __init__(self, client, *, template=None, budget=4000, extra_instructions="", **settings):
        super().__init__(client, **settings)
        self.system_prompt = load_system_prompt(PROMPT_DIR, extra_instructions)
        self.template = template or load_template()
        self.budget = budget

    def _call_llm(self, context):
        text = fit_context(as_dialogue(context), self.budget, self.template)
        r = super()._call_llm([{"role": "user", "content": text}])
        return [i for i in r if "content" not in i] if any("name" in i for i in r) else r
