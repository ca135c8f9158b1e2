"""The page and the HTTP API of `pithwise serve`. Their interface is the routes in docs/serve.md."""

__all__: list[str] = []
