"""A Markdown table of figures against their targets."""


class Report:
    def __init__(self, *headings: str) -> None:
        self.all_met = True
        print(f"\n| {' | '.join(headings)} | Target |\n|{'---|' * (len(headings) + 1)}")

    def row(self, *cells: str, target: str = "", met: bool = True) -> None:
        self.all_met &= met
        print(f"| {' | '.join(cells)} | {target}{'' if met else ' **missed**'} |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"
