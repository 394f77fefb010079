"""The time by kernel, which the compiled modules always keep."""

from serrate import _extension, _usage


def table(total_seconds: float) -> str:
    """The kernels that have run, the slowest first, as shares of a whole run."""
    rows = []
    for backend, module in zip(("cpu", "cuda"), _extension.loaded(), strict=False):
        seconds, counts = _usage.seconds(module), _usage.calls(module)
        rows += [(seconds[name], calls, backend, name) for name, calls in counts.items() if calls]
    rows.sort(reverse=True)
    rows.append((sum(row[0] for row in rows), sum(row[1] for row in rows), "", "all of Serrate"))
    lines = [f"{'ms':>10} {'of run':>7} {'calls':>9}  backend  kernel"]
    for spent, calls, backend, name in rows:
        lines.append(
            f"{1e3 * spent:10.2f} {spent / total_seconds:7.1%} {calls:9}  {backend:7}  {name}"
        )
    return "\n".join(lines)
