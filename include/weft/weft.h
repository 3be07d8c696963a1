// All of Weft's C++ interface.
#pragma once
#include "weft/array.h"
#include "weft/arrayfun.h"
#include "weft/control.h"
#include "weft/counters.h"
#include "weft/create.h"
#include "weft/device.h"
#include "weft/dtype.h"
#include "weft/elementwise.h"
#include "weft/error.h"
#include "weft/reduce.h"
#include "weft/shape.h"
#include "weft/timer.h"
