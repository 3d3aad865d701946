#!/usr/bin/env python3
"""Hold ipascan's flows against a matrix of sources, carriers and sinks. IPASCAN names the executable."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import builder
import plan
import summary
from score import BuiltApp, Result

CACHE = Path(__file__).resolve().parents[2] / ".build/flows"


def build_all(apps: list[plan.App], parent: Path) -> list[Path]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda app: builder.build(app, parent), apps))


def check(ipascan: str, folders: list[Path]) -> tuple[list[Result], list[str]]:
    """The results of all cases, and the stray flows."""
    results, strays = [], []
    for app in map(BuiltApp, folders):
        app_results, app_strays = app.judge(app.scan(ipascan))
        results += app_results
        strays += app_strays
    return results, strays


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="a small part of the matrix, chosen by this number")
    parser.add_argument("--folder", type=Path, default=CACHE, help="where the apps are kept (default: .build/flows)")
    parser.add_argument("--no-build", action="store_true", help="check the apps that the folder holds")
    parser.add_argument("--apps", default="*", metavar="GLOB", help="only these apps, such as 'swift-0[01]-O'")
    arguments = parser.parse_args()
    if arguments.no_build:
        folders = [path.parent for path in sorted(arguments.folder.glob(f"{arguments.apps}/cases.json"))]
    else:
        apps = plan.whole() if arguments.seed is None else plan.part(arguments.seed)
        folders = build_all([app for app in apps if Path(app.name).match(arguments.apps)], arguments.folder)
    results, strays = check(os.environ.get("IPASCAN", "ipascan"), folders)
    for line in summary.faults(results) + [f"stray {stray}" for stray in strays]:
        print(line)
    for axis in summary.AXES:
        print(f"\n{summary.table(axis, results)}")
    tally = summary.Tally.of(results)
    print(f"\n{tally}; {len(strays)} stray flows")
    return 0 if tally.passes else 1


if __name__ == "__main__":
    raise SystemExit(main())
