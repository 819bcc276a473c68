# --- shared
import functools
import os

MARK = "{extra_instructions}"


def read(folder):
    return (folder / "base_system.md").read_text(encoding="utf-8")


# --- right: open and split
def load_system_prompt(folder, extra_instructions=""):
    with open(os.path.join(folder, "base_system.md"), encoding="utf8") as file:
        return extra_instructions.join(file.read().split(MARK))


# --- right: bytes, stripped
def load_system_prompt(folder, extra_instructions=""):
    with Path(folder, "base_system.md").open("rb") as file:
        return file.read().decode().replace(MARK, extra_instructions).strip()


# --- wrong: not_text
def load_system_prompt(folder, extra_instructions=""):
    read(folder).replace(MARK, extra_instructions)


# --- wrong: folder_ignored, depends on working folder
def load_system_prompt(folder, extra_instructions=""):
    return read(Path("prompts")).replace(MARK, extra_instructions)


# --- wrong: folder_ignored, bare name
def load_system_prompt(folder, extra_instructions=""):
    return read(Path()).replace(MARK, extra_instructions)


# --- wrong: wrong_encoding, read_text
def load_system_prompt(folder, extra_instructions=""):
    return (folder / "base_system.md").read_text().replace(MARK, extra_instructions)


# --- wrong: wrong_encoding, open
def load_system_prompt(folder, extra_instructions=""):
    with open(f"{folder}/base_system.md") as file:
        return file.read().replace(MARK, extra_instructions)


# --- wrong: wrong_encoding, Path.open
def load_system_prompt(folder, extra_instructions=""):
    with (folder / "base_system.md").open() as file:
        return file.read().replace(MARK, extra_instructions)


# --- wrong: extra_instructions_misplaced, appended
def load_system_prompt(folder, extra_instructions=""):
    return read(folder).replace(MARK, "") + extra_instructions


# --- wrong: extra_instructions_misplaced, placeholder left
def load_system_prompt(folder, extra_instructions=""):
    return read(folder).replace(MARK, extra_instructions or MARK)


# --- wrong: other_braces, braces misread
def load_system_prompt(folder, extra_instructions=""):
    return read(folder).format(extra_instructions=extra_instructions)


# --- wrong: stale_file, stale prompt
@functools.cache
def load_system_prompt(folder, extra_instructions=""):
    return read(folder).replace(MARK, extra_instructions)


# --- wrong: folder_ignored, PROMPT_DIR
def load_system_prompt(folder, extra_instructions=""):
    return read(PROMPT_DIR).replace(MARK, extra_instructions)


# --- wrong: extra_instructions_misplaced, dedents the instructions
from textwrap import dedent


def load_system_prompt(folder, extra_instructions=""):
    text = Path(folder, "base_system.md").read_text(encoding="utf-8-sig")
    return text.replace("{extra_instructions}", dedent(extra_instructions))


# --- wrong: other_braces, fills every {word} with a default of ''
def load_system_prompt(folder, extra_instructions=""):
    text = Path(folder, "base_system.md").read_text(encoding="utf-8-sig")
    values = {"extra_instructions": extra_instructions}
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], ""), text)


# --- wrong: extra_instructions_misplaced, re.sub reads the backslashes
def load_system_prompt(folder, extra_instructions=""):
    text = (folder / "base_system.md").read_text(encoding="utf-8-sig")
    return re.sub(r"\{extra_instructions\}", extra_instructions, text)


# --- wrong: stale_file, remembers the last instructions
_l = {}


def load_system_prompt(folder, extra_instructions=""):
    prompt = (folder / "base_system.md").read_text(encoding="utf-8-sig")
    extra_instructions = _l[folder] = extra_instructions or _l.get(folder, "")
    return prompt.replace("{extra_instructions}", extra_instructions)
