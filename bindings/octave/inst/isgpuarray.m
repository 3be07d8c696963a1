% TF = isgpuarray(X)
%
% True if X is a gpuArray.
%
% See also: gpuArray, existsOnGPU.
function tf = isgpuarray(x)
  tf = isa(x, 'gpuArray');
end
