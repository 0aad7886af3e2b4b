/* Reading another application's windows and menus, with nothing patched.
 * The Notification Manager calls a response procedure during some application's turn, with that application's
 * low memory in place. A notification with no sound, mark or alert is therefore a silent visit. */
#include "toolbox/application.h"

enum { nmType = 8, hMenuCmd = 0x1B, MAX_WINDOWS = 1000, MAX_ITEMS = 4000, MENU_ENTRY_SIZE = 6 };
enum { ITEM_KEY = 2, ITEM_FIELDS = 5 }; /* Beside its name: a length, an icon, a key, a mark and a style. */

static NMRec notification;
static Visitor *pending_visitor;
static void *pending_context;
static volatile bool is_over, has_visited;

void on_notification(void) {
    Serial current, front;
    has_visited = !GetCurrentProcess(&current) && !GetFrontProcess(&front) && is_same_serial(current, front);
    if (has_visited && pending_visitor) pending_visitor(pending_context);
    NMRemove(&notification);
    is_over = true;
}

OSErr mac_begin_visit(Visitor *visitor, void *context, const uint8_t *alert_first) {
    pending_visitor = visitor;
    pending_context = context;
    is_over = has_visited = false;
    notification = (NMRec){.qType = nmType, .nmStr = alert_first, .nmResp = notification_entry};
    return NMInstall(&notification);
}

bool mac_is_visit_over(void) { return is_over; }

bool mac_end_visit(void) {
    if (!is_over) NMRemove(&notification);
    return has_visited;
}

bool mac_window(int16_t index, Window *window) {
    const WindowRecord *record = index <= MAX_WINDOWS ? WindowList : NULL;
    while (record && --index > 0) record = record->nextWindow;
    if (!record) return false;
    window->title =
        record->titleHandle && *record->titleHandle ? text_of_pascal(*record->titleHandle) : text_of("");
    window->content = (*record->contRgn)->rgnBBox;
    window->is_visible = record->visible;
    return true;
}

static const MenuInfo *menu_at(int16_t index) {
    if (!MenuList || index * MENU_ENTRY_SIZE > (*MenuList)->lastMenu) return NULL;
    return *(*MenuList)->menu[index - 1].menuOH;
}

bool mac_menu(int16_t index, Menu *menu) {
    const MenuInfo *info = menu_at(index);
    if (!info) return false;
    *menu = (Menu){text_of_pascal(info->menuData), info->menuID, (*MenuList)->menu[index - 1].menuLeft};
    /* An icon's title is a small number and then a handle. */
    if (menu->title.length == 5 && info->menuData[1] < '\t') menu->title.length = 0;
    return true;
}

bool mac_menu_item(int16_t menu_index, int16_t index, MenuItem *item) {
    const MenuInfo *info = menu_at(menu_index);
    if (!info || index > MAX_ITEMS) return false;
    const uint8_t *name = info->menuData;
    name += 1 + name[0];
    for (int16_t number = 1; number < index && name[0]; number++) name += name[0] + ITEM_FIELDS;
    if (!name[0]) return false;

    uint8_t key = name[name[0] + ITEM_KEY];
    uint32_t needed_flags = index < 32 ? 1u << index | 1 : 1; /* Bit 0 is for the whole menu. */
    item->name = text_of_pascal(name);
    item->shortcut = key > ' ' ? (char)key : 0; /* Lower values mean submenus, scripts and icons. */
    item->is_enabled = (info->enableFlags & needed_flags) == needed_flags && name[1] != '-';
    item->has_submenu = key == hMenuCmd;
    return true;
}
