"""PostgreSQL, for several processes. All that differs from SQLite is here.

Only `url`, `dialect` and `peers` can be imported without the extra `postgres`.
"""
