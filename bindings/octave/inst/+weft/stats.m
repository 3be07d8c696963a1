% S = weft.stats()
%
% What Weft has done since it was loaded:
%
%   S.launches        kernels run
%   S.traces          calls of arrayfun that traced their function, for want of a like call before
%   S.compilations    kernels compiled, or loaded from the cache on disk
%   S.host_fallbacks  calls that copied gpuArrays to the host for want of a device form
%
% See also: gpuArray, gputimeit.
function s = stats()
  s = __weft__('stats');
end
