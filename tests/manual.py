"""Run the examples on a page of the manual, as a reader at a terminal would.

| Block | What is checked |
|---|---|
| `sh`, `python` | It runs. |
| `console`, `pycon` | It runs, and prints what is shown. A line `...` stands for any lines. |

A command must succeed, unless it ends in the comment `# fails`. A block inside an HTML comment
runs too, and stands in for what the reader does by hand.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path

import requests

from ontorank.cli.main import main
from tests.needs import need

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_TRANSCRIPT = {
    "console": re.compile(r"^(\$ (?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE),
    "pycon": re.compile(r"^(>>> .*\n(?:\.\.\. .*\n)*)((?:(?!>>> ).*\n)*)", re.MULTILINE),
}
_NUMBER = re.compile(r"([-+]?\d+\.\d+(?![\d.])|[-+]\d+%)")
_HASH = re.compile(r"\b(?=\d*[a-f])[0-9a-f]{8,}\b")
# .ci/run installs and builds, and the tests have a cluster and an environment of their own.
_SET_UP = "make", "pip", "dask", "export"
_SERVERS = "serve", "review"


class _Terminal(io.TextIOWrapper):
    def __init__(self):
        super().__init__(io.BytesIO(), "utf-8", write_through=True)

    def isatty(self):
        return True


class Reader(ExitStack):
    """One reader's shell and Python session. `localize` fits an example to this machine."""

    def __init__(self, localize):
        super().__init__()
        self._localize, self._names, self._served = localize, {}, None
        self.differences = []

    def follow(self, page):
        """Run the page's examples in order, and return it with the output that they gave."""
        return BLOCK.sub(lambda block: f"```{block[1]}\n{self._block(*block.groups())}```", page)

    def _block(self, language, code):
        if language == "python":
            self._python(code, "exec")
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                self._shell(line)
        elif language in _TRANSCRIPT:
            code, steps = _TRANSCRIPT[language].subn(self._step, code)
            assert steps, code
        return code

    def _step(self, step):
        typed, shown = step.groups()
        if typed.startswith("$"):
            printed = self._shell(typed[2:].replace("\\\n", " "))
        else:
            printed = self._python(re.sub(r"(?m)^(>>>|\.\.\.) ", "", typed), "single")
        printed = abridged([line.rstrip(" ") for line in printed.splitlines()], shown.splitlines())
        if not agree(shown, printed):
            self.differences.append(f"{typed}is shown with\n{shown}but prints\n{printed}")
        return typed + printed

    def _python(self, code, mode):
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(self._here(code), "example", mode), self._names)
        return printed.getvalue()

    def _shell(self, line):
        words = shlex.split(line, comments=True)
        if not words or words[0] in _SET_UP:
            return ""
        line = self._here(line)
        words = shlex.split(line, comments=True)
        if words[0] == "ontorank" and words[1] in _SERVERS:
            return self._serve(words[1:])
        if words[0] == "ontorank" and not {"|", ">"} & set(words):
            terminal = _Terminal()
            with redirect_stdout(terminal), redirect_stderr(terminal):
                status = main(words[1:])
            printed = terminal.buffer.getvalue().decode()
        else:
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            need(shutil.which(words[0], path=path), f"the program {words[0]}")
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", line],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | {"PATH": path},
                encoding="utf-8",
            )
            status, printed = done.returncode, done.stdout
        assert bool(status) == line.rstrip().endswith("# fails"), (line, printed)
        return printed

    def _serve(self, words):
        """Start a server on a free port, see that its page opens, and leave it running."""
        command = [Path(sys.executable).with_name("ontorank"), *words, "--port", "0"]
        command += ["--no-browser"] * (words[0] == "review")
        server = self.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        self.callback(server.terminate)
        said = ""
        for line in server.stderr:
            said += line
            if page := re.search(r" at (http://([^/]+)/\S*)", line):
                assert requests.get(page[1], timeout=60).ok
                self._served = page[2]
                return ""
        raise AssertionError(said)

    def _here(self, code):
        if "127.0.0.1:8080" in code:
            assert self._served, code
            code = code.replace("127.0.0.1:8080", self._served)
        return self._localize(code)


def abridged(lines, shown):
    """The lines as text, with as many kept before and after `...` as the page shows."""
    if "..." in shown:
        before = shown.index("...")
        after = len(shown) - before - 1
        if len(lines) > before + after:
            lines = [*lines[:before], "...", *lines[len(lines) - after :]]
    return "".join(f"{line}\n" for line in lines)


def agree(shown, printed):
    """Whether two outputs are equal but for spacing, checksums and the rounding of scores."""
    first, second = (_NUMBER.split(_HASH.sub("#", text)) for text in (shown, printed))
    words = [[part.split() for part in parts[::2]] for parts in (first, second)]
    return words[0] == words[1] and all(map(_is_close, first[1::2], second[1::2]))


def _is_close(first, second):
    decimals = max(len(number.partition(".")[2]) for number in (first, second))
    gap = abs(float(first.rstrip("%")) - float(second.rstrip("%")))
    return gap < 1.5 * 10 ** -min(decimals, 3)
