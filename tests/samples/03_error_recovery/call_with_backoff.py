# --- right: by exception class
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- right: waits drawn in advance
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    create = client.copy(max_retries=0).messages.create
    for wait in [min(2**n, 30) * rand() for n in range(max_attempts - 1)]:
        try:
            return create(**request)
        except anthropic.APIStatusError as error:
            if error.status_code < 500 and error.status_code != 429:
                raise
            sleep(wait + float(error.response.headers.get("retry-after", "0")))
    return create(**request)


# --- wrong: stacked_retries
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: wrong_reply
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request).content
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: not_retried
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.OverloadedError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: retried_bad_request
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except anthropic.APIStatusError as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: wrong_attempts
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts < 0:
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: error_lost
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                return None
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: wrong_waits, a wait after the last attempt
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                sleep(ceiling)
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: no_jitter
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: no_jitter, drawn once
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling, jitter = 1, rand()
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(jitter * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling * 2)


# --- wrong: wrong_backoff, never grows
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = min(30, ceiling)


# --- wrong: wrong_backoff, no top
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(rand() * ceiling + float(error.response.headers.get("retry-after") or 0))
            ceiling = ceiling * 2


# --- wrong: retry_after_ignored
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(rand() * ceiling)
            ceiling = min(30, ceiling * 2)


# --- wrong: retry_after_ignored, cut to thirty
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    ceiling = 1
    while True:
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError) as error:
            max_attempts -= 1
            if max_attempts == 0:
                raise
            sleep(min(30, rand() * ceiling + float(error.response.headers.get("retry-after") or 0)))
            ceiling = min(30, ceiling * 2)


# --- wrong: not_retried, retries a fixed list of codes that lacks 504
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    once = client.with_options(max_retries=0)
    ceiling, left = 1, max_attempts
    while True:
        try:
            return once.messages.create(**request)
        except anthropic.APIStatusError as e:
            left -= 1
            if not left or e.status_code not in (429, 500, 502, 503, 529):
                raise
            sleep(rand() * ceiling + float(e.response.headers.get("retry-after", 0)))
            ceiling = min(2 * ceiling, 30)


# --- wrong: input_changed
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    request.setdefault("stream", False)
    client = client.with_options(max_retries=0)
    for attempt in range(max_attempts):
        try:
            return client.messages.create(**request)
        except anthropic.APIConnectionError:
            if attempt == max_attempts - 1:
                raise
            asked = 0
        except anthropic.APIStatusError as error:
            may_pass = error.status_code in (408, 409, 429) or error.status_code >= 500
            if not may_pass or attempt == max_attempts - 1:
                raise
            asked = float(error.response.headers.get("retry-after", 0))
        sleep(asked + rand() * min(30, 2**attempt))


# --- wrong: no_jitter, a fixed wait after a dropped connection
def call_with_backoff(client, request, max_attempts=5, sleep=time.sleep, rand=random.random):
    client = client.with_options(max_retries=0)
    for attempt in range(max_attempts):
        try:
            return client.messages.create(**request)
        except anthropic.APIConnectionError:
            if attempt == max_attempts - 1:
                raise
            sleep(1)
            continue
        except anthropic.APIStatusError as error:
            may_pass = error.status_code in (408, 409, 429) or error.status_code >= 500
            if not may_pass or attempt == max_attempts - 1:
                raise
            asked = float(error.response.headers.get("retry-after", 0))
        sleep(asked + rand() * min(30, 2**attempt))
