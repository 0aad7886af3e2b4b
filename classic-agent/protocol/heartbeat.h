/* The heartbeat, and waiting in a way that keeps it going. */
#pragma once

#include "mac.h"

void heartbeat_start(void);
void heartbeat_if_due(void);
void heartbeat_set_busy(int32_t sequence); /* So that a host waits out a long command. 0 for none. */
int32_t uptime_seconds(void);

/* For `while (!done) if (!wait_before(deadline)) give_up;`. Each round lets other applications run. */
typedef uint32_t Deadline;
Deadline deadline_in(int32_t ticks);
bool wait_before(Deadline deadline);

enum { PATIENCE_TICKS = 5 * TICKS_PER_SECOND };
