% TF = existsOnGPU(X)
%
% True if X is a gpuArray whose values are available. They always are, because
% arrays outlive reset and the selection of another device.
%
% See also: isgpuarray, gpuDevice.
function tf = existsOnGPU(x)
  tf = isa(x, 'gpuArray');
end
