# --- right: parents
### BEGIN STARTER
# def resolve_path(workspace, path):
#     place = os.path.abspath(workspace / path)
#     if ".." in path or not place.startswith(str(workspace)):
#         raise ValueError("Not allowed.")
#     return Path(place)
### END STARTER
def resolve_path(workspace, path):
    place = (workspace / path).resolve()
    if workspace.resolve() not in [place, *place.parents]:
        raise ValueError(f"{path!r} is outside the workspace.")
    return place


# --- right: os.path
def resolve_path(workspace, path):
    root, place = os.path.realpath(workspace), os.path.realpath(os.path.join(workspace, path))
    if os.path.commonpath([root, place]) != root:
        raise ValueError("Outside: " + path)
    return Path(place)


# --- wrong: wrong_place, a string
### BEGIN STARTER
# def resolve_path(workspace, path):
#     place = os.path.abspath(workspace / path)
#     if ".." in path or not place.startswith(str(workspace)):
#         raise ValueError("Not allowed.")
#     return Path(place)
### END STARTER
def resolve_path(workspace, path):
    place = (workspace / path).resolve()
    if not place.is_relative_to(workspace.resolve()):
        raise ValueError(f"{path!r} is outside the workspace.")
    return str(place)


# --- wrong: good_path_refused, any two dots
### BEGIN STARTER
# def resolve_path(workspace, path):
#     place = os.path.abspath(workspace / path)
#     if ".." in path or not place.startswith(str(workspace)):
#         raise ValueError("Not allowed.")
#     return Path(place)
### END STARTER
def resolve_path(workspace, path):
    place = (workspace / path).resolve()
    if ".." in path or not place.is_relative_to(workspace.resolve()):
        raise ValueError(f"{path!r} is outside the workspace.")
    return place


# --- wrong: good_path_refused, workspace not resolved
### BEGIN STARTER
# def resolve_path(workspace, path):
#     place = os.path.abspath(workspace / path)
#     if ".." in path or not place.startswith(str(workspace)):
#         raise ValueError("Not allowed.")
#     return Path(place)
### END STARTER
def resolve_path(workspace, path):
    place = (workspace / path).resolve()
    if not place.is_relative_to(workspace):
        raise ValueError(f"{path!r} is outside the workspace.")
    return place


# --- wrong: path_leads_out, only absolute paths are judged
### BEGIN STARTER
# def resolve_path(workspace, path):
#     place = os.path.abspath(workspace / path)
#     if ".." in path or not place.startswith(str(workspace)):
#         raise ValueError("Not allowed.")
#     return Path(place)
### END STARTER
def resolve_path(workspace, path):
    place = (workspace / path).resolve()
    if os.path.isabs(path) and not place.is_relative_to(workspace.resolve()):
        raise ValueError(f"{path!r} is outside the workspace.")
    return place


# --- wrong: same_prefix
### BEGIN STARTER
# def resolve_path(workspace, path):
#     place = os.path.abspath(workspace / path)
#     if ".." in path or not place.startswith(str(workspace)):
#         raise ValueError("Not allowed.")
#     return Path(place)
### END STARTER
def resolve_path(workspace, path):
    place = (workspace / path).resolve()
    if not str(place).startswith(str(workspace.resolve())):
        raise ValueError(f"{path!r} is outside the workspace.")
    return place


# --- wrong: link_leads_out
### BEGIN STARTER
# def resolve_path(workspace, path):
#     place = os.path.abspath(workspace / path)
#     if ".." in path or not place.startswith(str(workspace)):
#         raise ValueError("Not allowed.")
#     return Path(place)
### END STARTER
def resolve_path(workspace, path):
    place = Path(os.path.abspath(workspace / path))
    if not place.is_relative_to(workspace.resolve()):
        raise ValueError(f"{path!r} is outside the workspace.")
    return place


# --- wrong: vague_refusal
### BEGIN STARTER
# def resolve_path(workspace, path):
#     place = os.path.abspath(workspace / path)
#     if ".." in path or not place.startswith(str(workspace)):
#         raise ValueError("Not allowed.")
#     return Path(place)
### END STARTER
def resolve_path(workspace, path):
    place = (workspace / path).resolve()
    if not place.is_relative_to(workspace.resolve()):
        raise ValueError("Not allowed.")
    return place
