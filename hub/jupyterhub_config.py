"""A JupyterHub for one class, on system accounts. docs/hub.md says how to set it up."""

import os

c = get_config()  # noqa: F821

# A Node.js that is not Debian's own needs this to run Debian's package of the hub's proxy.
os.environ.setdefault("NODE_PATH", "/usr/share/nodejs")

# Members of this system group may sign in with their passwords.
c.PAMAuthenticator.allowed_groups = {"workbook"}

# Put your own HTTPS server in front of this address.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

c.Spawner.default_url = "/lab"
c.Spawner.cmd = ["workbook", "hub-server"]
