#include "protocol/macbinary.h"

enum {
    NAME = 1,
    TYPE = 65,
    CREATOR = 69,
    HIGH_FLAGS = 73,
    DATA_SIZE = 83,
    RESOURCE_SIZE = 87,
    CREATED = 91,
    MODIFIED = 95,
    LOW_FLAGS = 101,
    SECOND_HEADER_SIZE = 120,
    WRITER_VERSION = 122,
    READER_VERSION = 123,
    CRC = 124,
};
enum { VERSION_II = 129 };
/* "On the desktop" and "the Finder has seen it" were true of another disk. */
enum { LOCAL_FLAGS = 0x0101 };

int32_t macbinary_padding(uint32_t fork_size) { return (int32_t)((0u - fork_size) % MACBINARY_BLOCK); }

/* By bytes, because the fields are at odd addresses, where a 68000 cannot read a word. */
static uint32_t get(const uint8_t *at, int size) {
    uint32_t value = 0;
    while (size-- > 0) value = value << 8 | *at++;
    return value;
}

static void put(uint8_t *at, int size, uint32_t value) {
    for (; size-- > 0; value >>= 8) at[size] = (uint8_t)value;
}

static uint32_t crc_of(const uint8_t *block) {
    uint32_t crc = 0;
    for (int at = 0; at < CRC; at++) {
        crc ^= (uint32_t)block[at] << 8;
        for (int bit = 0; bit < 8; bit++) crc = (crc << 1 ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xFFFF;
    }
    return crc;
}

void macbinary_write_header(uint8_t *block, Text name, const Entry *entry) {
    text_to_pascal(name, block + NAME);
    put(block + TYPE, 4, entry->type);
    put(block + CREATOR, 4, entry->creator);
    put(block + HIGH_FLAGS, 1, entry->finder_flags >> 8);
    put(block + LOW_FLAGS, 1, entry->finder_flags);
    put(block + DATA_SIZE, 4, entry->data_size);
    put(block + RESOURCE_SIZE, 4, entry->resource_size);
    put(block + CREATED, 4, entry->created);
    put(block + MODIFIED, 4, entry->modified);
    block[WRITER_VERSION] = block[READER_VERSION] = VERSION_II;
    put(block + CRC, 2, crc_of(block));
}

bool macbinary_read_header(const uint8_t *block, Text *name, Entry *entry) {
    *name = text_of_pascal(block + NAME);
    *entry = (Entry){
        .type = get(block + TYPE, 4),
        .creator = get(block + CREATOR, 4),
        .finder_flags = (uint16_t)((block[HIGH_FLAGS] << 8 | block[LOW_FLAGS]) & ~LOCAL_FLAGS),
        .data_size = get(block + DATA_SIZE, 4),
        .resource_size = get(block + RESOURCE_SIZE, 4),
        .created = get(block + CREATED, 4),
        .modified = get(block + MODIFIED, 4),
    };
    return block[0] == 0 && get(block + CRC, 2) == crc_of(block) && get(block + SECOND_HEADER_SIZE, 2) == 0 &&
           name->length > 0 && name->length <= MAX_NAME_LENGTH && !text_has(*name, ':');
}
