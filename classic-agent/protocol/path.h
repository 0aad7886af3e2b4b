/* Paths such as `Macintosh HD:Documents:Read Me`. */
#pragma once

#include "mac.h"

Place place_in(Folder folder, Text name);
bool path_is_full(Text path);
/* With fnfErr, only the last name is missing, and `place` is where it would be. */
OSErr path_follow(Text full_path, Place *place, Entry *entry);
