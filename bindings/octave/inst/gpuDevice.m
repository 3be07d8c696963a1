% D = gpuDevice()
% D = gpuDevice(INDEX)
% D = gpuDevice(ID)
% gpuDevice([])
%
% Describe the device on which new gpuArrays are made, after selecting another if
% there is an argument. INDEX is from 1 to gpuDeviceCount(). ID is 'cpu',
% 'cuda', 'cuda:1', 'opencl' and so on. [] selects the default: the device that
% the environment variable WEFT_DEVICE names, else a GPU, else the CPU.
%
% Existing arrays stay on their own device; gpuArray(G) moves one.
%
% D has the properties Name, ID, Index, TotalMemory and AvailableMemory (in
% bytes), DeviceSupported and DeviceSelected. wait(D) finishes its pending work,
% and reset(D) releases its idle memory and restarts the random numbers.
%
% See also: gpuDeviceCount, gputimeit, gpuArray.
function device = gpuDevice(choice)
  if nargin > 0
    if isnumeric(choice) && ~isempty(choice)
      ids = __weft__('devices');
      if ~isscalar(choice) || ~any(choice == 1:numel(ids))
        error('weft:device-unavailable', 'gpuDevice: the index must be from 1 to %d (%s)', ...
              numel(ids), strjoin(ids, ', '));
      end
      choice = ids{choice};
    elseif isnumeric(choice)
      choice = '';
    elseif ~ischar(choice)
      error('weft:invalid-argument', 'gpuDevice: give an index, an ID such as ''cpu'', or []');
    end
    __weft__('select_device', choice);
  end
  device = parallel.gpu.GPUDevice(__weft__('selected_device'));
end
