% N = gpuDeviceCount()
%
% The number of devices that gpuDevice can select, the CPU included. An argument
% such as 'available' is accepted and changes nothing.
%
% See also: gpuDevice.
function n = gpuDeviceCount(~)
  n = numel(__weft__('devices'));
end
