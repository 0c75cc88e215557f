"""The `upthread` command, which `./run` also ends in."""

import argparse
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ops.stack import checks, commands, site
from ops.stack.folder import DataFolder
from ops.stack.progress import CannotStart
from ops.stack.roles import Role

COMMANDS = """commands:
  (none)            set up what is missing and serve the site
  test [ARGS]       run the quick tests on throwaway servers; ARGS go to pytest
  test --all        run the slow ones too: whole sites, browsers, walks and simulations
  lint              run the static checks
  bench [ARGS]      measure a throwaway site; see bench --help
  bench screening   measure spam and toxicity screening on labelled samples
  bench brigades    put simulated traffic through the vote brigade detector
  drill [ARGS]      put a throwaway site through faults; see drill --help
  import_archive    load posts and comments from Reddit dump files
  export_archive    write a community out in the same format
  reindex           rebuild the search index
  render_articles   render every article again
  recount           check and repair every counter
  backup FILE       copy the database, media and secrets, while the site runs or not
  restore FILE      bring a backup back into an empty data folder
  changepassword U  set a user's password
  help              list every command, Django's own among them
"""


def port_number(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)


def role_names(text: str) -> list[Role]:
    try:
        return [Role(name) for name in text.lower().replace(",", " ").split() or [text]]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of {', '.join(Role)}") from None


def dispatch(argv: list[str]) -> int:
    common = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    common.add_argument(
        "--data-dir",
        type=Path,
        default=os.environ.get("UPTHREAD_DATA_DIR") or "var",
        help="where the site keeps its data (default: ./var)",
    )
    known, rest = common.parse_known_args(argv)
    folder = DataFolder(known.data_dir.expanduser().resolve())
    match rest:
        case ["test", *arguments]:
            return checks.test(arguments)
        case ["lint"]:
            return checks.lint()
        case ["lint", *_]:
            raise CannotStart("lint takes no arguments: it runs every static check.")
        case ["start" | "serve" | "stop" | "restart" as word, *_]:
            raise CannotStart(f"There is no command {word!r}. Give none to serve the site until Ctrl-C.")
        case ["bench", "screening" | "brigades" as subject, *arguments]:
            checks.bench(arguments, f"benchmarks.{subject}")
        case ["drill", *arguments]:
            checks.bench(arguments, "benchmarks.drill")
        case ["bench", *arguments]:
            checks.bench(arguments)
        case [command, *_] if not command.startswith("-"):
            return commands.manage(folder, rest)

    parser = argparse.ArgumentParser(
        prog="upthread",
        parents=[common],
        epilog=COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=port_number, default=8000, help="(default: %(default)s)")
    parser.add_argument("--demo", action="store_true", help="fill an empty site with sample discussions")
    parser.add_argument(
        "--live-processes",
        type=int,
        choices=range(1, 9),
        default=1,
        metavar="N",
        help="how many processes stream live threads (default: %(default)s)",
    )
    parser.add_argument(
        "--role",
        type=role_names,
        action="extend",
        metavar="ROLES",
        help=f"run only these of {', '.join(Role)}, separated by commas (default: all)",
    )
    options = parser.parse_args(rest)
    return site.serve(
        folder,
        host=options.host.strip("[]"),
        port=options.port,
        demo=options.demo,
        live_processes=options.live_processes,
        roles=options.role or list(Role),
    )


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    # Every request to stop unwinds the same way as Ctrl-C. Under nohup, a hang-up is not one.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        yield
    except CannotStart as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reddit.settings")
    with stopping_cleanly():
        sys.exit(dispatch(sys.argv[1:]))


if __name__ == "__main__":
    main()
