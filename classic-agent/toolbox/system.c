/* Time, memory and what kind of Mac this is. */
#include "toolbox/application.h"

int32_t gestalt_or_zero(Code selector) {
    int32_t response;
    return Gestalt(selector, &response) ? 0 : response;
}

uint32_t mac_ticks(void) { return TickCount(); }

void mac_clock(DateTimeRec *now) { SecondsToDate(Time, now); }

void mac_about(About *about) {
    about->system_version = (uint16_t)gestalt_or_zero(CODE('s', 'y', 's', 'v'));
    about->machine = gestalt_or_zero(CODE('m', 'a', 'c', 'h'));
    about->ram_kb = (int32_t)((uint32_t)gestalt_or_zero(CODE('r', 'a', 'm', ' ')) / 1024);
    about->free_kb = FreeMem() / 1024;
}

void *mac_allocate(int32_t size) { return NewPtrClear(size); }

void mac_free(void *block) { DisposePtr(block); }
