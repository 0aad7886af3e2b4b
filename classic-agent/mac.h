/* Everything that protocol/ and commands/ may ask of the machine. toolbox/ provides it on a Mac.
 * Nothing here waits, so that all waiting is in one place and keeps the heartbeat going. */
#pragma once

#include "protocol/text.h"

typedef int16_t OSErr;
enum {
    noErr = 0,
    dirFulErr = -33,
    dskFulErr = -34,
    nsvErr = -35,
    ioErr = -36,
    bdNamErr = -37,
    eofErr = -39,
    fnfErr = -43,
    wPrErr = -44,
    fLckdErr = -45,
    vLckdErr = -46,
    fBsyErr = -47,
    dupFNErr = -48,
    opWrErr = -49,
    paramErr = -50,
    permErr = -54,
    noTypeErr = -102,
    memFullErr = -108,
    dirNFErr = -120,
    procNotFound = -600,
    appMemFullErr = -605,
    afpAccessDenied = -5000,
};

typedef struct {
    int16_t v, h;
} Point;

typedef struct {
    int16_t top, left, bottom, right;
} Rect;

/* The system */

enum { TICKS_PER_SECOND = 60 };

typedef struct {
    int16_t year, month, day, hour, minute, second, dayOfWeek;
} DateTimeRec;

typedef struct {
    uint16_t system_version; /* 0x0761 is 7.6.1. */
    int32_t machine, ram_kb, free_kb;
} About;

uint32_t mac_ticks(void);
void mac_clock(DateTimeRec *now);
void mac_about(About *about);
void *mac_allocate(int32_t size); /* Zeroed, or NULL. */
void mac_free(void *block);
void mac_yield(int32_t ticks); /* Lets other applications run, and handles the agent's own events. */
void mac_quit(void);
bool mac_is_quitting(void);

/* Files */

enum { ABOVE_ROOT_ID = 1, ROOT_FOLDER_ID = 2, MAX_NAME_LENGTH = 31 };

typedef struct {
    int16_t volume;
    int32_t id;
} Folder;

/* Where a file or folder is, or would be. This is an FSSpec. */
typedef struct {
    Folder parent;
    uint8_t name[64];
} Place;

typedef struct {
    bool is_folder, is_locked_or_open;
    int32_t folder_id;
    Code type, creator;
    uint16_t finder_flags;
    uint32_t data_size, resource_size, created, modified;
} Entry;

typedef struct {
    int16_t number;
    uint8_t name[32];
    uint32_t free_kb, total_kb;
} Volume;

typedef enum { DATA_FORK, RESOURCE_FORK } Fork;
typedef enum { FOR_READING, FOR_WRITING } Access;
typedef int16_t OpenFork;

OSErr mac_own_folder(Folder *folder);
OSErr mac_volume(int16_t index, Volume *volume); /* From 1. nsvErr after the last. */
OSErr mac_look_up(const Place *place, Entry *entry);
OSErr mac_list(Folder folder, int16_t index, Place *place, Entry *entry); /* From 1. fnfErr after the last. */
OSErr mac_create(const Place *place);
OSErr mac_delete(const Place *place);
OSErr mac_rename(const Place *place, const Place *in_same_folder);
OSErr mac_set_finder_info(const Place *place, const Entry *entry);
OSErr mac_open(const Place *place, Fork fork, Access access, OpenFork *open);
OSErr mac_read(OpenFork open, void *buffer, int32_t *size); /* A short read is eofErr, and sets `size`. */
OSErr mac_write(OpenFork open, const void *bytes, int32_t size);
OSErr mac_close(OpenFork open);
OSErr mac_flush(int16_t volume);

/* Applications */

typedef struct {
    uint32_t high, low;
} Serial;

typedef struct {
    Serial serial;
    uint8_t name[32];
    Code creator;
    int32_t partition_kb;
    bool is_agent, is_faceless, takes_apple_events;
    Place application;
} Process;

/* Its direct parameter is `document` if that is set, else `text` if there is any. */
typedef struct {
    Code suite, id;
    const Place *document;
    Text text;
} Message;

OSErr mac_next_process(Process *process); /* Start from a zeroed one. procNotFound after the last. */
OSErr mac_front_process(Process *process);
OSErr mac_bring_forward(Serial serial); /* Takes effect later, if at all. */
OSErr mac_bring_agent_forward(void);
bool mac_has_agent_resumed(void); /* Since mac_bring_agent_forward, so that it has the clipboard. */
OSErr mac_find_application(Code creator, int16_t volume, Place *application);
OSErr mac_launch(const Place *application, const Message *first_message, Serial *launched);
OSErr mac_send(Serial target, const Message *message);

/* The clipboard, which works only for the application in front */

OSErr mac_get_clipboard(Text *text); /* noTypeErr if it has no text. */
void mac_release_clipboard(void);    /* The copy that was got. */
OSErr mac_set_clipboard(Text text);

/* Windows and menus. Each application has its own, so these are read during a visit to the one in front.
 * A visitor runs on that application's stack, and may neither allocate nor wait. */

typedef struct {
    Text title;
    Rect content;
    bool is_visible;
} Window;

typedef struct {
    Text title; /* Empty if it is an icon. */
    int16_t id, left;
} Menu;

typedef struct {
    Text name;
    char shortcut; /* Or 0. */
    bool is_enabled, has_submenu;
} MenuItem;

typedef void Visitor(void *context);

OSErr mac_begin_visit(Visitor *visitor, void *context, const uint8_t *alert_first);
bool mac_is_visit_over(void);
bool mac_end_visit(void);                       /* False if the visitor did not run. */
bool mac_window(int16_t index, Window *window); /* All three count from 1. */
bool mac_menu(int16_t index, Menu *menu);
bool mac_menu_item(int16_t menu_index, int16_t index, MenuItem *item);

/* The keyboard and the mouse */

enum { COMMAND_KEY = 0x0100, SHIFT_KEY = 0x0200, OPTION_KEY = 0x0800, CONTROL_KEY = 0x1000 };

typedef bool TimerStep(void); /* Runs at interrupt time, until it returns false. */

uint8_t mac_character_of(uint8_t key_code, uint16_t modifiers); /* In the current layout. 0 if none. */
OSErr mac_press_key(uint8_t key_code, uint8_t character, uint16_t modifiers);
void mac_start_timer(TimerStep *step, int32_t milliseconds);
void mac_stop_timer(void);
uint32_t mac_double_click_ticks(void);
int16_t mac_menu_bar_height(void);
/* The rest are safe at interrupt time. */
bool mac_is_input_waiting(void); /* A key or a click that no application has taken yet. */
void mac_move_pointer(Point point);
void mac_set_button(bool is_down, Point point);
uint32_t mac_hovered_menu_item(void); /* The menu's id, then the item's number. */
void mac_forget_hovered_menu_item(void);

/* The main screen */

void mac_screen(Rect *bounds, int16_t *depth);
void mac_screen_colour(int16_t index, uint8_t rgb[3]);
void mac_copy_screen(const Rect *area, void *pixels, int16_t row_bytes);
