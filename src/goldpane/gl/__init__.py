"""The renderer: a worker process that owns the GL context, and the client that drives it."""
