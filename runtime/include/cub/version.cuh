// The version of CUB whose interface these headers follow. They also keep what 3.0 dropped.
#pragma once

#define CUB_MAJOR_VERSION 3
#define CUB_MINOR_VERSION 0
#define CUB_SUBMINOR_VERSION 0
#define CUB_VERSION (CUB_MAJOR_VERSION * 100000 + CUB_MINOR_VERSION * 100 + CUB_SUBMINOR_VERSION)
