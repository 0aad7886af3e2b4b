/* Being an ordinary application: starting up, two menus, and the event loop. */
#include "toolbox/application.h"

#include "agent.h"

enum { APPLE_MENU = 128, FILE_MENU = 129, everyEvent = 0xFFFF, suspendResumeMessage = 1, resumeFlag = 1 };

Serial own_serial;
static MenuInfo **apple_menu;
static bool is_quitting, has_resumed;

void mac_quit(void) { is_quitting = true; }

bool mac_is_quitting(void) { return is_quitting; }

OSErr mac_bring_agent_forward(void) {
    has_resumed = false;
    return SetFrontProcess(&own_serial);
}

bool mac_has_agent_resumed(void) { return has_resumed; }

static void obey_menu(int32_t choice) {
    uint8_t name[256];
    if (choice >> 16 == FILE_MENU) mac_quit();
    if (choice >> 16 == APPLE_MENU) {
        GetMenuItemText(apple_menu, (int16_t)choice, name);
        OpenDeskAcc(name);
    }
    HiliteMenu(0);
}

void mac_yield(int32_t ticks) {
    EventRecord event;
    if (!WaitNextEvent(everyEvent, &event, ticks, NULL)) return;
    if (event.what == mouseDown && event.where.v < MBarHeight) obey_menu(MenuSelect(event.where));
    if (event.what == keyDown && event.modifiers & COMMAND_KEY) obey_menu(MenuKey(event.message & 0xFF));
    if (event.what == osEvt && event.message >> 24 == suspendResumeMessage)
        has_resumed = event.message & resumeFlag;
    if (event.what == kHighLevelEvent) AEProcessAppleEvent(&event);
}

static void make_menus(void) {
    apple_menu = NewMenu(APPLE_MENU, "\001\024");
    AppendResMenu(apple_menu, CODE('D', 'R', 'V', 'R'));
    InsertMenu(apple_menu, 0);
    MenuInfo **file_menu = NewMenu(FILE_MENU, "\004File");
    AppendMenu(file_menu, "\006Quit/Q");
    InsertMenu(file_menu, 0);
    DrawMenuBar();
}

void run_application(void) {
    MaxApplZone();
    InitGraf(&quickdraw()->thePort);
    InitFonts();
    InitWindows();
    InitMenus();
    TEInit();
    InitDialogs(NULL);
    InitCursor();
    if (gestalt_or_zero(CODE('s', 'y', 's', 'v')) < 0x0700) {
        SysBeep(30);
        return;
    }
    GetCurrentProcess(&own_serial);
    make_menus();
    AEInstallEventHandler(CODE('a', 'e', 'v', 't'), CODE('o', 'a', 'p', 'p'), apple_event_entry, NULL, false);
    AEInstallEventHandler(CODE('a', 'e', 'v', 't'), CODE('q', 'u', 'i', 't'), apple_event_entry, mac_quit,
                          false);
    agent_run();
}
