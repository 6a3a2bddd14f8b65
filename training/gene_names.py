"""Rebuild rules/events/gene_names.mln from NCBI Gene.

Run `python -m training.gene_names org.Hs.eg.sqlite`. That file is in Bioconductor's package
org.Hs.eg.db (Debian: r-bioc-org.hs.eg.db). Retrain the events model afterwards.
"""

import argparse
import re
import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "rules" / "events" / "gene_names.mln"
_CODING = "JOIN genetype USING (_id) WHERE gene_type = 'protein-coding'"
_QUERIES = {
    "gene_symbols": f"SELECT symbol FROM gene_info {_CODING}",
    "gene_aliases": f"SELECT alias_symbol FROM alias {_CODING}",
}
_DATE = "SELECT value FROM metadata WHERE name = 'EGSOURCEDATE'"
_HEADER = """\
// The official symbols and the aliases of human protein-coding genes, from NCBI Gene ({date}) via
// Bioconductor's org.Hs.eg.db (Marc Carlson, Artistic-2.0). Written by training/gene_names.py.
// Each is in lower case, without hyphens, between spaces, and filed under its first two characters.

gene_symbols(text, text)
gene_aliases(text, text)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    address = f"{parser.parse_args().database.resolve().as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as database:
        (date,) = database.execute(_DATE).fetchone()
        lines, written = [_HEADER.format(date=date)], set[str]()
        for name, query in _QUERIES.items():
            keys = {re.sub("[- ]", "", symbol.lower()) for (symbol,) in database.execute(query)}
            new = sorted(key for key in keys - written if re.fullmatch("[a-z0-9]{2,12}", key))
            for start, group in groupby(new, lambda key: key[:2]):
                lines.append(f'{name}("{start}", " {" ".join(group)} ").')
            written |= keys
    TARGET.write_text("\n".join([*lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
