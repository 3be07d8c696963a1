% TF = isUnderlyingType(X, NAME)
%
% True if the elements of X have the class NAME, on a device or on the host.
%
% See also: underlyingType.
function tf = isUnderlyingType(x, name)
  tf = strcmp(underlyingType(x), name);
end
