from summlab.reports import recorded  # noqa: F401
