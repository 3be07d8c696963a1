% NAME = classUnderlying(X)
%
% The older name of underlyingType.
%
% See also: underlyingType.
function name = classUnderlying(x)
  name = underlyingType(x);
end
