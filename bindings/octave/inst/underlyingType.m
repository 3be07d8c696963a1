% NAME = underlyingType(X)
%
% The class of the elements of a gpuArray, such as 'single', or class(X) for any
% other value.
%
% See also: isUnderlyingType, gpuArray.
function name = underlyingType(x)
  name = __weft__('underlying_type', x);
end
