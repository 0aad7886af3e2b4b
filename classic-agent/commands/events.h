/* Apple Events. */
#pragma once

#include "protocol/reply.h"

#define CORE_SUITE CODE('a', 'e', 'v', 't')
#define OPEN_EVENT CODE('o', 'd', 'o', 'c')
#define PRINT_EVENT CODE('p', 'd', 'o', 'c')
#define QUIT_EVENT CODE('q', 'u', 'i', 't')

bool send_message(const Process *target, const Message *message, Reply *reply);
