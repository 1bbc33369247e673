#pragma once

#include "opt/optimizer.h"

// The value of an IR_IS_CONSTANT or IR_OBJECT_SIZE, if it is sure to be the final one; else NO_VALUE.
Value answer_question_early(IrBuilder *builder, Value question);
