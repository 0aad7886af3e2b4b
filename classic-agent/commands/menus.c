/* The front application's menus. */
#include "commands/arguments.h"
#include "commands/commands.h"
#include "commands/front.h"
#include "commands/gesture.h"

typedef struct {
    Reply *reply;
    Text menu_title, item_name;
    /* What was found. Their texts are not valid after the visit. */
    Menu menu;
    MenuItem item;
    int16_t item_number;
} Search;

/* A menu that shows an icon goes by its id, as in `#-16489`. */
static Text title_of(const Menu *menu, char buffer[8]) {
    Writer writer = {buffer, 8, 0, false};
    write_format(&writer, "#%d", menu->id);
    return menu->title.length > 0 ? menu->title : written(&writer);
}

static int16_t find_menu(Search *search) {
    char buffer[8];
    for (int16_t index = 1; mac_menu(index, &search->menu); index++)
        if (text_matches(title_of(&search->menu, buffer), search->menu_title)) return index;
    reply_fail(search->reply, CANNOT_CHOOSE, "The front application has no menu called %t",
               search->menu_title);
    return 0;
}

static void list_menus(void *reply) {
    char buffer[8];
    Menu menu;
    int16_t index = 1;
    for (; mac_menu(index, &menu); index++)
        reply_line(reply, "MENUBAR %d|%t", index, title_of(&menu, buffer));
    reply_line(reply, "COUNT %d", index - 1);
}

static void list_items(void *context) {
    Search *search = context;
    MenuItem item;
    int16_t menu = find_menu(search), index = 1;
    for (; menu && mac_menu_item(menu, index, &item); index++)
        reply_line(search->reply, item.shortcut ? "MENUITEM %d|%t|%s|Cmd-%c" : "MENUITEM %d|%t|%s|", index,
                   item.name, item.is_enabled ? "enabled" : "disabled", item.shortcut);
    reply_line(search->reply, "COUNT %d", index - 1);
}

static void find_item(void *context) {
    Search *search = context;
    if (mac_menu_bar_height() == 0) reply_fail(search->reply, CANNOT_CHOOSE, "The menu bar is hidden");
    int16_t menu = find_menu(search);
    for (search->item_number = 1; menu && mac_menu_item(menu, search->item_number, &search->item);
         search->item_number++)
        if (text_matches(search->item.name, search->item_name)) return;
    search->item_number = 0;
}

void do_list_menus(const Request *, Reply *reply) { visit_front(list_menus, reply, reply); }

void do_get_menu_items(const Request *request, Reply *reply) {
    Search search = {.reply = reply, .menu_title = name_argument(request, reply, "MENU")};
    if (!reply->has_failed) visit_front(list_items, &search, reply);
}

static bool look_for(Search *search) {
    return !search->reply->has_failed && visit_front(find_item, search, search->reply) &&
           !search->reply->has_failed;
}

/* Always with the mouse: a menu's record does not say whether a shortcut also needs Shift or Option. */
void do_menu_select(const Request *request, Reply *reply) {
    Search search = {.reply = reply, .menu_title = name_argument(request, reply, "MENU")};
    search.item_name = name_argument(request, reply, "ITEM");
    /* Many applications bring their menus up to date only when one is pulled down. Until then, the item's
     * number may be that of another. */
    if (!look_for(&search) || !gesture_choose(&search.menu, 0, reply) || !look_for(&search)) return;

    if (!search.item_number)
        reply_fail(reply, CANNOT_CHOOSE, "That menu has no item called %t", search.item_name);
    else if (!search.item.is_enabled)
        reply_fail(reply, CANNOT_CHOOSE, "%t is disabled", search.item_name);
    else if (search.item.has_submenu)
        reply_fail(reply, CANNOT_CHOOSE, "%t opens a submenu, which the agent cannot follow",
                   search.item_name);
    else if (gesture_choose(&search.menu, search.item_number, reply))
        reply_line(reply, "RESULT menu_activated");
}
