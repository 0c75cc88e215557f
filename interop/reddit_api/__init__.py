"""Reddit's API, as PRAW needs it. It translates names and shapes; every rule is a service's or a selector's.

`middleware` takes a request to an endpoint in `urls`. Each subject has a module of endpoints, and `objects`
draws what they answer with.
"""
