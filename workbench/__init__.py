"""Tune hand-written game AI by measuring it. docs/python.md describes the names, and __init__.pyi lists them.

Each is imported when it is first used, because every worker process of a Python game imports this package.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
