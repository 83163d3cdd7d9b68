#include "outline_compare.h"
