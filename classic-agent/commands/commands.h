/* The commands. To add one, name it here and write a Handler called do_NAME. */
#pragma once

#include "protocol/mailbox.h"

/* clang-format off */
#define COMMANDS(X)                                                                                  \
    /* about.c */     X(ping) X(get_about) X(shutdown)                                               \
    /* apps.c */      X(list_processes) X(activate_app) X(quit_app) X(send_appleevent)               \
    /* clipboard.c */ X(get_clipboard) X(set_clipboard)                                              \
    /* files.c */     X(get_volumes) X(list_folder) X(delete_file)                                   \
    /* keyboard.c */  X(type_text) X(key_press)                                                      \
    /* launching.c */ X(launch_app) X(open_document)                                                 \
    /* menus.c */     X(list_menus) X(get_menu_items) X(menu_select)                                 \
    /* mouse.c */     X(click) X(mouse_move) X(mouse_drag)                                           \
    /* screen.c */    X(screenshot_region)                                                           \
    /* transfer.c */  X(stage_file) X(retrieve_file)                                                 \
    /* windows.c */   X(list_windows) X(get_front_window) X(wait_for_window) X(wait_for_idle)
/* clang-format on */

#define DECLARE(name) Handler do_##name;
COMMANDS(DECLARE)
#undef DECLARE

Handler run_command;
