/* The life of a command file. A command runs at most once, because deleting it is what permits it to run. */
#pragma once

#include "protocol/reply.h"
#include "protocol/request.h"

typedef void Handler(const Request *request, Reply *reply);

bool mailbox_open(void);                  /* False for lack of memory. */
bool mailbox_drop_leftovers(void);        /* True once there are no more that could run. */
bool mailbox_serve_one(Handler *handler); /* False if there was none. */
