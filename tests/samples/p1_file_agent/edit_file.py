# --- right: a lookahead
def edit_file(workspace, path, old, new):
    file = resolve_path(workspace, path)
    content, old, new = file.read_bytes(), old.encode(), new.encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if len(re.findall(b"(?=" + re.escape(old) + b")", content)) > 1:
        raise ValueError("That text is in several places. Quote more of it.")
    write_whole(file, content.replace(old, new))
    return f"Edited {path}."


# --- right: partition
def edit_file(workspace, path, old, new):
    file = resolve_path(workspace, path)
    content, old, new = file.read_bytes(), old.encode(), new.encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if content.find(old) != content.rfind(old):
        raise ValueError("That text is in several places. Quote more of it.")
    write_whole(file, new.join(content.partition(old)[::2]))
    return f"Edited {path}."


# --- wrong: left_the_workspace
def edit_file(workspace, path, old, new):
    file = workspace / path
    content, old, new = file.read_bytes(), old.encode(), new.encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if content.find(old) != content.rfind(old):
        raise ValueError("That text is in several places. Quote more of it.")
    write_whole(file, content.replace(old, new))
    return f"Edited {path}."


# --- wrong: blank_result
def edit_file(workspace, path, old, new):
    file = resolve_path(workspace, path)
    content, old, new = file.read_bytes(), old.encode(), new.encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if content.find(old) != content.rfind(old):
        raise ValueError("That text is in several places. Quote more of it.")
    write_whole(file, content.replace(old, new))
    return ""


# --- wrong: odd_bytes_crash
def edit_file(workspace, path, old, new):
    file = resolve_path(workspace, path)
    content, old, new = file.read_bytes().decode().encode(), old.encode(), new.encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if content.find(old) != content.rfind(old):
        raise ValueError("That text is in several places. Quote more of it.")
    write_whole(file, content.replace(old, new))
    return f"Edited {path}."


# --- wrong: wrong_edit, trimmed
def edit_file(workspace, path, old, new):
    file = resolve_path(workspace, path)
    content, old, new = file.read_bytes(), old.encode(), new.strip().encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if content.find(old) != content.rfind(old):
        raise ValueError("That text is in several places. Quote more of it.")
    write_whole(file, content.replace(old, new))
    return f"Edited {path}."


# --- wrong: place_guessed, overlaps
def edit_file(workspace, path, old, new):
    file = resolve_path(workspace, path)
    content, old, new = file.read_bytes(), old.encode(), new.encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if content.count(old) > 1:
        raise ValueError("That text is in several places. Quote more of it.")
    write_whole(file, content.replace(old, new))
    return f"Edited {path}."


# --- wrong: line_endings_changed
def edit_file(workspace, path, old, new):
    file = resolve_path(workspace, path)
    content, old, new = file.read_bytes().replace(b"\r\n", b"\n"), old.encode(), new.encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if content.find(old) != content.rfind(old):
        raise ValueError("That text is in several places. Quote more of it.")
    write_whole(file, content.replace(old, new))
    return f"Edited {path}."


# --- wrong: written_in_place
def edit_file(workspace, path, old, new):
    file = resolve_path(workspace, path)
    content, old, new = file.read_bytes(), old.encode(), new.encode()
    if b"\r\n" in content:
        old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
    if not old or old not in content:
        raise ValueError("That text is not in the file. Read it again, and quote it exactly.")
    if content.find(old) != content.rfind(old):
        raise ValueError("That text is in several places. Quote more of it.")
    file.write_bytes(content.replace(old, new))
    return f"Edited {path}."
