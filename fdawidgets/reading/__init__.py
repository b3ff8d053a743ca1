"""Data as people save it, read in three steps.

1. Bytes to cells: `sources`.
2. Cells to a typed table: `cells`, `blocks`, `headers` and `loading` make a `table`; `missing` finds gaps.
3. A table to `points` or `curves`. A DataFrame enters here, with its types as they are.
"""
