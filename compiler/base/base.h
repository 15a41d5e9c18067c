// What every stage is built from: memory, tables, text, sources and diagnostics.
#pragma once

#include "base/diagnostic.h"
#include "base/graph.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/source.h"
#include "base/source_map.h"
#include "base/symbol.h"
#include "base/text.h"
