"""Which tables and columns a database has, and SQL that works whichever it lacks.

Two Macs on one system version can have different columns, so the file is asked, and not its version number.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, get_args, get_origin, get_type_hints


@dataclass(frozen=True)
class Column:
    """Annotates a row's field that is not simply the column of the same name."""

    name: str | None = None
    convert: Callable[[str], str] | None = None
    """Given the column's SQL, returns the SQL for the field's value."""


class Schema:
    """The columns of each table, read on first use. Letter case does not matter, as in SQLite."""

    def __init__(self, query: Callable[[str], Iterable[Any]]) -> None:
        self._query = query
        self._columns: dict[str, set[str]] = {}
        self._select_lists: dict[tuple[str, type], str] = {}

    def has(self, table: str, column: str = "ROWID") -> bool:
        if table not in self._columns:
            rows = self._query(f"PRAGMA main.table_info({table})")
            self._columns[table] = {row[1].lower() for row in rows}
        columns = self._columns[table]
        return bool(columns) and (column == "ROWID" or column.lower() in columns)

    def column(self, table: str, column: str) -> str:
        """SQL for a column, or NULL if it is absent."""
        return f"{table}.{column}" if self.has(table, column) else "NULL"

    def number(self, table: str, column: str) -> str:
        """SQL for a numeric column, with 0 where it is absent or NULL."""
        return f"ifnull({self.column(table, column)}, 0)"

    def select_list(self, table: str, row_type: type) -> str:
        """SQL for the fields of a named tuple, each cast to its type: SQLite lets a column hold anything.

        Where a column is absent or NULL, its field is None if its type allows that, and else zero or empty.
        """
        if (table, row_type) not in self._select_lists:
            fields = get_type_hints(row_type, include_extras=True)
            values = [self._field(table, name, hint) for name, hint in fields.items()]
            self._select_lists[table, row_type] = ", ".join(values)
        return self._select_lists[table, row_type]

    def _field(self, table: str, name: str, hint: Any) -> str:
        options = Column()
        if get_origin(hint) is Annotated:
            hint, options = get_args(hint)
        column = self.column(table, options.name or name)
        return options.convert(column) if options.convert else _cast(column, hint)


_SQL_TYPES = {int: ("INTEGER", "0"), float: ("REAL", "0"), str: ("TEXT", "''"), bytes: ("BLOB", "x''")}


def _cast(column: str, hint: Any) -> str:
    choices = set(get_args(hint) or [hint])
    (python_type,) = choices - {type(None)}
    sql_type, empty = _SQL_TYPES[python_type]
    value = column if type(None) in choices else f"ifnull({column}, {empty})"
    return f"CAST({value} AS {sql_type})"
