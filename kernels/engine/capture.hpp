// Why no call may be captured in a CUDA graph: the host gives each launch numbers that must be new
// (the stamps of cuda/look_back.hpp, the stages of failures.hpp, the turn of the queue counters),
// reads results back and moves scratch. A replay would repeat the launches without any of that.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>

namespace serrate::detail {

/// Throws std::logic_error if work on `stream` would join or spoil a capture, which stays intact.
/// Any other error of CUDA is left for a launch to report.
inline void refuse_capture_of(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  // The legacy default stream gives this error while a stream that it waits for is captured.
  if (cudaStreamIsCapturing(stream, &capture) == cudaErrorStreamCaptureImplicit) {
    static_cast<void>(cudaGetLastError());
  } else if (capture == cudaStreamCaptureStatusNone) {
    return;
  }
  throw std::logic_error(
      "serrate: the stream is being captured in a CUDA graph, in which Serrate's kernels cannot be "
      "replayed; call them before or after the capture");
}

}  // namespace serrate::detail
