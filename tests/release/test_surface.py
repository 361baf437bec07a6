"""The last release's names, parameters, flags and routes are all still there."""

import functools
import inspect
import json
import re
from pathlib import Path

import pytest

from turncoat.cli import main

SURFACE = json.loads(Path(__file__).with_name("surface.json").read_text())


@pytest.mark.parametrize("module", sorted({path.split(":")[0] for path in SURFACE["names"]}))
def test_public_names_take_the_calls_that_they_took(module):
    for path, parameters in SURFACE["names"].items():
        if path.startswith(f"{module}:"):
            first, *rest = path.split(":")[1].split(".")
            exec(f"from {module} import {first}", scope := {})
            value = functools.reduce(getattr, rest, scope[first])
            if parameters is not None:
                assert_takes(value, parameters, path)


def assert_takes(function, parameters, path):
    now = inspect.signature(function)
    positional = [name.strip("=") for name in parameters if not name.startswith("*")]
    assert list(now.parameters)[: len(positional)] == positional, path
    now.bind(*positional, **{name.strip("*="): 0 for name in parameters if name.startswith("*")})
    now.bind(**{name.strip("*"): 0 for name in parameters if not name.endswith("=")})


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_a_command_keeps_its_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    listed = set(re.findall(r"--[a-z][a-z-]+", capsys.readouterr().out))
    assert set(SURFACE["flags"][command]) <= listed


def test_the_server_keeps_its_routes():
    from turncoat.play.web.app import create_app
    from turncoat.play.web.lobby import Lobby

    paths = create_app(Lobby([], [])).openapi()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert set(SURFACE["routes"]) <= routes
