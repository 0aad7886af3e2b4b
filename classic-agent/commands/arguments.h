/* A command's parameters, checked. A bad one fails the reply, so read them all and then test `has_failed`. */
#pragma once

#include "protocol/reply.h"
#include "protocol/request.h"

enum { REQUIRED = -1 };

bool has_argument(const Request *request, const char *key);
int32_t number_argument(const Request *request, Reply *reply, const char *key, int32_t least, int32_t most,
                        int32_t otherwise);
Text name_argument(const Request *request, Reply *reply, const char *key); /* Of 1 to 255 characters. */
Code code_argument(const Request *request, Reply *reply, const char *key);
Point point_argument(const Request *request, Reply *reply, const char *x_key, const char *y_key);
Place asset_argument(const Request *request, Reply *reply); /* FILENAME, in assets. */

/* True if something is at that path. If only its last name is missing, that is no failure. */
bool place_argument(const Request *request, Reply *reply, const char *key, Place *place, Entry *entry);
bool existing_argument(const Request *request, Reply *reply, const char *key, Place *place, Entry *entry);
bool file_argument(const Request *request, Reply *reply, const char *key, Place *place, Entry *entry);

/* A running application, by name or else by creator. */
bool process_argument(const Request *request, Reply *reply, const char *key, Process *process);
