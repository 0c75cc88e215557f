"""How a module declares its endpoints."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from interop.reddit_api.calls import Call

View = TypeVar("View", bound=Callable[..., Any])

IN_COMMUNITY = "r/<name:name>"


@dataclass(frozen=True)
class Endpoint:
    """Its view takes a `Call` and the path's values, and returns JSON or a whole response."""

    method: str
    route: str  # with no slash at either end
    scope: str | None  # None if the view decides, by its parameters
    view: Callable[..., Any]
    fixed: dict[str, Any]
    commits_itself: bool  # a write with slow work before its transaction, and no answer to draw after it

    def __call__(self, call: Call, **values: Any) -> Any:
        if self.scope:
            call.require(self.scope)
        return self.view(call, **values, **self.fixed)


@dataclass
class Routes:
    endpoints: list[Endpoint] = field(default_factory=list)

    def add(
        self, method: str, *routes: str, scope: str | None, commits_itself: bool = False, **fixed: Any
    ) -> Callable[[View], View]:
        def register(view: View) -> View:
            self.endpoints += [
                Endpoint(method, route, scope, view, fixed, commits_itself) for route in routes
            ]
            return view

        return register

    def get(self, *routes: str, scope: str | None, **fixed: Any) -> Callable[[View], View]:
        return self.add("GET", *routes, scope=scope, **fixed)

    def post(self, *routes: str, scope: str | None, **fixed: Any) -> Callable[[View], View]:
        return self.add("POST", *routes, scope=scope, **fixed)
