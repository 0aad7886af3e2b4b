/* Pressing the mouse button and letting it go.
 * While the button is down, the front application tracks it and gives nobody else a turn. So a gesture is
 * played by a timer, at interrupt time, which exists only until the gesture is over. */
#pragma once

#include "protocol/reply.h"

/* Each fails the reply if it cannot. */
bool gesture_click(Point point, int16_t clicks, Reply *reply);
bool gesture_drag(Point from, Point to, Reply *reply);
bool gesture_choose(const Menu *menu, int16_t item, Reply *reply); /* Item 0 only opens and closes it. */
