#include "commands/arguments.h"
#include "commands/commands.h"
#include "commands/gesture.h"

void do_click(const Request *request, Reply *reply) {
    Point point = point_argument(request, reply, "X", "Y");
    int16_t clicks = (int16_t)number_argument(request, reply, "CLICKS", 1, 3, 1);
    number_argument(request, reply, "BUTTON", 1, 1, 1);
    if (!reply->has_failed && gesture_click(point, clicks, reply)) reply_line(reply, "RESULT clicked");
}

void do_mouse_move(const Request *request, Reply *reply) {
    Point point = point_argument(request, reply, "X", "Y");
    if (reply->has_failed) return;
    mac_move_pointer(point);
    reply_line(reply, "RESULT moved");
}

void do_mouse_drag(const Request *request, Reply *reply) {
    Point from = point_argument(request, reply, "X1", "Y1");
    Point to = point_argument(request, reply, "X2", "Y2");
    if (!reply->has_failed && gesture_drag(from, to, reply)) reply_line(reply, "RESULT dragged");
}
