"""The list of named schemes."""

from termweight.output.table import Table
from termweight.weighting.presets import PRESETS
from termweight.weighting.scheme import Scheme

_SMART_EXAMPLES = {
    "ltc": "A SMART code, as in Manning, Raghavan and Schütze; any other works too",
    "lnc.ltc": "SMART, with lnc for documents and ltc for queries",
}


def scheme_table() -> Table:
    """Each scheme's name, its formula and who uses it."""
    users = {name: preset.used_by for name, preset in PRESETS.items()} | _SMART_EXAMPLES
    formulas = [Scheme.of(name).formula for name in users]
    return Table({"name": list(users), "formula": formulas, "used_by": list(users.values())})
