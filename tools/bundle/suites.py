"""Runs the tests, the most telling first, and names each one that fails."""
import fnmatch
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Optional

from machine import Machine, Result

# The schedules and launches come first: if they are wrong, so is everything else.
FIRST = ["gpu-test", "launch-test", "ops-test", "linalg-test", "interop-test", "ulp-test"]
OCTAVE = {
    "functions": "run_cases('fun_*')",
    "arrays": "run_cases('array_*')",
    "differential": "differential",
    "random": "random_functions(50)",
    **{name: f"run_tests {name}"
       for name in ("builtins", "linalg", "paths", "language", "values", "hazards")},
}
SCHEDULES = "Threads.*:Batches.*:Wide.*:Runs.*:Groups.*:Squares.*:Tiles.*"
# Starting CUDA takes about a second, so a process runs several tests.
TESTS_A_PROCESS = 8
FINISHED = re.compile(r"^\[ RUN      \] (\S+)\n(.*?)^\[ +(OK|FAILED|SKIPPED) +\] \1\b",
                      re.MULTILINE | re.DOTALL)


@dataclass
class Tally:
    passed: int = 0
    skipped: int = 0
    not_run: int = 0
    # Each failing test's name and message.
    failures: dict[str, str] = field(default_factory=dict)

    def add(self, other: "Tally") -> None:
        self.passed += other.passed
        self.skipped += other.skipped
        self.not_run += other.not_run
        self.failures.update(other.failures)


@dataclass
class Job:
    suite: str
    command: list[str]
    # GoogleTest's names, or None for a command that passes or fails as a whole.
    tests: Optional[list[str]] = None


def ending(result: Result) -> str:
    return "ran out of time" if result.status is None else f"ended with status {result.status}"


def run_whole(machine: Machine, job: Job) -> Tally:
    result = machine.run(job.suite, job.command)
    if result.status == 0:
        return Tally(passed=1)
    if result.status is None and not result.output:
        return Tally(not_run=1)
    return Tally(failures={job.suite: f"{ending(result)}\n" + "\n".join(result.output.splitlines()[-11:])})


def run_named(machine: Machine, job: Job, tests: list[str]) -> Tally:
    """A fault on the GPU spoils the process, so the tests after a failure start in a new one."""
    tally = Tally()
    while tests:
        options = ["--gtest_fail_fast", "--gtest_filter=" + ":".join(tests)]
        result = machine.run(job.suite, job.command + options)
        if result.status is None and not result.output:
            tally.not_run += len(tests)
            break
        failure = None
        for name, message, verdict in FINISHED.findall(result.output):
            tests.remove(name)
            if verdict == "FAILED":
                failure = name, message
                break
            tally.passed += verdict == "OK"
            tally.skipped += verdict == "SKIPPED"
        if failure is None and (tests or result.status != 0):
            name = tests.pop(0) if tests else "at exit"
            failure = name, ending(result) + result.output.rpartition("[ RUN      ]")[2]
        if failure:
            tally.failures[f"{job.suite}: {failure[0]}"] = failure[1]
    return tally


def list_tests(result: Result) -> list[str]:
    names = []
    group = ""
    for line in result.output.splitlines():
        if line.startswith("  "):
            names.append(group + line.split()[0])
        elif line:
            group = line.split()[0]
    return [name for name in names if "DISABLED_" not in name]


def plan(machine: Machine, patterns: list[str]) -> list[Job]:
    """A pattern matches a suite's name, or SUITE:TEST."""
    def is_wanted(*names: str) -> bool:
        return any(fnmatch.fnmatchcase(name, pattern) for name in names for pattern in patterns)

    def in_pieces(program: str) -> list[Job]:
        listing = [machine.program(program), "--gtest_list_tests"]
        result = machine.run("listing", listing)
        if result.status != 0:
            # It fails again as a job, and so is reported.
            return [Job(program, listing)]
        tests = [test for test in list_tests(result) if is_wanted(program, f"{program}:{test}")]
        return [Job(program, [machine.program(program)], tests[k:k + TESTS_A_PROCESS])
                for k in range(0, len(tests), TESTS_A_PROCESS)]

    others = sorted(path.name for path in (machine.weft / "bin").glob("*-test") if path.name not in FIRST)
    whole = [Job(f"octave-{name}", machine.octave(code)) for name, code in OCTAVE.items()]
    whole += [Job(path.name, [str(path)]) for path in (machine.weft / "bin").glob("weft-example-*")]
    if sanitizer := machine.toolkit_program("compute-sanitizer"):
        whole += [Job(f"sanitizer-{tool}", [sanitizer, "--tool", tool, "--error-exitcode", "1",
                                            machine.program("gpu-test"),
                                            f"--gtest_filter={SCHEDULES}"])
                  for tool in ("memcheck", "racecheck", "synccheck")]
    elif is_wanted("sanitizer-memcheck"):
        print("compute-sanitizer is not installed, so it is left out.")
    # What cannot be cut into pieces starts early, so that it ends with the rest.
    return [*in_pieces(FIRST[0]), *(job for job in whole if job.command and is_wanted(job.suite)),
            *(job for program in FIRST[1:] + others for job in in_pieces(program))]


def run_tests(machine: Machine, patterns: list[str], at_once: int) -> tuple[list[str], bool]:
    """The report's lines, and whether every test ran and passed."""
    def run(job: Job) -> Tally:
        return run_whole(machine, job) if job.tests is None else run_named(machine, job, job.tests)

    jobs = plan(machine, patterns)
    suites: dict[str, Tally] = {}
    with ThreadPoolExecutor(at_once) as pool:
        for job, tally in zip(jobs, pool.map(run, jobs)):
            suites.setdefault(job.suite, Tally()).add(tally)

    lines = []
    for tally in suites.values():
        for name, message in tally.failures.items():
            lines += [f"FAILED {name}", *(f"    {line[:160]}" for line in message.splitlines()[:12])]
    lines.append(f"{'':28}{'passed':>8}{'failed':>8}{'skipped':>8}{'not run':>8}")
    lines += [f"{suite:28}{t.passed:8}{len(t.failures):8}{t.skipped:8}{t.not_run:8}"
              for suite, t in suites.items()]
    return lines, bool(suites) and not any(tally.failures or tally.not_run for tally in suites.values())
