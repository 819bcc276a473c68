"""Help for a small model, which does far better when a request offers it no tools.

A shortcut is a call that the agent makes itself. It needs approval like any other call.
"""
