"""ergmx's spellings of arguments, as the commands' own."""

from __future__ import annotations

from typing import Any

from ._call import named_items
from .errors import InputError

# For each command, the extra keywords and their types, which the stubs list.
KEYWORDS = {
    "ergm": {"estimate": "str", "eval_loglik": "bool"},
    "tergm": {"estimate": "str", "eval_loglik": "bool"},
    "gof": {"stats": "Strings"},
    "predict": {"conditional": "bool"},
    "simulate": {"output": 'Literal["network", "stats"]'},
}

_CONDITIONAL = {"cmle": "mle", "cmple": "mple"}


def _rename(options: dict[str, Any], old: str, new: str, value: Any) -> None:
    if new in options:
        raise InputError(f"{old}= and {new}= mean the same; keep one.")
    del options[old]
    options[new] = value


def _in_order(coef: Any, names: list[str]) -> list[Any]:
    if set(coef) != set(names):
        raise InputError(f"coef= needs a value for each of {', '.join(names)}, and for nothing else.")
    return [coef[name] for name in names]


def order_coef(options: dict[str, Any], names: Any) -> None:
    """`names` gives the model's, and is called only if the coefficients come by name."""
    if (coef := named_items(options.get("coef"))) is not None:
        options["coef"] = _in_order(coef, names())


def translate(command: str, arguments: list[Any], options: dict[str, Any]) -> None:
    """Changes the arguments and options in place."""
    if "formula" in options:
        arguments.append(options.pop("formula"))
    if command in ("ergm", "tergm") and "estimate" in options:
        _rename(
            options, "estimate", "method", _CONDITIONAL.get(method := options["estimate"].lower(), method)
        )
    if command in ("ergm", "tergm") and "eval_loglik" in options:
        _rename(options, "eval_loglik", "no_loglik", not options["eval_loglik"])
    if command == "gof" and "stats" in options:
        _rename(options, "stats", "statistics", options["stats"])
    if command == "predict" and options.get("type") == "response":
        del options["type"]
    if command == "predict" and "conditional" in options:
        _rename(options, "conditional", "type", "conditional" if options["conditional"] else "unconditional")
    if command == "table" and "stars" in options and isinstance(options["stars"], list | tuple):
        options["stars"] = options["stars"] or "none"
    if command in ("simulate", "predict"):
        # What follows the formulas is the coefficients, and then the number of draws.
        count = 1 + next(
            (k for k, one in enumerate(arguments[1:]) if not isinstance(one, str)), len(arguments)
        )
        for name in ("coef", "nsim")[: len(arguments) - count] if 1 < count < len(arguments) else ():
            options[name] = arguments.pop(count)
