# --- right: a list of costs
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        costs = []

        async def ask(messages, offered):
            if sum(costs) >= self.token_budget:
                raise BudgetSpent
            reply = await self.ask(messages, offered)
            costs.append(tokens_of(reply))
            return reply

        async def answer(call):
            if call["name"] in self.trusted or self.approve(call):
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this.", True)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {"delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            status, text = "budget_spent", None
        return status, text, sum(costs)


# --- right: a set of trusted names
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        spent = 0

        async def ask(messages, offered):
            nonlocal spent
            if spent >= self.token_budget:
                raise BudgetSpent
            reply = await self.ask(messages, offered)
            spent += tokens_of(reply)
            return reply

        async def answer(call):
            if call["name"] in set(self.trusted) or self.approve(call):
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this.", True)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {"delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            status, text = "budget_spent", None
        return status, text, spent


# --- wrong: state_on_self
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        spent = 0

        async def ask(messages, offered):
            nonlocal spent
            if spent >= self.token_budget:
                raise BudgetSpent
            reply = await self.ask(messages, offered)
            spent += tokens_of(reply)
            return reply

        async def answer(call):
            if call["name"] in self.trusted or self.approve(call):
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this.", True)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {"delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            status, text = "budget_spent", None
        self.spent = spent
        return status, text, spent


# --- wrong: wrong_team
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        spent = 0

        async def ask(messages, offered):
            nonlocal spent
            if spent >= self.token_budget:
                raise BudgetSpent
            reply = await self.ask(messages, offered)
            spent += tokens_of(reply)
            return reply

        async def answer(call):
            if call["name"] in self.trusted or self.approve(call):
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this.", True)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {**tools, "delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            status, text = "budget_spent", None
        return status, text, spent


# --- wrong: wrong_ending, a count that is stale after the wait
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        spent = 0

        async def ask(messages, offered):
            nonlocal spent
            if spent >= self.token_budget:
                raise BudgetSpent
            spent += tokens_of(reply := await self.ask(messages, offered))
            return reply

        async def answer(call):
            if call["name"] in self.trusted or self.approve(call):
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this.", True)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {"delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            status, text = "budget_spent", None
        return status, text, spent


# --- wrong: approval_lost
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        spent = 0

        async def ask(messages, offered):
            nonlocal spent
            if spent >= self.token_budget:
                raise BudgetSpent
            reply = await self.ask(messages, offered)
            spent += tokens_of(reply)
            return reply

        async def answer(call):
            if call["name"] in self.trusted or self.approve(call) is not False:
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this.", True)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {"delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            status, text = "budget_spent", None
        return status, text, spent


# --- wrong: budget_not_shared, only the lead is stopped
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        spent = 0

        async def ask(messages, offered):
            nonlocal spent
            if spent >= self.token_budget and messages[0]["content"] == job:
                raise BudgetSpent
            reply = await self.ask(messages, offered)
            spent += tokens_of(reply)
            return reply

        async def answer(call):
            if call["name"] in self.trusted or self.approve(call):
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this.", True)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {"delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            status, text = "budget_spent", None
        return status, text, spent


# --- wrong: wrong_ending, blames the budget for a refusal
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        bill = []

        async def metered(messages, offered):
            if sum(bill) >= self.token_budget:
                raise BudgetSpent("The run has used all its tokens.")
            reply = await self.ask(messages, offered)
            bill.append(tokens_of(reply))
            return reply

        async def guarded(call):
            if call["name"] in self.trusted or self.approve(call):
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this, so it was not done.", True)

        tools = {each["name"]: Tool(each, guarded) for each in definitions}
        try:
            ending = await work(job, metered, {"delegate": delegate_tool(metered, tools, 2)})
        except BudgetSpent:
            ending = ("budget_spent", None)
        if ending[0] != "complete" and sum(bill) >= self.token_budget:
            ending = ("budget_spent", None)
        return (*ending, sum(bill))


# --- wrong: wrong_ending, one request too many
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        spent = 0

        async def ask(messages, offered):
            nonlocal spent
            if spent > self.token_budget or not self.token_budget:
                raise BudgetSpent
            reply = await self.ask(messages, offered)
            spent += tokens_of(reply)
            return reply

        async def answer(call):
            if call["name"] in self.trusted or self.approve(call):
                return await call_mcp(call, routes)
            return result_for(call, "The user did not approve this.", True)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {"delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            status, text = "budget_spent", None
        return status, text, spent


# --- wrong: budget_not_shared, looks at the budget before it queues
class Orchestrator:
    def __init__(self, ask, servers, approve, trusted=(), token_budget=100_000):
        self.ask = ask
        self.servers = servers
        self.approve = approve
        self.trusted = trusted
        self.token_budget = token_budget

    async def run(self, job):
        definitions, routes = await from_mcp(self.servers)
        spent = 0
        slots = asyncio.Semaphore(8)

        async def ask(messages, offered):
            nonlocal spent
            if spent >= self.token_budget:
                raise BudgetSpent("The run has used all its tokens.")
            async with slots:
                reply = await self.ask(messages, offered)
            spent += tokens_of(reply)
            return reply

        async def answer(call):
            if call["name"] not in self.trusted and not self.approve(call):
                return result_for(call, "The person refused this call.", True)
            return await call_mcp(call, routes)

        tools = {each["name"]: Tool(each, answer) for each in definitions}
        try:
            status, text = await work(job, ask, {"delegate": delegate_tool(ask, tools, 2)})
        except BudgetSpent:
            return "budget_spent", None, spent
        return status, text, spent
