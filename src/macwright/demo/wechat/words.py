"""The fake WeChat's labels, in English and in Simplified and Traditional Chinese."""

from datetime import UTC, datetime

from macwright.demo.wechat.content import ME, Chat, Message

_DAYS_WITHOUT_YEAR = 180
_LANGUAGES = ("en", "zh-Hans", "zh-Hant")
_TABLE = """
app | WeChat | 微信 | 微信
chats | Chats | 会话 | 對話
messages | Messages | 消息 | 訊息
search | Search | 搜索 | 搜尋
send | Send | 发送 | 傳送
latest | Jump to latest | 跳转到最新消息 | 跳至最新訊息
log_in | Enter Weixin | 进入微信 | 進入微信
pinned | Stuck on Top | 已置顶 | 已置頂
muted | Mute Notifications | 消息免打扰 | 訊息免打擾
unread | [{}] | [{}条] | [{}則]
draft | [Draft] | [草稿] | [草稿]
yesterday | Yesterday | 昨天 | 昨天
weekdays | Monday Tuesday Wednesday Thursday Friday Saturday Sunday | {0} | {0}
image | Image | 图片 | 圖片
sticker | Animated Stickers | 动画表情 | 動態貼圖
voice | Audio{}"sec | 语音{}"秒 | 語音{}"秒
file | File\\n{}\\n | 文件\\n{}\\n | 檔案\\n{}\\n
search_id | Search Weixin ID: {} | 网络查找微信号：{} | 網絡查找微信號：{}
profile | Add Contacts | 添加朋友 | 新增朋友
nobody | No related account found | 无法找到该用户 | 無法找到該用戶
add | Add to Contacts | 添加到通讯录 | 新增到通訊錄
request | Send Friend Request | 申请添加朋友 | 申請新增朋友
remark | ModifyRemark | 修改备注 | 修改備註
all | Chats, Moments, WeRun, etc. | 聊天、朋友圈、微信运动等 | 聊天、朋友圈、微信運動等
chats_only | Chats Only | 仅聊天 | 僅聊天
hide_my_posts | Hide My Posts | 不让他（她）看 | 不讓他（她）看
hide_their_posts | Hide Their Posts | 不看他（她） | 不看他（她）
ok | OK | 确定 | 確定
cancel | Cancel | 取消 | 取消
moments | Moments | 朋友圈 | 朋友圈
discover | Discover | 发现 | 發現
window | Window | 窗口 | 視窗
post | Post | 发表 | 發佈
refresh | Refresh | 刷新 | 重新整理
""".replace("{0}", " ".join(f"星期{day}" for day in "一二三四五六日"))


class Words:
    """The fake's texts in one language: `words["send"]` is a label, and the methods build longer ones."""

    def __init__(self, language: str) -> None:
        column = 1 + _LANGUAGES.index(language)
        rows = (line.replace("\\n", "\n").split(" | ") for line in _TABLE.strip().splitlines())
        self._words = {row[0]: row[column] for row in rows}
        self._is_english = language == "en"

    def __getitem__(self, key: str) -> str:
        return self._words[key]

    def time(self, at: datetime, *, in_sidebar: bool = False) -> str:
        """The label for a time. The sidebar gives only the day for anything before yesterday."""
        at = at.astimezone()
        days_old = (datetime.now(UTC).astimezone().date() - at.date()).days
        clock = f"{at:%H:%M}"
        if days_old == 0:
            return clock
        if days_old < 2:
            return f"{self['yesterday']} {clock}"
        day = self._day(at, days_old, in_sidebar=in_sidebar)
        return day if in_sidebar else f"{day} {clock}"

    def _day(self, at: datetime, days_old: int, *, in_sidebar: bool) -> str:
        if days_old < 7:
            return self["weekdays"].split()[at.weekday()]
        has_year = days_old >= _DAYS_WITHOUT_YEAR
        if not (in_sidebar or self._is_english):
            year = f"{at.year}年" if has_year else ""
            return f"{year}{at.month}月{at.day}日"
        if not has_year:
            return f"{at.month}/{at.day}"
        if in_sidebar:
            return f"{at.year}/{at.month}/{at.day}"
        return f"{at.year}-{at.month}-{at.day}"

    def title(self, message: Message) -> str:
        """A message's text in the accessibility tree."""
        return self[message.media].format(message.text) if message.media else message.text

    def preview(self, chat: Chat, *, is_open: bool) -> str:
        if chat.draft and not is_open:
            return f"{self['draft']} {chat.draft}"
        if not chat.messages:
            return ""
        last = chat.messages[-1]
        text = last.text
        if last.media:
            kind = self[last.media].partition("{")[0].strip()
            text = f"[{kind}]"
        if chat.members and last.speaker not in (ME, None):
            return f"{last.speaker}: {text}"
        return text

    def sidebar_row(self, chat: Chat, *, is_open: bool) -> str:
        """A sidebar row's title in the accessibility tree."""
        lines = [chat.name]
        if chat.pinned:
            lines.append(self["pinned"])
        preview = self.preview(chat, is_open=is_open)
        if chat.unread > 1:
            separator = " \n" if chat.pinned else " "
            preview = self["unread"].format(chat.unread) + separator + preview
        lines.append(preview)
        if chat.messages:
            lines.append(self.time(chat.messages[-1].at, in_sidebar=True))
        if chat.muted:
            lines.append(self["muted"])
        return "\n".join(lines) + "\n"
