% Choosing, describing and timing devices.

%!test
%! device = gpuDevice();
%! assert(device.ID, getenv('WEFT_DEVICE'));
%! assert(ischar(device.Name) && ~isempty(device.Name) && device.DeviceSelected && canUseGPU());
%! assert(0 < device.AvailableMemory && device.AvailableMemory <= device.TotalMemory);
%! assert(device.Index <= gpuDeviceCount());
%! assert(gpuDevice(device.Index).ID, device.ID);
%! assert(~isempty(strfind(evalc('device'), device.Name)));

%!test  % arrays stay where they were made, until they are moved
%! first = gpuDevice();
%! here = gpuArray([1 2 3]);
%! gpuDevice('reference');
%! there = gpuArray([4 5 6]);
%! moved = gpuArray(here);
%! assert(~first.DeviceSelected);
%! gpuDevice([]);
%! assert(first.DeviceSelected);
%! assert_on_device(moved + there, [5 7 9]);
%! problem = error_from(@() gather(here + there));
%! assert(problem.identifier, 'weft:device-mismatch');
%! assert(regexp(problem.message, 'and reference; move one to the selected device with gpuArray\(g\)$') > 0);

%!error id=weft:device-unavailable gpuDevice(99)
%!error id=weft:device-unavailable gpuDevice('abacus')
%!error id=weft:invalid-argument gpuDevice({})

%!test  % wait leaves no work
%! g = sqrt(gpuArray.colon(1, 1000) + 0.5);
%! wait(gpuDevice());
%! before = count_of('launches');
%! assert_on_device(g, sqrt(1.5:1000.5));
%! assert(count_of('launches'), before);

%!test
%! reset(gpuDevice());
%! g = rand(1, 3, 'gpuArray');
%! reset(gpuDevice());
%! assert_on_device(g, gather(rand(1, 3, 'gpuArray')));

%!test  % the work that is timed is done, lazy though it is
%! g = rand(100, 'gpuArray');
%! before = count_of('launches');
%! seconds = gputimeit(@() exp(g));
%! assert(seconds > 0 && count_of('launches') >= before + 4);
%! assert(gputimeit(@() max(g), 2) > 0);

%!test  % an allocation that fails leaves Weft usable
%! assert(error_from(@() subsasgn(ones(1e6, 1e7, 'gpuArray'), substruct('()', {2}), 2)).identifier, 'weft:out-of-memory');
%! assert_on_device(sum(gpuArray([1 2])), 3);
