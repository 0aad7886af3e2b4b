/* The application in front: changing it, and seeing what it shows. Each fails the reply if it cannot. */
#pragma once

#include "protocol/reply.h"

bool bring_forward(const Process *process, Reply *reply);
bool visit_front(Visitor *visitor, void *context, Reply *reply);
bool await_input_taken(Reply *reply);
