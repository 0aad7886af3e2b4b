/* Reads cases, each a command and an asset, and writes each one's reply, which is empty if there was none.
 * All three are a four-byte length in this computer's order, then the bytes. The commands count from 1. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "agent.h"
#include "stand_in.h"

enum { POLLS_BEFORE_GIVING_UP = 3, MOST_TURNS = 100000 };

bool is_running_case;
static bool is_out_of_cases;
static uint32_t ticks = UINT32_MAX - 1000;
static int sequence, polls, turns, blocks, blocks_at_rest;
static char command_name[32], reply_name[32];

OSErr random_fault(void) {
    static const OSErr faults[] = {ioErr, dskFulErr, memFullErr, afpAccessDenied};
    return is_running_case && rand() % 40 == 0 ? faults[rand() % 4] : noErr;
}

static bool load(int32_t folder, const char *name) {
    int32_t size;
    if (!fread(&size, sizeof size, 1, stdin)) return false;
    char *bytes = malloc((size_t)size + 1);
    disk_put(folder, name, (Text){bytes, (int32_t)fread(bytes, 1, (size_t)size, stdin)});
    free(bytes);
    return true;
}

static void next_case(void) {
    disk_reset();
    sequence = sequence % 99999 + 1;
    polls = turns = 0;
    snprintf(command_name, sizeof command_name, "C%05d.msg", sequence);
    snprintf(reply_name, sizeof reply_name, "R%05d.msg", sequence);
    is_running_case = load(INBOX, command_name) && load(ASSETS, "in");
    is_out_of_cases = !is_running_case;
}

void mac_yield(int32_t sleep) {
    ticks += sleep > 0 ? (uint32_t)sleep * 10 : 1;
    desk_take_turn();
    if (!is_running_case) {
        blocks_at_rest = blocks;
        next_case();
        return;
    }
    Text reply = disk_get(OUTBOX, reply_name);
    bool is_ignored = disk_get(INBOX, command_name).bytes && ++polls == POLLS_BEFORE_GIVING_UP;
    assert(++turns < MOST_TURNS);
    if (!reply.bytes && !is_ignored) return;
    assert(desk_is_tidy() && blocks == blocks_at_rest);
    fwrite(&reply.length, sizeof reply.length, 1, stdout);
    if (reply.bytes) fwrite(reply.bytes, 1, (size_t)reply.length, stdout);
    next_case();
}

uint32_t mac_ticks(void) { return ticks; }
void mac_clock(DateTimeRec *now) { *now = (DateTimeRec){2040, 2, 6, 6, 28, 15, 2}; }
void mac_about(About *about) { *about = (About){0x0922, INT32_MIN, INT32_MAX, INT32_MAX}; }
void mac_quit(void) {}
bool mac_is_quitting(void) { return is_out_of_cases; }

void *mac_allocate(int32_t size) {
    if (random_fault()) return NULL;
    blocks++;
    return calloc((size_t)size, 1);
}

void mac_free(void *block) {
    blocks--;
    free(block);
}

int main(void) {
    disk_reset();
    agent_run();
}
