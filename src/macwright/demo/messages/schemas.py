"""The parts of chat.db that macwright reads, as they were in each of several years."""

YEARS = (2015, 2018, 2020, 2022, 2024, 2025)

# The tables below give what each year added.
_KEY = "ROWID INTEGER PRIMARY KEY AUTOINCREMENT"
_TABLES = {
    2015: {
        "message": f"{_KEY}, guid TEXT UNIQUE NOT NULL",
        "chat": f"{_KEY}, guid TEXT UNIQUE NOT NULL",
        "handle": f"{_KEY}, id TEXT NOT NULL, country TEXT, service TEXT NOT NULL, UNIQUE (id, service)",
        "attachment": f"{_KEY}, guid TEXT UNIQUE NOT NULL",
        "chat_message_join": "chat_id INTEGER, message_id INTEGER, PRIMARY KEY (chat_id, message_id)",
        "chat_handle_join": "chat_id INTEGER, handle_id INTEGER, UNIQUE (chat_id, handle_id)",
        "message_attachment_join": "message_id INT, attachment_id INT, UNIQUE (message_id, attachment_id)",
    },
    2022: {
        "chat_recoverable_message_join": "chat_id INTEGER, message_id INTEGER, delete_date INTEGER",
        "recoverable_message_part": "chat_id INTEGER, message_id INTEGER, part_index INTEGER, part_text BLOB",
    },
    2025: {"chat_lookup": "identifier TEXT, domain TEXT, chat INTEGER, priority INTEGER"},
}
# A column is an integer that defaults to 0 unless it is marked as text ($) or a blob (#).
_COLUMNS = {
    2015: {
        "message": """text$ handle_id subject$ attributedBody# service$ error date date_read date_delivered
            is_delivered is_from_me is_empty is_read is_sent cache_has_attachments is_audio_message item_type
            other_handle group_title$ group_action_type share_status share_direction""",
        "chat": """style chat_identifier$ service_name$ room_name$ display_name$ group_id$
            last_addressed_handle$ account_login$ is_filtered""",
        "attachment": "created_date filename$ mime_type$ user_info# transfer_name$ total_bytes",
    },
    2018: {
        "message": """associated_message_guid$ associated_message_type balloon_bundle_id$ payload_data#
            expressive_send_style_id$ message_summary_info#""",
        "chat_message_join": "message_date",
        "handle": "person_centric_id$",
        "attachment": "is_sticker hide_attachment",
    },
    2020: {
        "message": "reply_to_guid$ thread_originator_guid$ thread_originator_part$",
        "chat": "is_blackholed",
    },
    2022: {"message": "date_retracted date_edited part_count"},
    2024: {
        "message": "associated_message_emoji$ schedule_type schedule_state",
        "attachment": "emoji_image_short_description$",
    },
}
_TYPES = {"$": "TEXT", "#": "BLOB"}
_INDEXES = {
    2015: ("message (date)", "message (is_read, is_from_me, item_type)", "chat_message_join (message_id)"),
    2018: ("message (associated_message_guid)", "chat_message_join (chat_id, message_date, message_id)"),
    2020: ("message (thread_originator_guid)",),
    2022: ("chat_recoverable_message_join (message_id)",),
}


def schema_of(year: int = YEARS[-1]) -> str:
    """The SQL that creates an empty database of that year."""
    statements = []
    for added_in in YEARS:
        if added_in <= year:
            statements += _additions(added_in)
    return ";\n".join(statements)


def _additions(year: int) -> list[str]:
    statements = [f"CREATE TABLE {table} ({columns})" for table, columns in _TABLES.get(year, {}).items()]
    for table, columns in _COLUMNS.get(year, {}).items():
        for column in columns.split():
            column_type = _TYPES.get(column[-1], "INTEGER DEFAULT 0")
            statements.append(f"ALTER TABLE {table} ADD {column.rstrip('$#')} {column_type}")
    for number, indexed in enumerate(_INDEXES.get(year, ())):
        statements.append(f"CREATE INDEX index_{year}_{number} ON {indexed}")
    return statements
