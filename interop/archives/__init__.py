"""Reddit's archive formats, in and out.

An import has three stages. `reader`, `parsing` and `fields` turn files into `rows`, which go into `staging`.
`planning` decides in SQL what becomes of each. `loader` hands them in batches to `storing`, which a dry run
leaves out.
"""
