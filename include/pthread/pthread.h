// Apple's other name for it.
#pragma once

#include <pthread.h>
