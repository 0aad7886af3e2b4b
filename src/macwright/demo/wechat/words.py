"""The stand-in's words in its three languages."""

from datetime import UTC, datetime

from macwright.demo.wechat.content import ME, Chat, Message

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
    def __init__(self, language: str) -> None:
        rows = (line.replace("\\n", "\n").split(" | ") for line in _TABLE.strip().splitlines())
        self._words = {row[0]: row[1 + _LANGUAGES.index(language)] for row in rows}
        self._is_english = language == "en"

    def __getitem__(self, key: str) -> str:
        return self._words[key]

    def time(self, at: datetime, *, in_sidebar: bool = False) -> str:
        at = at.astimezone()
        age, clock = (datetime.now(UTC).astimezone().date() - at.date()).days, f"{at:%H:%M}"
        if age < 2:
            return f"{self['yesterday']} {clock}" if age else clock
        if age < 7:
            day = self["weekdays"].split()[at.weekday()]
        elif in_sidebar or self._is_english:
            year = "" if age < 180 else f"{at.year}/" if in_sidebar else f"{at.year}-"
            day = f"{year}{at.month}{year[-1:] or '/'}{at.day}"
        else:
            day = f"{'' if age < 180 else f'{at.year}年'}{at.month}月{at.day}日"
        return day if in_sidebar else f"{day} {clock}"

    def title(self, message: Message) -> str:
        return self[message.media].format(message.text) if message.media else message.text

    def preview(self, chat: Chat, *, is_open: bool) -> str:
        if chat.draft and not is_open:
            return f"{self['draft']} {chat.draft}"
        if not chat.messages:
            return ""
        last = chat.messages[-1]
        said = f"[{self[last.media].split('{')[0].strip()}]" if last.media else last.text
        return f"{last.speaker}: {said}" if chat.members and last.speaker not in (ME, None) else said

    def sidebar_row(self, chat: Chat, *, is_open: bool) -> str:
        count = f"{self['unread'].format(chat.unread)} " if chat.unread > 1 else ""
        lines = [
            chat.name,
            *([self["pinned"]] if chat.pinned else []),
            count + "\n" * bool(count and chat.pinned) + self.preview(chat, is_open=is_open),
            *([self.time(chat.messages[-1].at, in_sidebar=True)] if chat.messages else []),
            *([self["muted"]] if chat.muted else []),
        ]
        return "\n".join(lines) + "\n"
