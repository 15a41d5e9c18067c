// What the checker's files share.
#pragma once

#include "check/bodies.h"
#include "check/evaluate.h"
#include "check/host.h"
#include "check/items.h"
