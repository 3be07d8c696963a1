% TF = canUseGPU()
%
% True if gpuArray has a device to work on. The CPU counts as one, so use
% gpuDevice to learn which it is.
%
% See also: gpuDevice, gpuDeviceCount.
function tf = canUseGPU()
  try
    gpuDevice();
    tf = true;
  catch problem
    if ~strncmp(problem.identifier, 'weft:device-', 12)
      rethrow(problem);
    end
    tf = false;
  end
end
