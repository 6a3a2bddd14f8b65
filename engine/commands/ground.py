"""Show what the rules make of the input: trees, facts, candidates and ground formulae."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rolelogic.commands import networks, options, selection
from rolelogic.errors import RolelogicError
from rolelogic.formats.atomic import output_file, output_folder

if TYPE_CHECKING:
    from rolelogic.inspection.cases import Case, Task
    from rolelogic.inspection.listing import Choice
    from rolelogic.inspection.summary import Summary

_SECTIONS = ("tree", "facts", "candidates", "formulae")
_Groups = Iterable[Sequence["Case"]]


def configure(parser: argparse.ArgumentParser) -> None:
    selection.configure(parser)
    parser.add_argument(
        "--show", choices=_SECTIONS, action="append", help="only this part; may be repeated"
    )
    parser.add_argument(
        "--rule",
        metavar="FILE[:LINE]",
        action="append",
        default=[],
        help="only what this rule proposed and grounded; may be repeated",
    )
    parser.add_argument(
        "--predicate",
        metavar="NAME",
        action="append",
        default=[],
        help="only its facts, and the formulae that use it; may be repeated",
    )
    parser.add_argument("--all", action="store_true", help="every ground formula")
    instead = parser.add_mutually_exclusive_group()
    meaning = "such as 'headword(i, w)'; of a Markov logic program, the predicates to decide"
    parser.add_argument("--query", metavar="CONDITIONS", help=meaning)
    instead.add_argument(
        "--summary",
        action="store_true",
        help="count and time by rule, and name those that never fire",
    )
    instead.add_argument(
        "--export", metavar="DIR", help="write tables, the Prolog program and the integer program"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    networks.configure_inspection(parser, solves=False)


def run(args: argparse.Namespace) -> int:
    from rolelogic.inspection.cases import groups, page
    from rolelogic.inspection.tasks import open_task

    if networks.given(args):
        return networks.ground(args)
    networks.refuse_options(args, "open", "closed")
    if args.query is not None and (args.summary or args.export):
        raise RolelogicError("error: --query goes with neither --summary nor --export")
    if args.export and args.output:
        raise RolelogicError("error: --export names the folder to write to; leave out -o")
    options.refuse_overwriting(args.output or args.export, [*args.inputs, *args.rules])
    task = open_task(args.model, args.rules, args.encoding)
    choice = _choice(args, task)
    conflicts = 0

    def chosen() -> Iterator[Sequence["Case"]]:
        nonlocal conflicts
        shown = 0
        for group in groups(selection.subjects(args, task)):
            found = task.cases(group, args.trigger)
            found = [case for case in found if case.shown]
            shown += len(found)
            conflicts += sum(bool(case.conflict()) for case in found)
            if found:
                yield found
        if args.trigger is not None and not shown:
            raise selection.no_trigger(args)

    if args.export:
        _export(args.export, task, chosen(), choice)
    else:
        with output_file(args.output) as stream:
            for lines in _parts(args, task, chosen(), choice):
                stream.write(page(lines))
    if conflicts:
        raise selection.conflicts(conflicts)
    return 0


def _choice(args: argparse.Namespace, task: "Task") -> "Choice":
    from rolelogic.inspection.facts import require_predicates
    from rolelogic.inspection.listing import Choice, names
    from rolelogic.inspection.rules import RuleBook, added_files
    from rolelogic.inspection.summary import rules

    program = task.loaded.program
    require_predicates(program, args.predicate)
    for rule in args.rule:
        if not any(names(rule, place) for place, _ in rules(RuleBook(program))):
            advice = "--summary lists them, and --rules adds a file"
            raise RolelogicError(f"error: no pattern or formula begins at {rule}; {advice}")
    filtered = ["facts"] * bool(args.predicate) + ["candidates"] * bool(args.rule)
    sections = args.show or ([*filtered, "formulae"] if filtered else _SECTIONS)
    added = added_files(task.loaded, args.rules)
    everything = args.all or bool(args.export)
    return Choice(set(sections), args.rule, args.predicate, added, everything)


def _parts(
    args: argparse.Namespace, task: "Task", groups: _Groups, choice: "Choice"
) -> Iterator[Iterable[str]]:
    from rolelogic.inspection import printing
    from rolelogic.inspection.facts import read_query
    from rolelogic.inspection.listing import listings
    from rolelogic.inspection.rules import RuleBook
    from rolelogic.inspection.summary import Summary

    if args.query is not None:
        query = read_query(task.loaded.sources, task.EVIDENCE, args.query)
        yield from (printing.answer_lines(group, query) for group in groups)
    elif args.summary:
        summary = Summary(RuleBook(task.loaded.program), task.UNSEEN)
        for group in groups:
            _count(summary, group)
        yield printing.summary_lines(list(summary.tallies(choice.has_rule)))
    else:
        for group in groups:
            yield from (printing.listing_lines(one, choice) for one in listings(group, choice))


def _count(summary: "Summary", group: Sequence["Case"]) -> None:
    atoms = [atom for case in group for atom in case.atoms]
    summary.add(group[0].inspection, [case.problem for case in group], atoms)


def _export(path: str, task: "Task", groups: _Groups, choice: "Choice") -> None:
    from rolelogic.formats.spreadsheets import append_tsv
    from rolelogic.inspection import exports
    from rolelogic.inspection.inspection import Inspection
    from rolelogic.inspection.listing import listings
    from rolelogic.inspection.rules import RuleBook
    from rolelogic.inspection.summary import Summary, Tally

    summary, problems, titles = Summary(RuleBook(task.loaded.program), task.UNSEEN), [], []
    with output_folder(path, stale=[f"{name}.tsv" for name in _SECTIONS]) as folder:
        for group in groups:
            exports.append_listings(folder, listings(group, choice), choice.sections)
            _count(summary, group)
            problems += [case.inspection.problems[case.problem] for case in group]
            titles += [case.heading for case in group]
        tallies = list(summary.tallies(choice.has_rule))
        append_tsv(folder / "rules.tsv", Tally._fields, tallies)
        whole = Inspection(task.reasoner, problems)
        (folder / "program.pl").write_text(exports.prolog_program(whole, titles), "utf-8")
        (folder / "program.lp").write_text(exports.integer_program(whole), "utf-8")
