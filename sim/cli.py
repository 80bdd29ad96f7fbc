"""The command line. Each command imports what it needs, so that the quick ones stay quick."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from sim.errors import UserError
from sim.plugins import load_plugin
from sim.prepare import SEARCH
from sim.study import CHECKPOINT_EVERY
from sim.version import __version__
lazy from sim.report.figures.plotting import write_plots
lazy from sim.report.pages.report import write_report
lazy from sim.report.power import write_power
lazy from sim.report.results import open_study, reopen, write_unfinished
lazy from sim.report.text.summary import summary_text
lazy from sim.results.about import model_notes
lazy from sim.scenario.bundled import bundled
lazy from sim.scenario.cost import in_words, seconds
lazy from sim.scenario.expansion import Study
lazy from sim.scenario.loading import load
lazy from sim.settings.faces import TRACK_RATE
lazy from sim.settings.layout import OF_PHOTOS, LayoutWith
lazy from sim.study import reference, runner
lazy from sim.study.inputs import Inputs
lazy from sim.study.preview import write_preview


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def layout(text: str) -> str:
    try:
        return LayoutWith(OF_PHOTOS)(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def parsers() -> dict[str, argparse.ArgumentParser]:
    """One for each command. Running a scenario, the usual one, has no name."""
    program = Path(sys.argv[0]).name
    scenario = argparse.ArgumentParser(add_help=False)
    scenario.add_argument("scenario", metavar="SCENARIO", help="a YAML file or a bundled name")
    scenario.add_argument("--seed", metavar="N")
    scenario.add_argument("--repeats", metavar="N", help="lives for each arm")
    scenario.add_argument(
        "--precision", metavar="P", help="float32, or bfloat16 where there is any"
    )
    scenario.add_argument(
        "--set",
        action="extend",
        nargs="+",
        default=[],
        metavar="KEY=VALUE",
        help="override settings, as in --set brain.replay.noise=0.5",
    )
    scenario.add_argument(
        "--plugin",
        action="append",
        type=Path,
        default=[],
        metavar="FILE",
        help="a Python file of your own, with probes, losses, brains or other parts",
    )
    found = {}
    for name, action in COMMANDS.items():
        found[name] = argparse.ArgumentParser(
            f"{program} {name}".strip(),
            description=action.__doc__,
            parents=[scenario] if name in ("", "check", "preview") else [],
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    run = found[""]
    run.epilog = "other commands:\n" + "\n".join(
        f"  {name:<9}{action.__doc__}" for name, action in COMMANDS.items() if name
    )
    run.add_argument("--out", type=Path, metavar="DIR", help="by default, a folder in results/")
    run.add_argument(
        "--jobs", type=positive, metavar="N", help="runs at once; all cores by default"
    )
    run.add_argument("--device", default="auto", metavar="D", help="auto, cpu, cuda, cuda:N or mps")
    run.add_argument("--slurm", action="store_true", help="submit to Slurm, or collect from it")
    run.add_argument("--checkpoint-every", type=float, default=CHECKPOINT_EVERY, metavar="SECONDS")
    run.add_argument("--version", action="version", version=f"First Faces {__version__}")
    found["preview"].add_argument("--arm", metavar="NAME", help="the first by default")
    found["preview"].add_argument("--out", type=Path, metavar="FILE", help="the page to write")
    plot = found["plot"]
    plot.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="several are overlaid")
    for option, which in (("probes", "each NAME or NAME/CONDITION"), ("arms", ""), ("people", "")):
        plot.add_argument(f"--{option}", nargs="+", default=[], metavar="NAME", help=which or None)
    plot.add_argument("--out", type=Path, metavar="DIR", help="for chosen figures; DIR/plots")
    found["power"].add_argument("folder", type=Path, metavar="DIR", help="a study's folder")
    found["power"].add_argument("--alpha", type=float, default=0.05, help="two-sided; 0.05")
    prepare = found["prepare"]
    prepare.add_argument("source", type=Path, metavar="SOURCE", help="photos and videos")
    prepare.add_argument("out", type=Path, metavar="OUT", help="a new or empty folder")
    prepare.add_argument("--detector", type=Path, metavar="FILE", help="YuNet's ONNX model")
    prepare.add_argument("--size", type=positive, default=128, help="the crops' side in pixels")
    kept = prepare.add_mutually_exclusive_group()
    kept.add_argument("--rate", type=positive, metavar="N", help="video frames a second; 3")
    kept.add_argument("--every", type=positive, metavar="N", help="or else 1 frame in N")
    prepare.add_argument(
        "--search", type=positive, default=SEARCH, metavar="PX", help="raise it for distant faces"
    )
    kind = prepare.add_mutually_exclusive_group()
    kind.add_argument("--layout", type=layout, metavar="PATTERN", help='as "{clip}/{person}_*.jpg"')
    kind.add_argument("--headcam", action="store_true", help="dated recordings of everybody")
    return found


def study_of(arguments: argparse.Namespace) -> Study:
    for file in arguments.plugin:
        load_plugin(file)
    given = {key: getattr(arguments, key) for key in ("seed", "repeats", "precision")}
    overrides = [f"{key}={value}" for key, value in given.items() if value is not None]
    return load(arguments.scenario, [*arguments.set, *overrides])


def run(arguments: argparse.Namespace) -> int:
    """Simulate how an infant learns faces. The same command carries on a stopped study."""
    study = study_of(arguments)
    how = {key: getattr(arguments, key) for key in ("jobs", "device", "slurm", "checkpoint_every")}
    try:
        results, failures = runner.run(study, arguments.out, **how), ""
    except runner.RunsFailed as error:
        results, failures = error.results, str(error)
    print(summary_text(results), flush=True)
    if failures:
        print(failures, file=sys.stderr)
        return 1
    if arguments.slurm and len(results.runs) < results.about["runs"]:
        print("The rest are with Slurm. Run the same command later to collect them.")
    return 0


def list_scenarios(arguments: argparse.Namespace) -> int:
    """Show the bundled scenarios, and roughly how long each takes."""
    print(f"{'':<18}{'on 2 cores':>10}")
    for name, path in bundled().items():
        study = load(path)
        print(f"{name:<18}{cost_of(study):>10}  {study.base.question}")
    return 0


def cost_of(study: Study) -> str:
    """It includes any references that are to be trained, and so checks them too."""
    named = {repr(own := reference.reference_of(v.scenario)): own for v in study.variants}.values()
    references = [reference.study_of(one) for one in named if one and not one.weights]
    return in_words(sum(map(seconds, [study, *references])))


def check(arguments: argparse.Namespace) -> int:
    """Look for mistakes in a scenario and in the files that it names, without running it."""
    study = study_of(arguments)
    cost = cost_of(study)
    for remark in Inputs().read_all(study):
        print(f"Note: {remark}")
    runs = study.runs(study.base.repeats)
    days = sum(study.variants_in(repeat)[number].scenario.days for repeat, number in runs)
    print(f"No mistakes found. Runs: {len(runs):,}. Simulated days in all: {days:,}.")
    print(f"That is roughly {cost} on two cores.")
    return 0


def preview(arguments: argparse.Namespace) -> int:
    """Show a scenario's people and days, without a brain."""
    study = study_of(arguments)
    file = arguments.out or Path("results") / f"{study.name}-preview.html"
    print(write_preview(study, arguments.arm, file))
    return 0


def plot(arguments: argparse.Namespace) -> int:
    """Redraw a study's report from its saved results, or draw chosen figures."""
    folders = list(dict.fromkeys(arguments.folders))
    choices = arguments.probes, arguments.arms, arguments.people
    if folders[1:] or any(choices) or arguments.out:
        studies, out = list(map(open_study, folders)), arguments.out or folders[0] / "plots"
        for results in studies:
            for note in model_notes(results.about):
                print(f"Note: {results.folder}: {note}", file=sys.stderr)
        print(*write_plots(studies, *choices, out), "Each is there as a PDF too.", sep="\n")
    else:
        results, notes = reopen(folders[0])
        for note in notes:
            print(f"Note: {note}", file=sys.stderr)
        write_report(results)
        print(summary_text(results), flush=True)
        for line in write_unfinished(results):
            print(line)
    return 0


def power(arguments: argparse.Namespace) -> int:
    """Say how many infants a study's looking-time experiments would need."""
    results = open_study(arguments.folder)
    for note in model_notes(results.about):
        print(f"Note: {note}", file=sys.stderr)
    print(write_power(results, arguments.alpha))
    return 0


def prepare(arguments: argparse.Namespace) -> int:
    """Turn raw photos and videos into aligned crops, or head-camera recordings into tracks."""
    try:
        from sim.prepare.folders import prepare_folders
        from sim.prepare.job import Job
        from sim.prepare.recordings import prepare_recordings
        from sim.prepare.video import Sampling
    except ModuleNotFoundError as error:
        raise UserError(f'prepare needs {error.name}, an extra: pip install ".[prepare]"') from None
    sampling = Sampling(arguments.rate or TRACK_RATE, arguments.every)
    how = arguments.detector, arguments.size, sampling, arguments.search
    job = Job(arguments.source, arguments.out, *how)
    print(prepare_recordings(job) if arguments.headcam else prepare_folders(job, arguments.layout))
    return 0


COMMANDS = {
    "": run,
    "list": list_scenarios,
    "check": check,
    "preview": preview,
    "plot": plot,
    "power": power,
    "prepare": prepare,
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in COMMANDS else ""
    arguments = parsers()[name].parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name must not crash an old console
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return COMMANDS[name](arguments)
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"{error}\nNothing finished is lost. Mend this, and run it again.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        carries_on = name in ("", "prepare")
        print("\nStopped." + " The same command carries on." * carries_on, file=sys.stderr)
        return 130
    finally:
        signal.signal(signal.SIGTERM, before)
