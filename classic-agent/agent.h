#pragma once

#define AGENT_VERSION "0.1.0"

void agent_run(void); /* Returns when it is time to quit. */
