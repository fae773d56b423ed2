"""PostgreSQL, for several processes. All that differs from SQLite is here.

Only `url` and `dialect` can be imported without the extra `postgres`.
"""
