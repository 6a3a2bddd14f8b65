"""Say why each label was given, why some words did not get a role, or why a fact holds."""

import argparse

from rolelogic.commands import networks, options, selection
from rolelogic.errors import RolelogicError
from rolelogic.formats.atomic import output_file


def configure(parser: argparse.ArgumentParser) -> None:
    selection.configure(parser)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--why-not",
        nargs=2,
        metavar=("ROLE", "TEXT"),
        help="why these words lack this role or type",
    )
    instead.add_argument("--fact", help="prove a fact of the rules, such as 'headword(3, w)'")
    parser.add_argument("--all", action="store_true", help="every formula, not just the weightiest")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    networks.configure_inspection(parser, solves=True)


def run(args: argparse.Namespace) -> int:
    from rolelogic.inspection.cases import groups, page
    from rolelogic.inspection.explanations import explain
    from rolelogic.inspection.fact_explanations import fact_lines
    from rolelogic.inspection.facts import read_fact
    from rolelogic.inspection.rules import added_files
    from rolelogic.inspection.tasks import open_task
    from rolelogic.inspection.why_not import WhyNot, concerns, occurrences

    if networks.given(args):
        return networks.explain(args)
    networks.refuse_options(args, "query", "open", "closed", "time_limit")
    options.refuse_overwriting(args.output, [*args.inputs, *args.rules])
    task = open_task(args.model, args.rules, args.encoding)
    subjects = selection.subjects(args, task)
    added = added_files(task.loaded, args.rules) if args.why_not else ()
    if args.why_not:
        role, text = args.why_not
        subjects = (subject for subject in subjects if occurrences(subject.sentence, text))
    if args.fact is not None:
        fact = read_fact(task.loaded.sources, task.EVIDENCE, args.fact)
    seen = shown = conflicts = 0
    with output_file(args.output) as stream:
        for group in groups(subjects):
            cases = (task.explained if args.fact is None else task.cases)(group, args.trigger)
            if args.why_not:
                chosen = [case for case in cases if concerns(case, role)]
            else:
                chosen = [case for case in cases if case.shown]
            seen, shown = seen + len(group), shown + len(chosen)
            conflicts += sum(bool(case.conflict()) for case in chosen)
            if args.why_not:
                for case in chosen:
                    stream.write(page(WhyNot(case, role, added, args.all).lines(text)))
            elif args.fact is not None:
                stream.write(page(fact_lines(chosen, fact, args.all)))
            else:
                stream.write(page(explain(chosen, args.all)))
        if args.why_not and not seen:
            advice = "give whole words of one sentence, as `ground --show tree` divides them"
            raise RolelogicError(f"error: no sentence has the words {text!r}; {advice}")
        if seen and not shown:
            raise selection.no_trigger(args)
    if conflicts:
        raise selection.conflicts(conflicts)
    return 0
