"""Propose rules from a corpus with roles, as the model's `mine` statements ask."""

import argparse
import logging

from rolelogic.commands import options
from rolelogic.errors import RolelogicError

_HEADER = """\
// Proposed by `rolelogic mine`. Keep the rules that you want, and add the file with --rules.
// A formula (=>) acts once it is trained, or once you put a weight of your own in front of it.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = "CoNLL columns, PropBank pointers or brat; a file, a folder or -"
    parser.add_argument("corpora", metavar="CORPUS", nargs="+", help=kinds)
    options.add_model(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="for the rules (default: standard output)"
    )
    options.add_reading(parser)
    options.add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    from rolelogic.formats.atomic import output_file
    from rolelogic.models.folder import ModelFolder
    from rolelogic.models.training import mine
    from rolelogic.models.workers import Workers
    from rolelogic.tasks.roles.corpus import corpus, read_sentences

    sources = ModelFolder.open(args.model).sources(args.rules)
    options.refuse_overwriting(args.output, [*args.corpora, *(str(f.path) for f in sources.files)])
    sentences = read_sentences(args.corpora, args.input_format, args.encoding)
    with output_file(args.output) as stream, Workers(args.jobs) as workers:
        mined = mine(sources, corpus(sentences), workers)
        if not mined:
            example = "mine [support = 15] sibling(p, i) ^ firstword(i, +w) => role(p, i, +r)"
            raise RolelogicError(
                f"error: the rules ask for no mining; add a line like\n  {example}"
            )
        # Each text opens with a paragraph that is true only of a file that training keeps.
        bodies = {address.name: text.partition("\n\n")[2] for address, text in mined.items()}
        stream.write(_HEADER)
        stream.writelines(f"\n// ---- For {name}\n\n{body}" for name, body in bodies.items())
    count = sum(body.count("  // support ") for body in bodies.values())
    logging.getLogger("rolelogic").info("%s", f"Found {count:,} rules.")
    return 0
