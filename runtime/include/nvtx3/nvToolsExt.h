// NVTX's annotations for a profiler. They go on the timeline of CU2CPP_TRACE, if there is one.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED,
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;

typedef struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  union {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
  } message;
} nvtxEventAttributes_t;

struct CUstream_st;
struct CUevent_st;

typedef enum cu2cppAnnotation {
  cu2cppAnnotationMark,
  cu2cppAnnotationPush,
  cu2cppAnnotationPop,
  cu2cppAnnotationStart,
  cu2cppAnnotationEnd,
  cu2cppAnnotationRegister,
  cu2cppAnnotationNameThread,
  cu2cppAnnotationNameStream,
} cu2cppAnnotation;

#ifdef __cplusplus
extern "C"
#endif
    /// `subject` is the domain, range, thread or stream. Weak, since NVTX needs no library.
    __attribute__((weak, visibility("default"))) int64_t
    cu2cppAnnotate(cu2cppAnnotation what, uint64_t subject,
                   const nvtxEventAttributes_t *attributes);

/// What a call returns when no profiler listens.
static inline int64_t cu2cppUntraced(cu2cppAnnotation what) {
  return what == cu2cppAnnotationPush || what == cu2cppAnnotationPop ? NVTX_NO_PUSH_POP_TRACKING
                                                                     : 0;
}

static inline int64_t cu2cppAnnotateEx(cu2cppAnnotation what, uint64_t subject,
                                       const nvtxEventAttributes_t *attributes) {
  return cu2cppAnnotate ? cu2cppAnnotate(what, subject, attributes) : cu2cppUntraced(what);
}

static inline int64_t cu2cppAnnotateA(cu2cppAnnotation what, uint64_t subject,
                                      const char *message) {
  nvtxEventAttributes_t attributes;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = message;
  return cu2cppAnnotateEx(what, subject, &attributes);
}

static inline int64_t cu2cppAnnotateW(cu2cppAnnotation what, const wchar_t *message) {
  nvtxEventAttributes_t attributes;
  attributes.messageType = NVTX_MESSAGE_TYPE_UNICODE;
  attributes.message.unicode = message;
  return cu2cppAnnotateEx(what, 0, &attributes);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static inline void nvtxInitialize(const void *reserved) {}

static inline nvtxDomainHandle_t nvtxDomainCreateA(const char *name) {
  return (nvtxDomainHandle_t)(intptr_t)cu2cppAnnotateA(cu2cppAnnotationRegister, 0, name);
}
static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
static inline nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain,
                                                           const char *text) {
  return (nvtxStringHandle_t)(intptr_t)cu2cppAnnotateA(cu2cppAnnotationRegister, 0, text);
}
static inline nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain,
                                                           const wchar_t *text) {
  return (nvtxStringHandle_t)(intptr_t)cu2cppAnnotateW(cu2cppAnnotationRegister, text);
}
static inline void nvtxDomainMarkEx(nvtxDomainHandle_t domain,
                                    const nvtxEventAttributes_t *attributes) {
  cu2cppAnnotateEx(cu2cppAnnotationMark, 0, attributes);
}
static inline int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                        const nvtxEventAttributes_t *attributes) {
  return (int)cu2cppAnnotateEx(cu2cppAnnotationPush, (uintptr_t)domain, attributes);
}
static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
  return (int)cu2cppAnnotateEx(cu2cppAnnotationPop, (uintptr_t)domain, NULL);
}
static inline nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                   const nvtxEventAttributes_t *attributes) {
  return (nvtxRangeId_t)cu2cppAnnotateEx(cu2cppAnnotationStart, 0, attributes);
}
static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {
  cu2cppAnnotateEx(cu2cppAnnotationEnd, range, NULL);
}

static inline void nvtxMarkA(const char *message) {
  cu2cppAnnotateA(cu2cppAnnotationMark, 0, message);
}
static inline void nvtxMarkW(const wchar_t *message) {
  cu2cppAnnotateW(cu2cppAnnotationMark, message);
}
static inline void nvtxMarkEx(const nvtxEventAttributes_t *attributes) {
  nvtxDomainMarkEx(NULL, attributes);
}

static inline int nvtxRangePushA(const char *message) {
  return (int)cu2cppAnnotateA(cu2cppAnnotationPush, 0, message);
}
static inline int nvtxRangePushW(const wchar_t *message) {
  return (int)cu2cppAnnotateW(cu2cppAnnotationPush, message);
}
static inline int nvtxRangePushEx(const nvtxEventAttributes_t *attributes) {
  return nvtxDomainRangePushEx(NULL, attributes);
}
static inline int nvtxRangePop(void) { return nvtxDomainRangePop(NULL); }

static inline nvtxRangeId_t nvtxRangeStartA(const char *message) {
  return (nvtxRangeId_t)cu2cppAnnotateA(cu2cppAnnotationStart, 0, message);
}
static inline nvtxRangeId_t nvtxRangeStartW(const wchar_t *message) {
  return (nvtxRangeId_t)cu2cppAnnotateW(cu2cppAnnotationStart, message);
}
static inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *attributes) {
  return nvtxDomainRangeStartEx(NULL, attributes);
}
static inline void nvtxRangeEnd(nvtxRangeId_t range) { nvtxDomainRangeEnd(NULL, range); }

static inline void nvtxNameOsThreadA(uint32_t thread, const char *name) {
  cu2cppAnnotateA(cu2cppAnnotationNameThread, thread, name);
}
static inline void nvtxNameCudaStreamA(struct CUstream_st *stream, const char *name) {
  cu2cppAnnotateA(cu2cppAnnotationNameStream, (uintptr_t)stream, name);
}
static inline void nvtxNameCuStreamA(struct CUstream_st *stream, const char *name) {
  nvtxNameCudaStreamA(stream, name);
}

// The timeline has no place for these names.
static inline void nvtxNameCategoryA(uint32_t category, const char *name) {}
static inline void nvtxNameCudaDeviceA(int device, const char *name) {}
static inline void nvtxNameCudaEventA(struct CUevent_st *event, const char *name) {}

#pragma GCC diagnostic pop

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
